"""The editor's main work in Firefox."""

import pytest

from annotation.models import Assignment
from tests.browser.editor_page import TEXT
from tests.browser.firefox import running_firefox
from tests.editor.rounds import assign

pytestmark = pytest.mark.about_the_browser

RIGHT, LEFT = "ArrowRight", "ArrowLeft"
MIDDLE = """selector => {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def open_texts(firefox, live_server, client):
    def open_(*texts, spans=()):
        first = assign(*texts)[0]
        Assignment.objects.filter(pk=first.pk).update(draft={"spans": list(spans), "answers": {}})
        client.force_login(first.annotator.user)
        cookies = [{"name": c.key, "value": c.value, "domain": "localhost"} for c in client.cookies.values()]
        firefox.call("browser.setCookie", *cookies)
        firefox.visit(live_server.url + first.get_absolute_url())

    yield open_
    firefox.evaluate("() => localStorage.clear()")
    firefox.call("page.goto", "about:blank")


def stored(firefox):
    firefox.wait_for("#save-state", "Saved")
    return Assignment.objects.earliest("pk")


def marked(firefox):
    assignment = stored(firefox)
    text = assignment.document.text
    return [(text[span["start"] : span["end"]], span["category"]) for span in assignment.work["spans"]]


def test_marking_by_mouse_and_undoing(firefox, open_texts):
    open_texts(TEXT)
    assert "Firefox" in firefox.evaluate("() => navigator.userAgent")
    assert "too old" not in firefox.texts("body")[0]
    firefox.mark("da Lovel", "p")
    firefox.mark("New", "l")
    x, y = firefox.evaluate(MIDDLE, "[data-edge=end]")
    firefox.drag((x, y), (x + 25, y))
    both = [("Ada Lovelace", "person"), ("New York", "place")]
    assert marked(firefox) == both
    firefox.click(".mark-label[aria-label^=Person]")
    firefox.click("#palette [aria-keyshortcuts=l]")
    assert marked(firefox)[0] == ("Ada Lovelace", "place")
    firefox.keys("Delete")
    assert marked(firefox) == both[1:]
    firefox.keys("Control+z", "Control+z")
    assert marked(firefox) == both


def test_a_whole_document_by_keys_with_attributes(firefox, open_texts):
    open_texts(TEXT, "Second letter.")
    firefox.keys(RIGHT, f"Shift+{RIGHT}", "p", RIGHT, RIGHT, RIGHT, RIGHT, f"Shift+{RIGHT}", "Enter")
    firefox.keys(*"pla", "Enter", "ArrowDown", LEFT, LEFT, "o", "a", "Tab", "y", "Tab", *"plop", "Enter")
    firefox.keys("2", "Control+Enter")
    firefox.wait_for("#text", "Second letter.")
    assert marked(firefox) == [("Ada Lovelace", "person"), ("New York", "place"), ("liked", "opinion")]
    submission = stored(firefox).submission
    assert submission["spans"][-1]["attributes"] == {"polarity": "against", "ironic": True, "note": "plop"}
    assert submission["answers"] == {"tone": "cold"}


def test_text_in_any_script_keeps_its_offsets(firefox, open_texts):
    family, accented = "👩‍👩‍👧", "Zoe\u0308"
    lines = [f"😀 {family} {accented}", "שלום עולם יפה", "我们喜欢北京", "यह हिन्दी है", "𠮷野家 end"]
    open_texts("\r\n".join(lines))
    words = [family, accented, "עולם", "北京", "हिन्दी", "end"]
    for each in words:
        firefox.mark(each, "p")
    assert marked(firefox) == [(each, "person") for each in words]
    assert firefox.texts("#text .line") == lines


def test_a_long_text_is_drawn_where_it_is_read(firefox, open_texts):
    line = "    a line of verse\n"
    starts = range(4, len(line) * 1000, len(line) * 5)
    spans = [{"id": f"s{at}", "start": at, "end": at + 6, "category": "place"} for at in starts]
    open_texts(line * 1000 + "The end", spans=spans)
    firefox.keys(".", ",")
    firefox.wait_for(f".picked[data-mark=s{starts[-1]}]")
    firefox.mark("The end", "p")
    assert marked(firefox)[-1] == ("The end", "person")
    assert 0 < firefox.evaluate(MIDDLE, ".picked .mark-label")[1] < 720
    assert len(firefox.texts(".mark")) < len(spans) / 2


def test_unsent_edits_survive_a_reload_and_arrive_once(firefox, open_texts, live_server, monkeypatch):
    server = live_server.thread.httpd
    application = server.application

    def failing_to_save(request, respond):
        if not request["PATH_INFO"].endswith("/changes/"):
            return application(request, respond)
        respond("503 Service Unavailable", [])
        return [b""]

    open_texts(TEXT)
    with monkeypatch.context() as outage:
        outage.setattr(server, "application", failing_to_save)
        firefox.mark("Tom", "l")
        firefox.keys("p")
        firefox.wait_for("#save-state", "2 changes not saved")
        firefox.call("page.reload")
        firefox.wait_for(".mark-label", "Person")
        firefox.mark("New York", "l")
        firefox.wait_for("#save-state", "3 changes not saved")
    assert marked(firefox) == [("Tom", "person"), ("New York", "place")]
    assert stored(firefox).changes.count() == 3
