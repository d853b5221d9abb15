"""Whatever happens to a round, a report that builds on the last equals one that is computed afresh."""

import json

import pytest
from django.apps import apps
from django.db import transaction

from agreement import measures
from agreement.actions import request_report
from agreement.computing import groups, parts, stamps, whole
from agreement.inputs import attributes_of, measurable, questions_of, settings_for, structure_of
from agreement.measures.chance import expected
from agreement.measures.pooling import intervals, ledger
from agreement.measures.shapes import Figures
from agreement.models import Report, Upkeep
from annotation.assistance.reliability import measured_submissions
from annotation.models import Round
from annotation.submissions import with_submissions
from curation.models import CaseList, ListedCase
from jobs.queue import run_here
from tests.reports.histories import History, ImportedHistory

pytestmark = pytest.mark.django_db

LOCAL = [
    *("submit", "resubmit", "reopen", "reopen_a_whole_document", "withdraw", "delete_document"),
    *("late_annotator", "import_documents", "import_a_submission"),
]


@pytest.fixture(autouse=True)
def _like_a_large_round(monkeypatch):
    """Documents share groups, and the number of chance samples is small but still varies."""
    monkeypatch.setattr(intervals, "BLOCKS", 22)
    monkeypatch.setattr(ledger, "BLOCKS", 22)
    monkeypatch.setattr(expected, "PRECISION", 0.006)
    monkeypatch.setattr(expected, "MOST_SAMPLES", 60)


def reported(history):
    round_ = Round.objects.get(pk=history.round.pk)
    report = request_report(round_, history.parameters)
    job = run_here(report.job)
    assert job.status == "done", job.error
    report = Report.objects.get(pk=report.pk)
    cases = round_.cases.order_by("document", "key").values()
    return {
        "result": report.result,
        "people": report.by_annotator,
        "findings": report.findings,
        "fingerprint": report.fingerprint,
        "rows": {
            own.document_id: (own.score, own.submissions, own.measures) for own in report.documents.all()
        },
        "cases": [own | {"id": None} for own in cases],
    }


def afresh(history):
    """It is rolled back, so that the next report builds on the whole history."""
    with transaction.atomic():
        for model in [*apps.get_app_config("agreement").get_models(), ListedCase, CaseList]:
            if model is not Upkeep:
                model.objects.all().delete()
        found = reported(history)
        transaction.set_rollback(True)
    return found


def pure(history):
    round_ = Round.objects.get(pk=history.round.pk)
    scheme, entries = (
        round_.version.scheme,
        with_submissions(round_.project.documents.all(), measured_submissions(round_)),
    )
    found = measures.measure(
        [measurable(document, own, scheme) for document, own in entries if own],
        questions=questions_of(scheme),
        attributes=attributes_of(scheme),
        structure=structure_of(scheme),
        settings=settings_for(scheme, history.parameters),
    )
    del found["resampling"]["evidence"]
    return json.loads(json.dumps({key: found[key] for key in Figures.__annotations__ if key in found}))


def live_through(history, *stages):
    """A report follows each event, and each stage's last is checked. Returns their numbers of samples."""
    last, samples = reported(history), set()
    for events in stages:
        for event in events:
            getattr(history, event)()
            before, last = last, reported(history)
            samples.add(last["result"]["settings"]["samples"])
            assert last["people"] != before["people"], f"{event} changed nothing"
        assert last == afresh(history), events
        figures = pure(history)
        assert {key: last["result"][key] for key in figures} == figures, events
    return samples


@pytest.mark.parametrize("kind", ["spans", "questions", "structure"])
def test_a_report_after_any_history_equals_a_fresh_one(cast, kind):
    history = History(cast, kind, seed=1)
    events = history.random.sample(LOCAL, len(LOCAL))
    more = [["submit_under_suggestions"], ["change_parameters", "resubmit", "delete_document"]]
    samples = live_through(history, events[:5], events[5:], *(more if kind == "spans" else []))
    assert kind != "spans" or len(samples) > 3


def test_a_report_after_changes_to_an_imported_round_equals_a_fresh_one(cast):
    live_through(ImportedHistory(cast, "spans", seed=2), ["rename"], ["merge"], ["grow", "delete_document"])


def blind_to_revisions(monkeypatch):
    key = stamps._key
    monkeypatch.setattr(stamps, "_key", lambda *own: key(*own[:3], [x[:3] for x in own[3]]))


def blind_to_donors(monkeypatch):
    for module in parts, whole:
        monkeypatch.setattr(module, "donors_key", lambda keys: len(list(keys)))


def blind_to_groups(monkeypatch):
    monkeypatch.setattr(groups, "_key", lambda states, group: hash(tuple(states[own][0] for own in group)))


@pytest.mark.parametrize("fault", [blind_to_revisions, blind_to_donors, blind_to_groups])
def test_the_check_fails_if_a_change_goes_unnoticed(cast, monkeypatch, fault):
    fault(monkeypatch)
    history = ImportedHistory(cast, "spans", seed=3)
    reported(history)
    history.change_a_submission()
    assert reported(history)["result"] != afresh(history)["result"]
