"""The only way by which suggestions reach a browser, and the record that they did."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from pydantic import BaseModel

from annotation.assistance.models import Assistance, ShownSuggestion, Suggestion
from annotation.models import UNFINISHED, Assignment, Document, Round
from common.prepared import Prepared


class Suggested(BaseModel):
    """A model's work on a document. None of it is the annotator's until they put it in their own."""

    model: str
    spans: list[dict[str, Any]]
    answers: dict[str, Any]


def assistance_of(round_: Round) -> Assistance | None:
    """The round's setting, if it has ever had suggestions. It costs no query after `select_related`."""
    return getattr(round_, "assistance", None)


def send_suggestions(assignments: Sequence[Assignment]) -> dict[int, Suggested]:
    """By assignment, for some of one person's in one round. They count as shown from here on.

    A document that is fetched ahead counts too, since the browser can then show it without asking.
    """
    open_ones = {own.document_id: own for own in assignments if own.status in UNFINISHED or own.has_returned}
    if not (due := [pk for pk, own in open_ones.items() if _are_due(own)]):
        return {}
    first = assignments[0]
    shown = ShownSuggestion.objects.filter(member=first.annotator_id, document=OuterRef("document"))
    found = Suggestion.objects.filter(round=first.round_id, document__in=due)
    rows = list(found.annotate(was_shown=Exists(shown)))
    if new := [row.document_id for row in rows if not row.was_shown]:
        notes = [ShownSuggestion(member_id=first.annotator_id, document_id=pk) for pk in new]
        ShownSuggestion.objects.bulk_create(notes, ignore_conflicts=True)
    return {open_ones[row.document_id].pk: Suggested(model=row.model, **row.work) for row in rows}


def note_assistance(assignment: Assignment) -> None:
    """Set on a submission whether its annotator has seen suggestions on the document, in any round."""
    if _if_shown(assignment.annotator_id, assignment.document_id):
        assignment.assisted, assignment.lacked_suggestions = True, None
    elif _are_due(assignment):
        assignment.lacked_suggestions = True


@Prepared
def _if_shown(person: int, document: int) -> QuerySet[Document, tuple[int]]:
    shown = ShownSuggestion.objects.filter(member=person, document=document)
    earlier = Assignment.objects.filter(annotator=person, document=document, assisted=True)
    return Document.objects.filter(Exists(shown) | Exists(earlier), pk=document).values_list("pk")


def _are_due(assignment: Assignment) -> bool:
    assistance = assistance_of(assignment.round)
    if assistance is None or not assistance.is_on:
        return False
    return not assistance.keeps_unassisted(assignment.document.text_hash)
