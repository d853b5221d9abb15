"""A corpus file that a script of the user's wrote."""

import pytest

from tests.exchange.files import jsonl
from tests.exchange.reading import read, refusal


def marking(**span):
    annotation = {"annotator": "ann", "spans": [span | {"category": "Person"}]}
    return {"corpus.jsonl": jsonl({"text": "😀 Ada met", "annotations": [annotation]})}


@pytest.mark.parametrize(
    ("span", "unit"),
    [
        ({"start": 2, "end": 5}, None),
        ({"start": 2, "end": 5, "text": "Ada"}, None),
        ({"start": 3, "end": 6, "text": "Ada"}, None),
        ({"start": 3, "end": 6}, "utf-16"),
    ],
)
def test_spans_follow_their_quotes_and_the_chosen_unit(span, unit):
    [record], _ = read(marking(**span), offsets=unit)
    assert [record.text[s.start : s.end] for s in record.annotations[0].spans] == ["Ada"]


def test_a_span_that_misses_its_quote_is_refused():
    assert "covers “met”, but the file quotes “Ada”" in refusal(marking(start=6, end=9, text="Ada"))


def test_work_under_other_keys_is_reported():
    annotation = {"annotator": "ann", "entities": [[0, 3, "Person"]]}
    _, reading = read({"c.jsonl": jsonl({"text": "Ada", "label": "good", "annotations": [annotation]})})
    assert reading.losses == {
        "values of keys that the corpus file does not have": (1, "c.jsonl, line 1 (“entities”)"),
        "labels and spans beside “annotations”, which are nobody's": (1, "c.jsonl, line 1"),
    }
