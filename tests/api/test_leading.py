"""A lead's work, scripted with a token."""

import re

import pytest
from rest_framework.test import APIClient

from agreement.models import Report
from annotation.models import Flag, Round
from jobs.queue import run_here
from projects.actions.accounts import create_token
from projects.models import Token
from tests.support.cast import SCHEME, submit


class Script(APIClient):
    def __init__(self, member):
        super().__init__(
            HTTP_AUTHORIZATION=f"Bearer {create_token(member.user, 'test')}", enforce_csrf_checks=True
        )

    def __call__(self, method, path, data=None, status=200):
        response = getattr(self, method)(f"/api/v1/{path}", data)
        assert response.status_code == status, response.content
        return response.json() if response.content else None


@pytest.fixture
def api(cast):
    return Script(cast.lead)


def test_a_token_is_shown_once_kept_as_a_hash_and_can_be_revoked(cast, client_of):
    browser = client_of(cast.ann)
    [secret] = re.findall(r'value="(acc_[^"]+)"', browser.post("/account/", {"name": "Laptop"}).text)
    assert secret not in browser.get("/account/").text + str(Token.objects.values().get())
    script = APIClient(HTTP_AUTHORIZATION=f"Bearer {secret}")
    assert [project["name"] for project in script.get("/api/v1/projects/").json()["results"]] == ["Letters"]
    client_of(cast.bob).post("/account/", {"revoke": Token.objects.get().pk})
    assert script.get("/api/v1/projects/").status_code == 200
    browser.post("/account/", {"revoke": Token.objects.get().pk})
    assert script.get("/api/v1/projects/").json()["error"]["code"] == "not_authenticated"


def test_from_a_draft_to_a_round_to_gold_and_a_verdict(cast, api):
    project = f"projects/{cast.project.pk}/"
    draft = api("put", f"{project}draft/", {"instructions": "Mark all.", "scheme": SCHEME})
    api("put", f"{project}draft/", {"scheme": SCHEME, "stamp": "0.0"}, 409)
    assert api("post", f"{project}draft/publish/", {"stamp": draft["stamp"]})["number"] == 2
    [curie] = api("get", f"{project}documents/?name=curie")["results"]
    new = {"name": "Second", "documents": [curie["id"]], "annotators": ["ann", "bob"]}
    assert "“eve”" in api("post", f"{project}rounds/", new | {"annotators": ["eve"]}, 400)["error"]["message"]
    second = Round.objects.get(pk=api("post", f"{project}rounds/", new, 201)["id"])
    for round_ in cast.round, second:
        submit(round_, cast.ann, "curie", [("Paris", "place")], mood="neutral")
        submit(round_, cast.bob, "curie", [("Paris", "person")], mood="neutral")
        report = api("post", f"rounds/{round_.pk}/report/", {"seed": 3}, 202)
        run_here(Report.objects.get(pk=report["id"]).job)

    path = f"rounds/{second.pk}/"
    assert api("get", path)["progress"] == {"total": 2, "submitted": 2, "skipped": 0, "left": 0}
    assert api("get", f"{path}report/")["result"]["measures"]["gamma"]["observed"] == 1
    assert (
        api("get", f"{path}submissions/?annotator=bob")["results"][0]["submission"]["spans"][0]["start"] == 28
    )
    [step] = api("get", f"{project}comparisons/")["results"]
    assert (step["after"], step["verdicts"]["gamma"]["subject"]) == (second.pk, "Gamma")
    [case] = api("get", f"{path}cases/?kind=category")["results"]
    thread = api("post", f"{path}cases/{case['id']}/thread/", {"comment": "A city.", "cause": "slip"})
    assert api("get", f"{path}threads/?cause=slip")["results"] == [thread]
    decisions = f"{path}documents/{curie['id']}/gold/decisions/"
    made = api(
        "post", decisions, {"votes": case["votes"], "span": {"start": 28, "end": 33, "category": "place"}}
    )
    assert (
        "⟦Paris⟧"
        in api("post", f"{decisions}{made['id']}/example/")["scheme"]["categories"][1]["examples"][0]
    )
    api("post", f"{path}evaluations/gold/", status=202)
    run_here(second.evaluations.get().job)
    scores = api("get", f"{path}evaluations/gold/")["scores"]
    overall = {row["name"]: row["f1"] for row in scores if (row["subject"], row["category"]) == ("Spans", "")}
    assert overall == {"ann": 1, "bob": 0}


def test_people_flags_and_deleting(cast, api, client):
    project, round_ = f"projects/{cast.project.pk}/", f"rounds/{cast.round.pk}/"
    link = api("post", f"{project}invitations/", {"role": "lead"}, 201)["link"]
    assert client.get(link).status_code == 200
    assert "only lead" in api("delete", f"{project}members/{cast.lead.pk}/", status=400)["error"]["message"]
    assignment = submit(cast.round, cast.bob, "curie", mood="neutral")
    flag = Flag.objects.create(assignment=assignment, key="k", kind="unsure")
    assert api("post", f"{project}flags/{flag.pk}/", {"reply": "Fine.", "resolved": True})["replies"][0][
        "text"
    ]
    assert api("get", f"{project}flags/?open=true")["count"] == 0
    assert api("post", f"{round_}hand-over/", {"giver": "bob"})["progress"]["total"] == 3
    bob = Script(cast.bob)
    api("delete", f"{project}members/{cast.bob.pk}/", status=204)
    bob("get", round_, status=404)
    assert api("delete", round_, status=409)["error"]["details"] == ["1 submission", "1 flag"]
    api("delete", f"{round_}?confirm=Round 1", status=204)
    assert not Round.objects.exists()


@pytest.mark.parametrize(
    ("path", "status"),
    [("nothing/", 404), (f"projects/{10**30}/", 404), ("projects/?page=9", 404), ("projects/?name=%00", 400)],
)
def test_every_error_has_one_shape(api, path, status):
    assert set(api("get", path, status=status)["error"]) == {"code", "message", "details"}
