import json

from projects.models import Project
from tests.exchange.files import document, jsonl, load
from tests.support.cast import make_round, submit


def download(client, project, **query):
    content = client.get(f"/projects/{project.pk}/export/", query).getvalue()
    return content, {line["id"]: line for line in map(json.loads, content.splitlines())}


def test_every_submission_comes_with_its_round_and_version_and_imports_again(cast, client_of):
    submit(cast.round, cast.ann, "lovelace", [("Royal Society", "place")], mood="positive")
    submit(make_round(cast.project, [cast.ann], name="Round 2"), cast.ann, "lovelace", mood="neutral")
    content, lines = download(client_of(cast.lead), cast.project, labels="all")
    first, second = lines["lovelace"]["annotations"]
    assert lines["lovelace"]["text"][first["spans"][0]["start"] : first["spans"][0]["end"]] == "Royal Society"
    assert second == {
        "annotator": "ann",
        "round": "Round 2",
        "guideline_version": 2,
        "label": "neutral",
        "labels": {"Sentiment": "neutral"},
        "spans": [],
    }
    assert lines["curie"]["annotations"] == []
    load("Copy", content)
    assert download(client_of(cast.lead), Project.objects.get(name="Copy"), labels="all")[0] == content


def test_the_training_file_has_what_more_than_half_said(cast, client_of):
    ada, tom = (0, 3, "Person"), (8, 11, "Person")
    agreed = document("agreed", a=([ada, tom], "neutral"), b=([ada], "neutral"), c=([], "positive"))
    tied = document("tied", a=([ada], "neutral"), b=([], "positive"))
    load(cast.project, jsonl(agreed, tied))
    _, lines = download(client_of(cast.lead), cast.project, labels="majority")
    assert set(lines) == {"agreed", "tied"}
    assert (lines["agreed"]["label"], [(s["start"], s["end"]) for s in lines["agreed"]["spans"]]) == (
        "neutral",
        [(0, 3)],
    )
    assert (lines["tied"]["label"], lines["tied"]["spans"]) == (None, [])
