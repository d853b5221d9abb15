"""A bulk change does what its preview said, holds where gold is used, and is undone at once."""

from copy import deepcopy
from types import SimpleNamespace

import pytest

from annotation.actions.rounds import open_round
from annotation.given import from_gold
from annotation.models import Assignment, Given, Round
from annotation.training.keys import KeySource, copy_keys
from common.errors import Conflict
from curation.browsing.listing import current_list
from curation.bulk import planning
from curation.bulk.actions import apply_change, undo_change
from curation.bulk.edits import Action, Edit
from curation.decisions import decide
from curation.evaluations import evaluate
from curation.gold import Rule, document_gold
from curation.models import Decision
from exchange.exporting.selection import Selection
from guidelines.actions import parse_scheme, publish_draft, save_draft
from guidelines.branching import adopt, start_guideline
from guidelines.queries import latest_version
from quantification import queries
from search.bulk.finding import preview
from search.hits import hits
from search.query import Query
from tests.curation.test_gold import exported
from tests.exchange.everything import packed, restored
from tests.support.cast import SCHEME, make_round, make_user, submit

TEXTS = {"a": "Ada saw Paris and Peru.", "b": "Paris met Ada.", "c": "In Paris.", "d": "To Rome."}
SPANS = {
    "a": [("Ada", "person"), ("Paris", "place"), ("Peru", "place")],
    "b": [("Paris", "person"), ("Ada", "person")],
    "c": [],
    "d": [("Rome", "place")],
}
MOODS = {"a": "positive", "b": "positive", "c": "neutral", "d": "negative"}


def agreed_round(cast, scheme=SCHEME):
    cast.round.delete()
    cast.project.documents.all().delete()
    cast.round = make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=scheme, name="Main")
    for name, spans in SPANS.items():
        for member in cast.ann, cast.bob:
            submit(cast.round, member, name, spans, mood=MOODS[name])
    return cast.round


def publish(project, change):
    version = latest_version(project)
    scheme = deepcopy(version.scheme.carried_forward().model_dump())
    change(scheme)
    save_draft(project, instructions=version.instructions, scheme=parse_scheme(scheme))
    return publish_draft(project, None)


def split_place(scheme):
    scheme["categories"][1:2] = [
        {"id": own.lower(), "name": own, "definition": f"A named {own.lower()}.", "replaces": ["place"]}
        for own in ("City", "Country")
    ]


def split_positive(scheme):
    question = scheme["questions"][0]
    old = question["label_details"].pop()
    question["label_details"] += [{"name": own, "replaces": [old["id"]]} for own in ("glad", "proud")]
    question["labels"][2:] = ["glad", "proud"]


def spans(project, **options):
    """Each document's gold spans as "words:category", and "words?" for what is undecided."""
    options = {"version": latest_version(project).number} | options
    return {
        name: " ".join(
            [f"{line['text'][own['start'] : own['end']]}:{own['category']}" for own in line["spans"]]
            + [
                f"{line['text'][own['start'] : own['end']]}?"
                for own in line["undecided"]
                if own.get("kind", "span") == "span" and not own["question"]
            ]
        )
        for name, line in exported(project, "gold", **options).items()
    }


@pytest.fixture
def desk(cast, client_of):
    client, url = client_of(cast.lead), f"/api/v1/projects/{cast.project.pk}/bulk-changes/"

    def post(path, body=None):
        return client.post(url + path, body or {}, content_type="application/json")

    def look(search, **edit):
        return post(f"preview/?{search}", edit).json()

    def change(search, without=(), **edit):
        seen = look(search, **edit)
        made = post(f"?{search}", edit | {"fingerprint": seen["fingerprint"], "without": list(without)})
        assert made.status_code == 201, (seen, made.json())
        return made.json()["id"]

    def kept(search, **edit):
        seen = look(search, **edit)
        return len(seen["items"]), {own["reason"].split(".")[0]: own["count"] for own in seen["unchanged"]}

    def found(**asked):
        names = dict(cast.project.documents.values_list("pk", "name"))
        return "".join(names[hit.document_id] for hit in hits(cast.lead, Query(gold=True, **asked)))

    def document(name):
        return cast.project.documents.get(name=name).pk

    return SimpleNamespace(**locals(), project=cast.project, undo=lambda pk: post(f"{pk}/undo/"))


def test_each_action_changes_gold_alone_and_undo_takes_all_back(cast, desk):
    size = {"name": "size", "choices": ["small", "large"]}
    person, place = SCHEME["categories"]
    round_ = agreed_round(cast, SCHEME | {"categories": [person, place | {"attributes": [size]}]})
    current_list(round_)
    before, work = exported(cast.project, "gold"), list(Assignment.objects.values())
    made = [
        desk.change("q=paris", action="category", category="place"),
        desk.change("q=paris&category=!", action="mark", category="place"),
        desk.change("category=place", without=[1], action="attribute", attributes={"size": "large"}),
        desk.change("q=ada", action="remove"),
        desk.change("q=paris&category=place", action="remove", without=[0, 1]),
        desk.change("label=positive", action="answer", question="mood", answer="neutral"),
        desk.change("q=rome", action="confirm", question="mood"),
    ]
    now = exported(cast.project, "gold")
    assert spans(cast.project) == {
        "a": "Paris:Place Peru:Place",
        "b": "Paris:Place",
        "c": "",
        "d": "Rome:Place",
    }
    assert [own["attributes"]["size"] for own in now["a"]["spans"]] == ["large", None]
    assert [line["label"] for line in now.values()] == ["neutral"] * 3 + ["negative"]
    assert now["d"]["decided_by"] == {"Sentiment": "adjudicated"}
    assert round_.cases.filter(is_decided=True).count() == 8
    assert list(Assignment.objects.values()) == work
    assert cast.project.events.filter(actor="lead", subject="gold in bulk: 2 spans removed").exists()
    assert [desk.undo(pk).json()["left_alone"] for pk in reversed(made)] == [0] * 7
    assert exported(cast.project, "gold") == before
    assert not Decision.objects.exists() and not round_.cases.filter(is_decided=True).exists()
    assert desk.undo(made[0]).status_code == 409


def test_after_a_split_the_gold_tab_and_a_refused_export_lead_to_the_outdated_gold(cast, desk):
    round_ = agreed_round(cast)
    tab, link = f"/rounds/{round_.pk}/gold/", f"?round={round_.pk}&amp;outdated=1"
    assert link not in desk.client.get(tab).text
    version = publish(cast.project, split_place)
    assert link in desk.client.get(tab).text
    export = f"/api/v1/projects/{cast.project.pk}/export/?labels=gold&format=conll&version={version.number}"
    assert "“Outdated gold”" in desk.client.get(export).json()["error"]["message"]
    desk.change("outdated=1", action="category", category="city")
    assert desk.client.get(export).status_code == 200


def test_a_split_category_is_brought_up_to_date_wherever_gold_is_used(cast, desk):
    round_ = agreed_round(cast)
    old, before = round_.version, spans(cast.project)
    new = publish(cast.project, split_place)
    assert spans(cast.project)["a"] == "Ada:Person Paris? Peru?"
    assert evaluate(round_, Rule.GOLD, lambda _: None)["to_review"] == {"“Place” was split": 3}
    assert desk.kept("outdated=1", action="confirm") == (0, {"“Place” was split": 3})
    desk.change("outdated=1&q=peru", action="category", category="country")
    assert desk.found(outdated=True) == "ad"
    desk.change("outdated=1", action="category", category="city")
    desk.change("q=paris&category=!", action="mark", category="city")
    desk.change("q=rome", action="remove")
    after = before | {"a": "Ada:Person Paris:City Peru:Country", "c": "Paris:City", "d": ""}
    assert spans(cast.project) == after
    assert exported(cast.project, "gold")["a"]["spans"][1]["share"] == 1
    assert spans(cast.project, version=old.number) == before | {"c": "Paris:Place"}
    assert not evaluate(round_, Rule.GOLD, lambda _: None)["to_review"]
    assert (desk.found(outdated=True), desk.found(category="city")) == ("", "ac")
    given = from_gold(round_, Given.EDITABLE, new, [desk.document("a")], cast.lead)
    assert [own["category"] for own in given.spans[desk.document("a")]] == ["person", "city", "country"]

    practice = Round.objects.create(project=cast.project, version=new, name="Practice", purpose="practice")
    [key], _ = copy_keys(KeySource(round_, document_ids=[desk.document("a")]), practice, cast.lead)
    assert [own["category"] for own in key.work["spans"]] == ["person", "city", "country"]

    copy = restored(packed(cast.project), make_user("keeper"), seat="lead")
    assert spans(copy) == after
    for change in copy.bulk_changes.all():
        assert undo_change(change, copy.members.get(name="lead")) == 0
    assert spans(copy)["a"] == "Ada:Person Paris? Peru?"

    def rename_and_merge(scheme):
        scheme["categories"][1:] = [{"id": "city", "name": "Site", "replaces": ["country"]}]

    publish(cast.project, rename_and_merge)
    assert spans(cast.project)["a"] == "Ada:Person Paris:Site Peru:Site"
    assert spans(cast.project, version=new.number) == after
    publish(cast.project, lambda scheme: scheme["categories"][1].update(definition="Any site."))
    assert spans(cast.project)["a"] == "Ada:Person Ada saw Paris and Peru.? Paris? Peru?"


def test_gold_from_a_rival_guideline_that_was_adopted_is_mended_after_a_split(cast, desk):
    round_ = agreed_round(cast)
    rival = start_guideline(round_.version, "Rival").versions.get()
    rival.published_at = round_.version.published_at
    rival.save()
    Round.objects.filter(pk=round_.pk).update(version=rival)
    adopt(rival, cast.lead)
    publish(cast.project, split_place)
    assert desk.found(outdated=True) == "aad"
    desk.change("outdated=1&q=peru", action="category", category="country")
    desk.change(f"outdated=1&round={round_.pk}", action="category", category="city")
    assert spans(cast.project)["a"] == "Ada:Person Paris:City Peru:Country"
    assert (desk.found(outdated=True), desk.found(category="city")) == ("", "ad")


def test_what_was_restated_is_not_found_once_a_rival_without_the_split_is_adopted(cast, desk):
    rival = start_guideline(agreed_round(cast).version, "Rival").versions.get()
    rival.published_at = publish(cast.project, split_place).published_at
    rival.save()
    desk.change("outdated=1", action="category", category="city")
    assert desk.found(category="city") == "aad"
    adopt(rival, cast.lead)
    assert spans(cast.project)["d"] == "Rome:Place"
    desk.change("q=rome&category=place", action="category", category="person")
    assert spans(cast.project)["d"] == "Rome:Person"


def test_a_part_of_a_split_that_is_redefined_later_may_hold_unmarked_words(cast):
    agreed_round(cast)
    publish(cast.project, split_place)
    assert spans(cast.project)["c"] == ""
    publish(cast.project, lambda scheme: scheme["categories"][1].update(definition="Any settlement."))
    assert spans(cast.project)["c"] == "In Paris.?"


def test_a_split_label_reaches_exports_and_prevalence(cast, desk, monkeypatch):
    old = agreed_round(cast).version
    publish(cast.project, split_positive)
    desk.change("outdated=1&q=peru", action="answer", question="mood", answer="proud")
    desk.change("outdated=1", action="answer", question="mood", answer="glad")
    labels = ["proud", "glad", "neutral", "negative"]
    assert [line["label"] for line in exported(cast.project, "gold").values()] == labels
    assert exported(cast.project, "gold", version=old.number)["a"]["label"] == "positive"
    assert (desk.found(outdated=True), desk.found(label="glad")) == ("", "b")
    assert not evaluate(cast.round, Rule.GOLD, lambda _: None)["to_review"]
    monkeypatch.setattr(queries, "FEWEST_TEXTS", 1)
    selection = Selection(cast.project)
    assert (
        queries.gold_examples(selection, queries.question_in(selection, "mood"), Rule.GOLD, "").labels
        == labels
    )

    submit(cast.round, cast.ann, "a", SPANS["a"], mood="negative")
    assert exported(cast.project, "gold")["a"]["label"] is None
    decide(cast.round, desk.document("a"), cast.lead, question="mood", label="positive")
    assert exported(cast.project, "gold")["a"]["label"] == "proud"


def test_a_set_keeps_its_other_labels(cast, desk):
    cast.project.documents.all().delete()
    question = {"id": "mood", "name": "Moods", "kind": "set", "labels": ["negative", "neutral", "positive"]}
    round_ = make_round(cast.project, [cast.ann], texts=TEXTS, scheme={"questions": [question]}, name="Sets")
    submit(round_, cast.ann, "a", mood=["negative", "positive"])
    submit(round_, cast.ann, "b", mood=["neutral"])
    publish(cast.project, split_positive)
    edit = {"action": "answer", "question": "mood"}
    assert desk.kept("q=ada", **edit, drop=["neutral"]) == (1, {"It has “positive”, which was split": 1})
    desk.change("outdated=1", **edit, add=["glad"])
    assert exported(cast.project, "gold")["a"]["by_label"] == {
        "Moods": {"negative": True, "neutral": False, "glad": True, "proud": False}
    }


def test_the_preview_says_what_will_not_change(cast, desk):
    round_ = agreed_round(cast)
    submit(round_, cast.bob, "a", [("Paris", "person")], mood="neutral")
    Assignment.objects.create(round=round_, document_id=desk.document("b"), annotator=cast.outsider)
    open_round(round_.version, name="Mine", document_ids=[desk.document("d")], annotators=[cast.lead])
    reasons = {
        "It is an open disagreement": 3,
        "Its document is unfinished: someone is still to submit it": 2,
    }
    assert desk.kept("category=*", action="remove") == (0, reasons)
    assert desk.kept("q=paris", action="mark", category="place") == (1, dict.fromkeys(reasons, 1))
    assert desk.look("q=rome", action="mark", category="place")["blind_documents"] == 1
    assert desk.kept("q=rome", action="answer", question="mood", answer="neutral") == (0, {})
    for edit in (
        {"action": "category", "category": "river"},
        {"action": "remove", "category": "place"},
        {"action": "attribute", "attributes": {"size": 1}},
        {"action": "answer", "question": "mood", "answer": "sad"},
    ):
        assert desk.post("preview/?q=paris", edit).status_code == 400


def test_links_and_given_spans_are_kept_whole(cast, desk):
    person, place = SCHEME["categories"]
    saw = {"id": "saw", "name": "saw", "sources": ["person"], "targets": ["place"]}
    round_ = agreed_round(cast, SCHEME | {"categories": [person, place], "relations": [saw]})
    ids = [desk.document("a")]
    start = from_gold(round_, Given.FIXED, round_.version, ids, cast.lead)
    linking = open_round(round_.version, name="Links", document_ids=ids, annotators=[cast.ann], start=start)
    given = linking.given_spans.get().spans
    relation = {"id": "r", "type": "saw", "from": given[0]["id"], "to": given[1]["id"]}
    work = {"spans": given, "answers": {"mood": "positive"}, "relations": [relation]}
    linking.assignments.update(status="submitted", submission=work)
    assert desk.kept("q=peru", action="remove") == (0, {"Its round was given its spans": 1})
    search, breaks = f"round={round_.pk}&category=place", {"A relation or a chain would break": 1}
    assert desk.kept(search, action="remove") == (2, breaks)
    assert desk.kept(search, action="category", category="person") == (2, breaks)

    def split(scheme):
        split_place(scheme)
        scheme["relations"][0]["targets"] = ["city", "country"]

    publish(cast.project, split)
    desk.change(search, action="category", category="city")
    line = exported(cast.project, "gold")["a"]
    assert (len(line["relations"]), line["undecided"]) == (1, [])


def test_a_round_that_was_passed_over_is_not_changed(cast, desk):
    first = agreed_round(cast)
    again = open_round(
        first.version, name="Again", document_ids=[desk.document("d")], annotators=[cast.ann, cast.bob]
    )
    for member in cast.ann, cast.bob:
        submit(again, member, "d", SPANS["d"], mood="neutral")
    other = {"Its document takes its gold from another round": 1}
    assert desk.kept(f"round={first.pk}&q=rome", action="confirm") == (0, other)
    desk.change("q=rome", action="confirm")
    assert Decision.objects.get().round == again


def test_only_what_was_previewed_is_applied_and_undo_spares_newer_decisions(cast, desk, monkeypatch):
    round_, edit = agreed_round(cast), {"action": "category", "category": "person"}

    def by_hand(name, number, category):
        case = document_gold(round_, desk.document(name)).span_cases[number]
        span, seen = case.span.as_span() | {"category": category}, case.decision and case.decision.pk
        return decide(round_, desk.document(name), cast.lead, case=case.key, span=span, replaces=seen)

    stale = edit | {"fingerprint": desk.look("category=place", **edit)["fingerprint"]}
    plan = preview(cast.lead, Query(category="place"), Edit(Action.CATEGORY, "person"))
    earlier = by_hand("d", 0, "place")
    assert desk.post("?category=place", stale).status_code == 409
    with pytest.raises(Conflict):  # The other lead came between the planning and the lock.
        apply_change(plan, plan.fingerprint)
    body = edit | {"fingerprint": desk.look("category=place", **edit)["fingerprint"]}
    made, twice = desk.post("?category=place", body), desk.post("?category=place", body)
    assert (made.json()["size"], twice.status_code) == (3, 409)
    newer = by_hand("a", 1, "place")
    assert desk.undo(made.json()["id"]).json()["left_alone"] == 1
    assert set(Decision.objects.values_list("span__category", "created_at", "bulk")) == {
        ("place", own.created_at, None) for own in (earlier, newer)
    }
    monkeypatch.setattr(planning, "MOST_ITEMS", 2)
    assert desk.look("category=place", **edit)["has_more"]
