"""Each quantifier against its definition, worked by hand or solved by a general tool."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.neighbors import KNeighborsClassifier

from quantification.methods import ACC, CC, EMQ, PACC, PCC, HDx, HDy, OrdinalTree


def posteriors(counts, seed):
    """Exact posteriors under equal priors, for unit normal clouds around the axes."""
    y = np.repeat(range(len(counts)), counts)
    return softmax(np.random.default_rng(seed).normal(np.eye(len(counts))[y]), axis=1), y


def best_on_simplex(loss, labels):
    return minimize(
        loss,
        np.ones(labels) / labels,
        bounds=[(1e-12, 1)] * labels,
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
        tol=1e-14,
    ).x


def hellinger_mixture(training, y, sample, edges):
    def histograms(rows):
        return np.array([np.histogram(column, edges)[0] for column in rows.T]) / len(rows)

    known = np.stack([histograms(training[y == label]) for label in np.unique(y)], axis=-1)
    observed = np.sqrt(histograms(sample))
    return best_on_simplex(lambda shares: ((np.sqrt(known @ shares) - observed) ** 2).sum(), y.max() + 1)


def test_counting():
    outputs = [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3], [0.4, 0.2, 0.4], [0.8, 0.1, 0.1]]
    assert CC().aggregate(outputs) == pytest.approx([2.5 / 4, 1 / 4, 0.5 / 4])
    assert PCC().aggregate(outputs) == pytest.approx([0.45, 0.3, 0.25])


@pytest.mark.parametrize("solver", ["simplex", "clip"])
@pytest.mark.parametrize(("counted", "expected"), [(45, 0.5), (24, 0.2), (5, 0), (95, 1)])
def test_acc_is_formans_formula(solver, counted, expected):
    no, yes = [0.7, 0.3], [0.4, 0.6]
    acc = ACC(solver=solver).fit_aggregation([no, yes, no, yes], [0, 0, 1, 1], [90, 10, 4, 16])
    assert acc.aggregate([no, yes], [100 - counted, counted])[1] == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("counts", [[50, 20, 30, 10], [0, 0, 40, 5], [30, 0, 0, 0]])
def test_corrections_against_general_solvers(counts):
    (held_out, y), (sample, _) = posteriors([200] * 4, seed=0), posteriors(counts, seed=1)
    confusion = np.column_stack([held_out[y == label].mean(axis=0) for label in range(4)])
    observed, edges = sample.mean(axis=0), np.linspace(0, 1, 11)
    clipped = np.linalg.solve(confusion, observed).clip(0, 1)
    for method, expected in [
        (PACC(), best_on_simplex(lambda shares: ((confusion @ shares - observed) ** 2).sum(), 4)),
        (PACC(solver="clip"), clipped / clipped.sum()),
        (
            EMQ(calibration=None, tolerance=1e-9),
            best_on_simplex(lambda shares: -np.log(sample @ shares).mean(), 4),
        ),
        (HDy(bins=[10]), hellinger_mixture(held_out, y, sample, edges)),
    ]:
        assert method.fit_aggregation(held_out, y).aggregate(sample) == pytest.approx(expected, abs=1e-4), (
            method
        )


def test_binary_hdy_is_the_median_of_the_published_grid_searches():
    (held_out, y), (sample, _) = posteriors([300, 200], seed=0), posteriors([40, 160], seed=1)
    grid, found = np.linspace(0, 1, 1001)[:, None], []
    for bins in range(10, 111, 10):
        no, yes, seen = (
            np.histogram(rows[:, 1], bins, (0, 1))[0] / len(rows)
            for rows in (held_out[y == 0], held_out[y == 1], sample)
        )
        found.append(
            np.linalg.norm(np.sqrt(grid * yes + (1 - grid) * no) - np.sqrt(seen), axis=1).argmin() / 1000
        )
    assert HDy().fit_aggregation(held_out, y).aggregate(sample)[1] == pytest.approx(
        np.median(found), abs=1e-3
    )


def test_hdx_matches_the_occurrence_of_the_words_that_vary_most():
    random, y = np.random.default_rng(0), np.repeat(range(3), 100)
    rates = np.column_stack([random.uniform(0.2, 0.8, (3, 6)), [0.01, 0.02, 0.04]])
    X, sample = ((random.random((len(labels), 7)) < rates[labels]) * 1.0 for labels in (y, y[70:220]))
    expected = hellinger_mixture(X[:, :6], y, sample[:, :6], [0, 0.5, 1])
    assert HDx(max_features=6).fit(X, y).predict(sample) == pytest.approx(expected, abs=1e-4)


def test_calibration_undoes_a_known_temperature_and_bias():
    (held_out, y), (sample, _) = posteriors([4000] * 3, seed=0), posteriors([200, 600, 1200], seed=1)
    skewed, skewed_sample = (softmax(3 * np.log(exact) + [1, 0, -1], axis=1) for exact in (held_out, sample))
    ideal = EMQ(calibration=None).fit_aggregation(held_out, y).aggregate(sample)
    emq = EMQ().fit_aggregation(skewed, y)
    assert emq.scaling_ == pytest.approx([1 / 3, -1 / 3, 0, 1 / 3], abs=0.04)
    assert emq.aggregate(skewed_sample) == pytest.approx(ideal, abs=0.02)
    assert ideal == pytest.approx([0.1, 0.3, 0.6], abs=0.04)
    assert abs(EMQ(calibration=None).fit_aggregation(skewed, y).aggregate(skewed_sample) - ideal).max() > 0.1


@pytest.mark.parametrize("kind", [ACC, PACC, EMQ, HDy])
def test_a_constant_classifier_is_corrected_to_the_training_mix(kind):
    outputs = np.tile([0.25, 0.6, 0.15], (10, 1))
    method = kind().fit_aggregation(outputs, [0] * 5 + [1] * 3 + [2] * 2)
    assert method.aggregate(outputs) == pytest.approx([0.5, 0.3, 0.2], abs=1e-4)


def test_the_tree_puts_its_best_cuts_highest():
    y = np.arange(4)
    blur = np.array([0.3, 0.2, 0.1])  # so the last cut is the root, and the first the deepest
    tree = OrdinalTree().fit_aggregation(abs((y[:, None] > np.arange(3)) - blur), y)
    assert tree.aggregate([[0.9, 0.6, 0.2]]) == pytest.approx(
        [0.8 * 0.4 * 0.1, 0.8 * 0.4 * 0.9, 0.8 * 0.6, 0.2]
    )


def test_groups_keep_copies_of_a_text_out_of_each_others_folds():
    groups, random = np.tile(np.arange(200), 3), np.random.default_rng(0)
    X, y = random.normal(size=(200, 5))[groups], groups % 2
    acc = ACC(KNeighborsClassifier(1))
    assert acc.fit(X, y).confusion_.diagonal().min() > 0.95
    assert acc.fit(X, y, groups).confusion_.diagonal().max() < 0.7
