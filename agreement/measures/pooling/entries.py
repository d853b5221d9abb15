"""What one document adds to a round's ledger. Every number here is added up over documents."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import add
from typing import Any

from agreement.measures.chance.expected import MODELS
from agreement.measures.chance.sampling import Samples
from agreement.measures.pooling.ledger import Entry, Ledger, Topic, added_up, groups_of, key_of, pack
from agreement.measures.pooling.summary import Summary
from agreement.measures.scope import GIVEN
from agreement.measures.spans.categorial import Categorial
from agreement.measures.spans.disorder import Disorders

_ONE = (1,)
_encoded = json.JSONEncoder(default=lambda number: number.item()).encode


def entries_of(summary: Summary) -> Iterator[Entry]:
    """Most topics cover only the documents that have two or more submissions."""
    is_compared = len(summary["annotators"]) > 1
    yield key_of(("teams",), 0, *sorted(summary["annotators"])), _ONE
    yield from _counted(("spans",), summary["spans"].items())
    if "given" in summary:
        yield from _counted(("chosen",), summary["given"]["chosen"].items())
    if "structure" in summary:
        yield from _counted(("relation types",), summary["structure"]["types"].items())
    if is_compared:
        yield from _counted(("compared spans",), summary["spans"].items())
        yield from chance_entries(summary)
        yield from _on_gamma(summary)
        yield from _on_tokens(summary)
        yield from _on_answers(summary)
        yield from _on_structure(summary)


def ledger_of(
    summaries: Sequence[Summary], entries: Callable[[Summary], Iterable[Entry]] = entries_of
) -> Ledger:
    by_id = {summary["id"]: summary for summary in summaries}
    submissions = {name: len(summary["annotators"]) for name, summary in by_id.items()}
    groups = groups_of(submissions)
    return Ledger(submissions, ((own[0], added_up(pack(entries(by_id[x])) for x in own)) for own in groups))


def chance_entries(summary: Summary) -> Iterator[Entry]:
    """All that it takes to tell how many chance samples are enough."""
    places, own = len(summary["annotators"]), summary["disorders"]
    yield key_of(("places",), 0, places), _ONE
    if own:
        yield key_of(("aligned",), 0, places), (1, not own["whole_text"])
    for model in MODELS:
        if chance := summary[model]:
            yield key_of(("sampled", model), 0, places), (1, not own, chance["effort"])
            yield from _samples((model, "gamma"), chance, places)


def _counted(topic: Topic, counts: Iterable[tuple[str, int]]) -> list[Entry]:
    return [(key_of(topic, 0, name), (count,)) for name, count in counts]


def _samples(topic: Topic, own: Samples, places: int) -> Iterator[Entry]:
    yield key_of(("costs", *topic)), own["costs"]
    yield key_of(("sizes", *topic)), [spans / places for spans in own["spans"]]
    if own["gaps"]:
        yield key_of(("gaps", *topic)), own["gaps"]


def _on_gamma(summary: Summary) -> Iterator[Entry]:
    places = len(summary["annotators"])
    if summary["disorders"]:
        yield from _observed(summary["disorders"], places)
    for model in MODELS:
        if (chance := summary[model]) and "position" in chance:
            yield from _samples((model, "position"), chance["position"], places)
        if chance and "categorial" in chance:
            first = len(chance["costs"]) + 1 - len(chance["categorial"])
            for key, values in _running_sums(chance["categorial"], first):
                yield key_of(("categorial", model), 0, key), values


def _observed(own: Disorders, places: int) -> Iterator[Entry]:
    yield key_of(("disorder",)), (own["cost"], own["spans"] / places, own["gap"], own.get("position_gap", 0))
    for number, stretch in enumerate(own["stretches"]):
        yield key_of(("observed", "gamma"), number), (stretch["spans"] / places, stretch["cost"])
        if "position" in stretch:
            spans, cost = stretch["position"]
            yield key_of(("observed", "position"), number), (spans / places, cost)
        for key, terms in stretch.get("categorial", {}).items():
            yield key_of(("observed", "categorial"), number, key), terms


def _running_sums(slots: Sequence[Categorial], first: int) -> Iterator[tuple[str, list[float]]]:
    """Five numbers for each number of samples from the `first` on, since the round decides which it uses.

    They are the weight and the distance, and then the variance, covariance and variance of those two.
    """
    for key in {key for slot in slots for key in slot}:
        values, total = list[float](), [0.0] * 5
        for samples, slot in enumerate(slots, first):
            if key in slot:
                total = list(map(add, total, slot[key]))
            weight, distance, weights, both, distances = total
            values += (
                weight,
                distance,
                weights - weight * weight / samples,
                both - weight * distance / samples,
                distances - distance * distance / samples,
            )
        yield key, values


def _on_tokens(summary: Summary) -> Iterator[Entry]:
    for number, tally in enumerate(summary["tokens"]):
        marked = tally["marked"]
        yield key_of(("tokens",), number), (tally["tokens"], marked["items"], marked["disagreement"])
        for rating, share in marked["shares"].items():
            yield key_of(("ratings",), number, rating), (1, share)
        for name, terms in tally["categories"].items():
            yield key_of(("marked tokens", name), number), terms


def _on_answers(summary: Summary) -> Iterator[Entry]:
    for question, answers in summary["answers"].items():
        if len(given := [answer for answer in answers if answer is not None]) > 1:
            yield _item(("answers", question), given)
    for category, by_name in summary["attributes"].items():
        for name, items in by_name.items():
            yield from _items(("attribute", category, name), items)
    if "given" in summary and summary["given"]["items"]:
        yield from _items((GIVEN,), summary["given"]["items"])


def _items(topic: Topic, items: Sequence[Sequence[Any]]) -> Iterator[Entry]:
    yield key_of(("documents with", *topic)), _ONE
    yield from (_item(topic, answers) for answers in items)


def _item(topic: Topic, answers: Sequence[Any]) -> Entry:
    """Items with the same answers are counted together. The cache of `key_of` would take True for 1."""
    if {*map(type, answers)} == {str}:
        return key_of(topic, 0, *answers), _ONE
    return _encoded([topic, 0, *answers]).encode(), _ONE


def _on_structure(summary: Summary) -> Iterator[Entry]:
    if "given" in summary:
        yield key_of(("documents with", "given spans")), _ONE
        yield from _counted(("given spans",), summary["given"]["spans"].items())
    if "in_pieces" in summary:
        yield key_of(("in pieces",)), (summary["in_pieces"],)
    if "structure" not in summary:
        return
    own = summary["structure"]
    for family, kind, stretch, *row in own["rows"]:
        yield key_of(("structure", family), stretch), row
        if family == "relations":
            yield key_of(("relation type", kind), stretch), row
    for family in {family for family, _, _, made, *_ in own["rows"] if made}:
        yield key_of(("documents with", family)), _ONE
    for *names, count in own["counts"]:
        yield key_of(("structure counts",), 0, *names), (count,)
    if own["unlinked"]:
        yield key_of(("unlinked",)), own["unlinked"]
    for what, counts in own["made"].items():
        yield from _counted(("made", what), zip(summary["annotators"], counts, strict=True))
