"""How far an estimated prevalence is from the true one (Sebastiani 2020).

Labels lie along the last axis, so a table with a row for each sample gives an error for each sample.
"""

import numpy as np
from numpy.typing import ArrayLike


def ae(true: ArrayLike, estimated: ArrayLike) -> np.ndarray:
    """Absolute error: the mean of |estimated - true|.

    >>> float(ae([0.5, 0.5], [0.75, 0.25]))
    0.25
    """
    p, q = _paired(true, estimated)
    return np.abs(q - p).mean(axis=-1)


def rae(true: ArrayLike, estimated: ArrayLike, size: int) -> np.ndarray:
    """Relative absolute error in a sample of `size` texts: the mean of |estimated - true| / true, smoothed.

    >>> float(rae([0.5, 0.5], [0.75, 0.25], size=4).round(4))
    0.4
    """
    p, q = (_smoothed(shares, size) for shares in _paired(true, estimated))
    return (np.abs(q - p) / p).mean(axis=-1)


def kld(true: ArrayLike, estimated: ArrayLike, size: int) -> np.ndarray:
    """Kullback–Leibler divergence among `size` texts: the sum of true ln(true / estimated), smoothed.

    >>> float(kld([0.5, 0.5], [0.75, 0.25], size=4).round(4))
    0.0872
    """
    p, q = (_smoothed(shares, size) for shares in _paired(true, estimated))
    return (p * np.log(p / q)).sum(axis=-1)


def emd(true: ArrayLike, estimated: ArrayLike) -> np.ndarray:
    """Earth mover's distance over ordered labels one step apart (Rubner, Tomasi and Guibas 2000).

    >>> float(emd([1, 0, 0], [0, 0, 1]))
    2.0
    """
    p, q = _paired(true, estimated)
    return np.abs(np.cumsum(q - p, axis=-1)[..., :-1]).sum(axis=-1)


def _paired(true: ArrayLike, estimated: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    p, q = np.atleast_1d(np.asarray(true, dtype=float), np.asarray(estimated, dtype=float))
    if p.shape[-1] != q.shape[-1] or p.shape[-1] < 2:
        raise ValueError(f"Give a share for each of two or more labels, not {p.shape[-1]} and {q.shape[-1]}.")
    return p, q


def _smoothed(shares: np.ndarray, size: int) -> np.ndarray:
    """Half a text more of each label keeps an absent one from dividing by zero (Forman 2008)."""
    if size < 1:
        raise ValueError(f"The size is the number of texts in the sample, so it cannot be {size}.")
    half = 1 / (2 * size)
    return (shares + half) / (1 + half * shares.shape[-1])
