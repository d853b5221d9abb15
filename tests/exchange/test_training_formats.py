"""spaCy's DocBin and token labels: what a model is given, and other people's files."""

import json
import random
import subprocess
import sys
import zlib

import pytest
from spacy.tokens import Doc, DocBin
from spacy.tokens import Span as TokenSpan
from spacy.vocab import Vocab

from agreement.measures.tokens import tokenize
from common.errors import Refusal
from exchange.formats import Record, Span
from exchange.formats.training import docbin, token_labels
from exchange.formats.training.tagging import tagged
from tests.exchange.exports import card_for, exported, lines_in, project_of, rows_in, unzipped
from tests.exchange.files import document, jsonl
from tests.exchange.reading import read, refusal, ways
from tests.exchange.test_tool_round_trips import PIECES
from tests.exchange.tools import marked

TEXT = "Ada  Kings met Tom in Rome"
AGREED = [(0, 9, "Full name"), (5, 14, "Event")]  # The first ends within a word, and the second overlaps it.


@pytest.fixture
def disputed(db):
    work = {"ann": ([*AGREED, (22, 26, "Place")], "good"), "ben": (AGREED, "bad")}
    return project_of(document("d", TEXT, **work), document("e", "Fine", ann=([], "good")))


def test_no_marked_or_undecided_token_is_outside(disputed):
    content, tally = exported(disputed, format="tokens", labels="majority")
    files = unzipped(content)
    line = lines_in(files["train.jsonl"])["d"]
    assert line["tokens"] == ["Ada", "King", "s", "met", "Tom", "in", "Rome"]
    assert line["ner_tags"] == ["B-Full name", "I-Full name", None, None, "O", "O", None]
    assert [count for what, count in tally.lost.items() if "overlap" in what] == [1]
    assert '"B-Full name", "I-Full name"' in files["README.md"].decode()


def test_spacy_gets_overlaps_as_a_group_and_what_is_undecided_as_missing(disputed):
    with pytest.raises(Refusal, match="cannot show 1 undecided span, in 1 document"):
        exported(disputed, format="spacy", labels="majority")
    content, _ = exported(disputed, format="spacy", labels="majority", incomplete="write")
    first, second = DocBin().from_bytes(unzipped(content)["train.spacy"]).get_docs(Vocab())
    assert (first.text, first.user_data["id"]) == (TEXT, "d")
    assert [(span.start_char, span.end_char, span.label_) for span in first.spans["sc"]] == AGREED
    assert [token.ent_iob_ for token in first] == ["B", "I", "I", "", "", "O", "O", ""]
    assert (first.cats, second.cats) == ({}, {"good": 1, "bad": 0})


def test_several_questions_and_sets_are_cats_and_come_back(db):
    answers = [{"tone": "warm", "topics": ["a", "b"]}, {"tone": "cold", "topics": []}]
    entries = [
        {"id": f"d{n}", "text": f"Text {n}", "meta": {"tags": ["x"]}, "labels": own}
        for n, own in enumerate(answers)
    ]
    content, _ = exported(project_of(*entries), format="spacy", labels="gold")
    doc = next(DocBin().from_bytes(unzipped(content)["train.spacy"]).get_docs(Vocab()))
    assert doc.cats == {"tone: warm": 1, "tone: cold": 0, "topics: a": 1, "topics: b": 1}
    records, _ = read({"gold.zip": content})
    assert [(r.id, r.meta, r.annotations[0].labels) for r in records] == [
        (own["id"], own["meta"], own["labels"]) for own in entries
    ]


def test_spans_anywhere_come_back_or_are_counted():
    generator = random.Random(0)
    for _ in range(150):
        text = "x" + "".join(generator.choices(PIECES, k=8))
        spans = [Span(*sorted(generator.sample(range(len(text) + 1), 2)), name) for name in "PQR"]
        record, losses = Record("d", text), []
        tagging = tagged(text, spans, [], tokenize, lambda what, _, to=losses: to.append(what), "")
        [whole], _ = read({"a.spacy": docbin.write([docbin.Example(record, tagging, {})], {})})
        [flat], _ = read({"a.jsonl": token_labels.line(record, tagging)})
        given, all_, tags = (
            {s.mark for s in own} for own in [spans, *(r.annotations[0].spans for r in (whole, flat))]
        )
        assert (whole.text, flat.text) == (text, text)
        assert len(given - all_) == len(losses)
        assert all(any(a <= s < e <= b and name == own for a, b, name in given) for s, e, own in all_)
        assert (tags <= all_, len(all_ - tags)) == (True, len(tagging.untagged))


def test_layers_that_differ_are_asked_about_and_each_way_works():
    doc = Doc(Vocab(), ["Ada", "met", "Tom"], ents=["B-PER", "O", "O"])
    doc.spans["events"] = [TokenSpan(doc, 1, 2, "MEET")]
    files = {"a.spacy": DocBin(docs=[doc]).to_bytes()}
    found = [[own[1] for own in marked(read(files, **way)[0])] for way in ways(files).values()]
    assert found == [["Ada", "met"], ["Ada"], ["met"]]
    assert "a.spacy: it is damaged" in refusal({"a.spacy": files["a.spacy"][:-9]})


def test_other_peoples_token_labels():
    line = {"tokens": ["Ada", "King", "left"], "tags": ["B-PER", "L-PER", "O"]}
    records, _ = read({"ann.json": jsonl(line), "ben.json": jsonl(line)})
    assert marked(records) == [("ann", "Ada King", "PER"), ("ben", "Ada King", "PER")]
    records, _ = read(dict.fromkeys(["train.json", "test.json"], jsonl(line | {"id": 0})))
    assert [(r.id, r.annotations[0].annotator) for r in records] == [
        ("0", "imported"),
        ("test/0", "imported"),
    ]
    named = {"Words": ["Go", "Ada"], "ner": ["O", "I-PER"], "annotator": "cy", "label": "order"}
    [record], _ = read({"a.json": jsonl(named)})
    assert (marked([record]), record.annotations[0].labels) == ([("cy", "Ada", "PER")], {"label": "order"})
    assert "line 1: the tags are numbers" in refusal({"a.jsonl": jsonl(line | {"tags": [1, 2, 0]})})
    assert "line 2: there are 3 tokens and 1 tags" in refusal(
        {"a.jsonl": jsonl(line, line | {"tags": ["O"]})}
    )


def test_without_the_extra_both_directions_name_the_remedy(disputed, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(Refusal, match="need the extra `spacy`"):
        exported(disputed, format="spacy", labels="gold")
    assert "extra `spacy`. Install" in refusal({"a.spacy": b""})


def test_spacy_is_not_imported_with_the_readers():
    subprocess.run(
        [sys.executable, "-c", "import sys, exchange.formats; exit('spacy' in sys.modules)"], check=True
    )


def test_a_signed_number_is_no_formula(db):
    project = project_of(*(document(f"d{n}", ann=([], own)) for n, own in enumerate(["-1", "-0.5", "-1+A1"])))
    assert [row["label"] for row in rows_in(exported(project, format="csv")[0])] == ["-1", "-0.5", "'-1+A1"]


@pytest.mark.parametrize(
    ("work", "empty"),
    [(([], "good"), ["conll", "tokens", "spans-csv", "pygamma", "brat"]), (([(0, 3, "P")], None), ["csv"])],
)
def test_the_page_offers_no_format_that_would_be_empty(cast, client_of, work, empty):
    project = project_of(document(ann=work))
    lead, _ = project.members.get_or_create(user=cast.lead.user, defaults={"name": "Lead", "role": "lead"})
    page = client_of(lead).get(f"/projects/{project.pk}/export/").text
    formats = ["csv", "conll", "tokens", "spans-csv", "pygamma", "brat", "spacy"]
    assert [name for name in formats if f'value="{name}"' not in page] == empty


def test_a_training_file_has_no_object_without_keys_and_its_card_warns_of_dates(db):
    project = project_of(document("2020-01-31", ann=([(0, 3, "P")], None)))
    line = json.loads(exported(project, labels="gold")[0])
    assert [line[key] for key in ("meta", "decided_by", "shares")] == [None] * 3
    card = card_for(project, labels="gold", format="dataset")
    assert '{"name": "meta", "dtype": "null"}' in card
    assert "Dataset.from_list" in card


def test_a_small_docbin_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(docbin, "ALWAYS_UNPACKED", 1000)
    assert "its limit. Split it" in refusal({"a.spacy": zlib.compress(bytes(1_000_000))})
