"""A project with one plain question shows nothing of codebooks or structure."""

import json
import re
from pathlib import Path

from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.editor_page import sign_in
from tests.findings.simulated import computed
from tests.support.cast import make_round, submit

SCHEME = {"questions": [{"id": "mood", "name": "Mood", "labels": ["sad", "glad"]}]}
TEXTS = {f"note-{number}": f"Note {number}." for number in range(20)}
# The headings and controls that each page had before there were codebooks, without their numbers.
BEFORE = Path(__file__).with_name("plain-project.json")
# Each has to begin somewhere.
STRUCTURE = "Relations, chains and boundaries"
WAYS_IN = {"draft": {"Load or download", "More options: kinds of answer, conditions, definitions", STRUCTURE}}
TERMS = "Reliability(?! in)|[Vv]ariable|Gwet|Ready|[Cc]od(ing|ebook)|[Rr]elation|[Cc]hain"
PARTS = "h1, h2, h3, th, a, button, summary, label, legend"


def test_no_page_has_a_new_heading_control_or_term(live_server, transactional_db, cast, client, page):
    cast.round.delete()
    for name, every in ("Pilot", 3), ("Rerun", 10):
        round_ = make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=SCHEME, name=name)
        for number, document in enumerate(TEXTS):
            submit(round_, cast.ann, document, mood=["sad", "glad"][number % 2])
            submit(round_, cast.bob, document, mood=["sad", "glad"][(number + (number % every == 0)) % 2])
        computed(round_)
    pages = {name: reverse(name, args=[cast.project.pk]) for name in ("history", "draft", "export")}
    pages |= {"overview": cast.project.get_absolute_url(), "round": round_.get_absolute_url()}
    pages["report"] = reverse("report", args=[round_.pk])
    sign_in(page.context, client, cast.lead.user, live_server.url)
    before = json.loads(BEFORE.read_text())
    for name, path in pages.items():
        page.goto(live_server.url + path, wait_until="networkidle")
        expect(page.get_by_text("Counting what the file will hold")).to_have_count(0)
        main = page.locator("main")
        main.locator("details:not(#structure)").evaluate_all(
            "(all) => all.forEach((own) => { own.open = true; })"
        )
        texts = main.locator(PARTS).filter(visible=True).all_inner_texts()
        shown = {" ".join(re.sub(r"[\d.−]*\d", "#", text).split()) for text in texts}
        assert shown - set(before[name]) == WAYS_IN.get(name, set()), name
        assert len(shown) > len(before[name]) / 2, name
        assert not re.search(TERMS, main.inner_text().replace(STRUCTURE, "")), name

    page.goto(live_server.url + reverse("cases", args=[round_.pk]))
    labels = page.locator(".case-filters label").filter(visible=True)
    expect(labels).to_have_text(["Show", "Label", "Decided"])
    page.get_by_text("More filters").click()
    page.get_by_label("Document", exact=True).fill("note-10")
    page.get_by_role("button", name="Filter", exact=True).click()
    expect(page.locator(".case")).to_have_count(1)
    expect(page.get_by_label("Document", exact=True)).to_be_visible()

    guideline, manage = (
        reverse("guideline", args=[cast.project.pk]),
        reverse("manage-round", args=[round_.pk]),
    )
    for path, fold, controls in (
        (guideline, "Models and rival guidelines", ["Let a model code…", "Start a rival from this version"]),
        (manage, "Hand over unfinished documents", ["Hand over"]),
        (manage, "Training and checks", ["Make a practice or a test", "Hidden checks"]),
    ):
        page.goto(live_server.url + path)
        for name in controls:
            expect(page.get_by_text(name, exact=True)).to_be_hidden()
        page.get_by_text(fold).click()
        for name in controls:
            expect(page.get_by_text(name, exact=True)).to_be_visible()

    page.goto(live_server.url + reverse("flags", args=[cast.project.pk]))
    expect(page.locator("main form")).to_have_count(0)

    page.goto(live_server.url + pages["draft"])
    page.get_by_role("button", name="Checklist").click()
    points = page.locator(".checklist li").filter(visible=True)
    expect(points).to_have_count(5)
    page.get_by_role("button", name="Add a category").click()
    page.keyboard.type("Person")
    expect(points).to_have_count(10)
    expect(page.get_by_label("Selections cover")).to_be_visible()

    sign_in(page.context, client, cast.ann.user, live_server.url)
    page.goto(live_server.url + cast.ann.assignments.first().get_absolute_url())
    expect(page.locator("#keys")).to_contain_text("Flag a doubt")
    expect(page.locator("#keys")).not_to_contain_text(re.compile("span|categor"))
