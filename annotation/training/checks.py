"""Hidden checks: documents with a key that are mixed into an ordinary round."""

import random
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Round, Status
from annotation.precedent import ShownGold
from annotation.training.models import AnswerKey, Screening
from common.prepared import Prepared
from projects.models import Member


def has_key() -> Exists:
    """A filter for assignments in a practice or a test, and for checks."""
    return Exists(AnswerKey.objects.filter(round=OuterRef("round"), document=OuterRef("document")))


def nameless_rounds(member: Member) -> set[int]:
    """Ids of the rounds that hide their documents' names and ids from the member. See `Round.hides_names`."""
    keyed = Exists(AnswerKey.objects.filter(round=OuterRef("pk")))
    rounds = Round.objects.filter(keyed, project=member.project_id, discussion_opened_at=None)
    return set() if member.is_lead else set(rounds.values_list("pk", flat=True))


def keyed_ids(round_: Round) -> set[int]:
    return set(round_.answer_keys.values_list("document", flat=True))


def check_due(round_: Round, member: Member) -> int | None:
    """The id of the document that the member is to draw next as a check, if it is time for one.

    The chance grows as the member falls behind the share, so the share is kept and no rhythm shows.
    """
    if not (share := _share(round_, member)):
        return None
    own = round_.assignments.filter(annotator=member).exclude(status=Status.WITHDRAWN)
    if random.random() >= share * (own.count() + 1) - own.filter(has_key()).count():
        return None
    return _unseen(round_, member).order_by("?").first()


def with_checks(round_: Round, member: Member, document_ids: list[int]) -> list[int]:
    """The documents to deal to the member, with the checks that are due. The order tells nothing."""
    if not (share := _share(round_, member)):
        return document_ids
    keyed = keyed_ids(round_)
    ordinary = [pk for pk in document_ids if pk not in keyed]
    own = round_.assignments.filter(annotator=member).exclude(status=Status.WITHDRAWN)
    had = own.filter(has_key()).count()
    wanted = max(1, round((own.count() - had + len(ordinary)) * share / (1 - share))) - had
    dealt = ordinary + list(_unseen(round_, member).order_by("?")[: max(0, wanted) if ordinary else 0])
    return random.sample(dealt, len(dealt))


def all_with_checks(round_: Round, pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """`with_checks` for several people. Each pair is a document's id and a member's."""
    dealt = defaultdict(list)
    for document_id, member_id in pairs:
        dealt[member_id].append(document_id)
    members = Member.objects.filter(pk__in=dealt)
    return [(pk, member.pk) for member in members for pk in with_checks(round_, member, dealt[member.pk])]


_percent = Prepared(lambda round_id: Screening.objects.filter(round=round_id).values_list("check_percent"))


def _share(round_: Round, member: Member) -> float:
    """Leads can read the keys, so they get no checks, nor do those who led while the round was open."""
    (percent,) = _percent.first(round_.pk) or (0,)
    return 0 if member.has_led_since(round_.created_at) else (percent or 0) / 100


def _unseen(round_: Round, member: Member) -> QuerySet[AnswerKey, int]:
    """People would know a document that they have had in any round, or have read as precedent."""
    had = Assignment.objects.filter(annotator=member, document=OuterRef("document"))
    shown = ShownGold.objects.filter(member=member, document=OuterRef("document"))
    return round_.answer_keys.filter(~Exists(had), ~Exists(shown)).values_list("document", flat=True)
