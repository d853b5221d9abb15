"""The default chance model. benchmarks/uncertainty.py measures the same claims on many more rounds."""

from dataclasses import replace
from itertools import accumulate, pairwise, permutations
from random import Random
from statistics import fmean

import krippendorff
import numpy as np
import pytest

from agreement.measures import Document, Settings, Span, Submission, gamma, measure, results
from agreement.measures.chance.borrowing import Lender
from agreement.measures.inputs import DEFAULTS
from benchmarks.simulated_annotators import HABITS, at_random, labelled_by_spans, length_between, prose

from .oracles import brute_force_cost, random_documents


def texts(random, count, low=40, high=280):
    return [prose(random, length_between(random, low, high)) for _ in range(count)]


def document(text, *spans, name="d"):
    return Document(name, text, [Submission(f"a{index}", own) for index, own in enumerate(spans)])


def samples(documents, count, settings=DEFAULTS):
    """The first document's chance samples, each as a list of spans for each place."""
    lender = Lender("mix", documents[:1], {documents[0].id: documents}, settings)
    sampler = lender.sampler([len(documents[0].submissions)])
    for number in range(count):
        drawn = sampler.draw(np.array([0]), np.array([number]))
        places = [[] for _ in documents[0].submissions]
        for start, end, category, owner in zip(*drawn[2:], strict=True):
            places[owner].append(Span(start, end, sampler.categories[category]))
        yield places


@pytest.mark.parametrize("habit", HABITS)
def test_random_annotators_score_zero_on_many_short_texts(habit):
    random = Random(habit)
    documents = at_random(random, HABITS[habit], texts(random, 1200), "abc")
    assert gamma(documents, Settings(samples=3))["value"] == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("habit", ["25 to 75% of the text", "60 to 95% of the text", "Half of the words"])
def test_random_annotators_score_zero_on_three_texts_of_unlike_lengths(habit):
    random = Random(habit)
    rounds = (at_random(random, HABITS[habit], texts(random, 3, 60, 900), "abc", "A") for _ in range(150))
    assert fmean(gamma(own, Settings(samples=10))["value"] for own in rounds) == pytest.approx(0, abs=0.1)


def test_random_sentences_score_zero_with_positions_in_tokens():
    random = Random(0)

    def with_random_sentences(name):
        sentences = [" ".join(["word"] * random.randint(3, 25)) + ". " for _ in range(25)]
        edges = pairwise(accumulate(map(len, sentences), initial=0))
        spans = [Span(start, end - 1, "A") for start, end in edges]
        return document("".join(sentences), *(random.sample(spans, 20) for _ in "ab"), name=name)

    documents = [with_random_sentences(str(number)) for number in range(30)]
    assert gamma(documents, Settings(position="tokens", samples=10))["value"] == pytest.approx(0, abs=0.08)


@pytest.mark.parametrize("marked", [[Span(0, 1, "A")], []], ids=["marked", "unmarked"])
def test_with_positions_in_tokens_a_word_lands_on_the_tokens_that_are_words(marked):
    own, donor = (
        document("I, «a remarkable»… man", marked, []),
        document("We ran far off.", [Span(3, 6, "A")], [], name="e"),
    )
    drawn = samples([own, donor], 200, Settings(position="tokens"))
    assert {span.start for places in drawn for spans in places for span in spans} == {0, 3, 4, 7}


@pytest.mark.parametrize("weights", [{"A": 6, "B": 3, "C": 1}, {"A": 2, "": 8}, {"A": 3, "B": 2, "": 5}])
def test_spans_that_amount_to_labels_give_kappa(weights):
    random = Random(0)
    found = measure(labelled_by_spans(random, texts(random, 300), "ab", weights, 0.8))["measures"]
    assert found["fleiss_kappa_labels"]["value"] > 0.5
    assert found["gamma"]["value"] == pytest.approx(found["fleiss_kappa_labels"]["value"], abs=0.03)


def test_on_a_few_whole_texts_of_any_length_gamma_is_a_peers_alpha():
    labels = ["AA", "AB", "BB", "CC", "AA", "B ", "  ", "CA"]
    documents = [
        document("x" * length, *([Span(0, length, own)] * (own != " ") for own in pair), name=str(length))
        for pair, length in zip(labels, [9, 30, 100, 400, 900, 2000, 5000, 40_000], strict=True)
    ]
    table = [[ord(pair[who]) for pair in labels] for who in (0, 1)]
    alpha = krippendorff.alpha(table, level_of_measurement="nominal")
    assert gamma(documents, Settings(samples=3000))["value"] == pytest.approx(alpha, abs=0.015)


def test_one_whole_text_has_no_gamma():
    assert gamma([document("Ada", [Span(0, 3, "A")], [Span(0, 3, "B")])])["reason"] == results.WHOLE_TEXT


def test_single_words_are_expected_wherever_a_word_is():
    text, words = "I met a remarkable man", [(0, 1), (2, 5), (6, 7), (8, 18), (19, 22)]
    pairs = [[[Span(*one, "A")], [Span(*other, "A")]] for one in words for other in words]
    expected = fmean(brute_force_cost(pair, Settings()) for pair in pairs)
    found = gamma([document(text, [Span(0, 1, "A")], [Span(8, 18, "A")])], Settings(samples=6000))
    assert found["expected"] == pytest.approx(expected, rel=0.02)


def test_a_sample_keeps_its_spans_whole_inside_the_text_and_inside_their_parents():
    nested = [Span(0, 700, "level"), Span(100, 400, "inner"), Span(150, 160, "word"), Span(800, 830, "after")]
    starts = set()
    for places in samples([document("x" * 1000, nested, nested[:1])], 200):
        assert sorted(map(len, places)) == [1, 4]
        own = {span.category: span for span in max(places, key=len)}
        assert [own[span.category].end - own[span.category].start for span in nested] == [700, 300, 10, 30]
        assert 0 <= own["level"].start <= own["inner"].start <= own["word"].start
        assert own["word"].end <= own["inner"].end <= own["level"].end <= 1000
        assert own["after"].end <= own["level"].start or own["after"].start >= own["level"].end
        starts.add(own["word"].start - own["level"].start)
    assert len(starts) > 100


@pytest.mark.parametrize(
    "spans",
    [
        [Span(0, 3000, "A"), *(Span(n * n, n * n + 5, "B") for n in range(5, 50))],
        [Span(n * n, (n + 1) ** 2 + 3, "AB"[n % 3 > 0]) for n in range(54)],
    ],
    ids=["inside a span over the whole text", "overlapping from end to end"],
)
def test_agreement_is_credited_where_spans_leave_no_gap(spans):
    assert gamma([document("x" * 3000, spans, spans[:-3])])["value"] > 0.8


def test_any_sample_stays_inside_its_text():
    documents = [
        replace(random_documents(Random(n), 1, length=length)[0], id=str(n))
        for n, length in enumerate([20, 21, 30, 45])
    ]
    for first, *others in permutations(documents):
        for places in samples([first, *others], 10):
            assert all(0 <= span.start <= span.end <= first.extent for own in places for span in own)


def test_an_annotator_who_is_left_out_plays_no_part_in_chance():
    random = Random(1)
    documents = labelled_by_spans(random, texts(random, 150), "abc", {"A": 9, "B": 1}, 0.9)
    odd = [
        replace(d, submissions=[*d.submissions, Submission("odd", [Span(0, len(d.text), "C")])])
        for d in documents
    ]
    found = measure(odd, settings=Settings(samples=120), only=["annotators", "pairs"])
    assert found["annotators"][-1]["without"]["gamma"]["value"] == pytest.approx(
        gamma(documents)["value"], abs=0.02
    )
    two = [replace(d, submissions=d.submissions[:2]) for d in documents]
    assert found["pairs"][0]["measures"]["gamma"]["value"] == pytest.approx(gamma(two)["value"], abs=0.02)
