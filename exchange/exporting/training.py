"""The entries of the training file: each document's gold, in the terms of one guideline version."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from curation.gold import Gold, Item, Rule, golden
from exchange.exporting.columns import MOST_META_KEYS, Type, attribute_types, conformed
from exchange.exporting.selection import Selection
from exchange.exporting.submissions import Entry, tally_content
from exchange.exporting.tally import Tally
from exchange.exporting.versions import Carrier
from exchange.formats import corpus
from guidelines.models import GuidelineVersion


class Training:
    def __init__(
        self, selection: Selection, rule: Rule, version: GuidelineVersion, meta: dict[str, Type]
    ) -> None:
        self._selection, self._rule, self._version, self._meta = selection, rule, version, meta
        self._questions = version.scheme.questions
        self._attributes = attribute_types(version.scheme)
        self._carrier = cache(partial(Carrier, target=version))

    def types(self) -> dict[str, Type]:
        """Of an entry's keys."""
        names = [question.name for question in self._questions]
        span: Type = {"start": "int64", "end": "int64", "category": "string"}
        span |= {"attributes": self._attributes} if self._attributes else {}
        return {
            "id": "string",
            "text": "string",
            "meta": self._meta,
            **corpus.label_entries(dict.fromkeys(names, "string"), names),
            "spans": [span | {"decided_by": "string", "share": "float64"}],
            "decided_by": dict.fromkeys(names, "string"),
            "shares": {q.name: dict.fromkeys(q.labels, "float64") for q in self._questions},
            "undecided": [{"question": "string", "start": "int64", "end": "int64", "reason": "string"}],
            "submissions": "int64",
            "round": "string",
            "guideline_version": "int64",
        }

    def always_empty(self) -> set[str]:
        """The lists that are known to have nothing in them on any line."""
        is_carried = any(round_.version != self._version for round_ in self._selection.submitted_rounds)
        empty = {"undecided"} if self._rule == Rule.GOLD and not is_carried else set()
        return empty if self._version.scheme.categories else empty | {"spans"}

    def entries(self, names: dict[int, str], tally: Tally) -> Iterator[Entry]:
        selection = self._selection
        for gold in golden(selection.submitted_documents(), selection.rounds.values(), self._rule):
            if gold.round is None:  # Its submissions were reopened a moment ago.
                tally.left_out["nobody has submitted it"] += 1
                continue
            if self._rule == Rule.GOLD and gold.open_items:
                tally.left_out["a disagreement has not been adjudicated"] += 1
                continue
            carrier, lost = self._carrier(gold.round.version), list[str]()
            entry = self._entry(gold, gold.round.name, carrier, lost)
            if not carrier.has_spans and not any(entry["decided_by"].values()):
                tally.left_out[self._why_unlabelled(gold, entry)] += 1
                continue
            tally.documents += 1
            tally.submissions += len(gold.submissions)
            tally.annotators.update(names[submitted.annotator_id] for submitted in gold.submissions)
            tally.lost.update([*lost, *carrier.gaps])
            tally.decided_by.update(filter(None, entry["decided_by"].values()))
            tally.decided_by.update(span["decided_by"] for span in entry["spans"])
            tally_content(entry, tally)
            yield entry

    def _why_unlabelled(self, gold: Gold, entry: Entry) -> str:
        if not any(question.id in gold.answers for question in self._questions):
            return f"nothing that its round asked has one meaning in version {self._version.number}"
        reasons = (case["reason"] for case in entry["undecided"] if case["question"])
        return f"no label is decided ({next(reasons, 'rejected')})"

    def _entry(self, gold: Gold, round_name: str, carrier: Carrier, lost: list[str]) -> Entry:
        document, undecided = gold.document, list[Entry]()
        spans = self._spans(gold, carrier, undecided, lost)
        labels, decided_by, shares = {}, {}, {}
        for question in self._questions:
            item = gold.answers.get(question.id) or Item(open_because="not asked in its round")
            reason = item.open_because or carrier.why_not_label(question, item.label)
            if reason:
                undecided.append(
                    {"question": question.name, "start": 0, "end": document.length, "reason": reason}
                )
                lost.append(f"undecided labels ({reason})")
            labels[question.name] = label = None if reason else item.label
            decided_by[question.name] = label and item.decided_by
            votes = Counter(item.labels.values())
            shares[question.name] = {each: votes[each] / (votes.total() or 1) for each in question.labels}
        lost += [why for id_, why in carrier.dropped_questions.items() if gold.answers[id_].label]
        if any(key not in self._meta and value is not None for key, value in document.meta.items()):
            lost.append(f"documents' metadata beyond the {MOST_META_KEYS} most used keys")
        return {
            "id": document.name,
            "text": document.text,
            "meta": conformed(document.meta, self._meta),
            **corpus.label_entries(labels, list(labels)),
            "spans": spans,
            "decided_by": decided_by,
            "shares": shares,
            "undecided": undecided,
            "submissions": len(gold.submissions),
            "round": round_name,
            "guideline_version": self._version.number,
        }

    def _spans(self, gold: Gold, carrier: Carrier, undecided: list[Entry], lost: list[str]) -> list[Entry]:
        for item in gold.open_items:
            if not item.question:
                start, end = item.extent
                undecided.append({"question": "", "start": start, "end": end, "reason": item.open_because})
                lost.append(f"undecided spans ({item.open_because})")
        voters = _voters(gold, carrier)
        spans: dict[tuple[int, int, str], Entry] = {}
        for span, item in gold.spans:
            extent = {"start": span["start"], "end": span["end"]}
            if reason := carrier.why_not_category.get(span["category"]):
                lost.append(f"spans ({reason})")
                if span["category"] in carrier.ambiguous:
                    undecided.append({"question": "", **extent, "reason": reason})
                continue
            category = carrier.categories[span["category"]]
            key = span["start"], span["end"], category.name
            entry = extent | {"category": category.name}
            attributes = carrier.attributes(category, span.get("attributes", {}), lost)
            if self._attributes:
                entry["attributes"] = conformed(attributes, self._attributes)
            share = voters[key] / len(gold.submissions)
            spans.setdefault(key, entry | {"decided_by": item.decided_by, "share": share})
        undecided.sort(key=lambda case: (case["start"], case["end"]))
        return list(spans.values())


def _voters(gold: Gold, carrier: Carrier) -> Counter[Any]:
    """How many annotators gave each start, end and category."""
    voters = Counter[Any]()
    for submitted in gold.submissions:
        voters.update(
            {
                (span["start"], span["end"], category.name)
                for span in submitted.work["spans"]
                if (category := carrier.categories.get(span["category"]))
            }
        )
    return voters
