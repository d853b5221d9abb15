from django.urls import path

from exchange.exporting import api, views

urlpatterns = [
    path("projects/<int:project_id>/export/", views.export, name="export"),
    path("projects/<int:project_id>/export/counts/", views.counts, name="export-counts"),
    path("api/v1/projects/<int:project_id>/export/", api.FileView.as_view(), name="api-export"),
    path(
        "api/v1/projects/<int:project_id>/export/counts/", api.CountsView.as_view(), name="api-export-counts"
    ),
    path("api/v1/projects/<int:project_id>/export/card/", api.CardView.as_view(), name="api-export-card"),
]
