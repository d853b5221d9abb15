"""The tutorial, followed in a browser with simulated annotators. RETAKE_PICTURES=1 retakes its pictures."""

import csv
import io
import os
import random
import re
from datetime import date

from django.db import transaction
from PIL import Image
from playwright.sync_api import expect

from accordant.demo import guideline
from accordant.demo.simulation import UNDER_FIRST_VERSION, UNDER_SECOND_VERSION, Comment
from accordant.demo.texts import OPINIONS, VISITS
from annotation.models import Round
from tests.browser.editor_page import EditorPage
from tests.browser.test_loop import create_account
from tests.support.cast import submit
from tests.support.site import CHECKOUT

DOCS = CHECKOUT / "docs"
TUTORIAL = " ".join((DOCS / "tutorial.md").read_text(encoding="utf-8").split())
WINDOW = {"viewport": {"width": 1200, "height": 700}}
SLOW = 120_000
RETAKES = bool(os.environ.get("RETAKE_PICTURES"))


class Reader:
    """Someone who presses only what the tutorial prints in bold."""

    def __init__(self, context, pictures):
        self.page, self.pictures = context.new_page(), pictures
        self.page.on("dialog", lambda dialog: dialog.accept())

    def choose(self, *names):
        for name in names:
            assert f"**{name}**" in TUTORIAL
            start = re.compile(rf"^\W*{name}($| \(|:| \d)")
            button, link = (self.page.get_by_role(role, name=start) for role in ("button", "link"))
            button.or_(link).first.click(timeout=SLOW)

    def picture(self, name, height=700):
        self.pictures.append(name)
        if RETAKES:
            self.page.set_viewport_size(WINDOW["viewport"] | {"height": height})
            self.page.mouse.move(0, 0)
            self.page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
            shot = Image.open(io.BytesIO(self.page.screenshot(animations="disabled"))).convert("RGB")
            # A palette makes the file a third of the size.
            shot.quantize(method=Image.Quantize.MAXCOVERAGE).save(DOCS / f"images/{name}.png", optimize=True)


def made_up_comments():
    generator = random.Random(1)
    for number in range(30):
        sentiment = list(OPINIONS)[-1 - number % 3]
        visits = generator.sample(VISITS, 3) if number else VISITS[:5]
        markup = " ".join([*visits, generator.choice(OPINIONS[sentiment])])
        yield Comment(f"comment-{number + 1:02}", markup, sentiment, date.min)


def simulate(comments, annotators):
    round_, generator = Round.objects.latest("pk"), random.Random(2)
    scheme = round_.version.scheme
    ids = {category.name: category.id for category in scheme.categories}
    with transaction.atomic():
        for record in (comment.record(annotators, generator) for comment in comments):
            for work in record.annotations:
                spans = [(record.text[span.start : span.end], ids[span.category]) for span in work.spans]
                member = round_.project.members.get(name=work.annotator)
                submit(round_, member, record.id, spans, **{scheme.questions[0].id: work.labels["Sentiment"]})


def add_documents(lead, comments, path):
    records = [comment.record([], random.Random()) for comment in comments]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((record.id, record.text) for record in records)])
    lead.choose("New project")
    lead.page.get_by_label("Name", exact=True).fill("Museum comments")
    lead.choose("Create project", "Add documents")
    lead.page.get_by_label("Files", exact=True).set_input_files(path)
    lead.choose("Upload", "Import")
    expect(lead.page.get_by_text("Added 30 documents")).to_be_visible(timeout=SLOW)


def write_the_guideline(lead):
    lead.choose("Guideline")
    lead.page.get_by_label("Instructions").fill(guideline.FIRST_INSTRUCTIONS)
    for category in guideline.first_scheme().categories:
        lead.choose("Add a category")
        lead.page.get_by_label("Category name").last.fill(category.name)
        lead.page.locator("#categories").get_by_label("Definition", exact=True).filter(
            visible=True
        ).last.fill(category.definition)
    lead.choose("Add a question")
    lead.page.get_by_label("Question name").fill("Sentiment")
    lead.page.get_by_label("Labels", exact=True).fill("\n".join(OPINIONS))
    expect(lead.page.locator("#panel-preview")).to_contain_text("positive")
    lead.picture("guideline")
    lead.choose("Publish version 1")


def annotate_the_first_comment(annotator, comment):
    annotator.choose("Overview", "Annotate")
    editor = EditorPage(annotator.page).wait_until_ready()
    if annotator.page.get_by_role("dialog").is_visible():
        annotator.page.get_by_role("button", name="I have read this").click()
    record = comment.record(UNDER_SECOND_VERSION[:1], random.Random(0))
    for count, span in enumerate(record.annotations[0].spans[: None if RETAKES else 1], 1):
        words = record.text[span.start : span.end].split()
        editor.mark(
            words[0], span.category, through=words[-1], occurrence=record.text[: span.start].count(words[0])
        )
        expect(editor.labels).to_have_count(count)
    editor.answer(comment.sentiment)
    editor.wait_until_saved()
    annotator.picture("editor", height=600)
    editor.submit()
    annotator.page.close()


def test_the_tutorial_can_be_followed(live_server, worker, new_context, tmp_path):
    pictures, comments, habits = [], list(made_up_comments()), UNDER_FIRST_VERSION[:2]
    lead, *annotators = (Reader(new_context(**WINDOW), pictures) for _ in range(3))
    lead.page.goto(live_server.url)
    create_account(lead.page, "lead")
    add_documents(lead, comments, tmp_path / "comments.csv")
    write_the_guideline(lead)

    lead.choose("People")
    for annotator, simulated in zip(annotators, habits, strict=True):
        lead.choose("Create invitation link")
        lead.page.wait_for_load_state()
        annotator.page.goto(lead.page.get_by_label("Invitation link").input_value())
        create_account(annotator.page, simulated.name)
        expect(annotator.page.get_by_text("Nothing to annotate yet")).to_be_visible()
    annotators[1].page.close()
    lead.choose("Overview", "Open a round", "Open the round")
    expect(lead.page.get_by_text("0 of 60 assignments submitted")).to_be_visible()
    annotate_the_first_comment(annotators[0], comments[0])
    simulate(comments, habits)

    lead.choose("Report")
    expect(lead.page.locator("[data-currency=current]")).to_be_visible(timeout=SLOW)
    expect(lead.page.locator("#advice")).to_contain_text("Organisation", timeout=SLOW)
    lead.picture("report", height=830)
    lead.choose("Progress", "Open for discussion", "Disagreements")
    expect(lead.page.locator(".case").first).to_be_visible(timeout=SLOW)
    lead.picture("disagreements", height=725)
    lead.choose("Accept")
    expect(lead.page.get_by_role("button", name="Make it an example")).to_be_visible()

    lead.choose("Guideline", "Edit the next version")
    lead.page.get_by_label("Instructions").fill(guideline.SECOND_INSTRUCTIONS)
    lead.choose("Publish version 2")
    expect(lead.page.get_by_role("link", name="Edit the next version")).to_be_visible()
    lead.choose("Overview", "Rerun under version 2", "Open the round")
    expect(lead.page.get_by_text("0 of 60 assignments submitted")).to_be_visible()
    simulate(comments, UNDER_SECOND_VERSION[:2])
    lead.choose("Overview")
    expect(lead.page.locator("[data-headline]")).to_contain_text("rose", timeout=SLOW)
    expect(lead.page.locator("img.chart")).to_have_js_property("naturalWidth", 614)
    lead.picture("verdict", height=725)

    lead.choose("Export")
    with lead.page.expect_download(timeout=SLOW) as download:
        lead.choose("Download")
    assert len(download.value.path().read_bytes().splitlines()) == len(comments)
    assert pictures == re.findall(r"\(images/(\w+)\.png\)", TUTORIAL)
