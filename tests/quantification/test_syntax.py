"""Features from parts of speech and parses, with a tiny pipeline of rules."""

import json
import random
import sys

import pytest
import spacy
from django.core.management import CommandError, call_command

from quantification.forms import StudyForm
from quantification.methods.features.syntax import Parser
from quantification.models import Estimate
from tests.exchange.everything import packed, restored
from tests.quantification.reviews import FILLERS, json_lines, reviews, reviews_file
from tests.quantification.test_prevalence import finished, label


def tiny_pipeline(folder, name="PROPN"):
    """A word with a capital is a name. The other features cannot see that, since they ignore case."""
    nlp = spacy.blank("xx")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"TAG": "X", "POS": "X"})
    ruler.add([[{"IS_TITLE": True}]], {"TAG": name, "POS": name})
    nlp.to_disk(folder)
    return str(folder)


def mentions(names, others, seed):
    generator = random.Random(seed)
    return [
        {"text": " ".join([*generator.sample(FILLERS, 5), word]), "label": kind}
        for word, kind in [("Bill", "name")] * names + [("bill", "other")] * others
    ]


def test_the_terms_of_a_parse(tmp_path, monkeypatch):
    parser = Parser(tiny_pipeline(tmp_path))
    assert parser.terms(["", " ", "\ud800"]) == [(), (), ("<tag> ? X",)]
    parsed = spacy.tokens.Doc(
        parser._nlp.vocab, ["Dull", "plot"], pos=["ADJ", "NOUN"], heads=[1, 1], deps=["amod", "ROOT"]
    )
    monkeypatch.setattr(parser._nlp, "pipe", lambda texts: [parsed])
    assert set(*parser.terms(["Dull plot"])) == {
        "<tags> ADJ NOUN",
        "<tag> dull ADJ",
        "<tag> plot NOUN",
        "<arc> dull amod plot",
        "<arc> dull amod <NOUN>",
    }


def test_a_pipeline_that_cannot_be_used_is_refused_with_the_remedy(tmp_path, monkeypatch):
    spacy.blank("xx").to_disk(tmp_path)
    with pytest.raises(ValueError, match="neither tags nor parses"):
        Parser(tmp_path)
    with pytest.raises(ValueError, match=r"cannot be loaded\. Give its folder"):
        Parser(tmp_path / "absent")
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ValueError, match="need the extra `spacy`"):
        Parser(tmp_path)


def test_the_command_finds_what_only_the_tags_show_and_needs_the_same_pipeline_again(tmp_path, capsys):
    train, test, saved = (tmp_path / name for name in ("train.jsonl", "test.jsonl", "saved"))
    train.write_text(json_lines(mentions(30, 30, 0)))
    test.write_text(json_lines(mentions(90, 10, 1)))
    call_command("quantify", "--train", train, "--save", saved, "--syntax", tiny_pipeline(tmp_path / "ours"))
    apply = ["quantify", "--quantifier", saved, "--test", test, "--json"]
    with pytest.raises(CommandError, match=r"needs the spaCy pipeline that it was trained with, “.*ours”"):
        call_command(*apply)
    with pytest.raises(CommandError, match="other” are not the same"):
        call_command(*apply, "--syntax", tiny_pipeline(tmp_path / "other", "NOUN"))
    moved = (tmp_path / "ours").rename(tmp_path / "moved")
    capsys.readouterr()
    call_command(*apply, "--syntax", moved)
    (group,) = json.loads(capsys.readouterr().out)["groups"]
    assert group["prevalence"]["name"] == pytest.approx(0.9, abs=0.03)


def test_a_study_with_syntax_through_the_api(cast, client_of, settings, tmp_path):
    label(cast.project, reviews(20, 20))
    client, api = client_of(cast.lead), f"/api/v1/projects/{cast.project.pk}/"
    asked = {"data": {"question": "mood", "syntax": True}, "content_type": "application/json"}
    assert "ACCORDANT_SPACY_PIPELINE" in client.post(f"{api}studies/", **asked).text
    assert "syntax" not in StudyForm(cast.lead).fields
    settings.SPACY_PIPELINE = tiny_pipeline(tmp_path)
    assert "syntax" in StudyForm(cast.lead).fields
    pk = finished(client, f"{api}studies/", **asked)
    study = client.get(f"{api}studies/{pk}/").json()
    assert (study["syntax"], study["result"]["classifier"]["pipeline"]) == (True, str(tmp_path))
    for data in {"method": "online", "file": reviews_file()}, {"method": "king-lu"}:
        assert Estimate.objects.get(pk=finished(client, f"{api}studies/{pk}/estimates/", data=data)).result
    copy = restored(packed(cast.project), cast.lead.user).studies.get()
    assert (copy.syntax, copy.result) == (True, study["result"])
    settings.SPACY_PIPELINE = ""
    assert "ACCORDANT_SPACY_PIPELINE" in client.post(f"{api}studies/{pk}/estimates/").text
