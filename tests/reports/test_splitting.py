import json

import pytest

from agreement import measures
from agreement.computing import parts
from agreement.measures.pooling import summaries
from exchange.formats import Source
from exchange.measuring import work_in
from projects.models import Project
from tests.exchange.files import jsonl, load
from tests.reports.test_reports import computed

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def entries(shared):
    return [json.loads(line) for line in (shared / "data/d2t-eval-test.jsonl").read_bytes().splitlines()[:80]]


def stored(report):
    """Everything that a report keeps of the measures' result."""
    rows = [(row.document.name, row.measures) for row in report.documents.select_related("document")]
    result = report.result | report.by_annotator | {"documents": dict(rows)}
    del result["measured"]
    return result


def in_one_go(entries, **settings):
    documents = work_in([Source.of_bytes("corpus.jsonl", jsonl(*entries))]).documents
    result = measures.measure(documents, settings=measures.Settings(**settings))
    result["documents"] = {document["id"]: document["measures"] for document in result["documents"]}
    del result["resampling"]["evidence"]  # The database has the submissions themselves.
    return json.loads(json.dumps(result))


@pytest.mark.parametrize("chance", ["mix", "shuffle", "corpus"])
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
    assert stored(report) == in_one_go(entries, chance=chance)

    load("P", jsonl(late))
    aligned, summarize = [], summaries.summarize

    def watched(documents, *arguments, **options):
        aligned.extend(document.id for document in documents)
        return summarize(documents, *arguments, **options)

    monkeypatch.setattr(summaries, "summarize", watched)
    updated = computed(round_)
    assert aligned == [late["id"]]
    assert stored(updated) == in_one_go([*entries, late], chance=chance)
