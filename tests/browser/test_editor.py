import itertools
from urllib.parse import urljoin

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Assignment
from projects.models import Member
from tests.browser.editor_page import TEXT
from tests.editor.rounds import SCHEME, start_discussion

pytestmark = pytest.mark.about_the_browser


def test_mark_change_delete_undo_and_submit(open_editor, page):
    editor = open_editor(TEXT, "Second letter.")
    expect(page.get_by_role("complementary")).to_contain_text("A named human being.")
    editor.mark("da Lovel", key="p")
    editor.mark(" Tom ", "Place")
    editor.mark("New York", key="l")
    editor.mark("New York", key="l")
    editor.label("Place", "Tom").click()
    page.keyboard.press("p")
    editor.label("Place", "New York").click()
    page.keyboard.press("Delete")
    assert editor.marked() == [("Ada Lovelace", "person"), ("Tom", "person")]
    page.keyboard.press("Control+z")
    assert editor.marked()[-1] == ("New York", "place")

    editor.press("Submit")
    expect(page.get_by_text("Answer “Tone” before you submit.")).to_be_visible()
    page.keyboard.press("2")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#text")).to_have_text("Second letter.")
    assert editor.stored().submission["answers"] == {"tone": "cold"}
    editor.answer("warm")
    editor.submit()
    expect(page.get_by_text("no documents left")).to_be_visible()


def test_any_text_shows_as_written_and_keeps_its_offsets(open_editor, page):
    family, accented = "👩‍👩‍👧", "Zoe\u0308"
    lines = [f"😀 {family} {accented}", "\ttab   spaces <b>bold</b> &amp;", "שלום עולם יפה", "", "𠮷野家 end"]
    editor = open_editor(f"{lines[0]}\r\n{lines[1]}\r{lines[2]}\n\r\n{lines[4]}")
    assert page.locator("#text .line").all_text_contents() == lines
    for words in [family, accented, "spaces", "עולם", "end"]:
        editor.mark(words, key="p")
    editor.mark("old</", key="l", alt=True)
    editor.mark("😀", through="tab", key="l")
    assert [words for words, _ in editor.marked()] == [
        f"{lines[0]}\r\n\ttab",
        *[family, accented, "spaces", "old</", "עולם", "end"],
    ]
    assert page.locator("#text .line").all_text_contents() == lines


def test_a_guideline_can_ask_for_characters(open_editor):
    editor = open_editor(TEXT, scheme={**SCHEME, "snap": "characters"})
    editor.mark("lace ", key="p")
    assert editor.marked() == [("lace ", "person")]


def test_overlapping_spans_in_a_wrapped_paragraph_can_each_be_read_and_picked(open_editor, page):
    editor = open_editor("Ada Lovelace met Tom " + "and so on " * 20 + "in New York " + "at last " * 20)
    spans = [
        ("Person", "Ada Lovelace"),
        ("Place", "Ada Lovelace"),
        ("Person", "Ada"),
        ("Place", "Lovelace met Tom"),
        ("Place", "New York"),
        ("Person", "York"),
    ]
    for category, words in spans:
        editor.mark(words, category)
    assert sorted(editor.marked()) == sorted((words, category.lower()) for category, words in spans)
    for category, words in spans:
        editor.label(category, words).click()
        expect(page.locator("#inspector")).to_contain_text(f"{category}{words}Delete")

    boxes = "labels => labels.map((label) => label.getBoundingClientRect().toJSON())"
    labels = editor.labels.evaluate_all(boxes)
    rows = page.locator("#text .line").evaluate(
        "line => [...line.childNodes].filter((node) => node.data).flatMap((node) => {"
        "const range = new Range(); range.selectNode(node);"
        "return [...range.getClientRects()].map((box) => box.toJSON()) })"
    )
    assert len(rows) > 3
    for a, b in [*itertools.combinations(labels, 2), *itertools.product(labels, rows)]:
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 2


def test_a_required_attribute_is_asked_for(open_editor, page):
    editor = open_editor(TEXT)
    editor.mark("liked", key="o")
    editor.answer("warm")
    page.keyboard.press("Escape")
    editor.press("Submit")
    expect(page.get_by_label("polarity (required)")).to_be_focused()
    page.get_by_label("polarity (required)").select_option("for")
    page.locator("#inspector").get_by_label("note").press_sequentially("plop 1")
    editor.submit()
    [span] = Assignment.objects.get().submission["spans"]
    assert (span["category"], span["attributes"]) == ("opinion", {"polarity": "for", "note": "plop 1"})


def test_a_long_text_draws_only_what_is_near_and_what_changed(open_editor, page):
    line = "    a line of verse\n"
    starts = range(4, len(line) * 5000, len(line) * 5)
    spans = [{"id": f"s{at}", "start": at, "end": at + 6, "category": "place"} for at in starts]
    editor = open_editor(line * 5000 + "The end", spans=spans)
    assert 0 < editor.labels.count() < 100
    far = page.locator('[data-mark="s4"]').element_handle()
    editor.mark("The end", key="p")
    expect(editor.label("Person", "The end")).to_be_in_viewport()
    assert editor.marked()[-1] == ("The end", "person")
    assert far.evaluate("mark => mark.isConnected")
    expect(page.locator('.drawn [data-mark="s4"]')).to_have_count(0)
    page.keyboard.press(".")
    expect(page.locator('[data-mark="s4"].picked .mark-label')).to_be_in_viewport()


@pytest.mark.parametrize("beyond", ["#inspector", "#palette", ".guideline-pane"])
def test_a_drag_that_strays_from_the_text_does_not_take_the_rest_of_it(open_editor, page, beyond):
    editor = open_editor("verse\n" * 100 + "middle\n" + "verse\n" * 100)
    editor.select("middle")
    line = page.get_by_text("middle").bounding_box()
    target = page.locator(beyond).bounding_box()
    page.mouse.move(line["x"] + 20, line["y"] + 20)
    page.mouse.down()
    page.mouse.move(target["x"] + 100, target["y"] + target["height"] / 2, steps=8)
    page.mouse.up()
    page.keyboard.press("p")
    [(words, _)] = editor.marked()
    assert "middle" in words
    assert words.count("verse") < 30


def test_marks_follow_their_words_when_the_window_narrows(open_editor, page):
    editor = open_editor("and so on " * 30 + "Lovelace")
    editor.mark("Lovelace", key="p")
    page.set_viewport_size({"width": 640, "height": 720})
    editor.select("Lovelace")
    page.wait_for_function("""() => {
      const words = getSelection().getRangeAt(0).getBoundingClientRect();
      const wash = document.querySelector(".mark-wash").getBoundingClientRect();
      return Math.abs(words.left - wash.left) < 1 && Math.abs(words.top - wash.top) < 5;
    }""")


def test_the_comparison_sets_a_pair_side_by_side_and_counts_a_team(open_editor, page):
    text = "Ada met Tom.\n" + "verse\n" * 500 + "York"
    assignment = open_editor(text).assignment
    bob = Member.objects.create(project=assignment.round.project, name="bob")
    ada = {"id": "1", "start": 0, "end": 3, "category": "person"}
    york = {"id": "2", "start": len(text) - 4, "end": len(text), "category": "place"}
    for annotator, spans in [(assignment.annotator, [ada]), (bob, [ada, york])]:
        Assignment.objects.update_or_create(
            round=assignment.round,
            document=assignment.document,
            annotator=annotator,
            defaults={"status": "submitted", "submission": {"spans": spans, "answers": {}}, "draft": None},
        )
    start_discussion(assignment)
    page.goto(urljoin(page.url, reverse("comparison", args=[assignment.round_id, assignment.document_id])))
    expect(page.locator(".lane-name")).to_have_text(["Both"])
    page.get_by_role("button", name="Next difference").click()
    expect(page.get_by_label("bob · Place: “York”")).to_be_in_viewport()
    expect(page.get_by_text("Span 2 of 2, marked by 1 of 2")).to_be_visible()
    expect(page.locator(".lane-name").last).to_have_text("Only bob")

    for name, span in [("cy", ada), ("di", ada), ("ed", ada), ("flo", {**ada, "end": 7})]:
        assignment.round.assignments.create(
            document=assignment.document,
            annotator=Member.objects.create(project=bob.project, name=name),
            status="submitted",
            submission={"spans": [span], "answers": {}},
        )
    page.goto(page.url)
    labels = page.locator(".sheet").first.locator(".mark-label")
    expect(labels).to_have_text(["5 × Person ✓"])
    labels.click()
    expect(page.locator(".who .names")).to_have_text(["you, bob, cy, di, ed", "flo"])
    page.get_by_label("Show all 3").check()
    expect(labels).to_have_text(["5 × Person ✓", "1 × Person"])
    page.get_by_role("link", name="flo").click()
    expect(page.locator(".lane-name")).to_have_text(["Only you", "Only flo"])


def test_an_active_category_marks_whatever_is_selected(open_editor, page):
    editor = open_editor(TEXT)
    editor.choose("Person")
    editor.select("Ada")
    editor.select("Tom")
    editor.keys("l")
    editor.select("New York")
    editor.keys("Escape")
    editor.select("They")
    assert editor.marked() == [("Ada", "person"), ("Tom", "person"), ("New York", "place")]


def test_either_edge_can_be_dragged(open_editor, page):
    editor = open_editor(TEXT)
    editor.mark("met", key="p")
    for edge, across, expected in ("end", 25, "met Tom"), ("start", -30, "Lovelace met Tom"):
        editor.drag_handle(edge, across)
        assert editor.marked() == [(expected, "person")]


def test_search_finds_selects_and_the_place_is_kept(open_editor, page):
    editor = open_editor("Zoë came.\n" + "verse\n" * 3000 + "😀 ZOE\u0308  left.\n" + "verse\n" * 100)
    editor.keys("/")
    page.keyboard.type("zoë")
    expect(page.get_by_text("1 of 2")).to_be_visible()
    editor.keys("Enter", "Escape", "p")
    assert editor.marked() == [("ZOE\u0308", "person")]
    # Another computer knows only the last span; this one knows where the window was.
    url = page.url
    page.goto(urljoin(url, "/"))
    page.evaluate("localStorage.clear()")
    page.goto(url)
    expect(editor.labels).to_be_in_viewport()
    page.mouse.move(300, 300)
    page.mouse.wheel(0, -3000)
    expect(editor.labels).not_to_be_in_viewport()
    page.wait_for_timeout(400)
    shown = "[...document.querySelectorAll('.line')].indexOf(document.elementFromPoint(300, 300))"
    before = page.evaluate(shown)
    page.reload()
    editor.wait_until_ready()
    assert before > 2800
    assert abs(page.evaluate(shown) - before) <= 1
