"""A report's pooled figures are shown before its pairs and advice, under the same rules."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest

from agreement.computing import details
from agreement.queries import pending_report
from jobs.execution import claim, execute
from jobs.models import Job, Worker
from jobs.run import ClaimLost
from jobs.watching import look
from tests.reports.test_withholding import SCHEME, TEXTS, annotate
from tests.support.cast import make_round, submit
from tests.support.seminar import run_jobs

pytestmark = pytest.mark.django_db


@contextmanager
def between_the_stages(round_):
    """The round's automatic report stops after its headline, and goes on when the block ends."""
    look()
    with patch.object(details, "write", side_effect=ClaimLost):
        while job := Job.objects.filter(status="queued").first():
            execute(claim(job.pk))
    job = pending_report(round_).job
    yield
    Job.objects.filter(pk=job.pk).update(status="queued", claim=None)
    run_jobs()


def keep_the_lead_blind(cast):
    make_round(cast.project, [cast.lead], texts={"d0": TEXTS["d0"]}, scheme=SCHEME, name="Mine")


def theirs(cast, *questions):
    scheme = {"questions": [SCHEME["questions"][0] | {"prompt": "How does it sound?"}, *questions]}
    return make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=scheme, name="Theirs")


def test_the_new_figures_come_first_and_say_so(cast, client_of):
    round_, lead = theirs(cast), client_of(cast.lead)
    page, path = f"/rounds/{round_.pk}/report/", f"/api/v1/rounds/{round_.pk}/report/"

    def headline():
        found = lead.get(f"{path}headline/").json()
        submissions = found["result"] and found["result"]["counts"]["submissions"]
        return submissions, found["is_current"], found["is_complete"]

    assert headline() == (None, True, False)
    assert "Nothing to compare yet" in lead.get(page).text
    annotate(round_, [cast.ann, cast.bob], range(5))
    assert headline() == (None, False, False)
    assert not Worker.objects.exists()
    assert "No worker is running" in lead.get(page).text
    with between_the_stages(round_):
        assert headline() == (10, True, False)
        assert lead.get(path).json()["result"] is None
        assert all(words in lead.get(page).text for words in ("From 10 submissions", "The advice follows"))
    assert headline() == (10, True, True)

    annotate(round_, [cast.ann, cast.bob], range(5, 11))
    assert headline() == (10, False, True)
    with between_the_stages(round_):
        assert headline() == (22, True, False)
        assert lead.get(path).json()["result"]["counts"]["submissions"] == 10
        assert all(words in lead.get(page).text for words in ("From 22 submissions", "of the last report"))
        overview = lead.get(cast.project.get_absolute_url()).context
        assert overview["report"].result["counts"]["submissions"] == 22
        assert "step" not in overview
    assert "Up to date" in lead.get(page).text


@pytest.mark.parametrize("submitted", [5, 11], ids=["a small round", "few pairs in a larger one"])
def test_a_blind_lead_gets_no_early_figures_on_a_few_documents(cast, client_of, submitted):
    keep_the_lead_blind(cast)
    round_, lead = theirs(cast), client_of(cast.lead)
    annotate(round_, [cast.ann, cast.bob], range(5))
    annotate(round_, [cast.ann], range(5, submitted))
    own = f"/rounds/{round_.pk}/report/"
    paths = [own, cast.project.get_absolute_url(), f"/api/v1{own}", f"/api/v1{own}headline/"]

    def telling():
        return [
            any(kappa in lead.get(path).text for kappa in ("0.60<", "0.60 ", ":0.6", ":0.599"))
            for path in paths
        ]

    with between_the_stages(round_):
        assert telling() == [False] * 4
        cast.lead.assignments.update(status="skipped")
        assert telling() == [True, True, False, True]


def test_a_variable_on_a_few_documents_is_withheld_from_the_headline(cast, client_of):
    keep_the_lead_blind(cast)
    round_ = theirs(cast, {"id": "why", "name": "Why", "labels": ["a", "b"], "required": False})
    for number in range(11):
        for member in cast.ann, cast.bob:
            why = {"why": "ab"[number % 2]} if number < 3 else {}
            submit(round_, member, f"d{number}", mood=["glad", "sad"][number % 2], **why)
    lead = client_of(cast.lead)

    def kappas():
        questions = lead.get(f"/api/v1/rounds/{round_.pk}/report/headline/").json()["result"]["questions"]
        return [questions[name]["measures"]["fleiss_kappa"]["value"] for name in ("Mood", "Why")]

    with between_the_stages(round_):
        assert kappas() == [1, None]
        assert "Withheld" in lead.get(f"/rounds/{round_.pk}/report/").text
        cast.lead.assignments.update(status="skipped")
        assert kappas() == [1, 1]
