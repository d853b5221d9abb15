"""What is said past a limit. benchmarks/limits.py times every limit by every route."""

import json

import pytest
from django.urls import reverse

from exchange.formats import BadInput, Source, read, sources


def named(count, **more):
    return [{"id": f"n{number}", "name": f"n{number}", **more} for number in range(count)]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"scheme": {"categories": named(501)}}, "501 categories, and a guideline can have at most 500"),
        (
            {"scheme": {"questions": named(51, labels=["a"])}},
            "51 questions, and a guideline can have at most 50",
        ),
        ({"scheme": {"categories": named(1, replaces=["a"] * 501)}}, "replaces: can have at most 500 items"),
        ({"change_note": "w" * 5001}, "can have at most 5000 characters"),
        ({"instructions": "w" * (2 << 20)}, "a request can have at most 1 MB"),
    ],
)
def test_a_draft_past_a_limit_is_refused_in_our_words(cast, client_of, settings, given, words):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1 << 20
    lead, body = client_of(cast.lead), {"scheme": {"snap": "words"}} | given
    answer = lead.put(reverse("api-draft", args=[cast.project.pk]), body, "application/json")
    assert answer.status_code == 400
    assert words in json.dumps(answer.json()["error"])
    form = body | {"scheme": json.dumps(body["scheme"]), "base": "-"}
    assert words in lead.post(f"/projects/{cast.project.pk}/guideline/draft/", form).text


def test_a_number_past_its_limit_is_refused_in_our_words(cast, client_of):
    rating = {"coverage": 6, "applicability": 0, "usefulness": 3}
    address = reverse("api-rating", args=[cast.project.pk, 1])
    answer = client_of(cast.ann).put(address, rating, "application/json").json()
    assert answer["error"]["details"] == ["coverage: can be at most 5.", "applicability: must be at least 1."]


def test_a_line_past_the_limit_is_not_read_again_for_each_format(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LONGEST_LINE", 1000)
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"text": "word " * 300}))
    attempts, lines = [], Source.lines
    monkeypatch.setattr(Source, "lines", lambda source: attempts.append(source) or lines(source))
    with pytest.raises(BadInput, match="a line is longer than 1,000 characters"):
        list(read([Source.of_path(path)]))
    assert len(attempts) == 1
