"""Jobs whose subject has gone, jobs that nobody needs any more, and the package's own shape."""

import ast
from datetime import timedelta
from graphlib import TopologicalSorter
from pathlib import Path

import numpy
import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

import jobs
from agreement.actions import request_report
from annotation.actions.deleting import delete
from jobs.execution import UNEXPECTED, claim, execute
from jobs.models import Job
from jobs.queue import enqueue, run_here
from quantification import tasks
from tests.support.cast import submit


@pytest.mark.parametrize("gone", ["report", "document", "round", "project"])
def test_a_part_whose_subject_has_gone_ends_quietly(cast, caplog, gone, monkeypatch):
    monkeypatch.setattr("agreement.computing.parts.WORK_A_PART", 1)
    for member in cast.ann, cast.bob:
        submit(cast.round, member, "lovelace", mood="neutral")
        document = submit(cast.round, member, "curie", [("Warsaw", "place")], mood="neutral").document
    job = request_report(cast.round).job
    execute(claim(job.pk))
    running = claim(job.parts.last().pk)
    if gone == "report":
        request_report(cast.round, {"seed": 1})
    else:
        delete({"document": document, "round": cast.round, "project": cast.project}[gone])
    execute(running)
    assert caplog.records == []
    assert {Job.objects.get(pk=each.pk).status for each in (job, running.job)} == {"cancelled"}


def test_a_librarys_value_error_is_logged_and_not_shown(cast, caplog, monkeypatch):
    class Examples:
        def train(self, *arguments, **options):
            numpy.zeros(2) + numpy.zeros(3)

    submit(cast.round, cast.ann, "curie", mood="neutral")
    monkeypatch.setattr(tasks, "gold_examples", lambda *arguments: Examples())
    study = cast.project.studies.create(question="Sentiment", rule="majority")
    job = enqueue(
        "study", study_id=study.pk, lead_id=cast.lead.pk, question_id="mood", round_ids=[cast.round.pk]
    )
    assert run_here(job).error == UNEXPECTED
    assert "could not be broadcast" in caplog.text


def test_pruning_keeps_only_jobs_and_sessions_that_are_still_needed(cast):
    from jobs.pruning import prune

    long_ago, soon = timezone.now() - timedelta(days=8), timezone.now() + timedelta(days=1)

    def job(kind, status="done", **fields):
        return Job.objects.create(kind=kind, status=status, **{"created_at": long_ago} | fields)

    for kind, status in ("owned", "done"), ("owned and failed", "failed"):
        cast.round.reports.create(job=(owned := job(kind, status)))
        job(f"part of {kind}", parent=owned)
    job("part of an orphan", parent=job("orphan", "cancelled"))
    job("queued", "queued")
    job("recent", created_at=timezone.now())
    Session.objects.bulk_create([Session("old", "", long_ago), Session("live", "", soon)])
    prune()
    kept = {"owned", "owned and failed", "part of owned and failed", "queued", "recent"}
    assert set(Job.objects.values_list("kind", flat=True)) == kept
    assert Session.objects.get().pk == "live"


def test_the_files_of_jobs_import_each_other_in_no_circle():
    imports = {
        f"jobs.{file.stem}": {
            node.module for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.ImportFrom)
        }
        for file in Path(jobs.__file__).parent.glob("*.py")
    }
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("jobs.models") < order.index("jobs.worker")
