"""A class, from an empty project to the table of guidelines. The students' marks are simulated."""

import re

import pytest
from playwright.sync_api import expect

from projects.actions.projects import create_project
from tests.browser.editor_page import TABLET, EditorPage, sign_in
from tests.support.cast import make_user
from tests.support.classroom import join, show_link

pytestmark = pytest.mark.about_the_browser

MOST_CLICKS = 15
NAMES = ["Anna Müller", "李明", "Seán O'Neil", "Zoë"]
HEROES = ["Ada Lovelace", "Marie Curie", "Grace Hopper", "Emmy Noether"]
TEXTS = [f"One day Doctor {hero} met Tom on the long road that leads down to the sea." for hero in HEROES]


class Student:
    def __init__(self, context, name, *, on_tablet):
        self.page, self.name, self.on_tablet = context.new_page(), name, on_tablet
        self.page.on("dialog", lambda dialog: dialog.accept())

    def annotate(self, *, with_title):
        """Mark the two people in the text that is open, and submit it."""
        editor = EditorPage(self.page).wait_until_ready()
        if self.page.get_by_role("dialog").is_visible():
            self.page.get_by_role("button", name="I have read this").click()
        hero = next(own for own in HEROES if own in self.page.locator("#text").inner_text())
        for words in f"Doctor {hero}" if with_title else hero, "Tom":
            if self.on_tablet:
                editor.tap_mark(words.split()[0], words.split()[-1], "Entity")
            else:
                editor.mark(words, "Entity")
            expect(editor.label("Entity", words)).to_be_visible()
        editor.tap_submit() if self.on_tablet else editor.submit()

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.click(timeout=30_000)

    def go_on(self, *, from_result):
        """The page of a result offers the next work by itself."""
        for name in ["Go on to"] if from_result else ["Overview", "Annotate"]:
            self.follow(name)


def set_up_class(lecturer, folder):
    """Returns the class link, and the clicks that it took, those on fields and dialogs included."""
    clicks = []
    lecturer.expose_function("countClick", lambda: clicks.append("page"))
    lecturer.add_init_script("addEventListener('pointerdown', () => countClick(), true)")
    lecturer.on("dialog", lambda dialog: (clicks.append("dialog"), dialog.accept()))
    lecturer.reload()
    for number, text in enumerate(TEXTS, 1):
        (folder / f"story-{number}.txt").write_text(text)

    lecturer.get_by_role("link", name="Add documents").click()
    with lecturer.expect_file_chooser() as chooser:
        lecturer.get_by_label("Files", exact=True).click()
    chooser.value.set_files(sorted(folder.glob("story-*.txt")))
    clicks.append("file dialog")
    lecturer.get_by_role("button", name="Upload").click()
    lecturer.get_by_role("button", name="Import", exact=True).click(timeout=60_000)
    expect(lecturer.get_by_text("Added 4 documents")).to_be_visible(timeout=60_000)

    lecturer.get_by_role("navigation", name="Project").get_by_role("link", name="Guideline").click()
    lecturer.get_by_role("button", name="Add a category").click()
    lecturer.keyboard.type("Entity")
    lecturer.get_by_role("button", name="Publish version 1").click()
    lecturer.get_by_role("link", name="Open a round").click()
    lecturer.get_by_role("link", name="In groups").click()
    lecturer.get_by_label("Each group may write a guideline of its own").click()
    lecturer.get_by_role("button", name="Open the round").click()
    expect(lecturer.get_by_text("Nobody has joined yet")).to_be_visible()
    return show_link(lecturer), clicks


def figures_on(page):
    """The last cell of each row of the groups' or guidelines' table, once they are all there."""
    cells = page.locator("table.parts tbody td:last-child")
    for cell in cells.first, cells.last:
        expect(cell).to_have_text(re.compile(r"\d"), timeout=120_000)
    return [float(text.split()[0].replace("−", "-")) for text in cells.all_inner_texts()]


def test_a_class(live_server, worker, client, page, new_context, tmp_path):
    lecturer, project = page, create_project("Seminar", make_user("lecturer"))
    sign_in(lecturer.context, client, project.members.get().user, live_server.url)
    lecturer.goto(live_server.url + project.get_absolute_url())
    link, clicks = set_up_class(lecturer, tmp_path)
    assert 10 < len(clicks) <= MOST_CLICKS

    # In each pair, one takes the title for a part of the name.
    students = [
        Student(new_context(**({} if n else TABLET)), name, on_tablet=not n) for n, name in enumerate(NAMES)
    ]
    anna, ming, sean, zoe = students
    anna.page.add_init_script("addEventListener('touchend', () => (sessionStorage.touched = 'yes'), true)")
    for number, student in enumerate(students):
        join(student.page, live_server.url + link[link.index("/class/") :], student.name)
        student.annotate(with_title=number % 2)
    assert anna.page.evaluate("sessionStorage.touched") == "yes"
    expect(anna.page.get_by_text("You are in Group 1, with 李明")).to_be_visible()

    lecturer.goto(live_server.url + project.round_sets.get().get_absolute_url())
    lecturer.get_by_role("button", name="Open for discussion").click()
    before = figures_on(lecturer)
    assert len(before) == 2
    assert max(before) < 1
    expect(anna.page.locator("#own-result .figure")).to_have_text(f"{before[0]:.2f}", timeout=30_000)
    anna.follow("You and 李明, side by side")
    expect(anna.page.locator(".pair dd")).to_have_text(["1", "1", "1"])
    expect(anna.page.locator("body")).not_to_contain_text("Zoë")
    expect(zoe.page.locator("#own-result .figure")).to_be_visible(timeout=30_000)

    # One pair publishes its rule, and the other only saves it.
    for student, button in (ming, "Publish version 1"), (sean, "Save draft"):
        student.page.get_by_role("link", name="Write your group's guideline").click(timeout=30_000)
        student.page.get_by_label("Instructions").fill(f"Titles stay out, says {student.name}.")
        student.page.get_by_role("button", name=button).click()
        expect(student.page.locator(".notice.success")).to_be_visible()
    lecturer.get_by_role("button", name="Move all groups to the next text").click()
    expect(lecturer.get_by_role("heading", name="Text 2")).to_be_visible()
    for number, student in enumerate(students):
        student.go_on(from_result=student is zoe)
        expect(student.page.locator("#guideline")).to_contain_text(f"says {(ming, sean)[number // 2].name}")
        student.annotate(with_title=False)
    expect(lecturer.get_by_role("heading", name="Each group")).to_be_visible(timeout=30_000)
    lecturer.get_by_role("button", name="Open for discussion").click()
    assert figures_on(lecturer) == [1, 1]
    went = re.compile(r"Gamma went from 0\.\d\d to 1\.00\. Cannot tell")
    expect(lecturer.locator(".outcome")).to_contain_text(went, timeout=30_000)
    earlier = f"On Text 1: {before[0]:.2f}"
    expect(ming.page.locator("#own-result")).to_contain_text(earlier, timeout=30_000)

    ming.page.get_by_role("link", name="Rate this guideline").click(timeout=30_000)
    ming.page.get_by_text("Rate this version", exact=True).click()
    for criterion, score in ("Conceptual coverage", "4"), ("Applicability", "5"), ("Usefulness", "3"):
        ming.page.get_by_role("group", name=criterion).get_by_label(score).check()
    ming.page.get_by_role("button", name="Save rating").click()

    # In the trial, the first pair agrees and the second does not.
    lecturer.get_by_role("link", name="Try their guidelines in a trial").click()
    lecturer.get_by_label("Version 1", exact=True).uncheck()
    lecturer.get_by_role("button", name="Show the plan").click()
    expect(lecturer.locator("#plan")).to_contain_text(re.compile(r"takes about \d+ documents"))
    lecturer.get_by_role("button", name="Start the trial").click()
    expect(lecturer.get_by_text("4 people, with 8 submissions still to come")).to_be_visible()
    for number, student in enumerate(students):
        student.go_on(from_result=student is not ming)
        for _ in range(2):
            student.annotate(with_title=number == 3)
    lecturer.get_by_role("link", name="Table of guidelines").click(timeout=30_000)
    rows = lecturer.locator("#guidelines tbody tr")
    expect(rows).to_have_count(3)
    expect(lecturer.locator("[data-job-state]")).to_have_count(0, timeout=30_000)
    main, first, second = (
        [cell.split()[0] for cell in row.locator("td").all_inner_texts()] for row in rows.all()
    )
    assert (main[0], float(main[1]) < 1) == ("not", True)
    assert (first[0], float(first[1]) < 1, first[2:]) == ("1.00", True, ["4.0", "5.0", "3.0", "1"])
    assert (float(second[0]) < 1, second[1]) == (True, "1.00")
