import json

import pytest

from agreement import measures
from agreement.computing import parts
from agreement.measures import summaries
from exchange.formats import Source
from exchange.measuring import documents_in
from projects.models import Project
from tests.exchange.files import jsonl, load
from tests.reports.test_reports import computed

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def entries(shared):
    return [json.loads(line) for line in (shared / "data/d2t-eval-test.jsonl").read_bytes().splitlines()[:80]]


def gammas(result):
    return {name: measure for name, measure in result["measures"].items() if name.startswith("gamma")}


def in_one_go(entries, **settings):
    documents = documents_in(Source.of_bytes("corpus.jsonl", jsonl(*entries)))
    return measures.measure(documents, settings=measures.Settings(**settings))


@pytest.mark.parametrize("chance", ["shuffle", "corpus"])
def test_a_split_and_updated_report_equals_a_fresh_one(entries, monkeypatch, chance):
    monkeypatch.setattr(parts, "WORK_A_PART", 10_000)
    late = {
        **entries[7],
        "annotations": [{"annotator": "late", "spans": entries[0]["annotations"][0]["spans"][:1]}],
    }
    load("P", jsonl(*entries))
    round_ = Project.objects.get().rounds.get()
    report = computed(round_, chance=chance)
    assert report.job.parts.count() > 5
    assert gammas(report.result) == gammas(in_one_go(entries, chance=chance))

    load("P", jsonl(late))
    aligned, summarize = [], summaries.summarize

    def watched(documents, *arguments, **options):
        aligned.extend(document.id for document in documents)
        return summarize(documents, *arguments, **options)

    monkeypatch.setattr(summaries, "summarize", watched)
    updated = computed(round_)
    assert aligned == [late["id"]]
    assert gammas(updated.result) == gammas(in_one_go([*entries, late], chance=chance))


def test_the_alignment_is_kept_with_the_report(entries):
    load("P", jsonl(entries[0]))
    report = computed(Project.objects.get().rounds.get())
    kept = {tuple(span[1:3]) for group in report.documents.get().alignment for span in group["spans"]}
    assert kept == {(s["start"], s["end"]) for a in entries[0]["annotations"] for s in a["spans"]}
