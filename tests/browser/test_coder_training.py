"""A conditional codebook goes from "not yet" to "ready" over two versions."""

from random import Random

from playwright.sync_api import expect

from annotation.models import Round
from tests.browser.editor_page import Editor, sign_in
from tests.support.cast import make_round, submit
from tests.support.codebook import QUESTIONS

TEXTS = {f"post-{number}": f"Simulated post {number}." for number in range(120)}
FRAMES, _, TARGETS = (own["labels"] for own in QUESTIONS[:3])


def code(page, client, url, round_, cast, doubt):
    """Ann codes one post by keyboard, and the rest is simulated. Only "Target" is in `doubt`."""
    first = round_.assignments.get(annotator=cast.ann, document__name="post-1")
    sign_in(page.context, client, cast.ann.user, url)
    page.goto(url + first.get_absolute_url())
    editor = Editor(page, first).wait_until_ready()
    if page.get_by_role("dialog").is_visible():
        page.get_by_role("button", name="I have read this").click()
    editor.keys("1", "Enter")
    expect(page.locator("#answer-target")).to_be_hidden()
    editor.keys("2", "2")
    editor.submit()
    editor.wait_until_saved()
    first.refresh_from_db()
    assert first.submission["answers"] == {"frames": ["economy"], "attack": "yes", "target": "party"}
    guess = Random(round_.name)
    for number, name in enumerate(TEXTS):
        answers = {"frames": [own for bit, own in enumerate(FRAMES) if number >> bit & 1], "attack": "no"}
        for member in [cast.bob] if number == 1 else [cast.ann, cast.bob]:
            if number % 4:
                target = guess.choice(TARGETS) if guess.random() < doubt else TARGETS[number % 3]
                answers |= {"attack": "yes", "target": target}
            submit(round_, member, name, **answers)
    sign_in(page.context, client, cast.lead.user, url)
    page.goto(f"{url}/rounds/{round_.pk}/report/")
    expect(page.locator("[data-currency=current]")).to_be_visible(timeout=120_000)
    expect(page.locator("table.reliability")).to_be_visible()


def test_from_not_yet_to_ready(live_server, worker, cast, client, page):
    cast.round.delete()
    scheme = {"questions": QUESTIONS[:3]}
    pilot = make_round(cast.project, [cast.ann, cast.bob], texts=TEXTS, scheme=scheme, name="Pilot")
    page.on("dialog", lambda dialog: dialog.accept())
    code(page, client, live_server.url, pilot, cast, doubt=0.6)
    verdicts = page.locator(".reliability .variable .verdict .badge")
    expect(verdicts).to_have_text(["Ready", "Ready", "Not yet"])
    expect(page.locator("[data-row=target] td").first).to_have_text("90")
    expect(page.locator(".readiness")).to_contain_text("Coding should not begin yet.")
    expect(page.locator("#advice li").first).to_contain_text("Target")

    page.get_by_role("navigation", name="Project").get_by_role("link", name="Guideline").click()
    page.get_by_role("link", name="Edit the next version").click()
    page.get_by_label("Instructions").fill("A politician who is named is a **person**, not their party.")
    page.get_by_role("button", name="Publish version 3").click()
    page.get_by_role("navigation", name="Project").get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="Rerun under version 3").click()
    page.get_by_role("button", name="Open the round").click()
    expect(page.get_by_text("0 of 240 assignments submitted")).to_be_visible()
    code(page, client, live_server.url, Round.objects.get(version__number=3), cast, doubt=0.02)
    expect(verdicts).to_have_text(["Ready", "Ready", "Ready"])

    page.get_by_role("navigation", name="Project").get_by_role("link", name="Overview").click()
    expect(page.locator("#standing")).to_contain_text("Coding can begin.")
    expect(page.locator("#standing")).to_contain_text("Agreement rose on “Target”.")
    target = page.locator("#variables").get_by_role("row", name="Target")
    expect(target.locator(".badge")).to_have_text(["Not yet", "Ready"])
    expect(target.locator(".rose")).to_be_visible()
