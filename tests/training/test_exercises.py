import csv
import json
from copy import deepcopy

import pytest

from agreement.overview import entries
from annotation.access import blind_documents, exposed_documents, visible_submissions
from annotation.actions.deleting import delete
from annotation.actions.rounds import open_discussion, open_round
from annotation.given import from_gold
from annotation.models import Given, Round
from annotation.queries import document_ids_of
from annotation.queue.drawing import draw
from annotation.training.actions import begin, change_exercise, decide, open_exercise, require_test
from annotation.training.keys import KeySource
from annotation.training.results import result_of, results
from annotation.training.steps import next_exercise
from common.errors import Refusal
from curation.decisions import decide as adjudicate
from curation.discussion import comment
from curation.gold import document_gold
from exchange.formats import Source, read
from exchange.importing.actions import import_records
from exchange.importing.plan import Options
from guidelines.actions import parse_scheme, publish_draft, save_draft
from projects.actions.projects import create_project
from tests.exchange.everything import packed, restored
from tests.support.cast import SCHEME, make_user, submit
from tests.support.queues import REOPEN, SKIP, crowd, make_queue, send
from tests.support.training import ADA, keyed_round, make_exercise, take


def test_a_test_admits_those_who_pass_and_a_lead_can_overrule_it(cast, client_of):
    test, queue = make_exercise(cast, "test", keyed_round(cast, 2)), make_queue(cast, 5)
    require_test(queue, test)
    able, idle = crowd(cast.project, 2)
    assert (draw(queue, able), next_exercise(able)) == (None, test)
    take(test, able, ADA)
    [first, _] = take(test, idle)
    assert [(own.member, own.score.percent, own.passed) for own in results(test)] == [
        (able, 100, True),
        (idle, 0, False),
    ]
    assert (draw(queue, idle), next_exercise(idle)) == (None, None)
    client = client_of(idle)
    assert "did not reach the pass mark" in client.get(test.get_absolute_url()).text
    assert client.get(f"/rounds/{test.pk}/keys/{first.document_id}/").status_code == 404
    assert client.get(f"/api/v1/rounds/{test.pk}/keys/").json()["results"] == []
    with pytest.raises(Refusal, match="stays as you handed it in"):
        send(first, REOPEN)
    begin(test, idle)
    assert result_of(test, idle).passed is False

    decide(test, idle, "retry")
    take(test, idle, ADA)
    held = draw(queue, idle)
    decide(test, idle, "bar")
    held.refresh_from_db()
    assert (held.has_returned, draw(queue, idle)) == (True, None)
    decide(queue, idle, "admit")
    assert draw(queue, idle) == held

    again = restored(packed(cast.project), make_user("keeper"), seat="lead")
    kept = results(again.rounds.get(name="Queue").screening.test)
    assert [(own.passed, own.ruling) for own in kept] == [(True, None), (True, False)]
    with pytest.raises(Refusal, match="admits people to “Queue”"):
        delete(test)
    delete(cast.project)
    assert not Round.with_training.filter(pk=test.pk).exists()


def test_skipping_is_no_way_round_a_hard_document(cast):
    test, [person] = make_exercise(cast, "test", keyed_round(cast, 2)), crowd(cast.project, 1)
    begin(test, person)
    easy, hard = test.assignments.all()
    send(easy, ADA, {"type": "answer", "question": "mood", "label": "neutral"}, {"type": "submit"})
    assert result_of(test, person).passed is None
    send(hard, SKIP)
    assert (result_of(test, person).score.percent, result_of(test, person).passed) == (50, False)
    change_exercise(test, pass_mark=50)
    assert result_of(test, person).passed


def test_a_draw_that_stops_early_gives_no_count_of_what_is_left_out(cast, monkeypatch):
    monkeypatch.setattr("annotation.training.keys.random.sample", lambda ids, count: ids)
    pilot = keyed_round(cast, 4)
    practice = make_exercise(cast, "practice", pilot)
    practice.answer_keys.filter(document=sorted(document_ids_of(pilot))[1]).delete()
    source = KeySource(pilot, most=1)
    _, notes = open_exercise(pilot.version, cast.lead, name="Test", purpose="test", source=source)
    assert notes == ["Some documents are left out for being in a practice, which shows the key."]


def test_a_test_hides_its_documents_in_discussion_until_it_closes_and_is_no_round(cast, client_of):
    pilot, [person] = keyed_round(cast, 2), crowd(cast.project, 1)
    open_discussion(pilot)
    assert visible_submissions(person).count() == 4
    test, client = make_exercise(cast, "test", pilot), client_of(person)
    assert not visible_submissions(person).exists()
    assert "Pilot 0" not in client.get(pilot.get_absolute_url()).text
    take(test, person, ADA)
    assert not visible_submissions(person).exists()
    assert visible_submissions(cast.lead).count() == 4
    assert test not in [entry.thing for entry in entries(cast.lead)]
    lead = client_of(cast.lead)
    for page in "report", "gold", "cases", "manage":
        assert lead.get(f"/rounds/{test.pk}/{page}/").status_code == 404
    with pytest.raises(Refusal, match="No key can be made") as refusal:
        make_exercise(cast, "practice", pilot)
    assert refusal.value.details == ["2 documents are left out for being in a test or a check."]
    with pytest.raises(Refusal) as refusal:
        from_gold(pilot, Given.EDITABLE, pilot.version, list(document_ids_of(pilot)), cast.lead)
    assert "test or a check" in refusal.value.details[0]
    change_exercise(test, is_open=False)
    assert visible_submissions(person).count() == 4
    delete(test)


def test_a_practice_shows_the_key_and_the_leads_reason_only_after_submitting(cast, client_of):
    submit(cast.round, cast.ann, "curie", [("Paris", "place")], mood="neutral")
    submit(cast.round, cast.bob, "curie", [("Paris", "person")], mood="neutral")
    submit(cast.round, cast.ann, "lovelace", mood="neutral")
    document = cast.project.documents.get(name="curie")
    [case] = document_gold(cast.round, document.pk).span_cases
    comment(cast.round, document.pk, case, cast.lead, "It is a city.")
    comment(cast.round, document.pk, case, cast.bob, "It is a prince of Troy.")
    adjudicate(
        cast.round, document.pk, cast.lead, case=case.key, span={"start": 28, "end": 33, "category": "place"}
    )
    practice, [person] = make_exercise(cast, "practice", cast.round), crowd(cast.project, 1)
    assert [key.reason for key in practice.answer_keys.all()] == ["“Paris”: It is a city."]
    client, address = client_of(person), f"/rounds/{practice.pk}/keys/{document.pk}/"
    begin(practice, person)
    assert client.get(address).status_code == 404
    assert not exposed_documents(person).exists()
    [own] = take(practice, person)
    page = client.get(f"/rounds/{practice.pk}/next/?after={own.pk}", follow=True)
    assert (page.redirect_chain, "It is a city." in page.text) == ([(address, 302)], True)
    assert list(exposed_documents(person)) == [document.pk]

    open_round(practice.version, name="Later", document_ids=[document.pk], annotators=[person])
    assert document.pk in blind_documents(person)
    assert "It is a city." not in client.get(address, follow=True).text


def test_keys_follow_a_rename_and_neither_a_split_nor_a_new_category_counts_against_anyone(cast):
    pilot, scheme = keyed_round(cast, 1), deepcopy(SCHEME)
    scheme["categories"].append({"id": "thing", "name": "Thing"})
    labels = [own.model_dump() for own in pilot.version.scheme.questions[0].label_details]
    labels[1]["name"] = "calm"
    scheme["questions"][0] |= {"labels": [own["name"] for own in labels], "label_details": labels}

    def test_under(scheme, name):
        save_draft(cast.project, instructions="New", scheme=parse_scheme(scheme))
        version = publish_draft(cast.project, None)
        return open_exercise(version, cast.lead, name=name, purpose="test", source=KeySource(pilot))[0]

    key = test_under(scheme, "Renamed").answer_keys.get()
    assert (key.work["answers"], key.categories) == ({"mood": "calm"}, ["person", "place"])
    scheme["categories"][:1] = [
        {"id": name, "name": name, "replaces": ["person"]} for name in ("man", "woman")
    ]
    with pytest.raises(Refusal) as refusal:
        test_under(scheme, "Split")
    assert "split" in refusal.value.details[0]


def test_the_d2t_qualification_runs_as_an_entry_test(db, shared, client_of):
    path = shared / "data/d2t-qualification.jsonl"
    project = create_project("d2t", make_user("lead"))
    import_records(project, read(Source.all_at(path)), Options())
    client = client_of(project.members.get(name="lead"))
    body = {"name": "Entry", "purpose": "test", "pass_mark": 50, "score_others": True}
    body["keys_from"] = {"round": project.rounds.get().pk, "annotator": "key"}
    test = client.post(f"/api/v1/projects/{project.pk}/exercises/", body, "application/json").json()
    file = client.get(f"/api/v1/rounds/{test['id']}/key-scores.csv").getvalue().decode("utf-8-sig")
    listed = {row["annotator"]: row for row in csv.DictReader(file.splitlines())}

    documents, marked, done = [json.loads(line) for line in path.read_text().splitlines()], {}, {}
    for number, document in enumerate(documents):
        for own in document["annotations"]:
            done[own["annotator"]] = done.get(own["annotator"], 0) + 1
            cells = {(s["category"], number, at) for s in own["spans"] for at in range(s["start"], s["end"])}
            marked.setdefault(own["annotator"], set()).update(cells)
    key, length = marked.pop("key"), sum(len(document["text"]) for document in documents)
    assert listed.keys() == marked.keys()
    for name, own in marked.items():
        if done[name] < len(documents):
            assert listed[name]["passed"] == ""
            continue
        sizes = [
            [sum(cell[0] == c for cell in side) for side in (own, key)]
            for c in {cell[0] for cell in own | key}
        ]
        by_chance = sum(a * (length - b) + b * (length - a) for a, b in sizes)
        percent = max(0, 100 * (by_chance - length * len(own ^ key)) // by_chance)
        assert (listed[name]["score"], listed[name]["passed"]) == (
            str(percent),
            "yes" if percent >= 50 else "no",
        )
    assert {"yes", "no"} <= {row["passed"] for row in listed.values()}
