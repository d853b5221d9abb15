from django.urls import include, path

from accordant import views

urlpatterns = [
    path("projects/<int:project_id>/", views.overview, name="project"),
    path("demo/", views.add_demo, name="add-demo"),
    path("", include("projects.urls")),
    path("", include("guidelines.urls")),
    path("", include("annotation.urls")),
    path("", include("agreement.urls")),
    path("", include("curation.urls")),
    path("", include("exchange.urls")),
]
