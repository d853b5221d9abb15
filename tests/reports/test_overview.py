"""The overview: where the project stands, the next step, and a chart that stays readable."""

import re
from copy import deepcopy

import pytest

from agreement.actions import compute_reports
from annotation.actions.rounds import open_discussion, open_round
from curation.decisions import decide
from guidelines.actions import publish_draft, save_draft
from jobs.watching import look
from tests.support.cast import SCHEME, submit
from tests.support.seminar import make_seminar, run_jobs, work

pytestmark = pytest.mark.django_db
LABELS_ONLY = {"questions": deepcopy(SCHEME["questions"])}


def test_the_next_step_leads_through_the_loop(client_of):
    seminar = make_seminar(students=2, texts=40, scheme=LABELS_ONLY)
    project, lead = seminar.project, client_of(seminar.lead)

    def step():
        return lead.get(project.get_absolute_url()).context["next_step"].button

    pilot = open_round(seminar.version, name="Pilot", document_ids=seminar.ids, annotators=seminar.students)
    assert step() == "Follow their progress"
    work(pilot.assignments, 0.6)
    assert step() == "Go to the report"
    look()
    run_jobs()
    assert step() == "Go to the round"
    open_discussion(pilot)
    assert step() == "See what to fix first"
    save_draft(project, instructions="Read it twice.", scheme=seminar.version.scheme)
    assert step() == "Go on with the draft"
    second = publish_draft(project, None)
    assert step() == "Rerun under version 2"
    work(
        open_round(second, name="Again", document_ids=seminar.ids, annotators=seminar.students).assignments, 0
    )
    compute_reports(project, lambda *_: None)
    assert step() == "Export the gold"
    page = lead.get(project.get_absolute_url()).text
    # The verdict is about kappa, so kappa stands beside the alpha by which ordered labels are judged.
    assert "Ordinal alpha on Sentiment" in page
    assert "gives a near miss no credit: 1.00" in page


def test_disagreements_are_to_be_settled_only_while_there_are_some(client_of):
    seminar = make_seminar(students=2, texts=60, scheme=LABELS_ONLY)
    pilot = open_round(seminar.version, name="Pilot", document_ids=seminar.ids, annotators=seminar.students)
    submit(pilot, seminar.students[0], "story 0", mood=seminar.version.scheme.questions[0].labels[1])
    work(pilot.assignments, 0)
    compute_reports(seminar.project, lambda *_: None)
    lead, overview = client_of(seminar.lead), seminar.project.get_absolute_url()
    assert "Settle the remaining disagreements" in lead.get(overview).text
    case = pilot.cases.get(disorder__gt=0)
    decide(pilot, case.document_id, seminar.lead, case=case.key, label="neutral")
    step = lead.get(overview).context["next_step"]
    assert step.sentence == "Agreement is good enough. No disagreement is left to settle, so export the gold."
    assert lead.get(step.url).context["form"]["labels"].value() == "gold"


def test_a_small_round_without_a_difference_needs_more_documents_and_no_discussion(client_of):
    seminar = make_seminar(students=2, texts=6, scheme=LABELS_ONLY)
    pilot = open_round(seminar.version, name="Pilot", document_ids=seminar.ids, annotators=seminar.students)
    work(pilot.assignments, 0)
    compute_reports(seminar.project, lambda *_: None)
    overview = client_of(seminar.lead).get(seminar.project.get_absolute_url())
    assert overview.context["next_step"].button == "Open another round"


def test_among_many_rounds_only_related_ones_are_joined(client_of):
    seminar = make_seminar(students=4, texts=20, scheme=LABELS_ONLY)
    version, lead = seminar.version, client_of(seminar.lead)
    for number in range(8):
        if number and number % 2 == 0:
            save_draft(seminar.project, instructions=f"Rule {number}", scheme=version.scheme)
            version = publish_draft(seminar.project, None)
        chosen = {
            "document_ids": seminar.ids[number % 2 :: 2],
            "annotators": seminar.students[number % 2 :: 2],
        }
        work(open_round(version, name=f"Round {number}", **chosen).assignments, 0.4)
    compute_reports(seminar.project, lambda *_: None)
    chart = lead.get(f"/projects/{seminar.project.pk}/history.svg?small").text
    assert re.findall(r'id="line-mood-(\d+)"', chart) == list("012345")
    assert re.findall(r">(v\d)</text>", chart) == ["v1", "v2", "v3", "v4"]
    overview = lead.get(seminar.project.get_absolute_url())
    assert (overview.context["step"].before.round.name, len(overview.context["entries"])) == ("Round 5", 5)
