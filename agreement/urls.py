from django.urls import path

from agreement import views
from agreement.planner.views import planner
from agreement.pooled import views as pooled
from annotation.views.rounds import rerun_round

urlpatterns = [
    path("rounds/<int:round_id>/report/", views.report_page, name="report"),
    path("rounds/<int:round_id>/report/cancel/", views.cancel_report, name="cancel-report"),
    path("rounds/<int:round_id>/report/all-rounds/", views.use_for_all_rounds, name="report-all-rounds"),
    path("rounds/<int:round_id>/report/chart.svg", views.round_svg, name="report-chart"),
    path("rounds/<int:round_id>/report/tables/<slug:name>/", views.table_page, name="report-table"),
    path("rounds/<int:round_id>/report/tables/<slug:name>.csv", views.table_csv, name="report-csv"),
    path("rounds/<int:round_id>/report/tables/reliability.tex", views.table_latex, name="report-latex"),
    path("rounds/<int:round_id>/rerun/", rerun_round, name="rerun-round"),
    path("rounds/sets/<int:set_id>/", pooled.set_page, name="round-set"),
    path("projects/<int:project_id>/rounds/new/trial/", pooled.new_trial, name="new-trial"),
    path("projects/<int:project_id>/rounds/", views.history_page, name="history"),
    path("projects/<int:project_id>/rounds/compare/", pooled.compare_page, name="compare"),
    path("projects/<int:project_id>/guideline/table/", pooled.table_page, name="guideline-table"),
    path("projects/<int:project_id>/guideline/table.csv", pooled.table_csv, name="guideline-table-csv"),
    path("projects/<int:project_id>/documents/samples/planner/", planner, name="planner"),
    path("projects/<int:project_id>/rounds/stamp/", views.figures_stamp, name="figures-stamp"),
    path("projects/<int:project_id>/history.svg", views.history_svg, name="history-chart"),
    path("projects/<int:project_id>/history.csv", views.history_csv, name="history-csv"),
    path("projects/<int:project_id>/report.html", views.report_file, name="project-report-file"),
]
