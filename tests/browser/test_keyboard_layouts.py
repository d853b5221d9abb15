"""Other keyboards, input methods and old browsers. tests/js/layouts.test.js has each layout's keys."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import TEXT
from tests.browser.test_adjudication import decisions, open_adjudication

pytestmark = pytest.mark.about_the_browser

CONTROL = 2


def press(page, key, code, **more):
    """Playwright's own keyboard is always American."""
    session = page.context.new_cdp_session(page)
    event = {"key": key, "code": code, "text": key if len(key) == 1 else ""} | more
    for kind in "keyDown", "keyUp":
        session.send("Input.dispatchKeyEvent", event | {"type": kind})
    session.detach()


def end_a_composition(page):
    """The Enter of an input method, as Chrome and Firefox send it, and then as Safari does."""
    composing = {"key": "Enter", "code": "Enter", "isComposing": True, "cancelable": True}
    page.locator(":focus").dispatch_event("keydown", composing)
    press(page, "Enter", "Enter", windowsVirtualKeyCode=229, text="\r")


def test_the_editors_keys_on_other_layouts(open_editor, page):
    editor = open_editor(TEXT)
    editor.select("Tom")
    press(page, "ज", "KeyP")
    editor.select("liked")
    press(page, "ם", "KeyO")
    press(page, "ो", "KeyA")
    page.get_by_label("note", exact=True).focus()
    press(page, "é", "Digit2")
    editor.keys("Enter")
    press(page, "&", "Digit1")
    press(page, "б", "Comma")
    editor.keys("Delete")
    assert editor.marked() == [("liked", "opinion")]
    press(page, "ผ", "KeyZ", modifiers=CONTROL, text="")
    assert editor.marked() == [("Tom", "person"), ("liked", "opinion")]
    work = editor.stored().work
    assert work["spans"][1]["attributes"] == {"polarity": "against", "note": "é"}
    assert work["answers"] == {"tone": "warm"}


def test_adjudications_keys_on_other_layouts(live_server, cast, client, page):
    editor = open_adjudication(live_server, cast, client, page)
    press(page, "ภ", "Digit4")
    assert decisions(editor) == [("accepted", "Ada Lovelace", "person")]
    editor.select("Royal Society")
    press(page, "م", "KeyL")
    assert decisions(editor)[-1] == ("added", "Royal Society", "place")


def test_an_input_methods_enter_stays_in_the_field(open_editor, page):
    editor = open_editor(TEXT)
    editor.mark("liked", key="o")
    note = page.get_by_label("note", exact=True)
    note.focus()
    end_a_composition(page)
    expect(note).to_be_focused()
    editor.keys("Enter", "Enter", "p")
    end_a_composition(page)
    expect(page.locator("#menu input")).to_be_focused()
    assert editor.marked() == [("liked", "opinion")]


def test_an_input_methods_enter_sends_no_form(live_server, cast, page):
    page.goto(live_server.url)
    page.evaluate("() => { sent = 0; onsubmit = (event) => { sent++; event.preventDefault(); } }")
    page.locator("[type=password]").fill("secret")
    page.locator("[name=username]").fill("はな")
    end_a_composition(page)
    assert page.evaluate("sent") == 0
    page.keyboard.press("Enter")
    assert page.evaluate("sent") == 1


@pytest.mark.parametrize("lack", ["delete Intl.Segmenter", "CSS.supports = () => false"])
def test_an_old_browser_is_told_so(live_server, cast, page, lack):
    page.goto(live_server.url)
    expect(page.get_by_text("too old")).to_have_count(0)
    page.add_init_script(lack)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("needs Firefox 125, Safari 17.5, Chrome 123")
