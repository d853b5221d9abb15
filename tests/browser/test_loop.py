"""The whole loop, on a real installation: a lead and two annotators, through two guideline versions."""

import json

from playwright.sync_api import expect

from tests.browser.editor_page import EditorPage
from tests.support.cast import PASSWORD

TEXT = "👩‍🔬😀 Sir Isaac Newton came\r\nto 🎉 London.\r\n\r\nEveryone cheered."


def create_account(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def go_to(page, tab):
    page.get_by_role("navigation", name="Project").get_by_role("link", name=tab).click()


def write_first_version(lead):
    go_to(lead, "Guideline")
    lead.get_by_label("Instructions").fill("Mark **names**.")
    for name in "Person", "Place":
        lead.get_by_role("button", name="Add a category").click()
        lead.get_by_label("Category name").last.fill(name)
    lead.get_by_role("button", name="Add a question").click()
    lead.get_by_label("Question name").fill("Mood")
    lead.get_by_label("Labels", exact=True).fill("sad\nglad")
    lead.get_by_role("button", name="Publish version 1").click()


def run_round(lead, names_by_page):
    lead.get_by_role("link", name="Open a round").click()
    lead.get_by_role("button", name="Open the round").click()
    expect(lead.get_by_text("0 of 2 assignments submitted")).to_be_visible()
    for page, name in names_by_page.items():
        go_to(page, "Overview")
        page.get_by_role("link", name="Annotate").click()
        editor = EditorPage(page).wait_until_ready()
        if page.get_by_role("dialog").is_visible():
            page.get_by_role("button", name="I have read this").click()
        editor.mark(name, "Person")
        editor.mark("London", "Place")
        expect(editor.labels).to_have_count(2)
        editor.answer("glad")
        editor.submit()
    lead.reload()
    expect(lead.get_by_text("2 of 2 assignments submitted")).to_be_visible()
    lead.get_by_role("link", name="Report").click()
    expect(lead.locator("[data-currency=current]")).to_be_visible(timeout=120_000)
    gamma = lead.locator("[data-measure=gamma] .figure")
    expect(gamma).to_be_visible(timeout=120_000)
    return float(gamma.inner_text().split()[0])


def test_the_loop(site, new_context, tmp_path):
    site.serve()
    lead, ann, bob = (new_context().new_page() for _ in range(3))
    lead.on("dialog", lambda dialog: dialog.accept())
    lead.goto(site.url)
    create_account(lead, "lead")
    lead.get_by_role("link", name="New project").click()
    lead.get_by_label("Name").fill("Visits")
    lead.get_by_role("button", name="Create project").click()

    (tmp_path / "visit.txt").write_bytes(TEXT.encode())
    lead.get_by_role("link", name="Add documents").click()
    lead.get_by_label("Files", exact=True).set_input_files(tmp_path / "visit.txt")
    lead.get_by_role("button", name="Upload").click()
    lead.get_by_role("button", name="Import", exact=True).click(timeout=60_000)
    expect(lead.get_by_text("Added 1 document")).to_be_visible(timeout=60_000)

    go_to(lead, "People")
    for page, name in (ann, "ann"), (bob, "bob"):
        lead.get_by_role("button", name="Create invitation link").click()
        page.goto(lead.get_by_label("Invitation link").input_value())
        create_account(page, name)

    write_first_version(lead)
    first = run_round(lead, {ann: "Sir Isaac Newton", bob: "Isaac Newton"})
    expect(lead.get_by_text("Everyone always gave the same label").first).to_be_visible()

    go_to(lead, "Guideline")
    lead.get_by_role("link", name="Edit the next version").click()
    lead.get_by_label("Instructions").fill("Mark **names**, without titles.")
    lead.get_by_role("button", name="Publish version 2").click()
    second = run_round(lead, {ann: "Isaac Newton", bob: "Isaac Newton"})
    assert first < second == 1

    go_to(lead, "Overview")
    expect(lead.locator("img.chart")).to_have_js_property("naturalWidth", 614, timeout=30_000)
    lead.get_by_role("link", name="Both rounds").click()
    expect(lead.locator("img.chart")).to_have_js_property("naturalWidth", 864, timeout=30_000)
    go_to(lead, "Export")
    with lead.expect_download(timeout=90_000) as download:
        lead.get_by_role("button", name="Download", exact=True).click(timeout=60_000)
    line = json.loads(download.value.path().read_bytes())
    assert line["text"] == TEXT
    assert {
        (
            a["annotator"],
            a["guideline_version"],
            a["label"],
            *(TEXT[s["start"] : s["end"]] for s in a["spans"]),
        )
        for a in line["annotations"]
    } == {
        ("ann", 1, "glad", "Sir Isaac Newton", "London"),
        ("bob", 1, "glad", "Isaac Newton", "London"),
        ("ann", 2, "glad", "Isaac Newton", "London"),
        ("bob", 2, "glad", "Isaac Newton", "London"),
    }
