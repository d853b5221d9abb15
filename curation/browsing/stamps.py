"""Tells whose cases may have changed, without reading any submission.

A submission is only ever replaced together with its assignment's revision, and a decision by a new row.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from annotation.models import UNFINISHED, Round, Status
from annotation.queue.models import QueuedDocument
from common.id_lists import id_list
from common.text import digest


def stamps_of(round_: Round, among: Sequence[int] | None) -> dict[int, int]:
    """By document that someone has submitted, a hash of all that its cases are made from."""

    def own(rows: QuerySet[Any]) -> QuerySet[Any]:
        return (rows if among is None else rows.filter(document__in=id_list(among))).order_by()

    others, submitted = defaultdict[int, list[Any]](list), Q(status=Status.SUBMITTED)
    # These are few, so it is quicker to ask first whether the round has any.
    for rows, *fields in (
        (round_.decisions.all(), "pk"),
        (round_.threads.all(), "pk", "cause"),
        (QueuedDocument.objects.filter(round=round_, free__gt=0),),
    ):
        for document, *row in (
            own(rows).order_by("pk").values_list("document", *fields) if rows.exists() else ()
        ):
            others[document].append(row)
    sums = (
        own(round_.assignments.all())
        .values_list("document", "document__text_hash")
        .annotate(
            submissions=Count("pk", filter=submitted),
            ids=Sum("pk", filter=submitted),
            revisions=Sum("revision", filter=submitted),
            annotators=Sum(F("pk") * F("annotator"), filter=submitted),
            unfinished=Count("pk", filter=Q(status__in=UNFINISHED)),
        )
        .filter(submissions__gt=0)
    )
    scheme = digest(round_.version.scheme.model_dump_json())
    return {row[0]: int(digest(repr((scheme, row, others.get(row[0]))))[:15], 16) for row in sums}
