"""Reports follow a round's submissions without anybody asking."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from agreement.actions import keep_downloaded, project_parameters, request_report, stop_report
from agreement.models import Report, RoundSums, Upkeep
from agreement.queries import history, latest_report, pending_report
from annotation.actions.deleting import delete
from annotation.models import Assignment
from annotation.sets.groups import open_groups
from annotation.sets.queries import assignments_of
from annotation.sets.trials import open_trial, plan_trial
from jobs.models import Job
from jobs.watching import look
from projects.models import HOLDING, Project
from tests.reports.test_withholding import SCHEME
from tests.support.cast import make_round, submit
from tests.support.seminar import make_seminar, rival, run_jobs, work

pytestmark = pytest.mark.django_db


def change(round_):
    type(round_).objects.filter(pk=round_.pk).update(revision=F("revision") + 1)
    round_.refresh_from_db()


def follow():
    look()
    run_jobs()


@pytest.fixture
def round_(cast):
    submit(cast.round, cast.ann, "curie", mood="neutral")
    submit(cast.round, cast.bob, "curie", mood="neutral")
    cast.round.refresh_from_db()
    return cast.round


@pytest.fixture
def api(cast, client_of, round_):
    client, path = client_of(cast.lead), f"/api/v1/rounds/{round_.pk}/report/"
    return lambda method, **sent: getattr(client, method)(path, sent, content_type="application/json")


def test_a_round_gets_a_report_once_there_is_something_to_compare(cast, django_assert_num_queries):
    submit(cast.round, cast.ann, "curie", mood="neutral")
    look()
    assert not Report.objects.exists()
    submit(cast.round, cast.bob, "curie", mood="neutral")
    look()
    look()
    assert Report.objects.count() == 1
    run_jobs()
    assert latest_report(cast.round).result["counts"]["submissions"] == 2
    with django_assert_num_queries(1):
        look()


def test_a_change_during_a_report_leads_to_one_more_which_replaces_it(round_):
    follow()
    change(round_)
    look()
    under_way = pending_report(round_)
    Job.objects.filter(pk=under_way.job_id).update(
        arguments={"report_id": under_way.pk, "revision": round_.revision}
    )
    change(round_)
    look()
    assert pending_report(round_).job.status == "queued"
    run_jobs()
    assert latest_report(round_) == under_way
    follow()
    report = Report.objects.get()
    assert (report.pk > under_way.pk, report.is_stale) == (True, False)
    assert (
        not Job.objects.filter(kind__startswith="report").exclude(pk=report.job_id).exclude(parent=report.job)
    )


def test_a_report_that_is_replaced_can_still_be_read_by_whoever_had_begun(round_):
    follow()
    [(_, replaced)] = history(round_.project, None)
    change(round_)
    follow()
    assert (replaced.findings, replaced.people["pairs"]) == ({}, [])
    assert not keep_downloaded([replaced])


def test_what_was_asked_for_or_downloaded_stays(cast, round_, client_of):
    asked = request_report(round_, {"beta": 2.0})
    run_jobs()
    change(round_)
    follow()
    downloaded = latest_report(round_)
    client_of(cast.lead).get(f"/projects/{cast.project.pk}/report.html")
    for _ in range(2):
        change(round_)
        follow()
    assert list(Report.objects.all()) == [asked, downloaded, latest_report(round_)]
    assert latest_report(round_).parameters["beta"] == 2


def test_automatic_reports_do_not_choose_the_projects_parameters(cast, round_):
    follow()
    other = make_round(cast.project, [cast.ann, cast.bob], name="Round 2")
    request_report(other, {"beta": 2.0})
    run_jobs()
    change(round_)
    follow()
    assert (latest_report(round_).parameters["beta"], project_parameters(cast.project.pk)["beta"]) == (1, 2)
    assert request_report(round_).parameters["beta"] == 2


def test_a_round_that_keeps_changing_rests_by_what_its_reports_cost(round_):
    def costly():
        change(round_)
        follow()
        assert Job.objects.filter(kind="report", seconds__gt=0).update(seconds=100)
        return not latest_report(round_).is_stale

    # The first is not charged, and the second is paid for after the third.
    assert [costly() for _ in range(4)] == [True, True, True, False]
    assert (Upkeep.objects.get().rests_until - timezone.now()).total_seconds() == pytest.approx(370, abs=30)
    Upkeep.objects.update(rests_until=timezone.now())
    assert costly()


@pytest.mark.parametrize("how", ["failed", "cancelled"])
def test_a_stopped_report_is_not_repeated_at_once(round_, api, how, monkeypatch):
    look()
    api("delete") if how == "cancelled" else Job.objects.filter(kind="report").update(status="failed")
    stopped = Report.objects.get()
    for _ in range(2):
        look()
        change(round_)
    assert Report.objects.get() == stopped
    later = timezone.now() + timedelta(minutes=11)
    monkeypatch.setattr(timezone, "now", lambda: later)
    follow()
    assert not Report.objects.get().is_stale


def test_a_script_gets_its_report_or_a_newer_one(round_, api):
    look()
    automatic = api("get").json()["id"]
    assert api("post").json()["id"] == automatic
    run_jobs()
    change(round_)
    look()
    assert (api("get").json()["id"], api("get").json()["job"]["status"]) == (automatic, "done")

    outdated = pending_report(round_).pk
    change(round_)
    own = api("post").json()["id"]
    change(round_)
    look()
    assert api("get").json()["id"] == own > outdated

    stop_report(round_)
    change(round_)
    Upkeep.objects.update(rests_until=timezone.now())
    look()
    assert (api("get").json()["id"], api("get").json()["job"]["status"]) == (own, "cancelled")
    run_jobs()
    assert (api("get").json()["id"] > own, api("get").json()["is_stale"]) == (True, False)


def test_deleting_a_document_is_followed_and_deleting_the_round_ends_its_job(round_):
    follow()
    change(round_)
    look()
    delete(round_.project.documents.get(name="curie"))
    follow()
    assert Report.objects.get().result["counts"]["submissions"] == 0
    request_report(round_, {"beta": 2.0})
    delete(round_)
    look()
    assert not Job.objects.filter(status="queued", kind="report")


def test_a_waiting_import_a_practice_and_a_current_report_are_left_alone(round_):
    rounds, name = type(round_).with_training, round_.project.name
    Project.objects.update(name=HOLDING)
    look()
    Project._base_manager.update(name=name)
    rounds.update(purpose="practice")
    look()
    assert not Report.objects.exists()
    rounds.update(purpose="")
    follow()
    report = Report.objects.get()
    Upkeep.objects.all().delete()  # as after an upgrade or a restore
    look()
    assert Report.objects.get() == report


def test_a_trial_has_figures_only_while_it_has_ended(client_of):
    seminar = make_seminar(texts=4, scheme=SCHEME)
    versions = [seminar.version, rival(seminar.version, "Other")]
    trial = open_trial("Trial", plan_trial(versions, document_ids=seminar.ids, annotators=seminar.students))
    last = Assignment.objects.filter(pk=assignments_of(trial).last().pk)
    work(assignments_of(trial).exclude(pk__in=last), 0.2)
    follow()
    assert not (Report.objects.exists() or RoundSums.objects.exists())
    last.update(status="skipped")  # This ends it without raising any revision.
    follow()
    assert (
        Report.objects.exclude(finished_at=None).count() == RoundSums.objects.exclude(stamp="").count() == 2
    )

    lead, part = client_of(seminar.lead), trial.rounds.first()
    paths = [
        f"/api/v1/rounds/{part.pk}/report/{own}" for own in ("", "headline/", "documents/", "reliability/")
    ]
    assert {lead.get(path).status_code for path in paths} == {200}
    last.update(status="in_progress")
    assert all("still running" in lead.get(path).text for path in paths)
    assert not any(report for _, report in history(seminar.project, None))


def test_a_groups_sums_follow_once_it_has_finished():
    seminar = make_seminar(scheme=SCHEME)
    teams = [seminar.students[:2], seminar.students[2:]]
    first, second = open_groups(seminar.version, name="A", document_ids=seminar.ids, teams=teams).rounds.all()
    work(first.assignments, 0.2)
    work(second.assignments.filter(document=seminar.ids[0]), 0.2)
    follow()
    before = RoundSums.objects.get()
    assert (before.round, before.figures["counts"]["submissions"]) == (first, 6)
    delete(seminar.project.documents.get(pk=seminar.ids[0]))
    follow()
    assert RoundSums.objects.get().figures["counts"]["submissions"] == 4
