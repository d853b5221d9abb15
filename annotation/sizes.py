"""Whether the work on some rounds' submissions is a short job or a long one."""

from collections.abc import Iterable

from annotation.models import Assignment, Status
from jobs.models import Lane

FEW_SUBMISSIONS, FEW_CHARACTERS = 1000, 500_000


def lane_for_rounds(round_ids: Iterable[int]) -> Lane:
    submitted = Assignment.objects.filter(round__in=list(round_ids), status=Status.SUBMITTED).order_by()
    lengths = submitted.values_list("document__length", flat=True)[: FEW_SUBMISSIONS + 1]
    return Lane.SHORT if len(lengths) <= FEW_SUBMISSIONS and sum(lengths) <= FEW_CHARACTERS else Lane.LONG
