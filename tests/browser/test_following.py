"""An open report follows the submissions, and the reader keeps their place in it."""

from playwright.sync_api import expect

from annotation.actions.rounds import open_round
from tests.browser.editor_page import sign_in
from tests.support.seminar import make_seminar, work

PATIENCE = 120_000


def test_an_open_report_follows_without_losing_the_readers_place(live_server, worker, client, page):
    seminar = make_seminar(students=2, texts=14, sentences=2)
    round_ = open_round(seminar.version, name="Pilot", document_ids=seminar.ids, annotators=seminar.students)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    sign_in(page.context, client, seminar.lead.user, live_server.url)
    page.goto(f"{live_server.url}/rounds/{round_.pk}/report/")
    expect(page.get_by_role("heading", name="Nothing to compare yet")).to_be_visible()

    def expect_current(submissions):
        expect(page.locator(".basis")).to_contain_text(f"From {submissions} submissions", timeout=PATIENCE)
        expect(page.locator("[data-currency=current]")).to_be_attached(timeout=PATIENCE)

    work(round_.assignments.filter(document__in=seminar.ids[:12]), 0.3)
    expect_current(24)
    for title in "Documents", "Settings of gamma":
        page.locator("summary").get_by_role("heading", name=title, exact=True).click()
    seed = page.locator("input[name=seed]")
    seed.fill("42")
    place = seed.bounding_box()["y"]
    assert page.evaluate("scrollY") > 0

    work(round_.assignments, 0.3)
    expect_current(28)
    expect(seed).to_be_focused()
    expect(seed).to_have_value("42")
    expect(page.get_by_role("link", name="all 14 documents")).to_be_visible()
    assert abs(seed.bounding_box()["y"] - place) < 2
    assert errors == []
