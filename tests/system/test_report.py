"""A report, from the request to the stored numbers, through real processes."""

import json
import re

import pytest

# Two annotators agree on three labels of four, and say "yes" five times in eight.
LABELS = [("yes", "yes"), ("yes", "yes"), ("no", "no"), ("yes", "no")]
CHANCE = (5 / 8) ** 2 + (3 / 8) ** 2
KAPPA = (3 / 4 - CHANCE) / (1 - CHANCE)

REQUEST = "from agreement.actions import request_report\nrequest_report(Round.objects.get())"
OUTCOME = """
job = Report.objects.get().job
result = job.is_finished and [job.status, job.attempts, Report.objects.get().result]
"""
# The one annotator who differed comes to agree.
FOLLOW = """
import time
from django.db.models import F
from annotation.actions.rounds import note_changed_submissions

def kappa():
    current = Report.objects.filter(round_revision=F("round__revision"), job__status="done")
    while not (report := current.first()):
        time.sleep(0.1)
    return report.result["measures"]["fleiss_kappa_labels"]["value"]

result = [kappa()]
agreeing, differing = Assignment.objects.order_by("-document", "annotator__name")[:2]
differing.submission = agreeing.submission
differing.revision += 1
differing.save()
note_changed_submissions(differing.round_id)
result.append(kappa())
while Report.objects.count() > 1:
    time.sleep(0.1)
result.append(Job.objects.filter(kind="report").count())
"""


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    with path.open("w") as file:
        for number, labels in enumerate(LABELS):
            annotations = [
                {"annotator": name, "label": label, "spans": [{"start": 0, "end": end, "category": "Person"}]}
                for name, label, end in zip(["ann", "bo"], labels, [3, 12], strict=True)
            ]
            text = f"Ada Lovelace wrote letter {number} on a wet day in London."
            print(json.dumps({"text": text, "annotations": annotations}), file=file)
    return path


def test_a_report_through_postgresql_redis_and_a_separate_worker(site, postgres, redis, corpus):
    site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    assert site.serve().children() == []
    site.run("importdata", corpus, "--project", "Letters")
    site.evaluate(REQUEST)
    assert site.evaluate("result = Report.objects.get().job.status") == "queued"

    site.worker()
    status, attempts, report = site.wait_for(OUTCOME)
    assert (status, attempts) == ("done", 1)
    assert report["measures"]["fleiss_kappa_labels"]["value"] == pytest.approx(KAPPA)
    # Each pair of spans is 9 characters apart and 15 long in all.
    assert report["measures"]["gamma"]["observed"] == pytest.approx((9 / 15) ** 2)
    assert not (site.home / "accordant.sqlite3").exists()


def test_the_embedded_worker_computes_the_reports_of_the_demo(site):
    site.serve("--demo")
    site.wait_for("result = all(job.is_finished for job in Job.objects.all())")
    gammas = site.evaluate("result = [r.result['measures']['gamma']['value'] for r in Report.objects.all()]")
    first, second = gammas
    assert 0 < first < second < 1


@pytest.mark.parametrize("has_redis", [False, True], ids=["embedded", "two workers and Redis"])
def test_the_figures_follow_with_nobody_asking(site, corpus, has_redis, request):
    if has_redis:
        postgres, redis = map(request.getfixturevalue, ("postgres", "redis"))
        site.env |= {"DATABASE_URL": postgres.create_database(), "REDIS_URL": redis.url}
    # Without spans, no process has to load the solver.
    corpus.write_text(re.sub(r', "spans": \[.*?\]', "", corpus.read_text()))
    site.run("importdata", corpus, "--project", "Letters")
    processes = [site.worker(), site.worker()] if has_redis else [site.serve()]
    first, second, reports = site.evaluate(FOLLOW, timeout=240)
    assert (first, second, reports) == (pytest.approx(KAPPA), 1, 1)
    assert not any("Traceback" in own.output() or "run_job" in own.output() for own in processes)
