"""The whole job of a report on a codebook of 12 variables and 3 coders, in one process on SQLite.

python -m benchmarks.codebook_speed [DOCUMENTS]

The second report is on a rerun under the next version, so its job also compares the two.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import hardware, peak_megabytes, timed, verdict
from tests.support.site import Site

IMPORT = "from benchmarks.codebook_speed import add_round, after_a_resubmission, report_on;"
SECONDS, MEGABYTES = 20, 500
ROUNDS = {"The first report": 0.15, "The report on a rerun": 0.05}  # with how often the coders slip


def add_round(documents: int, name: str) -> None:
    from django.db import transaction

    from benchmarks.simulated_codebook import QUESTIONS, simulated_round
    from projects.models import Project

    with transaction.atomic():
        project = Project.objects.get_or_create(name="Benchmark", is_simulated=True)[0]
        simulated_round(project, documents, {own["id"]: ROUNDS[name] for own in QUESTIONS}, name)


def report_on(name: str) -> tuple[float, float, float]:
    """Seconds of the processor and of the clock, and the peak of the process's memory in MB."""
    from agreement.actions import request_report
    from annotation.models import Round
    from jobs.queue import run_here

    report = request_report(Round.objects.get(name=name))
    assert report.job
    cpu, wall, job = timed(run_here, report.job)
    assert job.status == "done", job.error
    return cpu, wall, peak_megabytes()


def after_a_resubmission(name: str) -> float:
    """Seconds by the clock. The first report only loads what a running worker would already have."""
    from annotation.actions.rounds import note_changed_submissions
    from annotation.models import Round

    round_ = Round.objects.get(name=name)
    for assignment in round_.assignments.order_by("pk")[:2]:
        assignment.submission["answers"]["claims"] = (assignment.submission["answers"]["claims"] + 1) % 20
        assignment.revision += 1
        assignment.save()
        note_changed_submissions(round_.pk)
        _, wall, _ = report_on(name)
    return wall


def main(documents: int) -> bool:
    print(hardware())
    met = []
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run("migrate")
        for name in ROUNDS:
            site.evaluate(f"{IMPORT} add_round({documents}, {name!r})")
            (cpu, wall, memory), again = site.evaluate(
                f"{IMPORT} result = report_on({name!r}), after_a_resubmission({name!r})"
            )
            figure, target = (
                f"{wall:.1f} s, {cpu:.1f} s of CPU, {memory:.0f} MB",
                f"{SECONDS} s, {MEGABYTES} MB",
            )
            met.append(verdict(name, figure, f"{target} for 10,000", wall < SECONDS and memory < MEGABYTES))
            print(f"       After one more submission: {again:.1f} s")
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
