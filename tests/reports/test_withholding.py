"""Figures over a few documents are withheld from a lead who has yet to annotate one of them."""

import pytest

from agreement.downloads import standalone_report
from agreement.withholding import withheld_from
from annotation.pooled import withheld_rounds
from curation.evaluations import is_withheld, request_evaluation
from curation.gold import Rule
from jobs.queue import run_here
from tests.reports.test_reports import computed
from tests.support.cast import make_round, submit

pytestmark = pytest.mark.django_db(transaction=True)

TEXTS = {f"d{number}": f"Text {number}." for number in range(11)}
SCHEME = {"questions": [{"id": "mood", "name": "Mood", "labels": ["glad", "sad"]}]}


@pytest.fixture
def round_(cast):
    """The lead has yet to annotate d0, in another round."""
    make_round(cast.project, [cast.lead], texts={"d0": TEXTS["d0"]}, scheme=SCHEME, name="Mine")
    scheme = {"questions": [SCHEME["questions"][0] | {"prompt": "How does it sound?"}]}
    return make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=scheme, name="Theirs")


def annotate(round_, members, numbers):
    for number in numbers:
        for place, member in enumerate(members):
            submit(round_, member, f"d{number}", mood="glad" if number < 2 + place else "sad")


def body(answer):
    return b"".join(answer.streaming_content).decode() if answer.streaming else answer.text


def test_no_route_gives_the_figures_until_the_lead_has_finished(cast, client_of, round_):
    annotate(round_, [cast.ann, cast.bob], range(5))
    computed(round_)
    run_here(request_evaluation(round_, Rule.MAJORITY).job)
    lead, own, project = client_of(cast.lead), f"/rounds/{round_.pk}/", f"/projects/{cast.project.pk}/"
    explaining = {
        project: "0.60",
        f"{own}report/": "0.60",
        f"{own}gold/": "Precision",
        f"{project}report.html": "0.60",
        f"/api/v1{project}export/card/?labels=majority": "0.60",
    }
    silent = {f"{project}history.csv": "Theirs", f"{project}history.svg": "Kappa"}
    refusing = [f"{own}report/{path}" for path in ("chart.svg", "tables/pairs/", "tables/confusion-mood.csv")]
    refusing += [f"/api/v1{own}{path}" for path in ("report/", "report/documents/", "evaluations/majority/")]
    refusing += [
        f"{own}gold/scores.csv",
        *(f"{own}report/tables/reliability.{end}" for end in ("csv", "tex")),
    ]
    refusing += [f"/api/v1{own}report/{path}" for path in ("reliability/", "reliability-file/", "headline/")]

    for path, telling in (explaining | silent).items():
        text = body(lead.get(path))
        assert telling not in text, path
        assert path in silent or "withheld" in text.lower(), path
    posted = [lead.post(f"/api/v1{own}{path}") for path in ("report/", "evaluations/majority/")]
    for answer in [*map(lead.get, refusing), *posted]:
        assert (answer.status_code, "submit or skip" in answer.text) == (403, True), answer.request
    assert "0.60" in standalone_report(cast.project, None)

    cast.lead.assignments.update(status="skipped")
    for path, telling in (explaining | silent).items():
        assert telling in body(lead.get(path)), path
    assert {lead.get(path).status_code for path in refusing} == {200}


def test_the_limit_is_ten_submitted_documents_of_which_one_is_hidden(cast, round_, django_assert_num_queries):
    annotate(round_, [cast.ann], range(1, 9))
    assert withheld_rounds(cast.lead) == set()
    annotate(round_, [cast.ann], [0])
    with django_assert_num_queries(3):  # One finds the small rounds, and one the queues to draw from.
        assert withheld_rounds(cast.lead) == {round_.pk}
    annotate(round_, [cast.bob], range(9))
    assert withheld_rounds(cast.lead) == {round_.pk}
    annotate(round_, [cast.ann], [9])
    assert withheld_rounds(cast.lead) == set()


def test_figures_on_a_few_documents_stay_withheld_when_the_round_grows(cast, client_of, round_):
    annotate(round_, [cast.ann, cast.bob], range(2))
    computed(round_)
    run_here(request_evaluation(round_, Rule.MAJORITY).job)
    annotate(round_, [cast.ann], range(2, 11))
    assert withheld_rounds(cast.lead) == set()
    assert "figures are withheld" in client_of(cast.lead).get(f"/rounds/{round_.pk}/report/").text
    assert (withheld_from(cast.lead), is_withheld(round_, Rule.MAJORITY, cast.lead)) == ({round_.pk}, True)

    computed(round_)  # It still compares only two documents.
    assert withheld_from(cast.lead) == {round_.pk}

    annotate(round_, [cast.bob], range(2, 10))
    computed(round_)
    run_here(request_evaluation(round_, Rule.MAJORITY).job)
    assert (withheld_from(cast.lead), is_withheld(round_, Rule.MAJORITY, cast.lead)) == (set(), False)
