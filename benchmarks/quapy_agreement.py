"""Do CC, PCC, ACC, PACC and EMQ give QuaPy's estimates from the same classifier?

    python -m benchmarks.quapy_agreement DATA

Each side trains and cross-validates logistic regression on the same TF-IDF features, and estimates the same
200 samples of 250 test texts, whose mixes are drawn uniformly from the simplex.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.timing import hardware, verdict
from quantification.methods import ACC, CC, EMQ, PACC, PCC, ae

ROOT = Path(__file__).resolve().parents[1]
SAMPLES, SIZE = 200, 250
TARGET = 1 / SIZE  # less than one text of a sample
OURS = {
    "CC": CC(),
    "PCC": PCC(),
    "ACC": ACC(),
    "PACC": PACC(),
    "ACC, clipped": ACC(solver="clip"),
    "PACC, clipped": PACC(solver="clip"),
    "EMQ": EMQ(calibration=None, tolerance=1e-4),  # where QuaPy stops
    "EMQ, converged": EMQ(calibration=None, tolerance=1e-9),
}


def read(path: Path) -> tuple[list[str], np.ndarray]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [row["text"] for row in rows], np.unique([row["label"] for row in rows], return_inverse=True)[1]


def shifted_samples(labels: np.ndarray) -> np.ndarray:
    random, counts = np.random.default_rng(0), np.bincount(labels)
    mixes = random.dirichlet(np.ones(len(counts)), SAMPLES)
    return np.array([random.choice(len(labels), SIZE, p=(mix / counts)[labels]) for mix in mixes])


def compare(data: Path, corpus: str, peer: Path) -> Iterator[bool]:
    (texts, labels), (test_texts, truth) = (
        read(data / f"{corpus}.{part}.jsonl") for part in ("train", "test")
    )
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    train, test, samples = words.fit_transform(texts), words.transform(test_texts), shifted_samples(truth)
    true = np.eye(truth.max() + 1)[truth[samples]].mean(axis=1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sparse.save_npz(folder / "train.npz", train)
        sparse.save_npz(folder / "test.npz", test)
        np.save(folder / "labels.npy", labels)
        np.save(folder / "samples.npy", samples)
        subprocess.run(
            [peer.absolute(), "-m", "benchmarks.quapy_agreement_peer", folder], cwd=ROOT, check=True
        )
        theirs = dict(np.load(folder / "estimates.npz"))
    for name, method in OURS.items():
        outputs = method.fit(train, labels).outputs(test)
        ours = np.array([method.aggregate(outputs[rows]) for rows in samples])
        differences = np.abs(ours - theirs[name])
        figure = (
            f"shares differ by at most {differences.max():.1e}, on average {differences.mean():.1e}; "
            f"AE {ae(true, ours).mean():.4f} against {ae(true, theirs[name]).mean():.4f}"
        )
        if isinstance(method, PACC) and method.solver == "simplex":
            observed = [
                (CC if isinstance(method, ACC) else PCC)().aggregate(outputs[rows]) for rows in samples
            ]
            our_fit, their_fit = (
                np.linalg.norm(shares @ method.confusion_.T - observed, axis=1)
                for shares in (ours, theirs[name])
            )
            figure += f"; our residual is no larger in {(our_fit <= their_fit + 1e-8).sum()} of {SAMPLES}"
        yield verdict(f"{corpus}, {name}", figure, f"under {TARGET}", differences.max() < TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds vader-movie.train.jsonl and the rest")
    parser.add_argument("--peer", type=Path, default=ROOT / ".venv-peers/bin/python")
    options = parser.parse_args()
    if not options.peer.exists():
        parser.error(f"{options.peer} does not exist. benchmarks/requirements.txt says how to make it.")
    print(hardware(), flush=True)
    corpora = ("vader-movie", "cebab-5star")
    results = [met for corpus in corpora for met in compare(options.data, corpus, options.peer)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
