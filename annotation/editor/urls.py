from django.urls import path

from annotation.editor import api, views

urlpatterns = [
    path("assignments/<int:assignment_id>/", views.editor, name="editor"),
    path("assignments/<int:assignment_id>/history/", views.history, name="assignment-history"),
    path("api/v1/assignments/<int:assignment_id>/upcoming/", api.upcoming, name="api-assignment-upcoming"),
    path("rounds/<int:round_id>/next/", views.next_assignment, name="next-assignment"),
    path("api/v1/assignments/<int:assignment_id>/", api.assignment_state, name="api-assignment"),
    path(
        "api/v1/assignments/<int:assignment_id>/changes/",
        api.assignment_changes,
        name="api-assignment-changes",
    ),
]
