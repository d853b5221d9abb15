from django.urls import path

from exchange import views

urlpatterns = [
    path("projects/<int:project_id>/documents/add/", views.add_documents, name="import"),
    path("projects/<int:project_id>/export/", views.export, name="export"),
    path("rounds/<int:round_id>/gold/predictions/", views.predictions, name="import-predictions"),
]
