"""What the report pages and the standalone file both show."""

from typing import Any, NamedTuple

from agreement import tables
from agreement.anchoring.showing import anchoring_in
from agreement.changes import likest, steps
from agreement.enough import State
from agreement.findings.advice import of_question
from agreement.findings.matrix import Matrix, matrices
from agreement.findings.source_shares import sources_of
from agreement.headlines import category_kappas, label_kappas, most_and_least
from agreement.measures.pooling.people import between_pairs
from agreement.methods import methods
from agreement.models import Report
from agreement.queries import Stage, history_table
from agreement.reliability.files import paper
from agreement.reliability.grid import grid_of
from agreement.reliability.table import is_incomplete, rows_of, with_labels
from agreement.reliability.variables import is_codebook
from agreement.standings import readiness_of, standings
from agreement.structure.families import FAMILIES
from agreement.structure.tables import amounts_table, parts_of
from annotation.doubted import caution_about
from guidelines.queries import rating_summaries
from projects.models import Project
from projects.thresholds import CUSTOMARY

ROUNDS_IN_FULL = 8  # that the grid of variables shows, where it has a page's whole width
MOST_UNFOLDED = 2  # With more questions and categories than this, their tables share one part of the page.


def across_versions(project: Project, stages: list[Stage]) -> dict[str, Any]:
    found = steps(stages)[::-1]
    grid = grid_of(stages, ROUNDS_IN_FULL)
    return {
        "history": history_table(stages, spans_only=grid is not None),
        "grid": grid,
        "steps": found,
        "latest_step": likest([step for step in found if step.after == found[0].after]),
        "rating_summaries": rating_summaries(project),
    }


class Choices(NamedTuple):
    """The categories, or one question's labels."""

    subject: str
    gist: str
    table: tables.Table
    matrix: Matrix | None


def of_round(report: Report, most_rows: int) -> dict[str, Any]:
    """The tables of people are cut at `most_rows`, and each comes with its full length."""
    people = [tables.pairs_table(report), tables.annotators_table(report), amounts_table(report)]
    choices = _choices(report)
    return _first_screen(report) | {
        **_reliability(report),
        "is_many": len(choices) > MOST_UNFOLDED,
        "report": report,
        "round": report.round,
        "sources": sources_of(report),
        "choices": choices,
        "structure_parts": parts_of(report),
        "people_tables": [(t._replace(rows=t.rows[:most_rows]), len(t.rows)) for t in people if t.rows],
        "measures_table": tables.measures_table(report),
        "methods": methods(report),
        "by_doubt": caution_about(report.round),
        "anchoring": anchoring_in(report),
    }


def of_early_report(report: Report) -> dict[str, Any]:
    """The first screen's figures alone. What the advice and the details need stays the last report's."""
    shown = _first_screen(report) | _reliability(report)
    del shown["all_enough"], shown["has_value"]
    return shown | {"early": report, "by_doubt": caution_about(report.round)}


def _reliability(report: Report) -> dict[str, Any]:
    scheme = report.scheme
    if not is_codebook(scheme):
        return {}
    lines = list(with_labels(rows_of(report)))
    return {
        "readiness": readiness_of(report),
        "lines": lines,
        "rare": [(row, of_set) for row, of_set in lines if row.rarity],
        "has_sets": any(of_set for _, of_set in lines),
        "is_incomplete": is_incomplete(report),
        "paper": paper(report),
    }


def _first_screen(report: Report) -> dict[str, Any]:
    tasks, has_table = standings(report), is_codebook(report.scheme)
    measures = [task.headline.measure for task in tasks]
    return {
        "standings": [task for task in tasks if task.key in ("gamma", *FAMILIES) or not has_table],
        "threshold": report.round.project.threshold,
        "customary": CUSTOMARY,
        "has_value": any(task.is_charted for task in tasks),
        "has_threshold": any(task.is_charted and task.judgement.state != State.NOT_JUDGED for task in tasks),
        "has_interval": any(measure["interval"] for measure in measures),
        "all_enough": all(task.judgement.state == State.ENOUGH for task in tasks),
        "between_pairs": between_pairs(report.figures["counts"], report.people["pairs"]),
    }


def _choices(report: Report) -> list[Choices]:
    scheme, figures = report.scheme, report.figures
    confusions = {matrix.question and matrix.question.id: matrix for matrix in matrices(report)}
    subjects: list[tuple[str | None, str, str]] = []
    if report.measures_spans:
        subjects.append((None, "Categories", most_and_least(category_kappas(figures), "categories")))
    elif given := figures.get("given_categories"):
        subjects.append((None, "Categories", most_and_least(label_kappas(given), "categories")))
    for question in filter(lambda own: own.labels, scheme.questions):
        gist = most_and_least(label_kappas(figures["questions"][question.name]), "labels")
        subjects.append((question.id, f"Labels{of_question(question)}", gist))
    return [
        Choices(subject, gist, table, confusions.get(key))
        for (key, subject, gist), table in zip(subjects, tables.category_tables(report), strict=True)
    ]
