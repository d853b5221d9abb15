import json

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
    assert "Krippendorff's alpha on labels   0.815" in summary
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
    ],
)
def test_bad_input_gets_a_plain_message(agreement, tmp_path, content, options, message):
    (tmp_path / "c.csv").write_text(content)
    with pytest.raises(CommandError, match=message):
        agreement(tmp_path / "c.csv", *options)
