from django.urls import path

from curation.cases import views

urlpatterns = [
    path("rounds/<int:round_id>/cases/", views.case_list, name="cases"),
]
