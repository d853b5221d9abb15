"""`{% load judging %}`: what other pages show of a judgement. Without a run, a tag shows nothing."""

from typing import Any

from django import template
from django.utils.http import urlencode

from agreement.hiding_names import hide_guideline_name
from annotation.models import Round
from common.filters import shown_difference
from predictions.judging.against_gold import AtVersion
from predictions.judging.disagreements import Group
from predictions.judging.methods import methods, stated
from predictions.judging.models import Judgement
from predictions.judging.queries import judged_runs, rounds_that_judge, rounds_with_runs
from predictions.judging.showing import TITLES, Row, Shown, shown_judgement
from predictions.judging.wording import said_once
from predictions.models import Run
from projects.models import Member, Project

register = template.Library()
register.filter(stated)


@register.filter
def shown_change(rows: list[AtVersion], index: int) -> float | None:
    """From the row before the one at `index`."""
    before, after = (row["score"]["value"] for row in rows[index - 1 : index + 1])
    return None if before is None or after is None else shown_difference(before, after)


@register.filter
def has_models(round_: Round) -> bool:
    return judged_runs(round_).exists()


@register.filter
def measure_title(name: str) -> str:
    return TITLES[name]


@register.filter
def reasons(rows: list[Row]) -> list[tuple[str, list[str]]]:
    """Why some of the runs in a table have no verdict."""
    return said_once([(row.run.model, row.test["reason"]) for row in rows if not row.figures["reason"]])


@register.filter
def gold_reasons(rows: list[Row]) -> list[tuple[str, list[str]]]:
    """Why some of them have no score against gold."""
    judged = (row for row in rows if not row.figures["reason"])
    return said_once([(row.run.model, row.against_gold["reason"]) for row in judged])


@register.filter
def as_query(group: Group) -> str:
    return urlencode(group.filters)


@register.inclusion_tag("predictions/judging/_beside_report.html")
def models_beside(
    round_: Round, member: Member | None, standalone: bool = False, hides_names: bool = False
) -> dict[str, Any]:
    if not (runs := list(judged_runs(round_))):
        return {}
    for run in runs if hides_names else ():
        hide_guideline_name(run.version)
    shown = shown_judgement(round_, member, runs)
    paragraphs = [methods(own, round_) for own in shown.runs if own.found["documents"]] if standalone else []
    sources = sorted({source for own in paragraphs for source in own.sources})
    return {
        "round": round_,
        "shown": shown,
        "standalone": standalone,
        "methods": paragraphs,
        "sources": sources,
    }


@register.inclusion_tag("predictions/judging/_of_run.html")
def run_judged(run: Run, member: Member) -> dict[str, Any]:
    rounds = list(rounds_that_judge(run))
    judged = set(Judgement.objects.filter(round__in=rounds).values_list("round", flat=True))
    # A run may be on the documents of very many rounds, of which few have been judged.
    shown = [
        shown_judgement(own, member, [run])
        if own.pk in judged
        else Shown(Judgement(round=own), False, False, [], runs=[], waiting=[run], withheld=[])
        for own in rounds
    ]
    return {"run": run, "rounds": list(zip(rounds, shown, strict=True))}


@register.inclusion_tag("predictions/judging/_rounds.html")
def rounds_with_models(project: Project) -> dict[str, Any]:
    return {"rounds": list(rounds_with_runs(project.pk, project.runs.filter(draft__isnull=True)))}
