"""What a project's overview shows: where it stands, the next step, and its latest rounds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from agreement.changes import likest, steps_between
from agreement.comparing import pairs_of
from agreement.current.state import early_report, following
from agreement.headlines import headlines
from agreement.models import Report
from agreement.next_step import after_round, after_set, own_work
from agreement.pooled.outcomes import Outcome
from agreement.pooled.sets import set_figures
from agreement.queries import Stage, history, history_table, measured
from agreement.reliability.grid import grid_of
from agreement.reliability.readiness import Readiness
from agreement.reliability.variables import is_codebook
from agreement.standings import Standing, readiness_of, standings, standings_beyond_table
from annotation.access import visible_rounds
from annotation.models import Round, RoundSet
from annotation.queries import assignable_members, progress, team_progress
from annotation.queue.drawing import waiting_queues
from annotation.queue.models import Queue
from projects.models import Member

LATEST_SHOWN = 5
ROUNDS_IN_GRID = 4


@dataclass(eq=False)
class Entry:
    """A row of the list of rounds. A round in groups, or a trial, is one row."""

    thing: Round | RoundSet
    parts: list[Round] = field(default_factory=list)
    team: Counter[str] = field(default_factory=Counter)  # the counts of `progress`
    own: Counter[str] = field(default_factory=Counter)
    own_round: int | None = None
    report: Report | None = None
    queue: Queue | None = None  # if it has a new document for the member

    @property
    def standing(self) -> Standing | None:
        found = self.report and standings(self.report)
        return found[0] if found else None

    @property
    def readiness(self) -> Readiness | None:
        report = self.report
        return readiness_of(report) if report and is_codebook(report.scheme) else None


def entries(member: Member) -> list[Entry]:
    """The newest first."""
    project = member.project
    sets = {own.pk: Entry(own) for own in project.round_sets.all()}
    own, found = progress(member.assignments.all(), by="round"), list(sets.values())
    queues = {queue.round_id: queue for queue in waiting_queues(member)}
    rounds = visible_rounds(member).select_related("version__guideline", "group", "queue")
    for round_ in rounds.defer("version__instructions", "version__scheme_data"):
        found += [] if round_.part_of_id else [Entry(round_, queue=queues.get(round_.pk))]
        entry = sets[round_.part_of_id] if round_.part_of_id else found[-1]
        entry.parts.append(round_)
        entry.own.update(own.get(round_.pk, {}))
        entry.own_round = round_.pk if round_.pk in own else entry.own_round
    shown = [entry for entry in found if member.is_lead or entry.parts]
    return sorted(shown, key=lambda entry: (entry.thing.created_at, entry.thing.pk), reverse=True)


def for_lead(member: Member, listed: list[Entry]) -> dict[str, Any]:
    """`listed` is not empty."""
    state, newest = following(member.project), listed[0].thing
    early = (
        early_report(newest, member) if isinstance(newest, Round) and newest.pk in state.updating else None
    )
    stages = [stage for stage in history(member.project, member) if not stage.round.part_of_id]
    reports = {report.round_id: report for report in measured(stages)}
    for entry in listed:
        entry.report = reports.get(entry.thing.pk) if isinstance(entry.thing, Round) else None
    latest = listed[0]
    shown = [e for place, e in enumerate(listed) if place < LATEST_SHOWN or e.own["left"] or e.queue]
    _count_team_work([e for e in listed if e in shown or isinstance(e.thing, RoundSet)])
    if latest.own["left"]:
        step = own_work(str(latest.thing), latest.own["left"], latest.own_round)
    elif isinstance(latest.thing, RoundSet):
        step = after_set(latest.thing, latest.team)
    else:
        report = next(stage.report for stage in stages if stage.round == latest.thing)
        team = assignable_members(member.project).filter(pk__in=latest.thing.assignments.values("annotator"))
        step = after_round(latest.thing, latest.team, report, team.exists(), latest.thing.pk in state.stopped)
    latest.report = early or latest.report
    grid = grid_of(stages, ROUNDS_IN_GRID)
    # The grid follows the variables, which leaves the spans to the chart.
    charted = [own for own in reports.values() if not grid or standings_beyond_table(own)]
    return (_figures_of(early) if early else _standing(member, listed, stages)) | {
        "grid": grid,
        "next_step": step,
        "entries": shown,
        "entry_count": len(listed),
        "has_chart": len(charted) > 1,
        "has_reports": bool(reports)
        or any(e.team["submitted"] for e in listed if isinstance(e.thing, RoundSet)),
        "other_chance": history_table(stages)["other_chance"],
        "following": state,
    }


def _count_team_work(listed: list[Entry]) -> None:
    team = team_progress([part for entry in listed for part in entry.parts])
    for entry in listed:
        for part in entry.parts:
            entry.team.update(team.get(part.pk, {}))


def _standing(member: Member, listed: list[Entry], stages: list[Stage]) -> dict[str, Any]:
    """The figures and the verdict of the newest round that has any."""
    for entry in listed:
        if report := entry.report:
            step = likest(steps_between(pairs_of(stages, report)))
            return _figures_of(report) | {"step": step}
        has_ended = entry.team["submitted"] and (entry.thing.in_discussion or not entry.team["left"])
        if isinstance(entry.thing, RoundSet) and has_ended:
            figures = set_figures(entry.thing, member)
            return {"set": entry.thing, "set_figures": figures, "outcomes": _best_first(figures.outcomes)}
    return {}


def _figures_of(report: Report) -> dict[str, Any]:
    if is_codebook(report.scheme):
        beyond = standings_beyond_table(report)
        # Gamma alone is left to the grid, but among other tasks' figures it would be missed.
        linked = [(own, None) for own in beyond] if any(own.key != "gamma" for own in beyond) else []
        return {"report": report, "readiness": readiness_of(report), "standings": linked}
    # Ordered labels are judged by alpha, while the verdict and the chart follow their kappa.
    leading = {own.key: own for own in headlines(report.figures, report.scheme)}
    shown = [(own, leading[own.key] if own.headline.key != own.key else None) for own in standings(report)]
    is_corrected = all(own.headline.is_corrected for own, _ in shown)
    return {"report": report, "standings": shown, "has_uncorrected": not is_corrected}


def _best_first(outcomes: list[Outcome]) -> list[Outcome]:
    return sorted(outcomes, key=lambda own: own.merit, reverse=True)
