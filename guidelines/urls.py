from django.urls import path

from guidelines import views

urlpatterns = [
    path("projects/<int:project_id>/guideline/", views.guideline, name="guideline"),
    path("projects/<int:project_id>/guideline/draft/", views.draft, name="draft"),
    path("projects/<int:project_id>/guideline/<int:number>/", views.version, name="version"),
]
