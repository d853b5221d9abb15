"""From a report's worst confusion to a better guideline, and the verdict on it."""

import random

from playwright.sync_api import expect

from annotation.models import Round
from tests.browser.editor_page import sign_in
from tests.support.cast import make_round, submit

TEXTS = {f"note-{n}": f"Note {n}. Ada wrote{' again' * (n % 7)} to Washington about Rome." for n in range(40)}


def simulate(round_, annotators, confusion):
    generator = random.Random(round_.name)
    for name in TEXTS:
        for member in annotators:
            washington = "person" if generator.random() < confusion else "place"
            spans = [("Ada", "person"), ("Washington", washington), ("Rome", "place")]
            submit(round_, member, name, spans, mood="neutral")


def test_confusion_to_example_to_rerun_to_verdict(live_server, worker, cast, client, page):
    cast.round.delete()
    team = [cast.ann, cast.bob]
    pilot = make_round(cast.project, team, texts=TEXTS, name="Pilot")
    simulate(pilot, team, confusion=0.5)
    sign_in(page.context, client, cast.lead.user, live_server.url)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{live_server.url}/rounds/{pilot.pk}/report/")
    expect(page.locator("[data-currency=current]")).to_be_visible(timeout=120_000)

    expect(page.get_by_role("heading", name="What to fix first")).to_be_in_viewport(timeout=120_000)
    page.get_by_role("heading", name="Categories", exact=True).click()
    page.locator("#confusion").get_by_title("Person and Place").first.click()
    case = page.locator(".case").first
    expect(case).to_contain_text("Categories differ")
    case.get_by_role("listitem").filter(has_text="Place").get_by_role("button", name="Accept").click()
    case.get_by_role("button", name="Make it an example").click()
    case.get_by_role("link", name="the draft").click()
    page.get_by_label("What changed, and why").fill("A city that is written to is a place.")
    page.get_by_role("button", name="Publish version 3").click()
    expect(page.locator("#category-place mark")).to_have_text("Washington")

    page.goto(live_server.url + cast.project.get_absolute_url())
    page.get_by_role("link", name="Rerun under version 3").click()
    page.get_by_role("button", name="Open the round").click()
    expect(page.get_by_text("0 of 80 assignments submitted")).to_be_visible()
    simulate(Round.objects.get(version__number=3), team, confusion=0.02)
    page.get_by_role("link", name="Report").click()
    expect(page.locator("[data-currency=current]")).to_be_visible(timeout=120_000)
    expect(page.locator("[data-measure=gamma] .figure")).to_be_visible(timeout=120_000)

    page.goto(live_server.url + cast.project.get_absolute_url())
    expect(page.locator("#standing")).to_contain_text("Gamma rose by")
    page.get_by_role("link", name="What changed, and where").click()
    step = page.locator(".step")
    expect(step).to_contain_text("Gamma rose by")
    expect(step).to_contain_text("Each text is set against itself")
    expect(step).to_contain_text("A city that is written to is a place.")
