"""Reports on texts with many annotators, against their targets. See docs/performance.md.

python -m benchmarks.crowd_speed DATA [--only PART...]
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

from agreement.measures import Document, Span, Submission, measure
from agreement.measures.warming import warm_up
from benchmarks.gamma_speed import CATEGORIES, THIRTY, read_corpus, report_on, within_limits
from benchmarks.timing import Timed, hardware, in_new_process, timed, verdict
from tests.support.site import Site

CORPUS = "d2t-eval-iaa.jsonl"
MOST_TIMES = 12
MOST_SECONDS = 30
EXACT_ANNOTATORS = 10


def simulate(count: int, annotators: int, words: int = 12, mentions: int = 2) -> list[Document]:
    """Annotators who each find 85% of the mentions, get some ends and categories wrong, and add a stray."""
    texts, marks, documents = Random(0), Random(1), []
    for number in range(count):
        own = ["x" * texts.randint(2, 8) for _ in range(words + texts.randrange(4))]
        starts = [0, *accumulate(len(word) + 1 for word in own)]
        slots = texts.sample(range(0, words - 2, 3), mentions)
        truth = [(slot, slot + texts.randint(1, 2), texts.choice(CATEGORIES)) for slot in slots]
        submissions = []
        for annotator in range(annotators):
            found = [
                (
                    first,
                    stop + (marks.random() < 0.2),
                    marks.choice(CATEGORIES) if marks.random() < 0.15 else name,
                )
                for first, stop, name in truth
                if marks.random() < 0.85
            ]
            if marks.random() < 0.1:
                found.append((word := marks.randrange(len(own)), word + 1, marks.choice(CATEGORIES)))
            spans = [Span(starts[first], starts[stop] - 1, name) for first, stop, name in found]
            submissions.append(
                Submission(f"simulated-{annotator}", spans, {"mood": marks.choice(["good", "bad"])})
            )
        documents.append(Document(str(number), " ".join(own), submissions))
    return documents


def multiplied(document: Document, annotators: int) -> Document:
    """Its submissions over and over, with each edge moved by up to five characters."""
    random, submissions = Random(0), []
    for number in range(annotators):
        spans = []
        for start, end, category, *_ in document.submissions[number % len(document.submissions)].spans:
            moved = min(len(document.text) - 1, max(0, start + random.randint(-5, 5)))
            spans.append(
                Span(moved, min(len(document.text), max(moved + 1, end + random.randint(-5, 5))), category)
            )
        submissions.append(Submission(f"simulated-{number}", spans))
    return replace(document, submissions=submissions)


def two_reports(texts: int, annotators: int) -> list[Timed]:
    """A process's first report, which loads the solver, and its second."""
    documents = simulate(texts, annotators)
    runs = [timed(measure, documents) for _ in range(2)]
    return [run._replace(value=run.value["measures"]["gamma"]["exact"]) for run in runs]


def thirty_against_three(work: str, few: Timed, many: Timed) -> bool:
    return verdict(
        f"{work}, 30 annotators against 3",
        f"{many.wall:.2f} s against {few.wall:.2f} s by the clock, {many.wall / few.wall:.1f} times "
        f"({many.cpu / few.cpu:.1f} in processor time), {'exact' if many.value else 'not exact'}",
        f"at most {MOST_TIMES} times",
        many.wall <= MOST_TIMES * few.wall,
    )


def thirty(options: argparse.Namespace) -> Iterator[bool]:
    few, many = (in_new_process(two_reports, options.texts, annotators) for annotators in (3, 30))
    yield thirty_against_three(f"{options.texts} texts in a new process", few[0], many[0])
    yield thirty_against_three(f"{options.texts} texts with the solver loaded", few[1], many[1])


def job_of_report() -> tuple[float, float, bool]:
    """Seconds of the processor and of the clock, in a worker that has warmed up, and whether it is exact."""
    from agreement.actions import request_report
    from annotation.models import Round
    from jobs.queue import run_here

    warm_up()
    report = request_report(Round.objects.get())
    assert report.job
    cpu, wall, job = timed(run_here, report.job)
    assert job.status == "done", job.error
    report.refresh_from_db()
    return cpu, wall, report.result["measures"]["gamma"]["exact"]


def application(options: argparse.Namespace) -> Iterator[bool]:
    """The whole job of a report on SQLite, with its findings and cases."""
    runs = []
    for annotators in 3, 30:
        with tempfile.TemporaryDirectory() as folder:
            site, corpus = Site(Path(folder)), Path(folder) / "corpus.jsonl"
            corpus.write_text("".join(map(corpus_line, simulate(options.texts, annotators))))
            site.run("migrate")
            site.run("importdata", str(corpus), "--project", "Benchmark")
            code = "from benchmarks.crowd_speed import job_of_report; result = job_of_report()"
            runs.append(Timed(*site.evaluate(code)))
    yield thirty_against_three(f"{options.texts} texts in the application", *runs)


def corpus_line(document: Document) -> str:
    annotations = [
        {
            "annotator": own.annotator,
            "label": own.labels["mood"],
            "spans": [dict(zip(("start", "end", "category"), span, strict=False)) for span in own.spans],
        }
        for own in document.submissions
    ]
    return json.dumps({"id": document.id, "text": document.text, "annotations": annotations}) + "\n"


def hundred(options: argparse.Namespace) -> Iterator[bool]:
    real = sorted(
        read_corpus(options.data / CORPUS), key=lambda own: sum(len(s.spans) for s in own.submissions)
    )
    shapes = {
        "One line": simulate(1, 100)[0],
        "A paragraph": simulate(1, 100, words=80, mentions=7)[0],
        "The median real text": multiplied(real[len(real) // 2], 100),
        "The densest real text": multiplied(real[-1], 100),
    }
    for name, document in shapes.items():
        run = timed(measure, [document])
        found = run.value["measures"]["gamma"]
        bounds = found["bounds"] or {side: [found[side]] * 2 for side in ("observed", "expected")}
        (least, most), (low, high) = bounds["observed"], bounds["expected"]
        yield verdict(
            f"{name}, 100 annotators, {run.value['counts']['spans']:,} spans",
            f"{run.wall:.1f} s by the clock, {run.cpu:.1f} s of CPU; gamma {found['value']:.3f}, proven from "
            f"{1 - most / low:.3f} to {1 - least / high:.3f}; observed {least:.3f} to {most:.3f}, "
            f"expected {low:.3f} to {high:.3f}",
            f"{MOST_SECONDS} s",
            run.wall <= MOST_SECONDS,
        )


def real(options: argparse.Namespace) -> Iterator[bool]:
    run = in_new_process(report_on, options.data / CORPUS, THIRTY)
    yield within_limits("d2t-eval-iaa, 30 samples", run, 120, 2000)


def reach(options: argparse.Namespace) -> Iterator[bool]:
    """How many annotators can be aligned exactly, in the real texts and in their chance samples."""
    documents = read_corpus(options.data / CORPUS)
    for count in options.annotators:
        first = [replace(document, submissions=document.submissions[:count]) for document in documents]
        run = timed(measure, first, settings=THIRTY, only=["gamma"])
        found = [document["measures"]["gamma"] for document in run.value["documents"]]
        exact = sum(own["exact"] for own in found)
        observed = sum(not own["bounds"] or len(set(own["bounds"]["observed"])) == 1 for own in found)
        yield verdict(
            f"d2t-eval-iaa, first {count} annotators",
            f"of {len(found)} texts, {observed} exact as observed and {exact} in all 30 samples too, "
            f"{run.cpu:.1f} s of CPU",
            f"exact up to {EXACT_ANNOTATORS} annotators",
            exact == len(found) or count > EXACT_ANNOTATORS,
        )


def main() -> None:
    parts = {part.__name__: part for part in (thirty, application, hundred, real, reach)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"the folder that holds {CORPUS}")
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--texts", type=int, default=50)
    parser.add_argument("--annotators", nargs="+", type=int, default=[10, 14, 20, 29])
    options = parser.parse_args()
    print(hardware(), flush=True)
    warm_up()  # so that compiling is not timed
    results = [met for name in options.only for met in parts[name](options)]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
