"""What `benchmarks.load` does in the site's own process, before and after the run."""

import json
import math
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Max, Model
from django.test import Client

from annotation.actions.deleting import delete
from annotation.actions.rounds import open_round
from annotation.models import Assignment, Change, Document, Round, Status
from projects.actions.projects import add_member
from projects.models import Member, Project, User

REPORTED_DOCUMENTS = 5000
ANNOTATED = "Annotated under load"
ANNOTATORS_A_DOCUMENT = 3


def prepare(annotators: int, documents_each: int, *, whole: bool) -> dict[str, Any]:
    """Opens a round for the annotators, in place of that of an earlier run."""
    first = Round.objects.all()[0]
    project, scheme = first.project, first.version.scheme
    for earlier in project.rounds.filter(name=ANNOTATED):
        delete(earlier)
    if connection.vendor == "postgresql":  # New saves would otherwise fit in the room that this has left.
        connection.cursor().execute(f"VACUUM FULL {Change._meta.db_table}")
    people, needed = [_member(project, f"crowd-{n}") for n in range(annotators)], annotators * documents_each
    ids = project.documents.order_by("pk").values_list("pk", flat=True)
    chosen = list(ids[: math.ceil(needed / ANNOTATORS_A_DOCUMENT)])
    size = math.ceil(needed / len(chosen))
    own = open_round(
        first.version, name=ANNOTATED, document_ids=chosen, annotators=people, annotators_per_document=size
    ).assignments.order_by("pk")
    return {
        "lead": session_of(project.members.get(name="lead")),
        "round": (first if whole else _part_of(first)).pk,
        "span": {"category": scheme.categories[0].id},
        "answer": {"question": scheme.questions[0].id, "label": scheme.questions[0].labels[0]},
        "annotators": [
            (session_of(member), list(own.filter(annotator=member).values_list("pk", flat=True)))
            for member in people
        ],
        "sizes": sizes(),
    }


def _member(project: Project, name: str) -> Member:
    known = project.members.filter(name=name).first()
    return known or add_member(project, User.objects.create(username=name), "annotator")


def revisions() -> tuple[int, int]:
    """That of the annotators' round, and the last one that was reported on."""
    round_ = Round.objects.get(name=ANNOTATED)
    return round_.revision, round_.reports.aggregate(last=Max("round_revision", default=0))["last"]


def sizes() -> dict[str, float]:
    """Bytes on PostgreSQL, with indexes: of all work, of the log, and of a document in the first round."""
    if connection.vendor != "postgresql":
        return {}
    first, total = Round.objects.all()[0], 0.0
    for model in apps.get_models():
        names = {field.name for field in model._meta.fields if field.is_relation}
        rows = model._base_manager
        if lookup := next((own for own in ("round", "report__round") if own.split("_")[0] in names), None):
            total += _bytes(model) * rows.filter(**{lookup: first}).count() / max(1, rows.count())
        elif model is Document or "document" in names:
            total += _bytes(model)
    return {
        "work": _bytes(Change) + _bytes(Assignment),
        "log": _number("SELECT pg_current_wal_lsn() - '0/0'"),
        "document": total / first.project.documents.count(),
    }


def _bytes(model: type[Model]) -> float:
    return _number("SELECT pg_total_relation_size(%s)", model._meta.db_table)


def _number(query: str, *values: str) -> float:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return float(cursor.fetchone()[0])


def lost_edits(path: str) -> list[str]:
    """The keys of the acknowledged operations that the history lacks, or whose effect the work lacks."""
    edits = json.loads(Path(path).read_text())
    assignments = Assignment.objects.in_bulk({pk for pk, _ in edits})
    logged = set(Change.objects.filter(assignment__in=assignments).values_list("assignment", "key"))
    return [
        operation["key"]
        for pk, operation in edits
        if (pk, operation["key"]) not in logged or not _took_effect(operation, assignments[pk])
    ]


def _took_effect(operation: dict[str, Any], assignment: Assignment) -> bool:
    match operation["type"]:
        case "put_span":
            return any(span | operation["span"] == span for span in assignment.work["spans"])
        case "answer":
            return assignment.work["answers"].get(operation["question"]) == operation["label"]
    return assignment.status == Status.SUBMITTED


@transaction.atomic
def _part_of(whole: Round) -> Round:
    part, is_new = whole.project.rounds.get_or_create(name="Reported under load", version=whole.version)
    if is_new:
        documents = whole.project.documents.order_by("pk")[:REPORTED_DOCUMENTS]
        copies = list(whole.assignments.filter(document__in=documents))
        for copy in copies:
            copy.pk, copy.round = None, part
        Assignment.objects.bulk_create(copies, batch_size=5000)
    return part


def session_of(member: Member) -> str:
    assert member.user
    client = Client()
    client.force_login(member.user)
    return client.cookies["sessionid"].value
