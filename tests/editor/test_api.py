import threading

import pytest
from django.db import connection, transaction

from annotation.actions.rounds import open_discussion
from annotation.editor.operations import LONGEST_VALUE, MOST_BATCH_BYTES, MOST_OPERATIONS
from annotation.models import Assignment
from annotation.work import MOST_SPANS
from exchange.formats import limits
from projects.models import Member, User
from tests.editor.rounds import assign, start_discussion
from tests.editor.sending import TEXT, Tab, answer, cause, flag, operation, opinion, put


@pytest.fixture
def tab(db):
    return Tab(assign(TEXT, "Second.")[0])


def test_operations_apply_in_order_and_are_recorded(tab):
    response = tab.send(
        put("a"), put("b"), put("b", start=10, end=len(TEXT)), operation("delete_span", id="a"), answer()
    )
    assert response.json() == {"revision": 5, "status": "in_progress", "in_discussion": False}
    assert tab.client.get(tab.url).json()["work"] == {
        "spans": [{"id": "b", "start": 10, "end": 14, "category": "person"}],
        "answers": {"tone": "warm"},
    }
    changes = tab.stored().changes.order_by("revision")
    assert [(c.revision, c.author.name) for c in changes] == [(n, "ada") for n in range(1, 6)]
    assert (tab.stored().submission, tab.stored().round.revision) == (None, 0)
    tab.send(answer(None))
    assert tab.stored().work["answers"] == {}


def test_a_resend_applies_only_what_is_new(tab):
    first, second = put("a"), operation("delete_span", id="a")
    tab.send(first)
    assert tab.send(first, second, base=0).json()["revision"] == 2
    assert tab.send(first, base=0).json()["revision"] == 2
    assert tab.stored().work["spans"] == []
    assert "already used" in cause(tab.send({**put("c"), "key": first["key"]}, base=2))


def test_another_tabs_work_is_never_overwritten(tab):
    mine = put("a")
    tab.send(mine)
    other = Tab(tab.assignment)
    assert "another tab" in cause(other.send(answer("cold")), 409)
    other.send(answer("cold"), base=1)
    assert tab.send(answer("warm")).status_code == 409
    assert tab.send(mine, answer("warm"), base=0).status_code == 409
    assert tab.send(answer("warm"), base=7).status_code == 409
    assert tab.stored().work["answers"] == {"tone": "cold"}


@pytest.mark.parametrize(
    ("bad", "expected"),
    [
        (put(end=len(TEXT) + 1), "outside the text, which has 14 characters"),
        (put(start=-1), "outside the text"),
        (put(start=3), "must end after it starts"),
        (put(start=0.5), "span.start"),
        (put(category="animal"), "no category with the id “animal”"),
        (put("a\0"), "span.id"),
        (put(attributes={"note": "x"}), "“Person” has no attribute “note”"),
        (opinion(polarity="unsure"), "one of: for, against"),
        (opinion(ironic="yes"), "true or false"),
        (opinion(note=True), "must be text"),
        (opinion(note="a\0b"), "NUL"),
        (opinion(note="a\ud83d"), "Invalid JSON"),
        (opinion(note="x" * (LONGEST_VALUE + 1)), "at most 2000 characters"),
        (answer("tepid"), "one of: warm, cold"),
        (answer(question="mood"), "no question with the id “mood”"),
        (operation("submit"), "“Tone” has no answer"),
        (operation("reopen"), "already open"),
        (operation("shred"), "shred"),
        ({"type": "submit"}, "key: Field required"),
    ],
)
def test_a_bad_operation_refuses_its_whole_batch(tab, bad, expected):
    assert expected in cause(tab.send(put("good"), bad))
    stored = tab.stored()
    assert (stored.status, stored.revision, stored.draft, stored.changes.count()) == ("to_do", 0, None, 0)


def test_malformed_and_oversized_batches_are_refused(tab):
    for body in ["", "{", "[]", "[" * 10_000, b"\xff"]:
        assert "not valid" in cause(tab.post(body))
    assert "2,000,000 bytes" in cause(tab.post(" " * (MOST_BATCH_BYTES + 1)))
    assert "at most 200" in cause(tab.send(*(answer() for _ in range(MOST_OPERATIONS + 1))))
    assert "same key" in cause(tab.send(*[answer()] * 2))


def test_the_fullest_submission_that_a_file_may_hold_takes_changes_but_no_more_spans(tab):
    assert limits.MOST_SPANS == MOST_SPANS
    span = put()["span"]
    spans = [span | {"id": str(number)} for number in range(MOST_SPANS)]
    Assignment.objects.filter(pk=tab.assignment.pk).update(draft={"spans": spans, "answers": {}})
    assert "at most 50,000 spans" in cause(tab.send(put("more")))
    assert tab.send(put("7", category="place")).status_code == 200


def test_a_required_attribute_blocks_submitting_but_not_saving(tab):
    assert tab.send(opinion(ironic=False), answer()).status_code == 200
    assert "needs a value for “polarity”" in cause(tab.send(operation("submit")))
    assert tab.send(opinion(polarity="for"), operation("submit")).json()["status"] == "submitted"


def test_submitting_and_reopening_raise_the_rounds_revision(tab):
    tab.send(answer(), operation("submit"))
    stored = tab.stored()
    assert stored.submission == {"spans": [], "answers": {"tone": "warm"}}
    assert (stored.draft, stored.round.revision, stored.submitted_at is None) == (None, 1, False)
    assert "unless it is reopened" in cause(tab.send(put()), 409)
    assert "already submitted" in cause(tab.send(operation("submit")))

    tab.send(operation("reopen"))
    reopened = tab.stored()
    assert (reopened.status, reopened.submission, reopened.round.revision) == ("in_progress", None, 2)
    assert reopened.draft == stored.submission


def test_in_discussion_edits_leave_the_submission_alone(tab):
    tab.send(put("a"), answer(), operation("submit"))
    blind = tab.stored().submission
    start_discussion(tab.assignment)
    assert "in discussion" in cause(tab.send(operation("reopen")))
    assert tab.send(operation("delete_span", id="a"), answer("cold")).json()["in_discussion"]
    assert "already submitted" in cause(tab.send(operation("submit")))
    stored = tab.stored()
    assert (stored.status, stored.submission, stored.round.revision) == ("submitted", blind, 1)
    assert stored.draft == {"spans": [], "answers": {"tone": "cold"}}


def test_reopening_waits_for_a_discussion_that_is_being_opened(transactional_db):
    tab = Tab(assign(TEXT)[0])
    tab.send(answer(), operation("submit"))
    responses = []

    def reopen():
        responses.append(tab.send(operation("reopen")))
        connection.close()

    thread = threading.Thread(target=reopen)
    with transaction.atomic():
        open_discussion(tab.assignment.round)
        thread.start()
        thread.join(0.5)
    thread.join()
    assert "in discussion" in cause(responses[0])


@pytest.mark.parametrize("role", ["lead", "annotator", None])
def test_nobody_else_reaches_an_assignment(tab, role):
    user = User.objects.create(username="other")
    if role:
        Member.objects.create(project=tab.assignment.round.project, user=user, name="other", role=role)
    other = Tab(tab.assignment, user)
    assert other.client.get(other.url).status_code == 404
    assert other.client.get(tab.assignment.get_absolute_url()).status_code == 404
    assert other.send(put()).status_code == 404
    assert tab.stored().revision == 0


def test_changes_need_a_sign_in_and_the_csrf_token(tab):
    assert "CSRF" in cause(Tab(tab.assignment, enforce_csrf_checks=True).send(put()), 403)
    tab.client.logout()
    assert (tab.client.get(tab.url).status_code, tab.send(put()).status_code) == (401, 401)


def test_next_leads_through_the_unfinished_assignments_to_the_round(tab):
    round_ = tab.assignment.round
    for assignment in round_.assignments.order_by("pk"):
        assert tab.client.get(f"/rounds/{round_.pk}/next/").url == assignment.get_absolute_url()
        Tab(assignment).send(answer(), operation("submit"))
    response = tab.client.get(f"/rounds/{round_.pk}/next/", follow=True)
    assert response.redirect_chain == [(round_.get_absolute_url(), 302)]
    assert "no documents left" in response.text


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (flag(start=0, end=99), "outside the text"),
        (flag(start=0), "both a start and an end"),
        (flag(kind="skipped"), "not valid"),
        (flag(comment="\0"), "not valid"),
        (operation("skip", reason="  "), "Say why"),
    ],
)
def test_a_bad_doubt_is_refused(tab, bad, message):
    assert message in cause(tab.send(flag("good"), bad))
    assert not tab.stored().flags.exists()


def test_a_flag_with_a_reply_stays(tab):
    tab.send(flag())
    tab.stored().flags.get().replies.create(author=tab.assignment.annotator, text="Yes.")
    assert "replied" in cause(tab.send(operation("delete_flag", id="f")))


def test_reopening_a_skipped_document_settles_its_flag(tab):
    tab.send(put(), operation("skip", reason="Unreadable"), operation("reopen"))
    stored = tab.stored()
    assert (stored.status, len(stored.work["spans"])) == ("in_progress", 1)
    assert stored.flags.get().resolved_at


def test_fetching_ahead_stops_before_a_long_text(db):
    tab = Tab(assign("First", "Second", "long " * 5000, "Fourth")[0])
    assert [each["text"] for each in tab.client.get(f"{tab.url}upcoming/").json()["assignments"]] == [
        "Second"
    ]


def test_a_lead_reads_the_changes_only_once_they_are_submitted(tab, client):
    lead = User.objects.create(username="lead")
    Member.objects.create(project=tab.assignment.round.project, name="lead", user=lead, role="lead")
    client.force_login(lead)
    url = f"{tab.assignment.get_absolute_url()}history/"
    tab.send(put(start=10, end=13), operation("delete_span", id="a"), answer())
    assert client.get(url).status_code == 404
    tab.send(operation("submit"))
    rows = [(row.what, row.words) for row in client.get(url).context["rows"]]
    assert rows == [
        ("Submitted", ""),
        ("Answered Tone: warm", ""),
        ("Deleted a span of Person", "Tom"),
        ("Marked as Person", "Tom"),
    ]
