"""The draft's editor, as a lead uses it."""

import pytest
from playwright.sync_api import expect

from guidelines.actions import add_example, current_draft
from guidelines.lineage import category_map
from guidelines.queries import latest_version
from tests.browser.editor_page import sign_in


@pytest.fixture
def draft(live_server, cast, client, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: dialog.accept())
    sign_in(page.context, client, cast.lead.user, live_server.url)
    page.goto(f"{live_server.url}/projects/{cast.project.pk}/guideline/draft/")
    yield page
    assert errors == []


def press(scope, name):
    scope.get_by_role("button", name=name).click()


def begin(page, verb, category):
    press(page.locator(f"[data-category='{category}']"), verb)
    return page.get_by_role("dialog")


def publish(page):
    press(page, "Publish version")
    expect(page.get_by_text("is published. Open a round")).to_be_visible()


def test_the_preview_and_checklist_follow_the_typing(draft, cast):
    person, preview = draft.locator("[data-category=person]"), draft.locator("#panel-preview")
    person.locator("summary").click()
    person.get_by_label("Examples", exact=True).fill("Sir [Isaac] <b>")
    person.get_by_label("Markers").fill("Sir")
    person.get_by_label("Parent").focus()
    person.get_by_label("Parent").select_option(label="Place")
    expect(preview.locator("#category-person h3")).to_contain_text("Place › Person")
    expect(preview.locator(".example")).to_have_text("Sir Isaac <b>")
    expect(preview.locator("mark")).to_have_text("Isaac")
    expect(preview.locator("mark")).to_be_in_viewport()
    parent_of_place = draft.locator("[data-category=place]").get_by_label("Parent")
    parent_of_place.focus()
    expect(parent_of_place.locator("option")).to_have_text(["None"])

    press(draft, "Checklist")
    expect(draft.locator("#point-markers")).to_contain_text("No markers for “Place”.")
    draft.get_by_label("Name the underlying theory").check()
    expect(draft.locator("#open-points")).to_have_text("8 open")
    publish(draft)
    expect(draft.locator("#category-person mark")).to_have_text("Isaac")
    draft.get_by_role("link", name="Edit the next version").click()
    expect(draft.get_by_label("Name the underlying theory")).to_be_checked()
    expect(draft.locator("#restored")).to_be_hidden()


def test_renaming_splitting_retiring_and_merging(draft, cast):
    dialog = begin(draft, "Retire", "person")
    press(dialog, "Retire")
    expect(draft.locator("#leaving")).to_contain_text("“Person” is retired")
    press(draft, "Bring it back")
    dialog = begin(draft, "Rename", "person")
    dialog.get_by_label("New name").fill("Place")
    press(dialog, "Rename")
    expect(dialog.get_by_role("alert")).to_contain_text("already a category")
    dialog.get_by_label("New name").fill("Human")
    press(dialog, "Rename")
    dialog = begin(draft, "Split", "place")
    dialog.get_by_label("Names of the parts").fill("City\nLand")
    press(dialog, "Split")
    publish(draft)
    second = latest_version(cast.project)
    assert list(second.scheme.category_names().values()) == ["Human", "City", "Land"]
    _, city, land = second.scheme.category_names()
    assert category_map(cast.round.version, second) == {"person": ["person"], "place": [city, land]}

    draft.get_by_role("link", name="Edit the next version").click()
    dialog = begin(draft, "Merge", land)
    dialog.get_by_label("Merge with").select_option(label="Human")
    dialog.get_by_label("Name of the merged").fill("Actor")
    press(dialog, "Merge")
    publish(draft)
    assert category_map(second, latest_version(cast.project))[land] == ["person"]
    draft.get_by_role("link", name="what changed in version 3").click()
    expect(draft.get_by_text("Merged from “Human”, “Land”")).to_be_visible()


def test_unsaved_work_outlives_the_page_and_overwrites_nothing(draft, cast):
    url, instructions = draft.url, draft.get_by_label("Instructions")
    instructions.fill("Discarded")
    draft.reload()
    press(draft, "Discard them")
    expect(instructions).to_have_value(cast.round.version.instructions)

    instructions.fill("Unsaved")
    draft.get_by_label("Definition").first.fill("Someone")
    draft.get_by_role("link", name="People").click()
    add_example(cast.project, example="⟦Ada⟧", category="person")
    draft.goto(url)
    expect(draft.locator("#panel-preview")).to_contain_text("Someone")
    press(draft, "Save draft")
    expect(draft.locator("del mark")).to_have_text("Ada")
    press(draft, "Save draft")
    expect(draft.get_by_text("The draft is saved.")).to_be_visible()
    expect(draft.locator("#restored")).to_be_hidden()
    assert current_draft(cast.project).instructions == "Unsaved"
