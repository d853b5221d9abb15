import json
import re

import pytest
from django.core.management import CommandError, call_command

from tests.exchange.files import document, jsonl


@pytest.fixture
def agreement(capsys):
    def run(*arguments):
        call_command("agreement", *map(str, arguments))
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def test_a_continuum_gives_the_peers_disorder(agreement, shared):
    result = agreement(shared / "data/continua/AlexPaulSuzan.csv", "--measures", "gamma", "--json")
    assert result["measures"]["gamma"]["observed"] == pytest.approx(0.653542, abs=1e-5)


def test_the_summary_is_readable(agreement, shared):
    summary = agreement(shared / "data/textbook-krippendorff.jsonl")
    assert re.search(r"alpha, ordinal, on “label” +0.815", summary)
    assert re.search(r"nominal +0.743.*\n.*ordinal +0.815.*\n.*interval +0.849", summary)
    assert "undefined. Nobody marked a span" in summary


def test_a_distance_table_as_a_spreadsheet_saves_it(agreement, tmp_path):
    (tmp_path / "c.jsonl").write_bytes(jsonl(document(a=([(0, 3, "A")], None), b=([(0, 3, "B")], None))))
    (tmp_path / "d.csv").write_text("\ufeffDistances;;\r\n\r\n;A;B\r\nA;0;0,25\r\nB;;0\r\n")
    result = agreement(tmp_path / "c.jsonl", "--distances", tmp_path / "d.csv", "--json")
    assert result["measures"]["gamma"]["observed"] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,X,0,3\nb,X,5,2\n", [], "line 2: “5” to “2” is no span"),
        ("a,X,0,3\nb,X,0,3\n", ["--alpha", "-1"], "alpha must be"),
        ("a,X,0,3\nb,X,0,3\n", ["--measures", "gama"], "gama"),
        ("a,X,0,3\nb,X,0,3\n", ["--round", "x"], "has no rounds"),
        ("a,X,1,5\nb;X;9;12\nc,,,\n", [], "(?s)line 2: expected four.*line 3: expected four"),
        ("b;X;9;12\na,X,1,5\nc,X,1,5\n", [], "line 1: expected four"),
        ("a\tX\t1\t1,200\n", [], "line 1: “1,200” can be read in two ways"),
        ("a,0,3,X\n", [], "annotator, category, start and end, in that order"),
        ("Ann,X,0,3\nann.,X,0,3\n", [], "line 2: is “ann.” the annotator “Ann”"),
        ("a,,0,3\nb,,0,3\n", [], "line 1: the category is empty"),
        ("a,X,0,3\nb,X,0,3\nTotal,2,0,6\n", [], "line 3: “Total” looks like a row of totals"),
    ],
)
def test_bad_input_gets_a_plain_message(agreement, tmp_path, content, options, message):
    (tmp_path / "c.csv").write_text(content)
    with pytest.raises(CommandError, match=message):
        agreement(tmp_path / "c.csv", *options)


@pytest.mark.parametrize(
    ("row", "message"),
    [("A,0,0.5,0.7", "no category above"), ("A,0,NaN", "no distance"), ("A,1,0.5", "at 0 from itself")],
)
def test_a_bad_distance_is_named_with_its_line(agreement, tmp_path, row, message):
    (tmp_path / "c.csv").write_text("a,A,0,3\nb,B,0,3\n")
    (tmp_path / "d.csv").write_text(f",A,B\n{row}\n")
    with pytest.raises(CommandError, match=f"d.csv, line 2: .*{message}"):
        agreement(tmp_path / "c.csv", "--distances", tmp_path / "d.csv")


def test_file_name_column_order_and_unicode_form_change_nothing(agreement, tmp_path):
    (tmp_path / "one.csv").write_text("Zoé,é,0,3\nZoé,é,9,14\nb,é,1,3\n")
    (tmp_path / "two.csv").write_text(
        "Spans, May\nAnnotator,Start,End,Category\nZoé,0,3,é\nZoe\u0301,9,14,e\u0301\nb,1,3,é\n"
    )
    assert agreement(tmp_path / "one.csv", "--json") == agreement(tmp_path / "two.csv", "--json")


def test_the_headline_question_is_the_first_by_name(agreement, tmp_path):
    def line(name, *questions):
        annotations = [{"annotator": a, "labels": dict.fromkeys(questions, name)} for a in "ab"]
        return {"id": name, "text": name, "annotations": annotations}

    (tmp_path / "c.jsonl").write_bytes(jsonl(line("x", "tone"), line("y", "tone", "mood")))
    assert "Fleiss' kappa on “mood”" in agreement(tmp_path / "c.jsonl")


def test_the_summary_has_what_was_asked_for(agreement, tmp_path):
    path = tmp_path / "c.csv"
    path.write_text("a,X,0,3\na,Y,20,24\nb,X,0,4\nb,Y,20,24\nc,Y,0,3\nc,Rare,50,51\n")
    summary = agreement(path)
    for expected in (
        r"observed disorder \d\.\d+, expected \d\.\d+ ± 0\.\d+",
        r"span F1, exact\)\n  a and b \(1 document\) +0.500",
        r"without c \(1 document\) +0\.9",
        r"Rare \(1 span\) +undefined",
        "no interval: There are too few documents",
        "rests on as few as",
    ):
        assert re.search(expected, summary)
    assert "Categories (gamma-k)" in agreement(path, "--measures", "gamma_k")
    assert "not asked" not in agreement(path, "--measures", "gamma_corpus")
