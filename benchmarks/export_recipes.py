"""Runs the recipes of docs/training-files.md in the peers' environment.

    python -m benchmarks.export_recipes [--python PATH] [--only spacy|tokens|dataset|quapy]

spaCy and Hugging Face's trainer take one step on real corpora. The training file's recipes get a simulated
corpus that is hard to load: its first 12 MB, which is more than `datasets` infers types from, have no span,
no decided label and no metadata but a date. Only the last document's date is text. Any method can
tell its labels apart, so QuaPy's recipe also estimates real sentences.
"""

import json
import math
import os
import random
import re
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from benchmarks.timing import verdict

ROOT = Path(__file__).parent.parent
CORPORA = ROOT.parent / "shared/data"
SPANS, LABELS = "d2t-eval-test", "cebab"
ACCORDANT = [sys.executable, str(ROOT / "manage.py")]
BARE, LABELLED = 4000, 1000
FINDINGS = """
import json
truth = list(test["label"])
print(json.dumps({
    "rows": [sum(map(len, gold.values())), len(everything)],
    "spans": [sum(len(spans) for part in parts for spans in part["spans"])
              for parts in (gold.values(), [everything])],
    "marked characters": [sum(targets(line).count(1) for part in parts for line in part)
                          for parts in (gold.values(), [everything])],
    "error": abs(prevalence["positive"] - truth.count("positive") / len(truth)),
}))
"""
SENTENCES, MOST_MISS = 2000, 0.08
SHARE_FINDINGS = """
import json
truth = list(test["label"])
print(json.dumps({label: [share, truth.count(label) / len(truth)] for label, share in prevalence.items()}))
"""
DATED_FINDINGS = """
import json
for loaded in gold["train"], everything, exact:
    loaded.to_parquet("out.parquet")
print(json.dumps(list(exact["id"])))
"""
SPACY_FINDINGS = """
import glob, json, spacy
from spacy.tokens import DocBin
bins = [DocBin().from_disk(path) for path in glob.glob("corpus/*.spacy")]
docs = [doc for own in bins for doc in own.get_docs(spacy.vocab.Vocab())]
print(json.dumps({
    "spans": sum(len(doc.spans["sc"]) for doc in docs),
    "labels": sum(sum(doc.cats.values()) for doc in docs),
    "losses": json.load(open("model/model-last/meta.json"))["performance"],
}))
"""
TOKEN_FINDINGS = """
import json
tags = [tag for part in data.values() for line in part["ner_tags"] for tag in line]
print(json.dumps({
    "spans": sum(tag is not None and names[tag].startswith("B-") for tag in tags),
    "steps": result.global_step,
    "loss": result.training_loss,
}))
"""


def main() -> int:
    parts = {"spacy": _spacy, "tokens": _tokens, "dataset": _dataset, "quapy": _quapy}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, default=ROOT / ".venv-peers/bin/python")
    parser.add_argument("--only", choices=parts)
    given = parser.parse_args()
    if not given.python.exists():
        sys.exit("The peers are not installed. See benchmarks/requirements.txt.")
    verdicts = []
    for name in [given.only] if given.only else parts:
        with TemporaryDirectory() as scratch:
            verdicts += parts[name](Path(scratch), given.python.absolute())
    return 0 if all(verdicts) else 1


def _recipe(heading: str) -> str:
    section = (ROOT / "docs/training-files.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return "\n".join(re.findall(r"```\w+\n(.*?)```", section, re.DOTALL))


def _spacy(folder: Path, python: Path) -> list[bool]:
    verdicts = []
    for corpus, held, pipeline in (SPANS, "spans", "ner,spancat"), (LABELS, "labels", "textcat"):
        lines, _ = _export(folder, CORPORA / f"{corpus}.jsonl", "spacy", "corpus", "--incomplete", "write")
        configure, train = _recipe("spaCy").replace("ner,spancat", pipeline).splitlines()
        for command in f"{configure} --force", f"{train} --training.max_steps 1 --training.eval_frequency 1":
            _run(folder, python, *command.split()[1:])
        found = _found(folder, python, SPACY_FINDINGS)
        n = sum(len(line["spans"]) if held == "spans" else line["label"] is not None for line in lines)
        verdicts.append(
            verdict(f"{held} of {corpus} in spaCy", f"{found[held]:.0f}", str(n), found[held] == n)
        )
        verdicts += [
            _loss(f"spaCy's {pipe}", found["losses"][f"{pipe}_loss"]) for pipe in pipeline.split(",")
        ]
    return verdicts


def _tokens(folder: Path, python: Path) -> list[bool]:
    lines, card = _export(folder, CORPORA / f"{SPANS}.jsonl", "tokens", "tokens")
    recipe = _recipe("Token labels for Hugging Face").replace("num_train_epochs=3", "max_steps=1")
    found = _found(folder, python, recipe + TOKEN_FINDINGS)
    lost = sum(map(int, re.findall(r"(?i)\| (?:spans that overlap|repeats of a span)[^|]*\| (\d+)", card)))
    n = sum(len(line["spans"]) for line in lines)
    return [
        verdict("spans tagged + counted", f"{found['spans']} + {lost}", str(n), found["spans"] + lost == n),
        _loss(f"the trainer's step {found['steps']}", found["loss"]),
    ]


def _loss(of: str, loss: float) -> bool:
    return verdict(f"loss of {of}", f"{loss:.2f}", "finite, over 0", 0 < loss < math.inf)


def _dataset(folder: Path, python: Path) -> list[bool]:
    generator, recipe = random.Random(0), _recipe("The training file")
    documents = [*map(_bare, range(BARE)), *(_labelled(n, generator) for n in range(LABELLED))]
    for document in documents:
        document.setdefault("meta", {})["date"] = "unknown" if document is documents[-1] else "2020-01-31"
    _export(folder, _saved(folder / "hard.jsonl", documents), "dataset", "gold")
    found = _found(folder, python, recipe + FINDINGS)
    verdicts = [
        verdict(f"{what} in the zip and the single file", str(found[what]), str(n), found[what] == [n, n])
        for what, n in [("rows", BARE + LABELLED), ("spans", LABELLED), ("marked characters", 4 * LABELLED)]
    ]
    verdicts.append(verdict("QuaPy's error", f"{found['error']:.3f}", "under 0.05", found["error"] < 0.05))
    # Spans alone, with no metadata and with dates for ids.
    dates, span = [f"2020-01-{day}" for day in range(10, 30)], {"start": 0, "end": 1, "category": "Verdict"}
    plain = [{"id": date, "text": f"x{date[-2:]}", "spans": [span]} for date in dates]
    _export(folder, _saved(folder / "plain.jsonl", plain), "dataset", "gold")
    ids = _found(folder, python, recipe.partition("def targets")[0] + DATED_FINDINGS)
    return [*verdicts, verdict("first id, after Parquet is written", ids[0], dates[0], ids == dates)]


def _quapy(folder: Path, python: Path) -> list[bool]:
    with (CORPORA / "dynasent.jsonl").open(encoding="utf-8") as lines:
        documents = random.Random(0).sample(list(map(json.loads, lines)), SENTENCES)
    _export(folder, _saved(folder / "sentences.jsonl", documents), "dataset", "gold")
    found = _found(folder, python, _recipe("The training file") + SHARE_FINDINGS)
    return [
        verdict(
            f"QuaPy's share of {label}",
            f"{share:.2f}",
            f"{true:.2f} ± {MOST_MISS}",
            abs(share - true) <= MOST_MISS,
        )
        for label, (share, true) in found.items()
    ]


def _saved(path: Path, documents: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def _export(folder: Path, corpus: Path, format_: str, into: str, *more: str) -> tuple[list[Any], str]:
    """Unpacks the gold in that format. Returns the lines of its training file, and the zip's card."""
    _run(folder, *ACCORDANT, "importdata", corpus, "--project", corpus.stem)
    export = [*ACCORDANT, "exportdata", "--project", corpus.stem, "--labels", "majority"]
    _run(folder, *export, "-o", "gold.jsonl")
    _run(folder, *export, "--format", format_, "--split", "80/10/10", *more, "-o", "gold.zip")
    with ZipFile(folder / "gold.zip") as archive, (folder / "gold.jsonl").open(encoding="utf-8") as lines:
        archive.extractall(folder / into)
        return list(map(json.loads, lines)), archive.read("README.md").decode()


def _found(folder: Path, python: Path, code: str) -> Any:
    return json.loads(_run(folder, python, "-c", code).splitlines()[-1])


def _bare(number: int) -> dict[str, Any]:
    tie = [
        {"annotator": "simulated-1", "label": "positive"},
        {"annotator": "simulated-2", "label": "negative"},
    ]
    return {"id": f"bare-{number}", "text": f"{number} " + "nothing here " * 230, "annotations": tie}


def _labelled(number: int, generator: random.Random) -> dict[str, Any]:
    label, word = ("positive", "fine") if generator.random() < 0.7 else ("negative", "poor")
    spans = [{"start": 0, "end": 4, "category": "Verdict", "attributes": {"strong": True}}]
    return {
        "id": f"labelled-{number}",
        "text": f"{word} visit {number} 😀",
        "meta": {"year": generator.choice([2020, "unknown"]), "score": number / 2, "tags": ["a"]},
        "annotations": [{"annotator": f"simulated-{n}", "label": label, "spans": spans} for n in (1, 2)],
    }


def _run(folder: Path, *command: str | Path) -> str:
    environment = {
        key: value for key, value in os.environ.items() if key not in ("DATABASE_URL", "REDIS_URL")
    }
    environment |= {
        "ACCORDANT_HOME": str(folder / "home"),
        "DJANGO_SETTINGS_MODULE": "accordant.settings",
        "HF_DATASETS_CACHE": str(folder / "datasets"),
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


if __name__ == "__main__":
    sys.exit(main())
