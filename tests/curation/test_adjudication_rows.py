"""The short rows in which the adjudication page gets most cases."""

import json
import random
import shutil
import subprocess

import pytest

from curation import discussion
from curation.gold import document_gold
from tests.support.cast import make_round
from tests.support.servers import missing
from tests.support.site import CHECKOUT

ROLE = {"name": "Role", "kind": "choice", "choices": ["hero", "foe"], "required": False}
SCHEME = {
    "categories": [
        {"id": "person", "name": "Person", "attributes": [ROLE]},
        {"id": "place", "name": "Place"},
    ],
    "questions": [{"id": "mood", "name": "Mood", "labels": ["sad", "glad"]}],
}
READ = """
import { readFileSync } from "node:fs";
import { inFull } from "./static/js/adjudication/case.js";
const { cases, annotators } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map((sent) => inFull(sent, annotators))));
"""
PASSAGES = 200


@pytest.fixture
def assignment(cast):
    team, chance = [cast.ann, cast.bob, cast.lead], random.Random(0)
    round_ = make_round(cast.project, team, texts={"d": "Ada met Tom " * PASSAGES}, scheme=SCHEME, name="R")
    for own in round_.assignments.all():
        spans = []
        for at in range(0, 12 * PASSAGES, 12):
            span = {"id": f"s{at}", "start": at, "end": at + 11, "category": "person"}
            others = [{"category": "place"}, {"start": at + 4}, {"attributes": {"Role": "foe"}}]
            others += [{"pieces": [[at, at + 3], [at + 8, at + 11]]}]
            spans += [span | chance.choice([{}] * 12 + others)] * (chance.random() < 0.9)
        own.status, own.submission = "submitted", {"spans": spans, "answers": {"mood": "sad"}}
        own.save()
    return own


@pytest.mark.parametrize("query", ["", "?names=hidden"])
def test_the_page_reads_from_a_third_of_the_bytes_what_the_api_gives(assignment, cast, client_of, query):
    node, client = shutil.which("node") or missing("Node.js"), client_of(cast.lead)
    round_, document = assignment.round, assignment.document_id
    api = f"/api/v1/rounds/{round_.pk}/documents/{document}/"
    discussed, rejected = document_gold(round_, document).span_cases[3:5]
    discussion.comment(round_, document, discussed, cast.lead, "Is this one name?", "")
    decided = client.post(f"{api}gold/decisions/", {"case": rejected.key}, content_type="application/json")
    assert decided.status_code in (200, 201), decided.content

    whole = client.get(f"{api}gold/{query}").json()
    sent = json.dumps(client.get(f"/rounds/{round_.pk}/gold/{document}/{query}").context["setup"]["gold"])
    command = [node, "--input-type=module", "--eval", READ]
    read = subprocess.run(command, input=sent, capture_output=True, text=True, check=True, cwd=CHECKOUT)

    assert len(sent) < len(json.dumps(whole)) / 3
    keys = (
        "key",
        "question",
        "start",
        "end",
        "options",
        "by_votes",
        "decision",
        "decided",
        "earlier",
        "discussion",
    )
    for own, expected in zip(json.loads(read.stdout), whole["cases"], strict=True):
        assert [own[key] for key in keys] == [expected[key] for key in keys]
        assert len(own["votes"]) == len(expected["votes"])
