from django.urls import path

from exchange.exporting import views

urlpatterns = [
    path("projects/<int:project_id>/export/", views.export, name="export"),
]
