import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from annotation.actions.staffing import hand_over
from annotation.models import Assignment
from projects.browsers import storage_owner
from tests.browser.editor_page import TEXT, EditorPage, sign_in
from tests.editor.rounds import SCHEME, start_discussion
from tests.editor.sending import Tab, put

pytestmark = pytest.mark.about_the_browser

CHANGES = "**/changes/"


@pytest.mark.parametrize("arrives", [False, True], ids=["request lost", "answer lost"])
def test_unconfirmed_changes_survive_a_reload_and_arrive_once(open_editor, page, arrives):
    def lose(route):
        if arrives:
            route.fetch()
        route.abort()

    editor = open_editor(TEXT)
    page.route(CHANGES, lose)
    editor.mark("Tom", key="l")
    page.keyboard.press("p")
    expect(editor.save_state).to_have_text("2 changes not saved")
    page.reload()
    editor.mark("New York", key="l")
    expect(editor.labels).to_have_text(["Person", "Place"])
    expect(page.get_by_text("kept in this browser")).to_be_visible()
    page.unroute_all(behavior="wait")
    assert editor.marked() == [("Tom", "person"), ("New York", "place")]
    assert editor.stored().changes.count() == 3
    assert page.evaluate("localStorage.length") == 0


def test_changes_wait_for_a_new_sign_in(open_editor, page, client, live_server):
    editor = open_editor(TEXT)
    client.logout()
    editor.mark("Tom", key="p")
    expect(page.get_by_text("You are signed out")).to_be_visible()
    sign_in(page.context, client, editor.assignment.annotator.user, live_server.url)
    assert editor.marked() == [("Tom", "person")]


@pytest.mark.parametrize(
    ("choice", "expected"), [("Add my changes to it", ["Ada", "Tom"]), ("Discard my changes", ["Ada"])]
)
def test_two_tabs_ask_before_one_builds_on_the_other(open_editor, choice, expected):
    first = open_editor(TEXT)
    second = first.in_another_tab()
    first.mark("Ada", key="p")
    first.wait_until_saved()
    second.mark("Tom", key="p")
    expect(second.save_state).to_have_text("1 change not saved")
    assert first.marked() == [("Ada", "person")]
    second.press(choice)
    assert [words for words, _ in second.marked()] == expected
    expect(second.labels).to_have_count(len(expected))


def test_reopening_until_the_discussion_and_editing_after(open_editor, page):
    editor = open_editor(TEXT)
    url = page.url
    editor.answer("warm")
    editor.submit()
    page.goto(url)
    editor.mark("Tom", key="p")
    expect(page.get_by_text("Reopen this document to change it.")).to_be_visible()
    editor.press("Reopen")
    editor.mark("Ada", key="p")
    editor.submit()

    page.goto(url)
    start_discussion(editor.assignment)
    editor.press("Reopen")
    expect(page.get_by_text("One change was not accepted")).to_be_visible()
    expect(page.get_by_text("do not alter agreement")).to_be_visible()
    editor.mark("Tom", key="p")
    assert editor.marked() == [("Ada", "person"), ("Tom", "person")]
    assert len(editor.stored().submission["spans"]) == 1


def test_an_error_of_the_server_keeps_the_edit(open_editor, page):
    editor = open_editor(TEXT)
    page.route(CHANGES, lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    editor.mark("Tom", key="p")
    expect(page.get_by_text("unexpected answer (502)")).to_be_visible()
    page.unroute_all(behavior="wait")
    assert editor.marked() == [("Tom", "person")]


def test_answers_to_several_documents_outlive_the_tab_that_they_were_given_in(open_editor, page):
    with page.expect_response("**/upcoming/"):
        editor = open_editor("One", "Two", "Three", "Four", scheme={"questions": SCHEME["questions"]})
    page.route(CHANGES, lambda route: route.abort())
    editor.keys("1", "2", "1")
    expect(editor.save_state).to_have_text("6 changes not saved")
    later = page.context.new_page()
    url = page.url
    page.close()
    later.goto(url)
    expect(later.locator("#save-state")).to_have_text("Saved")
    answers = [a.submission and a.submission["answers"]["tone"] for a in Assignment.objects.order_by("pk")]
    assert answers == ["warm", "cold", "warm", None]


def test_a_conflict_on_a_document_that_was_left_is_pointed_out(open_editor, page):
    first = open_editor("One", "Two", scheme={"questions": SCHEME["questions"]})
    second = first.in_another_tab()
    second.page.wait_for_load_state("networkidle")
    first.answer("warm")
    first.wait_until_saved()
    second.keys("2")
    second.page.on("dialog", lambda dialog: dialog.accept())
    second.page.get_by_role("link", name="Open that document").click()
    second.press("Add my changes to it")
    assert second.stored().work["answers"] == {"tone": "cold"}


def test_killing_the_server_in_mid_annotation_loses_nothing(site, migrated, page):
    server = site.serve()
    path, session = site.evaluate(
        "from django.test import Client\nfrom tests.editor.rounds import assign\n"
        f"[a] = assign({TEXT!r})\nclient = Client()\nclient.force_login(a.annotator.user)\n"
        "result = [a.get_absolute_url(), client.cookies['sessionid'].value]"
    )
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    page.goto(site.url + path)
    editor = EditorPage(page)
    editor.mark("Ada", key="p")
    editor.wait_until_saved()
    server.kill()
    editor.mark("Tom", key="l")
    page.keyboard.press("p")
    editor.answer("warm")
    page.keyboard.press("Control+Enter")
    expect(editor.save_state).to_have_text("4 changes not saved")
    server.start()
    expect(page.get_by_text("no documents left")).to_be_visible(timeout=20_000)
    spans, changes = site.evaluate(
        "result = [Assignment.objects.get().submission['spans'],"
        "[change.operation['type'] for change in Change.objects.order_by('revision')]]"
    )
    assert [(TEXT[s["start"] : s["end"]], s["category"]) for s in spans] == [
        ("Ada", "person"),
        ("Tom", "person"),
    ]
    assert changes == ["put_span"] * 3 + ["answer", "submit"]


def test_edits_to_a_document_that_was_withdrawn_meanwhile_wait_for_a_decision(open_editor, page):
    editor = open_editor(TEXT)
    editor.mark("Ada", key="p")
    assignment = editor.stored()
    hand_over(assignment.round, assignment.annotator, None)
    editor.mark("Tom", key="p")
    editor.answer("warm")
    expect(page.get_by_role("alert")).to_contain_text("A lead has withdrawn")
    expect(editor.save_state).to_have_text("2 changes not saved")
    expect(page.get_by_role("alert").get_by_role("button")).to_have_text(["Discard my changes"])
    editor.press("Discard my changes")
    expect(editor.labels).to_have_count(1)
    assert editor.marked() == [("Ada", "person")]


def test_two_tabs_that_were_both_offline_are_told_apart(open_editor, page):
    first = open_editor(TEXT)
    second = first.in_another_tab()
    page.context.route(CHANGES, lambda route: route.abort())
    for editor, names in (first, ["Ada", "Tom"]), (second, ["Ada", "York"]):
        for name in names:
            editor.mark(name, key="p")
    second.page.close()
    page.reload()
    page.context.unroute_all(behavior="wait")
    expect(page.get_by_role("button", name="Add my changes to it")).to_be_visible(timeout=10_000)
    first.press("Add my changes to it")
    assert [words for words, _ in first.marked()] == ["Ada", "Tom", "York"]


def test_going_back_closes_a_dialog_about_the_document_that_is_left(open_editor, page):
    with page.expect_response("**/upcoming/"):
        editor = open_editor(TEXT, "Second letter.")
    editor.keys("1", "Control+Enter", "ArrowRight", "!")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_discarding_edits_to_a_document_that_was_handed_over_clears_the_screen(open_editor, page):
    editor = open_editor(TEXT)
    hand_over(editor.assignment.round, editor.assignment.annotator, None)
    editor.mark("Tom", key="p")
    editor.press("Discard them")
    editor.wait_until_saved()
    expect(editor.labels).to_have_count(0)


def test_typing_an_attribute_is_one_change_and_one_undo_step(open_editor, page):
    editor = open_editor(TEXT, spans=[{"id": "a", "start": 0, "end": 3, "category": "opinion"}])
    editor.keys(".")
    page.get_by_label("note", exact=True).press_sequentially("very sly")
    editor.keys("Enter")
    assert [change.operation["span"]["attributes"] for change in editor.stored().changes.all()] == [
        {"note": "very sly"}
    ]
    editor.press("Undo")
    assert "attributes" not in editor.stored().work["spans"][0]


def test_a_labels_key_goes_on_from_a_skipped_text_only_once_it_can_be_recorded(open_editor, page):
    with page.expect_response("**/upcoming/"):
        editor = open_editor("One", "Two", scheme={"questions": SCHEME["questions"]})
    editor.keys(">", "x", "Enter", "<")
    expect(page.get_by_text("You have skipped this document.")).to_be_visible()
    editor.keys("2")
    expect(page.get_by_text("Reopen it to answer.")).to_be_visible()
    editor.keys("Control+e", "2")
    assert editor.stored().submission == {"spans": [], "answers": {"tone": "cold"}}


def test_a_long_text_opens_at_later_work_from_another_computer(open_editor, page):
    editor = open_editor("verse\n" * 3000)
    page.mouse.move(300, 300)
    page.mouse.wheel(0, 3000)
    page.wait_for_function("() => Object.keys(localStorage).some((key) => key.includes('.place.'))")
    Tab(editor.assignment).send(put(start=15_000, end=15_005))
    page.reload()
    expect(editor.labels).to_be_in_viewport()


def test_a_span_from_a_file_keeps_its_id_and_unknown_keys(open_editor):
    span = {"id": "flag:T 1/é", "start": 0, "end": 3, "category": "person", "weight": [0.5]}
    editor = open_editor(TEXT, spans=[span])
    editor.keys(".", "l", "Delete")
    assert editor.marked() == []
    editor.keys("Control+z")
    assert editor.stored().work["spans"] == [span | {"category": "place"}]


def test_edits_that_version_0_1_0_left_in_the_browser_arrive_whole(open_editor, page):
    """The items are as that version's editor stored them. The first had arrived, but its answer was lost."""
    editor = open_editor(TEXT)
    entries = json.loads(Path(__file__).with_name("outbox-0.1.0.json").read_text())
    first = entries[0]
    assert Tab(editor.assignment).send(first["operation"] | {"key": first["key"]}).status_code == 200
    prefix = f"accordant.outbox.{storage_owner(editor.assignment.annotator)}.{editor.assignment.pk}."
    for entry in reversed(entries):
        page.evaluate("(item) => localStorage.setItem(...item)", [prefix + entry["key"], json.dumps(entry)])
    page.reload()
    stored = editor.wait_until_ready().stored()
    assert [(c.key, c.operation) for c in stored.changes.order_by("revision")] == [
        (e["key"], e["operation"]) for e in entries
    ]
    [span] = stored.submission["spans"]
    assert (TEXT[span["start"] : span["end"]], span["attributes"]) == (
        "liked it",
        {"polarity": "for", "note": "ok"},
    )
    assert (stored.flags.get().comment, page.evaluate("localStorage.length")) == ("Sure?", 0)
