"""QuaPy's side of quapy_agreement.py, which runs it in the peers' environment on a folder of arrays."""

import sys
from pathlib import Path

import numpy as np
import quapy
import sklearn
from quapy.method.aggregative import ACC, CC, EMQ, PACC, PCC
from scipy import sparse
from sklearn.linear_model import LogisticRegression


def estimate(folder: Path) -> None:
    train, test = (sparse.load_npz(folder / f"{part}.npz") for part in ("train", "test"))
    labels, samples = np.load(folder / "labels.npy"), np.load(folder / "samples.npy")
    estimates = {}
    for name, method, options in [
        ("CC", CC, {}),
        ("PCC", PCC, {}),
        ("ACC", ACC, {}),
        ("PACC", PACC, {}),
        ("ACC, clipped", ACC, {"solver": "exact-raise"}),
        ("PACC, clipped", PACC, {"solver": "exact-raise"}),
        ("EMQ", EMQ, {}),
    ]:
        fitted = method(LogisticRegression(C=10, max_iter=1000), **options).fit(train, labels)
        outputs = fitted.classify(test)
        estimates[name] = [fitted.aggregate(outputs[rows]) for rows in samples]
        if method is EMQ:
            EMQ.MAX_ITER = 100_000
            estimates["EMQ, converged"] = [fitted.aggregate(outputs[rows], epsilon=1e-9) for rows in samples]
    np.savez(folder / "estimates.npz", **estimates)


if __name__ == "__main__":
    print(f"QuaPy {quapy.__version__} on scikit-learn {sklearn.__version__}", flush=True)
    estimate(Path(sys.argv[1]))
