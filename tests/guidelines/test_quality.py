"""The checklist and the team's ratings."""

from guidelines.actions import parse_scheme
from guidelines.checklist import checklist
from guidelines.queries import rating_summaries

FULL = {
    "definition": "d",
    "boundaries": "b",
    "examples": ["e"],
    "counterexamples": ["c"],
    "markers": ["m"],
    "tests": ["t"],
}
TICKED = ["theory", "extent", "order", "dependencies"]


def still_open(ticked=TICKED, **scheme):
    findings = checklist(parse_scheme(scheme), ticked)
    assert len(findings) == 10
    return {finding.point.id: finding.gaps for finding in findings if finding.state == "open"}


def category(name, **fields):
    return {"id": name, "name": name, **FULL, **fields}


def test_the_checklist_names_what_each_category_lacks():
    assert still_open(categories=[category("A")]) == {}
    lacking = [
        category("A", definition="", markers=[], examples=[]),
        category("B", boundaries="", tests=[], counterexamples=[]),
    ]
    assert still_open(categories=lacking) == {
        "definitions": ["No definition for “A”."],
        "borders": ["No rule for boundaries for “B”."],
        "examples": ["No example for “A”.", "No negative example for “B”."],
        "markers": ["No markers for “A”."],
        "tests": ["No test for “B”."],
    }


def test_a_tick_settles_only_what_cannot_be_checked():
    found = still_open(["theory", "tests"], categories=[category("A", tests=[])])
    assert list(found) == ["extent", "tests", "order", "dependencies"]


def test_questions_alone_need_no_advice_about_spans():
    found = still_open([], questions=[{"id": "q", "name": "Q", "labels": ["a"]}])
    assert list(found) == ["theory", "definitions", "examples", "order", "dependencies"]


def test_a_long_flat_list_is_advised_to_take_levels():
    categories = [category(f"C{number}") for number in range(13)]
    assert list(still_open(categories=categories)) == ["overview"]
    categories[1]["parent"] = "C0"
    assert still_open(categories=categories) == {}


def test_each_member_has_one_rating_of_a_version(cast, client_of):
    version = cast.round.version

    def rate(member, coverage):
        scores = {"coverage": coverage, "applicability": 3, "usefulness": 5}
        return client_of(member).post(version.get_absolute_url(), scores).status_code

    assert rating_summaries(cast.project) == {}
    assert [rate(cast.ann, 1), rate(cast.ann, 2), rate(cast.lead, 5)] == [302] * 3
    assert [rate(cast.bob, 6), rate(cast.outsider, 1)] == [200, 404]
    summary = rating_summaries(cast.project)[version.pk]
    assert summary.raters == 2
    assert [score[1:] for score in summary.scores] == [(3.5, 2, 5), (3, 3, 3), (5, 5, 5)]
    assert (
        "Conceptual coverage <strong>3.5</strong>" in client_of(cast.bob).get(version.get_absolute_url()).text
    )
    assert rating_summaries(cast.outsider.project) == {}
