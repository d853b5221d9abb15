"""Relations in the editor."""

from itertools import combinations, permutations

import pytest
from playwright.sync_api import expect

from tests.browser.editor_page import TABLET
from tests.support.structure import TEXT, span_on, structured_scheme

SCHEME = structured_scheme().model_dump()
SCHEME["relations"].append({"id": "helps", "name": "helps", "sources": ["person"], "targets": ["person"]})
SPANS = [
    span_on("Ada", "person"),
    span_on("met", "event"),
    span_on("Tom", "person"),
    span_on("Paris", "place"),
]


def related(editor):
    return {(r["from"], r["type"], r["to"]) for r in editor.stored().work.get("relations", [])}


def drag(label, other):
    # The other label lets the mouse through until the drag has begun.
    label.drag_to(other, force=True)


def test_relations_by_keyboard_alone(open_editor, page):
    editor = open_editor(TEXT, scheme=SCHEME, spans=SPANS)
    note = page.locator("#note")
    # Only one type fits, and only the other way round. Then Paris is passed over, as no type allows it.
    editor.keys(".", "@", "Enter", "@", ".", "2")
    assert related(editor) == {("met", "agent", "Ada")}
    expect(note).to_have_text("“helps” cannot join these two categories.")
    editor.keys(".", "2", "\\")
    assert related(editor) == {("met", "agent", "Ada"), ("Tom", "helps", "Ada")}
    editor.keys("1", "=")
    expect(page.locator(".looked-up")).to_contain_text("Between Person and Person")
    editor.keys("Control+z")
    expect(note).to_have_text("Undone: the relation is now “helps” from Person “Tom” to Person “Ada”.")
    editor.keys("Control+y", ",", "@", ".", ".", "1")
    expect(note).to_have_text("“knows” between Person “Ada” and Person “Tom” is there already.")
    editor.keys("$", "Delete")
    assert related(editor) == {("Tom", "knows", "Ada")}
    editor.keys("Control+z")
    expect(note).to_have_text("Undone: “agent” from Event “met” to Person “Ada” is back.")


def test_a_long_span_that_comes_into_view_shows_that_it_cannot_be_the_other_end(open_editor, page):
    text = TEXT + "\nA line of verse." * 600
    far = {"id": "far", "start": len(text) - 1000, "end": len(text), "category": "place"}
    editor = open_editor(text, scheme=SCHEME, spans=[*SPANS, far])
    editor.keys(".", "@")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(page.locator('.margin [data-mark="far"].out-of-reach')).to_be_attached()


def test_relations_by_mouse_and_what_becomes_of_them_when_a_span_changes(open_editor, page):
    editor = open_editor(TEXT, scheme=SCHEME, spans=SPANS)
    note = page.locator("#note")
    drag(editor.label("Event", "met"), editor.label("Place", "Paris"))
    page.mouse.click(*editor.middle("met"))
    editor.press("Add a relation")
    page.mouse.click(*editor.middle("Ada"))
    drag(editor.label("Person", "Ada"), editor.label("Person", "Tom"))
    editor.press("knows")
    both = {("met", "at", "Paris"), ("met", "agent", "Ada")}
    assert related(editor) == both | {("Ada", "knows", "Tom")}
    editor.keys("Escape")
    editor.press("knows: “Ada” and “Tom”")
    editor.press("Delete")

    editor.label("Event", "met").click()
    expect(page.locator(".arc-lit")).to_have_count(2)
    editor.press("Delete")
    expect(note).to_contain_text("Deleted Event “met” and its 2 relations.")
    assert related(editor) == set()
    editor.press("Undo")
    expect(note).to_have_text("Undone: Event “met” is back, with its 2 relations.")
    assert related(editor) == both

    editor.label("Place", "Paris").click()
    editor.choose("Person")
    expect(note).to_contain_text("1 relation of this span no longer fits.")
    editor.press("Submit")
    expect(page.locator("#submit-note")).to_contain_text("not allow “at” from Event “met” to Person “Paris”")
    expect(page.locator(".arc-picked.misfit")).to_have_count(1)
    page.locator("#relation").get_by_role("button", name="agent").click()
    editor.submit()
    editor.assignment.refresh_from_db()
    assert [r["type"] for r in editor.assignment.submission["relations"]] == ["agent", "agent"]


def test_ends_that_are_pages_apart_are_found_by_search_and_reached_from_the_list(open_editor, page):
    text = TEXT + "\nNothing happened." * 300 + "\nRome"
    rome = {"id": "Rome", "start": len(text) - 4, "end": len(text), "category": "place"}
    editor = open_editor(text, scheme=SCHEME, spans=[*SPANS, rome])
    editor.keys(".", ".", "@", "/", *"Rome", "Escape")
    expect(page.locator("#relation")).to_contain_text("Rome")
    editor.keys("t")
    assert related(editor) == {("met", "at", "Rome")}
    for end, label in ("Event “met”", "→ “\u2068Rome"), ("Place “Rome”", "← “\u2068met"):
        page.locator("#relation-list").get_by_role("button", name=f"Go to {end}").click()
        expect(page.locator(".arc-label", has_text=label)).to_be_in_viewport()


@pytest.mark.browser_context_args(**TABLET)
def test_relations_by_finger(open_editor, page):
    editor = open_editor(TEXT, scheme=SCHEME, spans=SPANS)
    editor.label("Person", "Ada").tap()
    editor.tap("Add a relation")
    editor.tap_word("Tom")
    editor.tap("helps")
    editor.tap("Done")
    editor.tap("helps: “Ada” to “Tom”")
    editor.tap("Reverse")
    assert related(editor) == {("Tom", "helps", "Ada")}


def test_no_label_covers_another_or_a_word_in_a_dense_text_from_the_right(open_editor, page):
    text = " ".join(["مرحبا بالعالم الجميل"] * 14)
    spans = [{"id": f"s{n}", "start": 42 * n, "end": 42 * n + 5, "category": "person"} for n in range(6)]
    pairs = permutations([span["id"] for span in spans], 2)
    relations = [{"id": a + b, "type": "helps", "from": a, "to": b} for a, b in pairs]
    open_editor(text, scheme=SCHEME, spans=spans, relations=relations)
    expect(page.locator(".arc")).to_have_count(30)
    boxes = page.locator(".arc-label, .mark-label, .mark-wash").evaluate_all(
        "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across < 1 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 1


def test_a_second_tab_is_told_which_relations_a_merge_would_lose(open_editor, page):
    editor = open_editor(TEXT, scheme=SCHEME, spans=SPANS)
    other = editor.in_another_tab()
    other.page.route("**/changes/", lambda route: route.abort())
    other.keys(".", "@", "Enter", "Escape", ",", "Delete")
    editor.keys(".", "Delete", ".", "@", ".", "t")
    assert related(editor) == {("met", "at", "Paris")}
    other.page.unroute("**/changes/")
    notice = other.page.locator("#save-notice")
    expect(notice).to_contain_text("left out: the relation “agent” between “met” and “Ada”.", timeout=15_000)
    expect(notice).to_contain_text("linked to them there: the relation “at” between “met” and “Paris”.")
    other.press("Add my changes to it")
    assert (other.marked(), related(other)) == ([("met", "event"), ("Tom", "person")], set())


def test_delete_means_the_relation_or_the_boundary_that_was_picked_last(open_editor):
    relation = {"id": "r", "type": "agent", "from": "met", "to": "Ada"}
    she = TEXT.index("She")
    editor = open_editor(TEXT, scheme=SCHEME, spans=SPANS, relations=[relation], boundaries=[she])
    editor.keys("$", ")", "Delete")
    assert editor.stored().work.keys() & {"relations", "boundaries"} == {"relations"}
    editor.keys("Control+z", "$", "Delete")
    assert editor.stored().work.keys() & {"relations", "boundaries"} == {"boundaries"}


def test_a_project_without_relations_loads_nothing_of_them(open_editor, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    open_editor(TEXT)
    assert not [url for url in asked if "relations" in url]
    assert "relation" not in page.locator("main").text_content().lower()
