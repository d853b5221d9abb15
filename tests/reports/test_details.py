"""The details of a report are put together from what earlier ones kept, and equal those made afresh."""

from datetime import UTC, datetime, timedelta

import pytest

from agreement.actions import request_report
from agreement.anchoring.measuring import anchoring_of
from agreement.comparing import comparisons
from agreement.computing import details, same_spans
from agreement.findings import merged_gamma
from agreement.measures import Settings
from agreement.measures.comparing import basis, comparison
from agreement.measures.pooling import blocks
from agreement.measures.pooling.intervals import unit_key
from agreement.measures.structures import evidently_given
from agreement.models import Comparison, DocumentResult, Memo
from agreement.queries import latest_report
from common.errors import Refusal
from curation.browsing import listing
from curation.decisions import decide, withdraw
from curation.models import ListedDocument
from jobs.queue import run_here
from projects.models import Project
from tests.exchange.files import jsonl, load
from tests.findings.simulated import computed, corpus, report_on
from tests.reports.histories import History
from tests.reports.test_incremental import afresh, reported
from tests.support.cast import make_round, submit
from tests.support.suggestions import LABELS, simulated_round

pytestmark = pytest.mark.django_db

MOOD = {"questions": [{"id": "mood", "name": "Mood", "labels": ["sad", "glad"]}]}
START = datetime(2026, 3, 1, tzinfo=UTC)


def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "WORK_A_BLOCK", 1500)
    monkeypatch.setattr(details, "WORK_A_PART", 4000)


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(rounded, value))
    return pytest.approx(value) if isinstance(value, float) else value


def calls_of(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *own: calls.append(own) or function(*own))
    return calls


def moods(cast, count, name="R"):
    texts = {f"t{number}": f"Text {number}." for number in range(count)}
    round_ = make_round(cast.project, [cast.ann, cast.bob], texts=texts, scheme=MOOD, name=name)
    for number, own in enumerate(round_.assignments.order_by("document", "annotator")):
        own.submission = {"spans": [], "answers": {"mood": "sad" if number % 5 < 2 else "glad"}}
        own.status, own.revision, own.submitted_at = "submitted", 1, START + timedelta(hours=number)
        own.save()
    return round_


def resubmit(round_, member, document):
    was = round_.assignments.get(annotator=member, document__name=document).submission["answers"]["mood"]
    return submit(round_, member, document, mood="glad" if was == "sad" else "sad")


@pytest.mark.parametrize("kind", ["spans", "questions", "structure"])
def test_many_blocks_add_up_to_what_one_gives(cast, monkeypatch, kind):
    history = History(cast, kind, seed=4)
    history.parameters = {"samples": 30}
    small_blocks(monkeypatch)
    reported(history)
    assert latest_report(history.round).job.parts.filter(kind="report.tally").count() > 1
    history.resubmit()
    history.delete_document()
    found = reported(history)
    monkeypatch.undo()
    assert found == rounded(afresh(history))


def test_only_what_a_submission_changes_is_tallied_listed_and_written(cast, monkeypatch):
    small_blocks(monkeypatch)
    round_ = moods(cast, 64)
    first = computed(round_)
    tallied, listed = (
        calls_of(monkeypatch, details.Tallier, "tally"),
        calls_of(monkeypatch, listing, "_changes"),
    )
    changed = resubmit(round_, cast.ann, "t0").document_id
    second = computed(round_)
    assert sum(len(blocks) for _, blocks, _ in tallied) == 1 < round_.memos.filter(kind="block").count()
    assert [ids for _, ids, _ in listed] == [[changed]]
    assert [own.document_id for own in DocumentResult.objects.filter(since=second.pk)] == [changed]
    # The rows that the two reports share are set against each one's own chance agreement.
    for report in first, second:
        kappas = [own.measures["fleiss_kappa_labels"]["value"] for own in report.documents.all()]
        assert sum(kappas) / 64 == pytest.approx(report.result["measures"]["fleiss_kappa_labels"]["value"])
    assert second.findings["drift"] != first.findings["drift"]
    Memo.objects.all().delete()
    second.delete()
    assert computed(round_).findings == second.findings


def test_the_rows_of_a_report_that_never_finished_are_not_shown(cast, monkeypatch):
    def scores():
        return dict(latest_report(round_).documents.values_list("document__name", "score"))

    def refuse(*_):
        raise Refusal("It stops after the rows were written.")

    round_ = moods(cast, 4)
    computed(round_)
    before = scores()
    resubmit(round_, cast.ann, "t0")
    with monkeypatch.context() as patch:
        patch.setattr(details, "prepare_comparisons", refuse)
        assert run_here(request_report(round_).job).status == "failed"
    assert DocumentResult.objects.count() == 5 and scores() == before
    resubmit(round_, cast.ann, "t1")
    computed(round_)
    assert scores() == before | {"t0": 1 - before["t0"], "t1": 1 - before["t1"]}


def test_a_decision_that_keeps_a_later_span_apart_reaches_the_findings(cast, monkeypatch):
    small_blocks(monkeypatch)
    texts = {f"t{number}": f"Ada Lovelace met {number} people." for number in range(30)}
    round_ = make_round(cast.project, [cast.ann, cast.bob], texts=texts, name="R")
    for name in texts:
        submit(round_, cast.ann, name, [("Ada", "person")], mood="positive")
        submit(round_, cast.bob, name, [("Ada Lovelace", "person")] * (name != "t0"), mood="positive")
    computed(round_, samples=30)
    case = round_.cases.get(document__name="t0", kind="span")
    decision = decide(round_, case.document_id, cast.lead, case=case.key)
    submit(round_, cast.bob, "t0", [("Ada Lovelace", "person")], mood="positive")
    assert computed(round_).findings["sources"]["boundary"]["cases"] == 29
    withdraw(decision)
    submit(round_, cast.ann, "t1", [("Ada", "person")], mood="negative")
    assert computed(round_).findings["sources"]["boundary"]["cases"] == 30


def test_a_rerun_is_measured_again_only_where_its_sample_has_changed(cast, monkeypatch):
    monkeypatch.setattr(basis, "MOST_DOCUMENTS", 10)
    before, rerun = computed(moods(cast, 21)), moods(cast, 20, "Rerun")
    computed(rerun)
    measured = calls_of(monkeypatch, comparison, "_measured")
    inside, *_, outside = sorted((f"t{number}" for number in range(20)), key=unit_key)
    changes = []
    for document, times in (outside, 0), (inside, 1):
        resubmit(rerun, cast.ann, document)
        pair = before, computed(rerun)
        assert len(measured) == times
        [kept] = comparisons([pair])
        changes.append(kept["questions"]["Mood"]["change"])
    assert changes[0] == 0 != changes[1]
    for model in Memo, Comparison:
        model.objects.all().delete()
    assert comparisons([pair]) == [kept]


def test_anchoring_follows_a_resubmission(cast):
    def anchoring():
        return anchoring_of(round_, Settings(), lambda: None)

    round_ = simulated_round(cast, 30, 0.5)
    before, own = anchoring(), round_.assignments.filter(assisted=True).first()
    other = next(label for label in LABELS if label != own.submission["answers"]["mood"])
    submit(round_, own.annotator, own.document.name, mood=other)
    after = anchoring()
    Memo.objects.all().delete()
    assert before != after == anchoring()


def test_merged_gamma_is_worked_out_again_only_if_its_sample_has_changed(monkeypatch):
    monkeypatch.setattr(merged_gamma, "EFFORT", 0)
    entries = corpus(1, 40, confused=("Place", "Group"))
    report_on(entries, samples=30)
    measured = calls_of(monkeypatch, merged_gamma.MergedGamma, "_gamma")
    inside, *_, outside = sorted(entries, key=lambda entry: unit_key(entry["id"]))
    for entry, times in (outside, 0), (inside, 2):
        load("Simulated", jsonl(entry | {"annotations": [{"annotator": "late", "spans": []}]}))
        computed(Project.objects.get().rounds.get())
        assert len(measured) == times


def test_rows_without_a_stamp_are_listed_afresh(cast):
    round_ = moods(cast, 3)
    listing.refresh(round_)
    before = sorted(round_.cases.values_list("document", "key"))
    ListedDocument.objects.all().delete()
    listing.refresh(round_)
    assert len(before) == 3 and sorted(round_.cases.values_list("document", "key")) == before


def test_identical_spans_are_read_again_only_near_a_change(cast, monkeypatch):
    monkeypatch.setattr(same_spans, "FIRST_DOCUMENTS", 1)
    monkeypatch.setattr(same_spans, "IDS_A_MEMO", 1)
    monkeypatch.setattr(evidently_given, "TOO_MANY_ALIKE", 8)
    scheme = {"categories": [{"id": "thing", "name": "Thing", "forms_chains": True}]}
    texts = {f"t{number}": "one two" for number in range(4)}
    round_ = make_round(cast.project, [cast.ann, cast.bob], texts=texts, scheme=scheme, name="R")
    spans = [{"id": f"s{at}", "start": at, "end": at + 3, "category": "thing", "chain": "c"} for at in (0, 4)]
    round_.assignments.update(status="submitted", revision=1, submission={"spans": spans, "answers": {}})
    assert same_spans.has_evidently_given_spans(round_)
    read, last = calls_of(monkeypatch, same_spans, "_read"), round_.assignments.latest("document")
    for revision, end, is_given in (2, 6, False), (3, 7, True):
        last.revision, last.submission["spans"][1]["end"] = revision, end
        last.save()
        read.clear()
        assert same_spans.has_evidently_given_spans(round_) == is_given
        assert [ids for _, ids in read[1:]] == [[last.document_id]]
