from django.urls import include, path

from curation.views import adjudication, gold

DOCUMENT_GOLD = "api/v1/rounds/<int:round_id>/documents/<int:document_id>/gold/"

urlpatterns = [
    path("rounds/<int:round_id>/gold/", gold.gold_page, name="gold"),
    path("rounds/<int:round_id>/gold/cancel/", gold.cancel_evaluation, name="cancel-evaluation"),
    path("rounds/<int:round_id>/gold/scores.csv", gold.scores_csv, name="scores-csv"),
    path("rounds/<int:round_id>/gold/next/", adjudication.next_open, name="next-open"),
    path("rounds/<int:round_id>/gold/<int:document_id>/", adjudication.page, name="adjudicate"),
    path(DOCUMENT_GOLD, adjudication.document_gold, name="api-document-gold"),
    path(f"{DOCUMENT_GOLD}decisions/", adjudication.make_decision, name="api-decisions"),
    path(f"{DOCUMENT_GOLD}decisions/<int:decision_id>/", adjudication.withdraw_decision, name="api-decision"),
    path("", include("curation.cases.urls")),
]
