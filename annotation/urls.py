from django.urls import include, path

from annotation.crowds.views import crowd_page
from annotation.progress.views import progress_csv
from annotation.queue import views as queue
from annotation.samples import views as samples
from annotation.sets import views as sets
from annotation.views import adding, documents, flags, managing, rounds

SAMPLES = "projects/<int:project_id>/documents/samples/"

urlpatterns = [
    path(SAMPLES, samples.samples, name="samples"),
    path(f"{SAMPLES}<int:sample_id>/", samples.sample_page, name="sample"),
    path(f"{SAMPLES}<int:sample_id>.csv", samples.sample_file, name="sample-file"),
    path(f"{SAMPLES}<int:sample_id>/delete/", samples.delete_sample, name="delete-sample"),
    path("projects/<int:project_id>/documents/", documents.documents, name="documents"),
    path("projects/<int:project_id>/documents/<int:document_id>/", documents.document, name="document"),
    path("projects/<int:project_id>/rounds/new/", rounds.new_round, name="new-round"),
    path("projects/<int:project_id>/rounds/new/groups/", sets.new_groups, name="new-groups"),
    path("rounds/sets/<int:set_id>/manage/", sets.manage_set, name="manage-set"),
    path("rounds/sets/<int:set_id>/open-discussion/", sets.open_discussion, name="open-set-discussion"),
    path("rounds/sets/<int:set_id>/next-text/", sets.next_text, name="next-text"),
    path("rounds/sets/<int:set_id>/delete/", managing.delete_set, name="delete-set"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/open-discussion/", rounds.open_discussion, name="open-discussion"),
    path("rounds/<int:round_id>/documents/<int:document_id>/", documents.comparison, name="comparison"),
    path("projects/<int:project_id>/people/class/<int:link_id>/prolific/", crowd_page, name="crowd"),
    path("rounds/<int:round_id>/progress.csv", progress_csv, name="progress-csv"),
    path("rounds/<int:round_id>/draw/", queue.start_drawing, name="draw"),
    path("rounds/<int:round_id>/manage/", managing.manage_round, name="manage-round"),
    path("rounds/<int:round_id>/add-documents/", adding.add_documents, name="add-to-round"),
    path("rounds/<int:round_id>/delete/", managing.delete_round, name="delete-round"),
    path("projects/<int:project_id>/delete/", managing.delete_project, name="delete-project"),
    path(
        "projects/<int:project_id>/documents/<int:document_id>/delete/",
        managing.delete_document,
        name="delete-document",
    ),
    path("projects/<int:project_id>/flags/", flags.flag_list, name="flags"),
    path("projects/<int:project_id>/flags/<int:flag_id>/", flags.answer_flag, name="answer-flag"),
    path(
        "projects/<int:project_id>/flags/<int:flag_id>/replies/<int:reply_id>/",
        flags.change_reply,
        name="change-reply",
    ),
    path("", include("annotation.training.urls")),
]
