"""Gamma's speed and memory against their targets, beside pygamma-agreement. See docs/performance.md.

python -m benchmarks.gamma_speed DATA [--only PART...]
"""

import argparse
import csv
import json
import math
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any

from agreement.measures import (
    Document,
    Settings,
    Span,
    Submission,
    best_alignment,
    gamma,
    measure,
    using_cores,
)
from benchmarks.timing import Timed, hardware, in_new_process, peak_megabytes, timed, verdict

ROOT = Path(__file__).resolve().parents[1]
SPEED_UPS = {"3by100": 500, "2by1000": 500, "3by500": 500, "5by100": 150}
BY_THE_CLOCK = ("3by100", "2by1000", "3by500")  # The other would take the peer over a minute.
THIRTY = Settings(samples=30)
MOST_COST_OF_MIXING = 1.3  # times that of shuffling
PEER_SAMPLES = 8
# Enough to know each side's expected disorder to about 0.5%.
SAMPLES = {"3by100": 500, "2by1000": 4000, "3by500": 2500, "5by100": 1000}
CATEGORIES = ["Person", "Place", "Group", "Time"]


def read_continuum(path: Path) -> Document:
    spans = defaultdict(list)
    with path.open(newline="") as file:
        for annotator, category, start, end in filter(None, csv.reader(file)):
            spans[annotator].append(Span(float(start), float(end), category))
    return Document(path.stem, "", [Submission(name, own) for name, own in spans.items()])


def read_corpus(path: Path) -> list[Document]:
    def submission(entry: dict[str, Any]) -> Submission:
        spans = [Span(span["start"], span["end"], span["category"]) for span in entry.get("spans", [])]
        return Submission(entry["annotator"], spans)

    with path.open(encoding="utf-8") as file:
        lines = [json.loads(line) for line in file]
    return [Document(line["id"], line["text"], list(map(submission, line["annotations"]))) for line in lines]


def simulate(count: int, words: int) -> list[Document]:
    """Three annotators who each find 85% of the mentions, and get some ends and categories wrong."""
    random, documents = Random(0), []
    for number in range(count):
        starts = random.sample(range(words - 4), words // 10)
        mentions = [(start, start + random.randint(1, 3), random.choice(CATEGORIES)) for start in starts]
        submissions = []
        for annotator in "abc":
            spans = [
                Span(
                    6 * start,
                    6 * (end + (random.random() < 0.2)) - 1,
                    random.choice(CATEGORIES) if random.random() < 0.15 else category,
                )
                for start, end, category in mentions
                if random.random() < 0.85
            ]
            submissions.append(Submission(annotator, spans, {"mood": random.choice(["good", "bad"])}))
        documents.append(Document(str(number), "lorem " * words, submissions))
    return documents


def ask_peer(python: Path, *requests: tuple[str, Path, int]) -> Iterator[dict[str, Any]]:
    """Each request is a task, a continuum and a number of samples."""
    listed = json.dumps([(task, str(path.absolute()), samples) for task, path, samples in requests])
    command = [str(python.absolute()), "-m", "benchmarks.pygamma_peer", listed]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT) as peer:
        yield from map(json.loads, peer.stdout or ())
    if peer.returncode:
        raise subprocess.CalledProcessError(peer.returncode, command)


def our_disorder(sample: dict[str, Any]) -> Any:
    return best_alignment([[Span(*span) for span in own] for own in sample["spans"]])["disorder"]


def speed(options: argparse.Namespace) -> Iterator[bool]:
    paths = {name: options.data / "continua" / f"{name}.csv" for name in options.continua}
    requests = [
        ("gamma", path, 30) if name in BY_THE_CLOCK else ("align", path, PEER_SAMPLES)
        for name, path in paths.items()
    ]
    answers = list(ask_peer(options.peer, *requests))
    for name, path in paths.items():
        peer = [answer for answer in answers if Path(answer["path"]).stem == name]
        # The peer shuffles, so that is what counts.
        ours, mixing = (our_gamma(read_continuum(path), chance) for chance in ("shuffle", "mix"))
        cpu, wall = (fmean(answer[clock] for answer in peer) for clock in ("cpu", "wall"))
        if name in BY_THE_CLOCK:
            work, times = "a whole gamma by the clock", wall / ours.wall
            figure = f"{ours.wall * 1000:.1f} ms against {wall:.1f} s, {times:.0f} times faster "
            figure += f"({cpu / ours.cpu:.0f} in CPU); under mix {mixing.wall * 1000:.1f} ms, "
            figure += f"{wall / mixing.wall:.0f} times"
        else:
            work, times = "each sample in CPU", 30 * cpu / ours.cpu
            figure = f"{ours.cpu * 1000 / 30:.2f} ms against {cpu * 1000:.0f} ms, {times:.0f} times faster; "
            figure += f"under mix {mixing.cpu * 1000 / 30:.2f} ms, {30 * cpu / mixing.cpu:.0f} times"
        exact = ours.value and mixing.value
        excess = max(answer["disorder"] / our_disorder(answer) - 1 for answer in peer)
        figure += f"; {'exact' if exact else 'not exact'}, and the peer up to {excess:+.3%} from that"
        target = SPEED_UPS[name]
        yield verdict(f"{name}, {work}", figure, f"exact, {target} times faster", exact and times >= target)


def our_gamma(document: Document, chance: str) -> Timed:
    """The mean times of a whole call over twenty seeds, and whether all were exact."""
    settings = replace(THIRTY, chance=chance)
    gamma([document], settings)
    runs = [timed(gamma, [document], replace(settings, seed=seed)) for seed in range(1, 21)]
    cpu, wall, found = zip(*runs, strict=True)
    return Timed(fmean(cpu), fmean(wall), all(own["exact"] for own in found))


def cores(options: argparse.Namespace) -> Iterator[bool]:
    """The same call on one core and on all."""
    measure(simulate(20, 40), settings=THIRTY)
    crowd = [
        replace(d, submissions=d.submissions[:12]) for d in read_corpus(options.data / "d2t-eval-iaa.jsonl")
    ]
    rounds = {
        "3by500, 3,000 samples": (
            [read_continuum(options.data / "continua/3by500.csv")],
            Settings(samples=3000),
        ),
        "d2t-eval-iaa, first 12 annotators": (crowd, THIRTY),
        "10,000 short documents": (simulate(10_000, 40), Settings()),
    }
    for name, (documents, settings) in rounds.items():
        shared = timed(measure, documents, settings=settings)
        with using_cores(1):
            alone = timed(measure, documents, settings=settings)
        is_same = shared.value == alone.value
        figure = f"{shared.wall:.2f} s against {alone.wall:.2f} s on one core, "
        figure += "the same result" if is_same else "another result"
        yield verdict(name, figure, "faster, the same result", is_same and shared.wall < alone.wall)


def expected(options: argparse.Namespace) -> Iterator[bool]:
    """The peer draws its own samples. Aligning so many would take it too long, so our solver does that."""
    for name, samples in SAMPLES.items():
        path = options.data / "continua" / f"{name}.csv"
        disorders = [our_disorder(sample) for sample in ask_peer(options.peer, ("draw", path, samples))]
        theirs, their_error = fmean(disorders), 1.96 * stdev(disorders) / math.sqrt(samples)
        ours = gamma([read_continuum(path)], Settings(samples=samples, chance="shuffle"))
        difference = ours["expected"] / theirs - 1
        error = math.hypot(their_error, ours["expected_error"]) / theirs
        yield verdict(
            f"{name}, expected disorder",
            f"{ours['expected']:.4f} against {theirs:.4f}, {difference:+.2%} ± {error:.2%}",
            "within 2%, sampling error included",
            abs(difference) + error <= 0.02,
        )


def chance(options: argparse.Namespace) -> Iterator[bool]:
    """The default chance model against `shuffle`, each with as many samples as its precision takes."""
    rounds = {name: [read_continuum(options.data / "continua" / f"{name}.csv")] for name in SPEED_UPS}
    rounds |= {
        name: read_corpus(options.data / f"{name}.jsonl") for name in ("qtrack-round1", "d2t-eval-test")
    }
    crowd = read_corpus(options.data / "d2t-eval-iaa.jsonl")
    rounds["d2t-eval-iaa, first 6 annotators"] = [replace(d, submissions=d.submissions[:6]) for d in crowd]
    rounds["1,000 short documents"] = simulate(1000, 40)
    for name, documents in rounds.items():
        figures, ratios = [], []
        for what, only in ("gamma alone", ["gamma"]), ("whole report", None):
            both = Settings(), Settings(chance="shuffle")
            turns = [
                [timed(measure, documents, settings=own, only=only).cpu for own in both] for _ in range(3)
            ]
            mixing, shuffling = map(min, zip(*turns, strict=True))
            ratios.append(mixing / shuffling)
            figures.append(f"{what} {mixing:.2f} s of CPU against {shuffling:.2f} s, {ratios[-1]:.2f} times")
        target = f"at most {MOST_COST_OF_MIXING} times"
        yield verdict(
            f"{name}, mix against shuffle", "; ".join(figures), target, max(ratios) <= MOST_COST_OF_MIXING
        )


def report_on(source: Path | tuple[int, int], settings: Settings) -> Timed:
    """Time a whole report on a corpus file or on simulated documents, once the solver is loaded."""
    documents = read_corpus(source) if isinstance(source, Path) else simulate(*source)
    measure(simulate(20, 40), settings=THIRTY)
    # Many documents would be shared with other processes, whose time and memory are not counted.
    with using_cores(None if isinstance(source, Path) else 1):
        run = timed(measure, documents, settings=settings)
    facts = {"gamma": run.value["measures"]["gamma"], "spans": run.value["counts"]["spans"]}
    return run._replace(value=facts | {"megabytes": peak_megabytes()})


def two_sizes(small: tuple[int, int], large: tuple[int, int], settings: Settings) -> list[Timed]:
    """The median of three runs at each size, taken in turns so that a busy spell hits both."""
    turns = [[in_new_process(report_on, size, settings) for size in (small, large)] for _ in range(3)]
    return [sorted(runs, key=lambda run: run.cpu)[1] for runs in zip(*turns, strict=True)]


def within_limits(work: str, run: Timed, seconds: int, megabytes: int) -> bool:
    found = run.value["gamma"]
    return verdict(
        f"{work}, {run.value['spans']:,} spans, whole report",
        f"{run.cpu:.1f} s of CPU, {run.wall:.1f} s by the clock, {run.value['megabytes']:.0f} MB, "
        f"gamma {found['value']:.3f}, {'exact' if found['exact'] else found['bounds']}",
        f"{seconds} s and {megabytes} MB",
        run.wall < seconds and run.value["megabytes"] < megabytes,
    )


def in_proportion(work: str, small: Timed, large: Timed) -> bool:
    figure = f"{small.cpu:.2f} s to {large.cpu:.2f} s of CPU, {large.cpu / small.cpu:.1f} times"
    figure += f" ({large.wall / small.wall:.1f} by the clock)"
    return verdict(work, figure, "at most 12 times", large.cpu <= 12 * small.cpu)


def many(options: argparse.Namespace) -> Iterator[bool]:
    small, large = two_sizes((1000, 40), (10_000, 40), Settings())
    yield within_limits("10,000 short documents", large, 60, 1000)
    yield in_proportion("1,000 to 10,000 documents", small, large)


def long(options: argparse.Namespace) -> Iterator[bool]:
    small, large = two_sizes((1, 10_000), (1, 100_000), THIRTY)
    yield in_proportion("One document, 10,000 to 100,000 words", small, large)


def main() -> None:
    parts = {part.__name__: part for part in (speed, cores, expected, chance, many, long)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds continua/ and d2t-eval-iaa.jsonl")
    parser.add_argument("--peer", type=Path, default=ROOT / ".venv-peers/bin/python")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--continua", nargs="+", choices=SPEED_UPS, default=list(SPEED_UPS), help="for speed")
    options = parser.parse_args()
    if {"speed", "expected"} & set(options.only) and not options.peer.exists():
        parser.error(f"{options.peer} does not exist. benchmarks/requirements.txt says how to make it.")
    print(hardware(), flush=True)
    results = [met for name in options.only for met in parts[name](options)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
