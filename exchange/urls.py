from django.urls import include, path

from exchange import views

urlpatterns = [
    path("projects/<int:project_id>/documents/add/", views.add_documents, name="import"),
    path("", include("exchange.exporting.urls")),
    path("rounds/<int:round_id>/gold/predictions/", views.predictions, name="import-predictions"),
]
