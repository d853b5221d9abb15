"""Boundaries in the editor."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import TABLET, Editor, sign_in
from tests.support.cast import make_round
from tests.support.structure import TEXT, span_on, structured_scheme


def scenes(unit, **more):
    return {"boundary_task": {"name": "Scene", "unit": unit}} | more


def beginnings(editor):
    text = editor.assignment.document.text
    return [text[offset:].split()[0] for offset in editor.stored().work.get("boundaries", [])]


def test_boundaries_alone_from_publishing_to_submitting_by_keyboard(live_server, cast, page, client):
    texts = {"divided": "😀 " + TEXT, "whole": TEXT}
    round_ = make_round(cast.project, [cast.ann], texts=texts, scheme=scenes("sentence"), name="Scenes")
    assignments = round_.assignments.order_by("pk")
    sign_in(page.context, client, cast.ann.user, live_server.url)
    page.goto(live_server.url + assignments[0].get_absolute_url())
    editor = Editor(page, assignments[0]).wait_until_ready()
    editor.keys("Escape")  # closes what the new version changed
    editor.keys("ArrowRight", "|", "]", "]", "Enter")
    assert beginnings(editor) == ["She", "He"]
    page.context.set_offline(True)
    editor.keys("[", "|", "(", "Delete", "Control+z")
    expect(page.locator("#note")).to_have_text("Undone: Scene 2 begins at “She gave the book back.”.")
    expect(page.locator(".divider")).to_have_text(["2", "3", "4"])
    expect(page.locator("#segment-list li").last).to_have_text("4He left. It rained in Paris.2 sentences")
    page.context.set_offline(False)
    assert beginnings(editor) == ["She", "Tom", "He"]
    editor.submit()
    expect(page.locator(".divider")).to_have_count(0)
    editor.submit()
    assert [each.submission.get("boundaries") for each in assignments] == [[24, 49, 66], None]


def test_an_arrow_goes_on_through_tokens_that_are_read_from_the_right(open_editor):
    editor = open_editor("One two\nمرحبا بالعالم الجميل", scheme=scenes("token"))
    editor.keys(*["ArrowRight"] * 3, "|", "ArrowLeft", "|")
    assert beginnings(editor) == ["بالعالم", "الجميل"]


def test_a_click_on_a_gap_toggles_it_and_a_drag_from_there_selects(open_editor, page):
    editor = open_editor(TEXT, scheme=structured_scheme().model_dump(), spans=[span_on("He", "person")])
    (x, y), _ = editor.ends("She")
    page.mouse.click(x - 2, y)
    editor.mark("She", "Person")
    page.mouse.click(*editor.middle("He"))
    editor.press("Set a boundary")
    assert beginnings(editor) == ["She", "He"]
    (x, y), _ = editor.ends("She")
    page.mouse.click(x - 2, y)
    assert beginnings(editor) == ["He"]
    assert editor.marked() == [("She", "person"), ("He", "person")]


def test_a_scene_begins_before_a_title_and_not_after_it(open_editor, page):
    text = "😀 It rained. Then Mrs. Lee met Dr. R. Stone outside. So did I. Nobody spoke."
    editor = open_editor(text, scheme=scenes("sentence"))
    for word in "outside", "spoke":
        page.mouse.dblclick(*editor.middle(word))
        editor.press("Set a boundary")
    assert beginnings(editor) == ["Then", "Nobody"]


@pytest.mark.browser_context_args(**TABLET)
def test_lines_are_divided_by_finger_and_an_answer_does_not_submit(open_editor, page):
    question = {"id": "mood", "name": "Mood", "labels": ["calm", "tense"]}
    editor = open_editor(TEXT, scheme=scenes("line", questions=[question]))
    editor.keys("1")
    tick = page.locator(".tick").first.bounding_box()
    page.touchscreen.tap(tick["x"] + 100, tick["y"])
    editor.tap_word("rained")
    editor.tap("Set a boundary")
    expect(page.locator(".divider")).to_have_text(["Scene 2", "Scene 3"])
    editor.tap("Undo")
    assert beginnings(editor) == ["Tom"]
    assert editor.stored().submission is None
