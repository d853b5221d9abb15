import numpy as np
import pytest
from scipy.stats import entropy, wasserstein_distance

from quantification.methods import ae, emd, kld, rae


def test_errors_worked_by_hand_with_an_absent_label():
    true, estimated = [0, 1], [0.2, 0.8]  # among 5 texts these smooth to (1, 11) / 12 and (3, 9) / 12
    assert ae(true, estimated) == pytest.approx(0.2)
    assert rae(true, estimated, 5) == pytest.approx((2 / 1 + 2 / 11) / 2)
    assert kld(true, estimated, 5) == pytest.approx(np.log(1 / 3) / 12 + 11 / 12 * np.log(11 / 9))


def test_tables_of_samples_agree_with_scipy():
    true, estimated = np.random.default_rng(0).dirichlet(np.ones(5), (2, 20))
    distances = [wasserstein_distance(range(5), range(5), p, q) for p, q in zip(true, estimated, strict=True)]
    assert emd(true, estimated) == pytest.approx(distances)
    assert kld(true, estimated, 250) == pytest.approx(entropy(true + 0.002, estimated + 0.002, axis=1))


def test_mismatched_shares_and_an_empty_sample_are_refused():
    with pytest.raises(ValueError, match="not 2 and 1"):
        ae([0.5, 0.5], [1])
    with pytest.raises(ValueError, match="cannot be 0"):
        kld([0.5, 0.5], [0.5, 0.5], 0)
