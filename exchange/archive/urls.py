from django.urls import path

from exchange.archive import api, views

urlpatterns = [
    path("projects/<int:project_id>/archive/", views.download_archive, name="archive"),
    path("archives/", views.upload_archive, name="restore"),
    path("archives/<int:restoration_id>/", views.restoration_page, name="restoration"),
    path("archives/<int:restoration_id>/cancel/", views.cancel_restoration, name="cancel-restoration"),
    path("api/v1/projects/<int:project_id>/archive/", api.ProjectArchive.as_view(), name="api-archive"),
    path("api/v1/archives/", api.Restorations.as_view(), name="api-restorations"),
    path("api/v1/archives/<int:restoration_id>/", api.OneRestoration.as_view(), name="api-restoration"),
]
