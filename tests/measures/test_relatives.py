"""Gamma's options and relatives, against their definitions written out."""

from dataclasses import replace
from itertools import combinations, permutations
from random import Random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from agreement.measures import Document, Settings, Span, Submission, best_alignment, gamma, measure, results
from agreement.measures.chance.sampling import pack_documents, shuffler

from .corpora import read_corpus
from .oracles import brute_force_cost, dissimilarity, random_documents, random_spans, unitary_disorder

FEW = Settings(samples=10)


def document(*spans, text="", name="d"):
    return Document(name, text, [Submission(f"a{index}", own) for index, own in enumerate(spans)])


def restricted(documents, keep):
    return [replace(d, submissions=[s for s in d.submissions if keep(s.annotator)]) for d in documents]


def categorial_disorder(alignments, settings, category):
    weights, distances = [], []
    for annotators, groups in alignments:
        for group in groups:
            spans = [annotators[who][index] for who, index in group["spans"]]
            for u, v in combinations(spans, 2):
                if category in (None, u.category, v.category):
                    weights.append(max(0, 1 - dissimilarity(u, v, Settings(beta=0))) / (len(spans) - 1))
                    distances.append(dissimilarity(u, v, replace(settings, alpha=0, beta=1)))
    return np.average(distances, weights=weights)


def test_gamma_cat_and_gamma_k_follow_their_definition():
    random, settings = Random(0), Settings(alpha=2, distances={("A", "B"): 0.25}, samples=6, chance="shuffle")

    def span():  # off any grid, so that the best alignment is unique
        start = random.uniform(0, 20)
        return Span(start, start + random.uniform(3, 10), random.choice("ABC"))

    documents = [
        document(*([span() for _ in range(3)] for _ in range(2 + n % 3)), text="x" * 30, name=str(n))
        for n in range(12)
    ]
    observed = [[s.spans for s in d.submissions] for d in documents]
    sampler = shuffler(documents, pack_documents(documents, settings), settings)
    chance = []
    for index, number in np.ndindex(len(documents), settings.samples):
        drawn = sampler.draw(np.array([index]), np.array([number]))
        chance.append([[] for _ in range(drawn.annotators[0])])
        for start, end, category, owner in zip(*drawn[2:], strict=True):
            chance[-1][owner].append(Span(start, end, sampler.categories[category]))
    terms = [[(own, best_alignment(own, settings)["groups"]) for own in part] for part in (observed, chance)]
    found = measure(documents, settings=settings)
    values = {name: entry["measures"]["gamma_k"] for name, entry in found["categories"].items()}
    for category, own in (values | {None: found["measures"]["gamma_cat"]}).items():
        seen, expected = (categorial_disorder(term, settings, category) for term in terms)
        assert own["value"] == pytest.approx(1 - seen / expected, abs=1e-5)


@pytest.mark.parametrize("chance", ["mix", "shuffle", "corpus"])
def test_position_only_gamma_is_gamma_with_beta_0(chance):
    documents, settings = random_documents(Random(1), 40), Settings(samples=1, chance=chance)
    found = measure(documents, settings=settings)["measures"]["gamma_position"]
    plain = gamma(documents, replace(settings, beta=0))
    assert found["observed"] == pytest.approx(plain["observed"])
    assert found["value"] == pytest.approx(plain["value"], abs=1e-5)


def test_positions_in_tokens_ignore_how_long_words_are():
    words = document([Span(0, 12, "A"), Span(13, 14, "B")], [Span(5, 12, "A")], text="Lady Augusta 你 好")
    counted = replace(document([Span(0, 2, "A"), Span(2, 3, "B")], [Span(1, 2, "A")]), length=4)
    assert gamma([words], replace(FEW, position="tokens")) == gamma([counted], FEW) != gamma([words], FEW)
    with pytest.raises(ValueError, match="no text to divide"):
        gamma([counted], Settings(position="tokens"))


@pytest.mark.parametrize(
    ("category", "attributes", "distance"),
    [
        ("A", (("case", "dative"), ("number", "one")), 0),
        ("A", (("number", "many"), ("case", "dative")), 0.25),
        ("A", (("number", "one"),), 0.25),
        ("A", (), 0.5),
        ("B", (), 0.3),
        ("C", (("number", "one"), ("case", "dative")), 1),
    ],
)
def test_attributes_count_when_asked(category, attributes, distance):
    spans = [[Span(0, 4, "A", (("number", "one"), ("case", "dative")))], [Span(0, 4, category, attributes)]]
    settings = Settings(distances={("B", "A"): 0.3})
    assert best_alignment(spans, replace(settings, attributes=True))["cost"] == pytest.approx(distance)
    assert best_alignment(spans, settings)["cost"] == pytest.approx(0 if category == "A" else distance)


def test_corpus_samples_are_other_documents_submissions_rescaled():
    random = Random(2)
    documents = [
        document(*([*own, Span(0, 2, "A")] for own in spans), text="x" * length, name=str(length))
        for length in (20, 30, 50, 80)
        for spans in [random_spans(random, annotators=2, most=1, length=length)]
    ]
    rounds = np.zeros((20_000, 2))
    for own in documents:
        lent = [
            [[Span(s * scale, e * scale, c) for s, e, c, *_ in set(one.spans)] for one in other.submissions]
            for other in documents
            if (scale := own.extent / other.extent) != 1
        ]
        samples = [[a, b] for first, second in permutations(lent, 2) for a in first for b in second]
        terms = [(brute_force_cost(sample, Settings()), sum(map(len, sample)) / 2) for sample in samples]
        rounds += random.choices(terms, k=len(rounds))
    found = gamma(documents, Settings(chance="corpus", samples=3000))
    assert found["expected"] == pytest.approx(np.mean(rounds[:, 0] / rounds[:, 1]), rel=0.02)
    assert gamma(documents[:1], Settings(chance="corpus"))["reason"] == results.NO_DONORS


def test_the_other_chance_models_are_there_by_name(shared):
    found = measure(read_corpus(shared / "data/d2t-eval-test.jsonl"), only=["gamma_shuffle", "gamma_corpus"])
    assert found["measures"]["gamma_shuffle"]["value"] == pytest.approx(0.13, abs=0.02)
    assert found["measures"]["gamma_corpus"]["value"] == pytest.approx(0.19, abs=0.02)


def test_pairs_and_annotators_left_out_match_measuring_those_alone():
    documents = random_documents(Random(3), 25)
    settings = replace(FEW, chance="shuffle")
    found = measure(documents, settings=settings)
    cases = [(p["measures"]["gamma"], p["annotators"].__contains__) for p in found["pairs"]]
    cases += [(a["without"]["gamma"], a["name"].__ne__) for a in found["annotators"]]
    assert len(cases) == 10
    for own, keep in cases:
        alone = gamma(restricted(documents, keep), settings)
        assert own["observed"] == pytest.approx(alone["observed"])
        assert own["expected"] == pytest.approx(alone["expected"], rel=0.01)


def test_in_a_crowd_the_annotator_is_struck_from_the_alignment():
    annotators = [list(set(own)) for own in random_spans(Random(4), annotators=9, most=5, length=100)]
    crowd, settings = [document(*annotators, text="x" * 100)], Settings(samples=30)
    found = measure(crowd, settings=settings)
    assert "approximate" in found["limits"]["annotators"][-1]
    for absent, entry in enumerate(found["annotators"]):
        others = [who for who in range(9) if who != absent]
        groups = [dict(group["spans"]) for group in found["documents"][0]["alignment"]]
        units = [[annotators[who][own[who]] if who in own else None for who in others] for own in groups]
        cost = sum(unitary_disorder(own, settings) for own in units if any(own))
        own, alone = entry["without"]["gamma"], gamma(restricted(crowd, entry["name"].__ne__), settings)
        assert own["observed"] == pytest.approx(cost * 8 / sum(len(annotators[who]) for who in others))
        assert own["observed"] >= alone["observed"] - 1e-6
        assert not own["exact"]


def test_striking_out_comes_near_aligning_anew_in_a_real_crowd(shared):
    texts = read_corpus(shared / "data/d2t-eval-iaa.jsonl")
    crowd = [replace(d, submissions=d.submissions[:9]) for d in texts]
    entries = measure(crowd, settings=FEW, only=["annotators"])["annotators"]
    busiest = max(entries, key=lambda entry: entry["spans"])
    alone = gamma(restricted(crowd, busiest["name"].__ne__), FEW)
    assert busiest["without"]["gamma"]["value"] == pytest.approx(alone["value"], abs=0.05)


def test_span_f1_matches_an_optimal_assignment():
    random = Random(5)
    for _ in range(60):
        one, other = ({*own, Span(0, 2, "A")} for own in random_spans(random, annotators=2, most=14))
        (pair,) = measure([document([*one], [*other])], settings=Settings(samples=1), only=["pairs"])["pairs"]
        fits = np.array([[u[2] == v[2] and u[0] < v[1] and v[0] < u[1] for v in other] for u in one])
        matched = fits[linear_sum_assignment(fits, maximize=True)].sum()
        assert pair["measures"]["span_f1_overlap"]["value"] == 2 * matched / (len(one) + len(other))
        assert pair["measures"]["span_f1_exact"]["value"] == 2 * len(one & other) / (len(one) + len(other))
