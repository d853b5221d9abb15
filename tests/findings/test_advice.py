"""Planted faults and clean data, through the report job."""

import pytest

from agreement import measures
from agreement.findings import merged_gamma
from agreement.findings.showing import advice_for
from tests.exchange.files import document
from tests.findings.simulated import advice, computed, corpus, report_on
from tests.support.cast import make_round, submit

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.about_the_figures]


def merged(entries, kept, dropped):
    def spans(given):
        return [measures.Span(s["start"], s["end"], s["category"].replace(dropped, kept)) for s in given]

    return [
        measures.Document(
            e["id"],
            e["text"],
            [measures.Submission(a["annotator"], spans(a["spans"])) for a in e["annotations"]],
        )
        for e in entries
    ]


@pytest.mark.parametrize("seed", range(4))
def test_unsystematic_noise_raises_no_advice(seed):
    report = report_on(corpus(seed, 100))
    assert all(source["cases"] > 20 for source in report.findings["sources"].values())
    assert report.findings["advice"] == []


def test_three_faults_at_once_are_each_named_and_nothing_else():
    entries = corpus(1, 150, confused=("Place", "Group"), includes=("the", "der"), careless="simulated-2")
    found = advice_for(report_on(entries), None)
    assert {item["title"] for item in found} == {
        "“Group” and “Place” are confused",
        "Some include a leading article and some leave it out",
        "simulated-2 differs from the rest on spans",
        "simulated-2 differs from the rest on labels",
    }
    assert all(len(item["examples"]) >= 3 for item in found)


def test_merged_gamma_is_that_of_the_merged_corpus(monkeypatch):
    entries = corpus(2, confused=("Place", "Group"))
    report = report_on(entries)
    (item,) = advice(report, "confusion")
    truth = measures.gamma(merged(entries, "Group", "Place"))["value"]
    assert item["facts"]["before"] == report.result["measures"]["gamma"]["value"] < truth - 0.03
    assert item["facts"]["after"] == pytest.approx(truth)
    assert "sample" not in item["text"]

    monkeypatch.setattr(merged_gamma, "EFFORT", 40_000)
    (sampled,) = advice(computed(report.round, seed=1), "confusion")
    facts = sampled["facts"]
    assert f"a random sample of {facts['sample']} documents" in sampled["text"]
    assert facts["sample"] < len(entries)
    assert facts["before"] != item["facts"]["before"]
    assert facts["after"] - facts["before"] == pytest.approx(truth - item["facts"]["before"], abs=0.04)


def test_merged_kappa_is_that_of_the_merged_labels():
    entries = corpus(3, 100, confused=("negative", "mixed"))
    (item,) = advice(report_on(entries), "confusion")
    labels = [[a["label"].replace("mixed", "negative") for a in e["annotations"]] for e in entries]
    assert set(item["facts"]["names"]) == {"negative", "mixed"}
    assert item["facts"]["after"] == pytest.approx(measures.fleiss_kappa(labels)["value"])


def test_titles_punctuation_and_other_words_are_named():
    found = advice(report_on(corpus(4, 100, includes=("Dr.", ".", "old"))), "boundary")
    assert {item["action"] for item in found} == {
        f"Say in the guideline whether {what} belongs to the span."
        for what in ("a title", "closing punctuation", "a leading “old”")
    }


def test_disagreement_on_what_to_mark_names_the_category_behind_it():
    ada, paris = (0, 3, "Person"), (40, 45, "Place")
    text = "Ada went a very long way round and into Paris"
    entries = [document(f"d{n}", f"{text} {n}", a=([ada, paris], None), b=([ada], None)) for n in range(20)]
    (item,) = advice(report_on(entries), "missed")
    assert item["facts"] == {"rate": pytest.approx(1 / 3), "names": ["Place"]}


def test_agreement_on_almost_nothing_and_on_one_label_is_warned_of():
    entries = [document(f"d{n}", f"Ada met Tom {n}.", a=([], "no"), b=([], "no")) for n in range(30)]
    entries.append(document(a=([(0, 3, "Person")], "yes"), b=([(0, 3, "Person")], "yes"), id_="marked"))
    little, one_label = advice(report_on(entries), "warning")
    assert "1 passage, in 1 of 31 documents" in little["text"]
    assert "97% of the answers are “no”" in one_label["text"]


def test_an_unused_category_and_label_are_named(cast):
    texts = {f"d{n}": f"Ada left Paris {n}." for n in range(20)}
    round_ = make_round(cast.project, [cast.ann], texts=texts, name="Round 2")
    for number, name in enumerate(texts):
        submit(round_, cast.ann, name, [("Ada", "person")], mood=["negative", "positive"][number % 2])
    assert [item["title"] for item in advice(computed(round_), "unused")] == [
        "Nobody used “Place”",
        "Nobody used “neutral” for “Sentiment”",
    ]
