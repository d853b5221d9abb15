"""Ways in which a trial could be looked at early, or bent."""

import pytest

from agreement.actions import request_reports
from annotation.actions import deleting
from annotation.actions.latecomers import enter_open_round
from annotation.actions.rounds import open_discussion, open_round
from annotation.actions.staffing import hand_over
from annotation.sets.queries import assignments_of
from annotation.sets.trials import open_trial, plan_trial
from common.errors import Refusal
from exchange.formats.records import Annotation, Record
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from projects.actions.projects import add_member
from tests.exchange.everything import edit
from tests.support.cast import SCHEME, make_user
from tests.support.seminar import make_seminar, post, rival, settled, work


@pytest.fixture
def seminar(db):
    found = make_seminar(students=4, texts=6, scheme={"questions": SCHEME["questions"]})
    found.strict = rival(found.version, "Strict")
    return found


def trial_of(seminar, people=2):
    versions = [seminar.version, seminar.strict]
    return open_trial(
        "Trial", plan_trial(versions, document_ids=seminar.ids, annotators=seminar.students[:people])
    )


def test_no_figure_of_a_running_trial_can_be_had(seminar, client_of):
    lead, project = client_of(seminar.lead), seminar.project
    pilots = [
        open_round(seminar.version, name=name, document_ids=seminar.ids, annotators=seminar.students[2:])
        for name in "AB"
    ]
    for pilot in pilots:
        work(pilot.assignments, 0.2)
    trial = trial_of(seminar)
    held, (first, second) = assignments_of(trial), trial.rounds.all()
    work(held.exclude(block=0), 0.2)
    assert "still running" in post(lead, f"rounds/{first.pk}/report/").json()["error"]["message"]
    assert "still running" in lead.post(f"/rounds/{first.pk}/report/", follow=True).text
    for side in f"round:{second.pk}", f"version:{seminar.strict.code}":
        found = settled(lead, f"projects/{project.pk}/compare/", before=f"round:{pilots[0].pk}", after=side)
        assert "still running" in found["error"]["message"]
    assert [report.round for report in request_reports(project)] == pilots
    work(held, 0.2)
    assert post(lead, f"rounds/{first.pk}/report/").status_code == 202


def test_a_trial_is_neither_prolonged_nor_pruned_once_its_verdict_is_known(seminar):
    trial = trial_of(seminar)
    work(assignments_of(trial), 0.2)
    assert enter_open_round(add_member(seminar.project, make_user("late"), "annotator")) is None
    with pytest.raises(Refusal, match="Delete the whole trial"):
        deleting.delete(trial.rounds.first())


def test_the_server_keeps_the_order_of_the_guidelines(seminar):
    trial_of(seminar)
    student, skip = seminar.students[0], {"type": "skip", "reason": "Hard"}
    first, second = student.assignments.order_by("pk")[:2]
    with pytest.raises(Refusal, match=f"“{first.document}” comes first"):
        edit(second.round, student, second.document.name, skip)
    for own in first, second:
        edit(own.round, student, own.document.name, skip)


def test_one_guideline_cannot_be_finished_ahead_of_the_other(seminar):
    trial_of(seminar)
    student = seminar.students[0]
    turns = list(student.assignments.order_by("pk"))
    last = [own for own in turns if own.round == turns[0].round][-1]
    passed_over = next(own for own in turns if own.round != last.round)
    with pytest.raises(Refusal, match=f"“{passed_over.document}” comes first"):
        edit(last.round, student, last.document.name, {"type": "skip", "reason": "Hard"})


def test_a_document_that_an_onlooker_could_read_about_is_left_out(seminar):
    pilot = open_round(
        seminar.version, name="A", document_ids=seminar.ids[:2], annotators=seminar.students[2:]
    )
    work(pilot.assignments, 0.2)
    open_discussion(pilot)
    dealt = assignments_of(trial_of(seminar)).values_list("document", flat=True)
    assert set(dealt) == set(seminar.ids[2:])


def test_no_work_is_imported_into_a_part(seminar):
    part = trial_of(seminar).rounds.first()
    question = seminar.version.scheme.questions[0]
    record = Record(id="new", text="Ada", annotations=[Annotation("x", labels={question.name: "neutral"})])
    with pytest.raises(Refusal) as refused:
        import_records(seminar.project, [record], Options(round=part.name))
    assert "is a part of “Trial”" in refused.value.details[0]


def test_documents_taken_from_someone_count_as_missing(seminar, client_of):
    trial = trial_of(seminar, people=4)
    first, student = trial.rounds.first(), seminar.students[0]
    work(assignments_of(trial).exclude(pk=first.assignments.filter(annotator=student).last().pk), 0.2)
    hand_over(first, student, None)
    [outcome] = settled(client_of(seminar.lead), f"round-sets/{trial.pk}/figures/")["outcomes"]
    assert outcome["basis"]["missing"] == [1, 0]
