"""Nothing of others' work on a document reaches a member who has yet to finish it, by any route."""

import json
import re
from base64 import b64decode

import pytest

from search.marks.indexing import MarkIndex
from tests.access.material import OFFSET, SECRET
from tests.access.visiting import Visitor, address, open_ids, routes

pytestmark = pytest.mark.django_db

WORDS = ["Wordmarker", "edgemarker", "Goldmarker", "Programmarker", "Draftmarker", "Examplemarker"]
TYPED = ["attribute", "decision", "flag", "reply", "skip", "comment", "import", "error"]
MARKERS = {marker: re.compile(marker, re.I) for marker in [*WORDS, *(f"{what}marker" for what in TYPED)]}
MARKERS["offset"] = re.compile(rf"(?<![\w.-])({OFFSET}|{OFFSET + len('Wordmarker')})(?![\w.-])")
CHOICES = {"labelmarker": "labeltwin", "categorymarker": "categorytwin"}
OF_A_GROUP = re.compile("group(span|flag|comment|guideline)sign")

# The two exceptions of docs/access.md. Pooled figures name the labels and categories that were used.
POOLED = {"report", "report-chart", "report-csv", "project-report-file", "api-report", "api-report-file"}
POOLED |= {"report-latex", "api-reliability", "api-reliability-file", "api-report-headline"}
POOLED |= {"gold", "scores-csv", "api-evaluation"}
# An example that a lead has put in the draft is part of the guideline.
DRAFT = {"draft", "api-draft", "api-publish", "api-examples", "api-make-example"}
DRAFT |= {"api-draft-file", "try-draft", "api-try-plan", "draft-try", "new-proposal", "api-proposal-plan"}
DRAFT |= {"api-runs"}  # A try of the draft has it as its prompt.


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


def test_no_search_brings_a_marker_to_a_lead_who_has_yet_to_finish(world):
    MarkIndex(world.project).catch_up()
    by_name = {route.name: route for route in routes()}
    asked = [
        *(f"{name}?category=*" for name in ("search", "api-hits", "download-hits", "api-hits-file")),
        *("api-hits?gold=1&category=*", "api-hits?value=secret", "bulk-change?action=remove"),
    ]
    for name, _, query in (own.partition("?") for own in asked):
        path = f"{address(world, by_name[name], open_ids(world))}?{query}"
        seen, blind = (
            Visitor(own.user).ask(by_name[name], "GET", path) for own in (world.lead, world.blind_lead)
        )
        assert (blind.status, markers_in(blind)) == (200, set()) and markers_in(seen), path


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
        "api-proposals": {"Programmarker"},
        "import-preview": {"importmarker", "errormarker"},
        "api-submissions": {"attributemarker", "offset", *CHOICES},
        "api-export": {"attributemarker", "Goldmarker"},
        "archive": {"Draftmarker", "Programmarker", "skipmarker"},
    }
    assert set().union(*expected.values()) == {*MARKERS, *CHOICES}
    assert {route: found[route] & markers for route, markers in expected.items()} == expected


def test_metadata_that_no_guideline_shows_reaches_leads_alone(seen_by_annotator, seen_by_lead):
    def routes(answers):
        return {answer.route for answer in answers if re.search(r"=(key|value)\W", readable(answer))}

    assert routes(seen_by_annotator) == set()
    assert routes(seen_by_lead) >= {"document", "draft", "api-documents", "api-export", "archive"}


def test_the_keys_of_a_test_reach_leads_alone(seen_by_annotator, seen_by_lead):
    def routes(answers):
        return {answer.route for answer in answers if "keysign" in readable(answer)}

    assert routes(seen_by_annotator) == set()
    assert routes(seen_by_lead) >= {"answer-key", "api-keys", "archive"}


def test_a_groups_work_and_guideline_reach_no_other_group(world, seen_by_annotator, seen_by_lead):
    assert [answer for answer in seen_by_annotator if OF_A_GROUP.search(readable(answer))] == []
    # They have finished that document, and do see their partner's work on it.
    own = f"GET /api/v1/rounds/{world.own_part.pk}/submissions/?"
    [submissions] = [json.loads(answer.content) for answer in seen_by_annotator if answer.request == own]
    assert {row["annotator"] for row in submissions["results"]} == {"annotator", "dan"}
    found = {what for answer in seen_by_lead for what in OF_A_GROUP.findall(readable(answer))}
    assert found == {"span", "flag", "comment", "guideline"}


def test_a_groups_figures_on_one_document_reach_no_lead_who_has_yet_to_finish_it(
    world, seen_by_lead, seen_by_blind_lead
):
    def shown(answers):
        first = {answer.route: answer for answer in reversed(answers)}
        parts = json.loads(first["api-set-figures"].content)["parts"]
        rows = json.loads(first["api-guideline-table"].content)["rows"]
        [row] = [row for row in rows if row["guideline"] == world.their_part.group.guideline_id]
        return bool(parts[0]["figures"]), bool(row["figures"]["mood"]["authors"])

    assert shown(seen_by_lead) == (True, True)
    assert shown(seen_by_blind_lead) == (False, False)
