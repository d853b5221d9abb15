"""Finding the case that a decision is about, after submissions have come, gone or changed."""

from collections.abc import Callable

from curation.gold.items import Item
from curation.models import Decision


def _same_votes(decision: Decision, item: Item) -> int:
    return sum(vote in decision.votes for vote in item.votes)


def _same_spans(decision: Decision, item: Item) -> int:
    return sum(vote[1:] in decision.marks for vote in item.votes)


def _moved_spans(decision: Decision, item: Item) -> int:
    """The annotators whom the lead overruled have since moved the edges."""
    return sum(
        (member, category) == (was[0], was[3]) and start < was[2] and was[1] < end
        for member, start, end, category in item.votes
        for was in decision.votes
    )


LIKENESSES: list[Callable[[Decision, Item], int]] = [_same_votes, _same_spans, _moved_spans]


def apply_decisions(items: list[Item], decisions: list[Decision]) -> None:
    """A case takes one decision, the closest and newest. A span without a case stands alone."""
    answers = {item.question: item for item in items if item.question}
    for decision in decisions:
        if decision.question:
            _overrule(answers[decision.question], decision)
    unplaced = [decision for decision in reversed(decisions) if not decision.question]
    extents = [(item.extent, item) for item in items if not item.question] if unplaced else []
    for likeness in LIKENESSES:
        for decision in list(unplaced):
            low, high = min(mark[0] for mark in decision.marks), max(mark[1] for mark in decision.marks)
            near = [
                item for (start, end), item in extents if start < high and low < end and not item.decision
            ]
            scores = [likeness(decision, item) for item in near]
            if any(scores):
                _overrule(near[scores.index(max(scores))], decision)
                unplaced.remove(decision)
    for decision in unplaced:
        if decision.span:
            items.append(_overrule(Item(), decision))


def _overrule(item: Item, decision: Decision) -> Item:
    item.span, item.label = decision.span, decision.label or None
    item.decided_by, item.open_because, item.decision = "adjudicated", None, decision
    return item
