"""When figures that pool a round's documents would give away an answer on one of them."""

from collections.abc import Collection

from django.db.models import OuterRef, Subquery

from annotation.access import blind_to
from annotation.models import Assignment, Round, Status
from common.errors import Refusal
from projects.models import Member

FEWEST_POOLED = 10  # documents
WHY_WITHHELD = (
    f"They rest on fewer than {FEWEST_POOLED} documents, so they could give away the others’ answers on one "
    "that you have yet to annotate. To see them, submit or skip your documents, or hand them over on their "
    "round’s Manage tab."
)


class Withheld(Refusal):
    code = "withheld"
    status = 403

    def __init__(self) -> None:
        super().__init__(f"This round’s figures are withheld from you for now. {WHY_WITHHELD}")


def withheld_rounds(member: Member) -> set[int]:
    """Ids of the rounds whose pooled figures the member may not see.

    In these, fewer than ten documents have a submission, and the member is blind to one of them.
    """
    submitted = Assignment.objects.filter(round=OuterRef("pk"), status=Status.SUBMITTED)
    documents = submitted.order_by("document").values("document").distinct()
    rounds = Round.with_training.filter(project=member.project_id)
    small = rounds.alias(tenth=Subquery(documents[FEWEST_POOLED - 1 : FEWEST_POOLED])).filter(
        tenth__isnull=True
    )
    return blind_rounds(member, list(small.values_list("pk", flat=True)))


def blind_rounds(member: Member, among: Collection[int]) -> set[int]:
    """Those of the ids whose round has a submitted document to which the member is blind."""
    if not among:
        return set()
    submitted = Assignment.objects.filter(blind_to(member), round__in=among, status=Status.SUBMITTED)
    rounds = submitted.values_list("round", flat=True)
    return set(rounds[:1] if len(among) == 1 else rounds.distinct())
