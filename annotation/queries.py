"""Reading rounds: who has done what, and which documents to choose."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from django.db import connection
from django.db.models import BigIntegerField, Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Substr

from annotation.access import exposed_documents
from annotation.models import HANDED_IN, UNFINISHED, Assignment, Document, Round, Status
from annotation.queue.models import QueuedDocument
from annotation.queue.places import WITHOUT_PLACE
from annotation.queue.queries import free_places, queue_of
from annotation.training.checks import has_key
from annotation.training.models import AnswerKey
from common.errors import Refusal
from common.text import quoted_list
from projects.models import Member, Project

PREVIEW_LENGTH = 400
_REPLACED = Q(status=Status.WITHDRAWN) | Q(status=Status.SKIPPED, active_at__isnull=False)


def progress(assignments: QuerySet[Assignment], by: str) -> dict[int, dict[str, int]]:
    """Count assignments by status, for each "round" or "annotator". Withdrawn ones are not in the total."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    # These groups follow an index, so the database neither sorts nor reads the rows.
    groups = assignments.order_by().values("round", "annotator", "status").annotate(count=Count("*"))
    for group in groups:
        counts[group[by]][group["status"]] += group["count"]
    return {pk: {by: pk, **_summed(own)} for pk, own in counts.items()}


def _summed(counts: Counter[str]) -> dict[str, int]:
    total, left = counts.total() - counts[Status.WITHDRAWN], sum(counts[own] for own in UNFINISHED)
    return {
        "total": total,
        "submitted": sum(counts[own] for own in HANDED_IN),
        "skipped": counts[Status.SKIPPED],
        "withdrawn": counts[Status.WITHDRAWN],
        "left": left,
        "finished": total - left,
    }


def team_progress(rounds: Iterable[Round]) -> dict[int, Counter[str]]:
    """`progress` by round, in which a queue's free places are assignments that are left."""
    counts = progress(Assignment.objects.filter(round__in=rounds), by="round")
    found = defaultdict(Counter[str], {pk: Counter(row) for pk, row in counts.items()})
    for pk, free in free_places(rounds).items():
        found[pk].update(total=free, left=free)
    return found


def previews(document_ids: Iterable[int]) -> dict[int, Any]:
    """Documents by id, with the start of the text in place of all of it."""
    documents = Document.objects.defer("text", "layout").annotate(preview=Substr("text", 1, PREVIEW_LENGTH))
    return documents.in_bulk(list(document_ids))


def document_ids_of(round_: Round) -> QuerySet[Any, int]:
    """A queue's documents include those that nobody has drawn yet. Checks are none of a round's documents."""
    if queue_of(round_):
        return round_.queued.order_by("document").values_list("document", flat=True)
    return assigned_ids_of(round_)


def assigned_ids_of(round_: Round) -> QuerySet[Assignment, int]:
    """Those of the round's documents on which there can be work."""
    return _without_keys(round_).order_by("document").values_list("document", flat=True).distinct()


def _without_keys(round_: Round) -> QuerySet[Assignment]:
    """As `~has_key()`, but the keys are read once and not for each assignment."""
    return round_.assignments.exclude(document__in=AnswerKey.objects.filter(round=round_).values("document"))


def rounds_with_work_left(rounds: QuerySet[Round], *left: Combinable | Q) -> QuerySet[Round]:
    """Those with a free place in their queue, or an unfinished assignment that passes the filters `left`."""
    # Each order is that of an index. Given EXISTS, PostgreSQL may read the whole table for each round.
    free = QueuedDocument.objects.filter(round=OuterRef("pk"), free__gt=0).order_by("position")
    unfinished = Assignment.objects.filter(*left, round=OuterRef("pk"), status__in=UNFINISHED)
    firsts = free.values("position")[:1], unfinished.order_by("annotator_id").values("annotator")[:1]
    first = Coalesce(*map(Subquery, firsts), output_field=BigIntegerField())
    return rounds.alias(first_left=first).filter(first_left__isnull=False)


def rounds_of(document: Document) -> QuerySet[Round]:
    queued, assigned = document.queued.values("round"), document.assignments.values("round")
    return Round.objects.filter(Q(pk__in=assigned) | Q(pk__in=queued), project=document.project_id)


def latest_teams(assignments: QuerySet[Assignment]) -> dict[int, list[int]]:
    """By document, the ids of the members who had it in the latest of these rounds."""
    rows = assignments.filter(~has_key()).exclude(_REPLACED).order_by("round", "document", "annotator")
    grouped = groupby(rows.values_list("round", "document", "annotator"), lambda row: row[:2])
    return {document: [row[2] for row in own] for (_, document), own in grouped}


def team_sizes(round_: Round) -> list[int]:
    """The size of each of the round's `latest_teams`."""
    rows = _without_keys(round_).order_by()
    # An index has these counts. To leave out the replaced at once, a database would read every row.
    teams, values = rows.values("document").annotate(size=Count("*")).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT size, count(*) FROM ({teams}) AS teams GROUP BY size", values)
        sizes = Counter[int](dict(cursor.fetchall()))
    members = round_.project.members.values("pk")
    replaced = rows.filter(_REPLACED, annotator__in=members, status__in=WITHOUT_PLACE)
    changed = rows.filter(document__in=replaced.values("document")).values_list("document")
    for _, size, gone in changed.annotate(size=Count("*"), gone=Count("pk", filter=_REPLACED)):
        sizes[size] -= 1
        sizes[size - gone] += 1
    return [size for size in sizes.elements() if size]


def annotators_in(round_: Round) -> QuerySet[Member]:
    """Everyone who has an assignment there, whatever has become of them or of it."""
    # Given EXISTS or IN, a database may read all the round's assignments.
    first = Subquery(
        round_.assignments.filter(annotator=OuterRef("pk")).order_by("status").values("status")[:1]
    )
    return round_.project.members.alias(first=first).filter(first__isnull=False)


def documents_with_assignments(round_: Round, document_ids: list[int]) -> list[tuple[Any, list[Assignment]]]:
    assignments = round_.assignments.filter(document__in=document_ids).select_related("annotator")
    by_document = defaultdict(list)
    for assignment in assignments.defer("submission", "draft").order_by("annotator__name"):
        by_document[assignment.document_id].append(assignment)
    documents = previews(document_ids)
    return [(documents[pk], by_document[pk]) for pk in document_ids if pk in documents]


def not_fresh_warnings(round_: Round, annotators: Iterable[Member]) -> list[str]:
    """Say who has documents in this round on which they could read others' work in another round."""
    names = [
        member.name
        for member in annotators
        if exposed_documents(member)
        .exclude(round=round_)
        .filter(document__in=round_.assignments.filter(~has_key(), annotator=member).values("document"))
        .exists()
    ]
    warning = (
        f"{quoted_list(names)} could read others’ work on some of these documents in another round. "
        "What they remember of it can raise agreement in this one."
    )
    return [warning] if names else []


def unassigned_documents(project: Project) -> QuerySet[Document]:
    """What a closed queue never gave to anyone is free for another round."""
    assigned = Assignment.objects.filter(document=OuterRef("pk"))
    queued = QueuedDocument.objects.filter(document=OuterRef("pk"), due__gt=0)
    keyed = AnswerKey.objects.filter(document=OuterRef("pk"))
    return project.documents.filter(~Exists(assigned), ~Exists(queued), ~Exists(keyed))


def sample_ids(document_ids: Iterable[int], size: int | None) -> list[int]:
    ids = sorted(document_ids)
    return sorted(random.sample(ids, size)) if size and size < len(ids) else ids


def find_rounds(project: Project, name: str) -> list[Round]:
    """The round of that name, or all the parts of the round in groups or the trial."""
    if found := list(project.rounds.filter(Q(name=name) | Q(part_of__name=name)).select_related("version")):
        return found
    names = quoted_list(project.rounds.values_list("name", flat=True))
    raise Refusal(f"“{project}” has no round called “{name}”. Its rounds are: {names}.")


def find_round(project: Project, name: str) -> Round:
    """The round of that name, where all the parts of a round in groups or a trial would be too many."""
    found = find_rounds(project, name)
    if exact := [round_ for round_ in found if round_.name == name]:
        return exact[0]
    raise Refusal(f"“{name}” has parts. Name one of them: {quoted_list(part.name for part in found)}.")


def assignable_members(project: Project) -> QuerySet[Member]:
    return project.members.filter(user__isnull=False, removed_at=None).order_by("name")
