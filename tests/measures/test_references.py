"""Published values, and those of pygamma-agreement 0.5.9."""

import pytest

from agreement.measures import Settings, best_alignment, gamma, measure
from agreement.measures.solver import solve
from agreement.measures.solver.problems import Budget

from .corpora import read_continuum, read_corpus, read_gamma_cases


def test_observed_disorder_of_the_generated_cases(shared):
    cases = list(read_gamma_cases(shared / "data/gamma-cases.jsonl"))
    assert len(cases) == 100
    for annotators, settings, disorder in cases:
        found = best_alignment(annotators, settings)
        assert found["exact"]
        assert found["disorder"] == pytest.approx(disorder, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "disorder"),
    [
        ("AlexPaulSuzan", 0.653542),
        ("3by100", 0.138277),
        ("2by1000", 0.615398),
        ("3by500", 0.659057),
        ("2by5000", 0.654213),
        ("5by100", 0.687179),
    ],
)
def test_continua(shared, name, disorder):
    found = gamma([read_continuum(shared / f"data/continua/{name}.csv")], Settings(samples=5))
    assert found["exact"]
    assert found["observed"] == pytest.approx(disorder, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "observed", "value", "within"),
    [
        ("qtrack-round1", 0.808, 0.59, 0.01),
        ("qtrack-round2", 1.152, 0.42, 0.01),
        ("d2t-eval-test", 1.378, 0.19, 0.02),
    ],
)
def test_pooled_gamma(shared, name, observed, value, within):
    found = gamma(read_corpus(shared / f"data/{name}.jsonl"))
    assert found["exact"]
    assert found["observed"] == pytest.approx(observed, abs=5e-4)
    assert found["value"] == pytest.approx(value, abs=within)


def test_ten_annotators_are_aligned_exactly(shared):
    for document in read_corpus(shared / "data/d2t-eval-iaa.jsonl"):
        assert best_alignment([submission.spans for submission in document.submissions[:10]])["exact"]


def test_28_annotators_end_with_bounds_if_the_budget_runs_out(shared, monkeypatch):
    documents = read_corpus(shared / "data/d2t-eval-iaa.jsonl")
    densest = max(documents, key=lambda document: sum(len(s.spans) for s in document.submissions))
    unpatched, starved = solve.solve, Budget(crowd_annotators=0)
    monkeypatch.setattr(solve, "solve", lambda problems, weights, *_: unpatched(problems, weights, starved))
    found = gamma([densest], Settings(samples=2))
    assert not found["exact"]
    for term in "observed", "expected":
        low, high = found["bounds"][term]
        assert 0.5 * high < low < high == found[term]


@pytest.mark.parametrize(
    ("name", "part", "kappa"),
    [
        ("dynasent", {"round": 1, "split": "dev"}, 0.616),
        ("dynasent", {"round": 1, "split": "test"}, 0.615),
        ("dynasent", {"round": 2, "split": "dev"}, 0.681),
        ("dynasent", {"round": 2, "split": "test"}, 0.667),
        ("cebab", {}, 0.4163),
        ("textbook-fleiss1971", {}, 0.430),
    ],
)
def test_label_kappa(shared, name, part, kappa):
    found = measure(read_corpus(shared / f"data/{name}.jsonl", **part))["measures"]["fleiss_kappa_labels"]
    assert found["value"] == pytest.approx(kappa, abs=5e-4)
