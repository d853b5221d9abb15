"""Active time and the likely finish, as far as one member may know them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Avg, Case, Count, Expression, F, Max, Min, Q, QuerySet, Sum, When
from django.utils import timezone

from annotation.access import blind_to
from annotation.models import HANDED_IN, UNFINISHED, Assignment, Round, Status
from annotation.progress.forecast import DAY, FEWEST_DAYS, MOST_DAYS, Finish, likely_finish
from annotation.queries import progress
from annotation.queue.models import QueueState
from annotation.queue.queries import free_places, queue_of
from common.text import quoted_list
from projects.models import Member

TOO_LITTLE = "The recent work is too little, or too uneven, to tell when the round will be finished."
NO_TIME = {"timed": 0, "active_seconds": None, "mean_seconds": None}


class Outlook(NamedTuple):
    finish: Finish | None
    why_none: str | None = None


def in_view(round_: Round, reader: Member) -> QuerySet[Assignment]:
    return round_.assignments.all() if reader.is_lead else round_.assignments.filter(annotator=reader)


def timed(round_: Round, reader: Member) -> QuerySet[Assignment]:
    """The assignments whose time the reader may see. Another's time hints at what they found in a text."""
    is_seen = Q(annotator=reader) | ~blind_to(reader) if reader.is_lead else Q()
    return in_view(round_, reader).filter(is_seen, active_seconds__isnull=False)


def times_by_person(round_: Round, reader: Member) -> dict[int, dict[str, Any]]:
    """All of a person's time counts in their sum, and only that on submitted documents in their mean."""
    is_done = Q(status__in=HANDED_IN)
    rows = _by_person(timed(round_, reader))
    sums = rows.annotate(
        count=Count("pk", filter=is_done),
        sum=Sum("active_seconds"),
        mean=Avg("active_seconds", filter=is_done),
    )
    return {pk: dict(zip(NO_TIME, figures, strict=True)) for pk, *figures in sums}


def _by_person(assignments: QuerySet[Assignment], *more: Expression) -> QuerySet[Any, Any]:
    """For sums that read the rows. By the plain column, SQLite would pass over them once for each person."""
    return assignments.order_by().values_list(F("annotator") + 0, *more)


def people_in(round_: Round, reader: Member) -> list[dict[str, Any]]:
    counts, times = progress(in_view(round_, reader), by="annotator"), times_by_person(round_, reader)
    return [
        {"annotator": name}
        | {key: counts[pk][key] for key in ("submitted", "skipped", "left")}
        | times.get(pk, NO_TIME)
        for pk, name in round_.project.members.order_by("name").values_list("pk", "name")
        if pk in counts
    ]


def document_rows(round_: Round, reader: Member) -> Iterator[list[Any]]:
    """A row for each assignment, after the names of the columns."""
    yield ["document", "annotator", "status", "submitted_at", "active_seconds"]
    times = dict(timed(round_, reader).values_list("pk", "active_seconds"))
    columns = "pk", "document__name", "annotator__name", "status", "submitted_at"
    # In the order of the documents, an annotator would find the checks together.
    order = ["document", "annotator"] if reader.is_lead else ["pk"]
    rows = in_view(round_, reader).order_by(*order).values_list(*columns)
    for pk, document, annotator, status, at in rows:
        shown = "submitted" if status in HANDED_IN else status
        name = Assignment(pk=pk).stand_in_name if round_.hides_names and not reader.is_lead else document
        yield [name, annotator, shown, at and at.isoformat(timespec="seconds"), times.get(pk)]


def outlook_of(round_: Round, reader: Member) -> Outlook:
    """A queue goes at its team's pace, and a dealt round at that of whoever will be last.

    For an annotator it is about their own documents.
    """
    now, queue, assignments = timezone.now(), queue_of(round_), in_view(round_, reader)
    if queue and not reader.is_lead:
        return Outlook(None, "You have no fixed share of a queue.")
    unfinished = assignments.filter(status__in=UNFINISHED)
    left: dict[int, int] = dict(unfinished.values_list("annotator").annotate(count=Count("*")).order_by())
    free = free_places([round_]).get(round_.pk, 0) if queue else 0
    if not left and not free:
        return Outlook(None, "Nothing is left to do.")
    if queue and queue.state != QueueState.OPEN:
        return Outlook(None, f"The queue is {queue.state}.")
    # Imported work has no revision, and a queue's checks take up none of its places.
    done = assignments.filter(status__in=[Status.SUBMITTED] if queue else HANDED_IN, revision__gt=0)
    began, recent = _work_so_far(done if queue else done.filter(annotator__in=list(left)), now, bool(queue))
    if queue:
        times = Counter[datetime]()
        for counts in recent.values():
            times.update(counts)
        finish = likely_finish(times, min(began.values(), default=now), free + sum(left.values()), now)
        return Outlook(finish, None if finish else TOO_LITTLE)
    own = {pk: likely_finish(recent[pk], began.get(pk, now), count, now) for pk, count in left.items()}
    if len(known := [finish for finish in own.values() if finish]) == len(own):
        return Outlook(Finish(max(each.earliest for each in known), max(each.latest for each in known)))
    if not known:
        return Outlook(None, TOO_LITTLE)
    unknown = Member.objects.filter(pk__in=[pk for pk in own if not own[pk]]).order_by("name")
    names = quoted_list(member.name for member in unknown)
    return Outlook(
        None, f"The finish depends on {names}, whose recent work is too little or too uneven to tell."
    )


def _work_so_far(
    done: QuerySet[Assignment], now: datetime, is_shared: bool
) -> tuple[dict[int, datetime], dict[int, Counter[datetime]]]:
    """By person, when they began and how much they handed in at which times.

    Where the forecast goes by whole days, a day's last time stands for all of that day's.
    """
    done = done.filter(submitted_at__isnull=False)
    days = (When(submitted_at__gt=now - day * DAY, then=day) for day in range(MOST_DAYS + 1))
    # Most rows of a long round are old, so they are told first.
    day = Case(When(submitted_at__lte=now - MOST_DAYS * DAY, then=-1), *days)
    rows = _by_person(done, day).annotate(Min("submitted_at"), Max("submitted_at"), count=Count("*"))
    began, recent = dict[int, datetime](), defaultdict[int, Counter[datetime]](Counter)
    for pk, _, first, last, count in rows:
        began[pk] = min(first, began.get(pk, first))
        recent[pk][last] += count
    new = [pk for pk, first in began.items() if (now - first) // DAY < FEWEST_DAYS]
    if new and not (is_shared and len(new) < len(began)):
        recent.update({pk: Counter() for pk in new})
        for pk, time in done.filter(annotator__in=new).values_list("annotator", "submitted_at"):
            recent[pk][time or now] += 1
    return began, recent
