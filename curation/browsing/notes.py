"""What the rounds have left for the next draft to answer."""

from typing import Any

from annotation.access import visible_flags
from annotation.excerpts import excerpts
from annotation.models import FlagKind, Round
from annotation.views.flags import FLAGS_A_PAGE
from curation.browsing.access import visible_threads
from curation.models import Cause
from guidelines.models import Guideline
from projects.models import Member

# So that each flag listed is on the first page of the flags, where its link leads.
MOST_OF_A_KIND = FLAGS_A_PAGE


def open_notes(member: Member, guideline: Guideline | None) -> dict[str, Any]:
    """The newest open gaps and "not covered" flags, each with its excerpt, and how many there are.

    A named guideline gets those of the rounds under it, and of the group that writes it.
    """
    rounds = Round.objects.filter(version__guideline=guideline)
    if guideline:
        rounds |= Round.objects.filter(group__guideline=guideline)
    all_gaps = visible_threads(member).filter(round__in=rounds, cause=Cause.GUIDELINE_GAP, settled_at=None)
    all_flags = visible_flags(member, rounds).filter(kind=FlagKind.NOT_COVERED, resolved_at=None)
    gaps = all_gaps.select_related("round", "document").defer("document__text").prefetch_related("comments")
    flags = all_flags.select_related("assignment__round", "assignment__document")
    flags = flags.defer("assignment__document__text", "assignment__submission", "assignment__draft")
    gaps, flags = gaps.order_by("-id")[:MOST_OF_A_KIND], flags.order_by("-id")[:MOST_OF_A_KIND]
    gap_places = [(gap.document_id, *gap.case.extent) for gap in gaps]
    flag_places = [(flag.assignment.document_id, flag.start or 0, flag.end or 0) for flag in flags]
    count = all_gaps.count() + all_flags.count()
    return {
        "gaps": list(zip(gaps, excerpts(gap_places), strict=True)),
        "flags": list(zip(flags, excerpts(flag_places), strict=True)),
        "count": count,
        "left_out": count - len(gaps) - len(flags),
    }
