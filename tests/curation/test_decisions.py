"""Gold changes only by a decision or by new work, and a decision applies only to what its maker saw."""

from types import SimpleNamespace

import pytest
from django.db.models import F

from agreement.actions import request_report
from annotation.actions.rounds import note_changed_submissions
from curation.cases.matching import ASKED_AGAIN
from curation.evaluations import evaluate
from curation.gold import Rule
from curation.score_tables import scored
from jobs.queue import run_here
from projects.actions.projects import add_member
from tests.curation.test_gold import exported
from tests.support.cast import SCHEME, make_round, make_user, submit

TEXT = "Dr Mary met Dr Ada. The soup was cold. The bill was high."
ASPECT = {"name": "aspect", "choices": ["food", "staff", "price"], "required": True}
OPINION = {"id": "opinion", "name": "Opinion", "attributes": [ASPECT]}
MARY, SOUP, BILL = "Dr Mary", "The soup was cold.", "The bill was high."


@pytest.fixture
def desk(cast, client_of):
    """One document, four annotators of whom none has submitted, and a lead who decides through the API."""
    people = [
        cast.ann,
        cast.bob,
        *(add_member(cast.project, make_user(n), "annotator") for n in ("cy", "di")),
    ]
    scheme = SCHEME | {"categories": [*SCHEME["categories"], OPINION]}
    round_ = make_round(cast.project, people, texts={"d": TEXT}, scheme=scheme, name="R")
    cast.round.delete()
    client, document = client_of(cast.lead), cast.project.documents.get(name="d")
    url = f"/api/v1/rounds/{round_.pk}/documents/{document.pk}/gold/"

    def span(words, aspect=None):
        start = TEXT.index(words)
        place = {"start": start, "end": start + len(words), "category": "opinion" if aspect else "person"}
        return place | ({"attributes": {"aspect": aspect}} if aspect else {})

    def marks(who, *spans, mood="neutral"):
        """A span is its words, or its words and an aspect."""
        given = [span(*own) if isinstance(own, tuple) else span(own) for own in spans]
        work = {"spans": [own | {"id": f"s{n}"} for n, own in enumerate(given)], "answers": {"mood": mood}}
        own = round_.assignments.filter(annotator__name=who)
        own.update(status="submitted", submission=work, revision=F("revision") + 1)
        note_changed_submissions(round_.pk)

    def cases():
        return client.get(url).json()["cases"]

    def case(words):
        return next(own for own in cases() if TEXT[own["start"] : own["end"]] == words)

    def decide(found, **said):
        body = {"case": found["key"], "replaces": found["decision"], **said} if found else said
        return client.post(f"{url}decisions/", body, content_type="application/json")

    def gold(rule="gold"):
        line = exported(cast.project, rule)["d"]
        spans = [(TEXT[s["start"] : s["end"]], s["decided_by"]) for s in line["spans"]]
        return spans, [(TEXT[own["start"] : own["end"]], own["reason"]) for own in line["undecided"]]

    def listed(**filters):
        return client.get(f"/rounds/{round_.pk}/cases/", filters)

    return SimpleNamespace(**locals(), project=cast.project, round=round_)


def test_deleting_a_rejected_span_leaves_the_unanimous_one_around_it(desk):
    for who in "ann", "bob", "cy":
        desk.marks(who, MARY, *["Mary"] * (who == "bob"))
    desk.decide(desk.case("Mary"))
    desk.marks("bob", MARY)
    assert desk.gold() == ([(MARY, "unanimous")], [])


def test_a_rejected_case_on_which_all_have_come_to_agree_is_asked_again(desk):
    for who in "ann", "bob", "cy":
        desk.marks(who, "Dr" if who == "bob" else MARY)
    desk.decide(desk.case(MARY))
    assert desk.gold() == ([], [])
    desk.marks("bob", MARY)
    for rule in Rule:
        assert desk.gold(rule) == ([], [(MARY, ASKED_AGAIN)])
    assert "Asked again" in desk.listed(decided="no").text
    assert desk.case(MARY)["earlier"] == {"span": None, "label": None}
    desk.decide(desk.case(MARY))
    assert (desk.gold(), desk.round.decisions.count()) == (([], []), 1)


def test_spans_on_the_same_words_are_told_apart_by_their_attributes(desk):
    desk.marks("ann", (SOUP, "food"), (SOUP, "staff"))
    desk.marks("bob", (SOUP, "price"), (SOUP, "food"))
    assert desk.gold() == ([(SOUP, "unanimous")], [(SOUP, "disagreement")])
    [card] = desk.listed().context["cards"]
    assert sorted(lane.attributes for lane in card.lanes) == [[("aspect", "price")], [("aspect", "staff")]]
    assert "Attributes differ</span>" in desk.listed().text
    [open_] = [own for own in desk.cases() if own["open_because"]]
    place = {key: value for key, value in desk.span(SOUP, "food").items() if key != "attributes"}
    assert "different attributes" in desk.decide(open_, span=place).text
    assert desk.decide(None, votes=open_["votes"]).status_code == 409
    desk.decide(open_, span=desk.span(SOUP, "staff"))
    spans = exported(desk.project, "gold")["d"]["spans"]
    assert [(s["id"], s["attributes"]["aspect"], s["share"]) for s in spans] == [
        ("s0", "food", 1),
        ("s1", "staff", 0.5),
    ]


def test_a_span_without_a_required_attribute_is_refused(desk):
    desk.marks("ann")
    refused = desk.decide(None, span=desk.span(BILL) | {"category": "opinion"})
    assert (refused.status_code, "aspect" in refused.text) == (400, True)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("alpha", [0.1, 1, 3])
def test_the_list_has_golds_cases_whatever_the_reports_settings(desk, alpha):
    desk.marks("ann", "Dr Mary met", SOUP)
    desk.marks("bob", "met Dr Ada", BILL)
    run_here(request_report(desk.round, {"alpha": alpha}).job)
    listed = desk.client.get(f"/api/v1/rounds/{desk.round.pk}/cases/?order=text").json()["results"]
    assert [own["votes"] for own in listed] == [own["votes"] for own in desk.cases() if not own["question"]]
    # Sentences that do not touch are two cases.
    assert [own["differs_in_boundary"] for own in listed] == [True, False, False]


def test_a_rejected_span_that_is_widened_is_a_new_case(desk):
    desk.marks("ann", "Mary")
    desk.marks("bob")
    desk.decide(desk.case("Mary"))
    desk.marks("ann", MARY)
    [card] = desk.listed(decided="no").context["cards"]
    desk.client.post(f"/rounds/{desk.round.pk}/cases/answer/", {"case": card.token, "choice": "0"})
    assert desk.gold() == ([(MARY, "adjudicated")], [])


def test_a_newcomer_cannot_split_a_decided_case_or_outvote_it(desk):
    desk.marks("ann", "Dr Mary met")
    desk.marks("bob", "met Dr Ada")
    desk.decide(desk.case("Dr Mary met Dr Ada"), span=desk.span("Mary met Dr"))
    desk.marks("cy", "Dr Mary met", "Dr Ada")
    assert desk.gold() == ([("Mary met Dr", "adjudicated")], [("Dr Ada", "disagreement")])
    assert [bool(card.decision) for card in desk.listed(order="text").context["cards"]] == [True, False]


def test_a_majority_puts_no_second_reading_beside_the_leads(desk):
    desk.marks("ann", "Mary")
    desk.decide(desk.case("Mary"), span=desk.span("Mary"))
    for who in "bob", "cy":
        desk.marks(who, MARY)
    assert desk.gold("majority") == ([("Mary", "adjudicated")], [(MARY, ASKED_AGAIN)])


def test_a_span_that_a_newcomer_misses_is_no_longer_called_unanimous(desk):
    for who in "ann", "bob":
        desk.marks(who, MARY)
    desk.marks("cy")
    assert desk.gold() == ([], [(MARY, "disagreement")])
    assert desk.gold("majority") == ([(MARY, "majority")], [])


def test_an_accepted_span_that_nobody_marks_any_more_is_asked_again_until_the_work_is_back(desk):
    desk.marks("ann", "Mary")
    desk.marks("bob")
    desk.decide(desk.case("Mary"), span=desk.span("Mary"))
    desk.marks("ann")
    assert desk.gold() == ([], [("Mary", ASKED_AGAIN)])
    desk.marks("ann", "Mary")
    assert desk.gold() == ([("Mary", "adjudicated")], [])
    desk.marks("ann")
    [card] = desk.listed().context["cards"]
    # A thread needs votes to be about, so a comment here would be refused, and the decision with it.
    assert "Your comment" not in desk.listed().text
    fields = {"case": card.token, "choice": "again", "replaces": card.decision.pk}
    desk.client.post(f"/rounds/{desk.round.pk}/cases/answer/", fields)
    assert desk.gold() == ([("Mary", "adjudicated")], [])


def test_a_label_is_asked_again_only_for_one_that_the_lead_did_not_see(desk):
    desk.marks("ann", mood="positive")
    desk.marks("bob", mood="neutral")
    desk.decide(desk.cases()[0], label="positive")
    desk.marks("cy", mood="neutral")
    assert desk.cases()[0]["label"] == "positive"
    desk.marks("di", mood="negative")
    assert (desk.cases()[0]["label"], desk.cases()[0]["open_because"]) == (None, ASKED_AGAIN)


def test_a_case_whose_votes_changed_after_it_was_read_is_not_decided(desk):
    desk.marks("ann", MARY)
    desk.marks("bob", "Mary")
    read = desk.case(MARY)
    desk.marks("bob", "Dr")
    assert desk.decide(read).status_code == desk.decide(None, votes=read["votes"]).status_code == 409


def test_adding_an_annotators_span_decides_its_case_and_can_be_withdrawn(desk):
    desk.marks("ann", MARY)
    desk.marks("bob", "Mary")
    made = desk.decide(None, span=desk.span("Mary")).json()
    assert (made["outcome"], made["case"]) == ("accepted", desk.case(MARY)["key"])
    assert desk.client.delete(f"{desk.url}decisions/{made['id']}/").status_code == 204
    assert desk.gold() == ([], [(MARY, "disagreement")])


def test_a_decision_can_be_withdrawn_while_its_document_has_no_submission(desk):
    desk.marks("ann", MARY)
    made = desk.decide(None, span=desk.span("Mary")).json()
    desk.round.assignments.update(status="in_progress", submission=None)
    assert desk.client.delete(f"{desk.url}decisions/{made['id']}/").status_code == 204
    assert not desk.round.decisions.exists()


def test_a_decision_that_kept_no_attributes_or_labels_applies_as_it_did(desk):
    desk.marks("ann", (SOUP, "food"), mood="positive")
    desk.marks("bob", (SOUP, "staff"), mood="negative")
    about = {"document": desk.document, "author": desk.cast.lead, "outcome": "accepted"}
    desk.round.decisions.create(votes=desk.case(SOUP)["votes"], span=desk.span(SOUP, "food"), **about)
    desk.round.decisions.create(kind="answer", question="mood", label="positive", **about)
    assert desk.gold() == ([(SOUP, "adjudicated")], [])


def test_a_label_is_wrong_where_the_lead_gave_none(desk):
    for who in "ann", "bob":
        desk.marks(who)
    desk.decide(desk.cases()[0])
    ann, _ = scored(evaluate(desk.round, Rule.GOLD, print), desk.round.version.scheme, "mood")
    assert (ann.overall["given"], ann.overall["precision"]) == (1, 0)


@pytest.mark.parametrize("change", ["skipped", "withdrawn", "rerun"])
def test_counts_and_scores_go_out_of_date_with_all_that_they_read(cast, client_of, change):
    submit(cast.round, cast.ann, "curie", mood="neutral")
    rerun = make_round(cast.project, [cast.ann], name="Rerun")
    lead, url = client_of(cast.lead), f"/api/v1/rounds/{cast.round.pk}/evaluations/gold/"
    lead.post(url)
    run_here(cast.round.evaluations.get().job)
    assert not lead.get(url).json()["is_stale"]
    if change == "rerun":
        submit(rerun, cast.ann, "curie", mood="neutral")
    else:
        cast.round.assignments.filter(annotator=cast.bob).update(status=change)
    assert lead.get(url).json()["is_stale"]
    assert lead.get(f"/rounds/{cast.round.pk}/gold/scores.csv?rule=gold").status_code == 302
    assert lead.get(url).json()["job"]["status"] == "queued"


def test_the_gold_tab_offers_the_export_of_its_round_and_rule(cast, client_of):
    lead, link = (
        client_of(cast.lead),
        f"/projects/{cast.project.pk}/export/?offer&labels=gold&round={cast.round.pk}",
    )
    make_round(cast.project, [cast.ann], name="Other")
    assert link.replace("&", "&amp;") in lead.get(f"/rounds/{cast.round.pk}/gold/?rule=gold").text
    form = lead.get(link).context["form"]
    ticked = [own.data["value"] for name in ("labels", "round") for own in form[name] if own.data["selected"]]
    assert ticked == ["gold", str(cast.round.pk)]
