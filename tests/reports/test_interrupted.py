"""Whatever happens while a report is being computed, the round ends with the right figures."""

import pytest

from accordant.leaving.actions import delete_account
from agreement.actions import request_report, stop_report
from agreement.computing.blocks import Tallier
from agreement.models import Memo, Report, Upkeep
from agreement.queries import awaited_report, latest_report
from annotation.actions.deleting import delete
from annotation.models import Round
from curation.browsing import listing
from exchange.importing.growing import grow_in_place
from guidelines.scheme import Scheme
from jobs.execution import claim, execute
from jobs.models import Job
from jobs.recovery import WORKER_DIED, requeue_or_fail
from jobs.run import Run
from jobs.watching import look
from tests.exchange.files import jsonl, load
from tests.reports.test_current import change, follow
from tests.support.cast import submit

pytestmark = pytest.mark.django_db


@pytest.fixture
def round_(cast):
    for document in "lovelace", "curie":
        submit(cast.round, cast.ann, document, mood="neutral")
    submit(cast.round, cast.bob, "curie", mood="neutral")
    cast.round.refresh_from_db()
    return cast.round


class Killed(BaseException):
    """Nothing catches it, so the job stays as a dead process leaves it."""


@pytest.mark.parametrize("fatal", range(6))
def test_a_worker_can_be_killed_before_any_write_of_an_automatic_report(cast, round_, monkeypatch, fatal):
    follow()
    submit(round_, cast.bob, "lovelace", mood="positive")
    look()
    writing, writes = Run.writing, iter(range(100))

    def dying(run):
        if next(writes) == fatal:
            raise Killed
        return writing(run)

    monkeypatch.setattr(Run, "writing", dying)
    with pytest.raises(Killed):
        follow()
    assert latest_report(round_).figures["counts"]["submissions"] == 3
    requeue_or_fail(Job.objects.filter(status="running"), WORKER_DIED)
    follow()
    report = Report.objects.get()
    assert (report.is_stale, report.figures["counts"]["submissions"]) == (False, 4)
    rows = {own.document.name: own.measures["fleiss_kappa_labels"]["observed"] for own in report.documents}
    assert rows == {"curie": 1, "lovelace": 0}
    assert report.people["pairs"][0]["documents"] == 2


@pytest.mark.parametrize("step", ["lacking", "totals"])
def test_an_account_that_is_deleted_meanwhile_is_named_in_no_report(cast, round_, monkeypatch, step):
    real = getattr(Tallier, step)

    def then_deleting(*arguments):
        found = real(*arguments)
        monkeypatch.undo()
        delete_account(cast.ann.user)
        return found

    monkeypatch.setattr(Tallier, step, then_deleting)
    execute(claim(request_report(round_).job_id))
    follow()
    cast.ann.refresh_from_db()
    [report] = Report.objects.all()
    assert [own["name"] for own in report.people["annotators"]] == [cast.ann.pseudonym, "bob"]
    assert not Memo.objects.filter(value__contains='"ann"')


def test_settings_that_were_asked_for_outlast_a_deletion_but_not_a_cancellation(round_):
    follow()
    request_report(round_, {"beta": 2.0})
    delete(round_.project.documents.get(name="lovelace"))
    follow()
    assert (awaited_report(round_).job.status, awaited_report(round_).parameters["beta"]) == ("done", 2)

    request_report(round_, {"beta": 3.0})
    stop_report(round_)
    change(round_)
    follow()
    assert (latest_report(round_).is_stale, latest_report(round_).parameters["beta"]) == (False, 2)

    request_report(round_, {"beta": 3.0})
    Job.objects.filter(status="queued").update(status="cancelled")
    Upkeep.objects.all().delete()  # as after an upgrade, when nobody knows who cancelled it
    change(round_)
    follow()
    assert (latest_report(round_).is_stale, latest_report(round_).parameters["beta"]) == (False, 2)


def test_a_report_that_is_replaced_while_it_is_read_still_has_its_job(round_):
    follow()
    read = awaited_report(round_)
    change(round_)
    follow()
    assert read.job.status == "done"


def test_cases_are_listed_by_the_labels_that_an_import_has_added_meanwhile():
    answers = [{"annotator": who, "labels": {"Tone": label}} for who, label in ("xb", "yc")]
    load("Imported", jsonl({"id": "d", "text": "A text.", "annotations": answers}))
    before, version = Round.objects.select_related("version").get(), Round.objects.get().version
    grown = version.scheme.model_dump()
    grown["questions"][0]["labels"] = ["a", "b", "c"]
    grow_in_place(version, Scheme.model_validate(grown))
    listing.refresh(before)
    listing.refresh(Round.objects.get())
    assert before.cases.get().categories == "|1|2|"
