"""The editor without a mouse."""

import pytest
from playwright.sync_api import expect

from annotation.models import Assignment
from tests.browser.editor_page import TEXT
from tests.editor.rounds import SCHEME

pytestmark = pytest.mark.about_the_browser

RIGHT, LEFT = "ArrowRight", "ArrowLeft"


def test_a_whole_document(open_editor, page):
    editor = open_editor(TEXT, "Second letter.")
    editor.keys(RIGHT, f"Shift+{RIGHT}", "p", RIGHT, RIGHT)
    expect(page.locator("#announcement")).to_have_text("Tom")
    editor.keys("p", RIGHT, RIGHT, RIGHT, f"Shift+{LEFT}", "Enter")
    page.keyboard.type("pla")
    editor.keys("Enter", "ArrowDown", LEFT, LEFT)
    assert editor.selected() == "liked"
    editor.keys("o", "a", "Tab", "y", "Enter", "2", "Control+Enter")
    expect(page.locator("#text")).to_have_text("Second letter.")
    assert editor.marked() == [
        ("Ada Lovelace", "person"),
        ("Tom", "person"),
        ("New York", "place"),
        ("liked", "opinion"),
    ]
    submission = editor.stored().submission
    assert submission["spans"][-1]["attributes"] == {"polarity": "against", "ironic": True}
    assert submission["answers"] == {"tone": "cold"}
    editor.keys("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Move by word")


def test_edges_move_by_word_and_by_character(open_editor):
    editor = open_editor("😀 Ada met 👩‍👩‍👧 Tom")
    editor.keys(RIGHT, RIGHT, RIGHT, "p")
    for key, expected in [
        (f"Shift+{RIGHT}", "met 👩‍👩‍👧"),
        (f"Control+Shift+{LEFT}", "Ada met 👩‍👩‍👧"),
        (f"Alt+Shift+{LEFT}", "Ada met "),
        (f"Control+Alt+Shift+{RIGHT}", "da met "),
        ("Control+z", "Ada met "),
        (f"Shift+{LEFT}", "Ada"),
        (f"Shift+{LEFT}", "Ada"),
        (f"Shift+{RIGHT}", "Ada met"),
    ]:
        editor.keys(key)
        assert editor.marked() == [(expected, "person")]


def test_arrows_follow_the_direction_of_the_line_and_find_words_without_spaces(open_editor):
    editor = open_editor("שלום עולם יפה\n我们喜欢北京")
    editor.keys("l", LEFT, LEFT, f"Shift+{LEFT}", " ", LEFT, RIGHT, RIGHT, " ")
    assert editor.marked() == [("עולם יפה", "place"), ("北京", "place")]


def test_one_key_answers_and_brings_the_next_text(open_editor, page):
    with page.expect_response("**/upcoming/"):
        editor = open_editor("One", "Two", "Three", scheme={"questions": SCHEME["questions"]})
    loads = []
    page.on("load", lambda _: loads.append(page.url))
    page.keyboard.down("1")
    page.keyboard.down("1")  # Held down, it repeats.
    page.keyboard.up("1")
    expect(page.locator("#text")).to_have_text("Two")
    expect(page.get_by_text("1 of 3 done")).to_be_visible()
    editor.keys("<", "2")
    expect(page.locator("#text")).to_have_text("Two")
    editor.keys("1")
    page.go_back()
    expect(page.get_by_text("You have submitted this document.")).to_be_visible()
    editor.keys("Control+Enter")
    assert loads == []
    editor.keys("2")
    expect(page.get_by_text("no documents left")).to_be_visible()
    answers = [a.submission["answers"]["tone"] for a in Assignment.objects.order_by("pk")]
    assert answers == ["cold", "warm", "cold"]
