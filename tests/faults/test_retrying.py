"""Each kind of job loses its worker for good, says so, and is tried again from its page."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from playwright.sync_api import expect

from agreement.actions import request_report
from agreement.queries import latest_report
from curation.evaluations import request_evaluation
from curation.gold import Rule
from exchange.archive.actions import receive_archive, start_restoring
from exchange.archive.writing import archive_of
from exchange.formats import Annotation, Choices, Record
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from exchange.importing.uploaded import confirm_import, start_import
from jobs.execution import claim
from jobs.models import Job, JobStatus
from jobs.queue import run_here
from jobs.recovery import MAX_ATTEMPTS, WORKER_DIED, requeue_or_fail
from projects.models import Project
from quantification.actions import EstimateOptions, start_estimate, start_study
from tests.browser.editor_page import sign_in
from tests.quantification.reviews import reviews, reviews_file, trained_study
from tests.support.cast import submit


def report(cast):
    """With other settings than the report that is there, which trying again must keep."""
    run_here(request_report(cast.round).job)
    request_report(cast.round, {"alpha": 3.0})
    path = f"/rounds/{cast.round.pk}/report/"
    return path, "Try again", lambda: latest_report(cast.round).parameters["alpha"] == 3


def evaluation(cast):
    request_evaluation(cast.round, Rule.GOLD)
    path = f"/rounds/{cast.round.pk}/gold/?rule={Rule.GOLD}"
    return path, "Count and score", lambda: cast.round.evaluations.get().result


def import_(cast):
    files = [ContentFile(b"A new letter.", "new.txt")]
    started = start_import(cast.project, cast.lead.user, files, Choices(), Options())
    confirm_import(started, seen_job_id=run_here(started.job).pk, report=False)
    return started.get_absolute_url(), "Import", lambda: cast.project.documents.count() == 3


def restoration(cast):
    archive = ContentFile(b"".join(archive_of(cast.project)), "letters.zip")
    started = start_restoring(receive_archive(cast.lead.user, archive))
    return started.get_absolute_url(), "Restore", lambda: Project.objects.count() == 3


def study(cast):
    labelled = (
        Record(f"r{n}", entry["text"], {}, [Annotation("ann", labels={"Sentiment": entry["label"]})])
        for n, entry in enumerate(reviews(30, 30))
    )
    import_records(cast.project, labelled, Options(round="Reviews"))
    started = start_study(cast.lead, "mood", rounds=[cast.project.rounds.get(name="Reviews")])
    return started.get_absolute_url(), "Try again", lambda: cast.project.studies.get().result


def estimate(cast):
    started = start_estimate(trained_study(cast.project), cast.lead, EstimateOptions(), reviews_file())
    return started.get_absolute_url(), "Try again", lambda: started.study.estimates.get().result


@pytest.mark.parametrize("start", [report, evaluation, import_, restoration, study, estimate])
def test_a_job_that_failed_is_tried_again_from_its_page(live_server, cast, page, client, start):
    for annotator in cast.ann, cast.bob:
        submit(cast.round, annotator, "curie", mood="neutral")
    path, button, took_effect = start(cast)
    job = Job.objects.get(status=JobStatus.QUEUED)
    sign_in(page.context, client, cast.lead.user, live_server.url)

    claim(job.pk)
    running = Job.objects.filter(status=JobStatus.RUNNING)
    running.update(attempts=MAX_ATTEMPTS, heartbeat_at=timezone.now() - timedelta(hours=1))
    page.goto(live_server.url + path)
    expect(page.get_by_text("No worker is running")).to_be_visible()
    requeue_or_fail(running, WORKER_DIED)
    expect(page.get_by_role("alert")).to_contain_text(WORKER_DIED)
    assert not took_effect()

    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    assert run_here(Job.objects.get(status=JobStatus.QUEUED)).status == JobStatus.DONE
    assert took_effect()
