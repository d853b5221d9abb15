from django.urls import path

from agreement import views

urlpatterns = [
    path("rounds/<int:round_id>/report/", views.report_page, name="report"),
    path("rounds/<int:round_id>/report/cancel/", views.cancel_report, name="cancel-report"),
    path("projects/<int:project_id>/history.svg", views.history_svg, name="history-chart"),
]
