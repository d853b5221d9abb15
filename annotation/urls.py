from django.urls import include, path

from annotation.views import documents, rounds

urlpatterns = [
    path("projects/<int:project_id>/documents/", documents.documents, name="documents"),
    path("projects/<int:project_id>/documents/<int:document_id>/", documents.document, name="document"),
    path("projects/<int:project_id>/rounds/new/", rounds.new_round, name="new-round"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/open-discussion/", rounds.open_discussion, name="open-discussion"),
    path("rounds/<int:round_id>/documents/<int:document_id>/", documents.comparison, name="comparison"),
    path("", include("annotation.editor.urls")),
]
