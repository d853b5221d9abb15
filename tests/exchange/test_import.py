import pytest
from django.core.management import call_command

from accordant.management.commands.importdata import Command
from annotation.models import Assignment, Document
from common.errors import Refusal
from guidelines.actions import current_draft, save_draft
from projects.models import Project
from tests.exchange.files import document, jsonl, load

GOOD = document(a=([(0, 3, "Person")], "neutral"), b=([], "positive"))


def test_what_is_missing_is_created(db):
    load("New", jsonl(GOOD))
    project = Project.objects.get()
    scheme = project.rounds.get().version.scheme
    assert [category.name for category in scheme.categories] == ["Person"]
    assert scheme.questions[0].labels == ["neutral", "positive"]
    assert set(project.members.values_list("name", "user")) == {("a", None), ("b", None)}
    assert Assignment.objects.get(annotator__name="b").submission["spans"] == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "broken', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[1, 2]", "must be an object"),
        ({"id": "x"}, "no “text”"),
        ({"text": "a\u0000b"}, "not text"),
        ({"text": "a\ud83db"}, "not text"),
        (document("x", a=([(5, 13, "Person")], None)), "outside the text, which has 12"),
        (document("x", a=([(-1, 3, "Person")], None)), "outside the text"),
        (document("x", a=([(3, 3, "Person")], None)), "covers nothing"),
        (document("x", a=([(0.5, 3, "Person")], None)), "whole number"),
        (document("x", a=([(0, 3, "Robot")], None)), "unknown category “Robot”"),
        (document("x", a=([], "furious")), "unknown label “furious”"),
        (document("d1", "Another text"), "used before"),
        (document("curie", "Another text"), "another text"),
        (GOOD, "twice"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_is_named_and_nothing_is_imported(cast, line, cause):
    with pytest.raises(Refusal) as refusal:
        load(cast.project, jsonl(GOOD, "", line))
    assert refusal.value.details[0].startswith("corpus.jsonl, line 3: ")
    assert cause in refusal.value.details[0]
    assert (Document.objects.count(), cast.project.rounds.count(), cast.project.members.count()) == (2, 1, 3)


def test_a_refused_file_leaves_no_project(db):
    with pytest.raises(Refusal):
        load("New", jsonl(GOOD, "{"))
    assert not Project.objects.exists()


@pytest.mark.parametrize("options", [{}, {"round": "R", "new_version": True}])
def test_importing_again_duplicates_nothing(db, options):
    content = jsonl(GOOD, {"text": "No id"}, {"text": "No id"})
    load("New", content, **options)
    again = load("New", content, **options)
    assert (again.documents, again.submissions, again.known_submissions) == (0, 0, 2)
    assert (Document.objects.count(), Project.objects.get().versions.count()) == (3, 1)


def test_with_no_round_named_a_file_goes_where_it_went_before(db):
    load("New", jsonl(GOOD), round="Pilot")
    assert load("New", jsonl(GOOD, document("d2", "More", a=([], "neutral")))).submissions == 1
    assert Project.objects.get().rounds.get().assignments.count() == 3
    assert load("New", jsonl(document(a=([], "neutral")))).rounds[0]["name"] == "Imported"


def test_the_command_takes_a_folder_and_has_a_dry_run(db, tmp_path, capsys, monkeypatch):
    (tmp_path / "letter.txt").write_bytes("Café".encode("cp1252"))
    monkeypatch.setattr(Command, "prepare", lambda self: None)
    for flags, said, stored in (["--dry-run"], "Would add 1 document.", []), ([], "Added 1", ["Café"]):
        call_command("importdata", tmp_path, "--project", "New", "--encoding", "cp1252", *flags)
        assert capsys.readouterr().out.startswith(said)
        assert [d.text for d in Document.objects.all()] == stored
        assert Project.objects.count() == len(stored)


def test_a_submission_is_never_overwritten(db):
    load("New", jsonl(GOOD))
    with pytest.raises(Refusal, match="already has other work"):
        load("New", jsonl(document(a=([], "neutral"))))


def test_a_new_version_keeps_identities_and_the_draft(cast):
    save_draft(cast.project, instructions="Half written", scheme=cast.round.version.scheme)
    load(cast.project, jsonl(document(a=([(0, 3, "Person"), (8, 11, "Robot")], None))), new_version=True)
    version = cast.project.rounds.last().version
    assert version.number == 2
    assert version.scheme.category_names()["person"] == "Person"
    draft = current_draft(cast.project)
    assert (draft.number, draft.instructions) == (3, "Half written")
    assert draft.scheme.category_names() == version.scheme.category_names()


def test_a_text_file_keeps_its_line_ends(cast):
    load(cast.project, "\ufeffOne\r\ntwo 😀\n".encode(), name="letter.TXT")
    assert cast.project.documents.get(name="letter").text == "One\r\ntwo 😀\n"


def test_numbers_make_an_ordered_question(db):
    load("New", jsonl(document(a=([], 10), b=([], "9"), c=([], 9.0))))
    question = Project.objects.get().versions.get().scheme.questions[0]
    assert (question.labels, question.ordered) == (["9", "10"], True)


def test_letter_case_makes_no_new_label(db):
    summary = load("New", jsonl(document(a=([(0, 3, "Person")], "good"), b=([(0, 3, "PERSON")], "Good"))))
    first, second = Assignment.objects.values_list("submission", flat=True)
    assert first == second
    assert [warning.split(".")[0] for warning in summary.warnings] == [
        "“PERSON” is taken to be “Person”",
        "“Good” is taken to be “good”",
    ]


def test_files_of_one_name_keep_the_folders_that_say_whose_they_are(db, tmp_path, monkeypatch):
    paths = [tmp_path / name / "news.conll" for name in ("alice", "bruno")]
    for path in paths:
        path.parent.mkdir()
        path.write_text("Ada B-P\nmet O\n")
    monkeypatch.setattr(Command, "prepare", lambda self: None)
    call_command("importdata", *paths, "--project", "New")
    submitted = Assignment.objects.values_list("annotator__name", flat=True)
    assert (Document.objects.count(), sorted(submitted)) == (1, ["alice", "bruno"])


def test_a_table_of_labels_finds_texts_that_were_imported_before_it(db):
    load("New", jsonl(document("d1", "A real text")))
    load("New", b"item,annotator,label\nd1,ann,good\nd1,ben,bad\n", name="labels.csv")
    assert list(Assignment.objects.values_list("document__text", flat=True)) == ["A real text"] * 2


def test_metadata_that_comes_too_late_is_reported(db):
    summary = load("New", jsonl(document(a=([], "x")), document(b=([], "x")) | {"meta": {"year": 1843}}))
    assert [(loss["count"], loss["first"]) for loss in summary.losses] == [(1, "corpus.jsonl, line 2")]
