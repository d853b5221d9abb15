"""Nothing of others' work on a document reaches a member who has yet to finish it, by any route."""

import re
from base64 import b64decode

import pytest

from tests.access.furnished import OFFSET, SECRET

pytestmark = pytest.mark.django_db

WORDS = ["Wordmarker", "edgemarker", "Goldmarker", "Programmarker", "Draftmarker", "Examplemarker"]
TYPED = ["attribute", "decision", "flag", "reply", "skip", "comment", "import", "error"]
MARKERS = {marker: re.compile(marker, re.I) for marker in [*WORDS, *(f"{what}marker" for what in TYPED)]}
MARKERS["offset"] = re.compile(rf"(?<![\w.-])({OFFSET}|{OFFSET + len('Wordmarker')})(?![\w.-])")
CHOICES = {"labelmarker": "labeltwin", "categorymarker": "categorytwin"}

# The two exceptions of docs/access.md. Pooled figures name the labels and categories that were used.
POOLED = {"report", "report-chart", "report-csv", "project-report-file", "api-report", "api-report-file"}
POOLED |= {"gold", "scores-csv", "api-evaluation"}
# An example that a lead has put in the draft is part of the guideline.
DRAFT = {"draft", "api-draft", "api-publish", "api-examples", "api-make-example"}


def readable(answer):
    """With its headers and embedded charts, and without the whole text, which is no one's work."""
    text = "\n".join([*answer.headers.values(), *answer.files, *answer.files.values()])
    charts = [b64decode(chart).decode() for chart in re.findall(r"svg\+xml;base64,([\w+/=]+)", text)]
    return "\n".join([text, *charts]).replace(SECRET, "")


def markers_in(answer):
    text = readable(answer)
    found = {marker for marker, pattern in MARKERS.items() if pattern.search(text)}
    return found | {marker for marker, twin in CHOICES.items() if text.count(marker) > text.count(twin)}


def excused(answer, member):
    if not member.is_lead:
        return set()
    return {
        *(CHOICES if answer.route in POOLED else ()),
        *(["Examplemarker"] if answer.route in DRAFT else ()),
    }


@pytest.mark.parametrize("who", ["annotator", "blind_lead"])
def test_no_marker_reaches_someone_who_has_yet_to_finish(world, who, request):
    member = getattr(world, who)
    answers = request.getfixturevalue(f"seen_by_{who}")
    leaks = [
        f"{answer} {found}" for answer in answers if (found := markers_in(answer) - excused(answer, member))
    ]
    assert not leaks, "\n".join(leaks)
    # They were let in, and do see the work on other documents.
    assert any(answer.route == "cases" and "=comment" in readable(answer) for answer in answers)


def test_the_markers_reach_a_lead_who_may_see_them(seen_by_lead):
    found = {}
    for answer in seen_by_lead:
        found.setdefault(answer.route, set()).update(markers_in(answer))
    expected = {
        "cases": {"Wordmarker", "edgemarker", "commentmarker"},
        "flags": {"Wordmarker", "flagmarker", "replymarker"},
        "report": {"edgemarker"},
        "adjudicate": {"decisionmarker", "offset"},
        "draft": {"Examplemarker"},
        "import-preview": {"importmarker", "errormarker"},
        "api-submissions": {"attributemarker", "offset", *CHOICES},
        "api-export": {"attributemarker", "Goldmarker"},
        "archive": {"Draftmarker", "Programmarker", "skipmarker"},
    }
    assert set().union(*expected.values()) == {*MARKERS, *CHOICES}
    assert {route: found[route] & markers for route, markers in expected.items()} == expected
