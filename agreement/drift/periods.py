"""Cutting a round into periods, and pooling each from the sums that the report has for its documents."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise

from django.db.models import Max, Min
from typing_extensions import TypedDict

from agreement.headlines import Headline, headlines
from agreement.inputs import questions_of, structure_of
from agreement.measures.chance.sampling import Pulse
from agreement.measures.inputs import Settings
from agreement.measures.pooling.figures import pool_figures
from agreement.measures.pooling.ledger import Ledger
from agreement.measures.scope import GIVEN, ON_LABELS, ON_STRUCTURE
from agreement.structure.families import documents_with, families_in
from annotation.assistance.reliability import measured_submissions
from annotation.models import Round
from annotation.pooled import FEWEST_POOLED
from common.errors import Refusal
from guidelines.scheme import Scheme

FEWEST_PERIODS, MOST_PERIODS = 3, 8
SMALLEST_PERIOD = 20  # documents
SHORTEST_TIME = timedelta(hours=1)


class Period(TypedDict):
    first: str
    last: str
    documents: int


class Point(TypedDict):
    value: float | None
    interval: list[float] | None


class Series(TypedDict):
    key: str
    title: str
    points: list[Point]  # one for each period


class Drift(TypedDict):
    periods: list[Period]
    measures: list[Series]


def check_drift(drift: Drift) -> None:
    """For one that comes from an archive."""
    try:
        times = [
            datetime.fromisoformat(time) for own in drift["periods"] for time in (own["first"], own["last"])
        ]
    except ValueError:
        times = []
    fit = (
        len(series["points"]) == len(drift["periods"])
        and all(len(point["interval"] or [0, 0]) == 2 for point in series["points"])
        for series in drift["measures"]
    )
    if not (times and all(time.tzinfo for time in times) and all(fit)):
        raise Refusal("Agreement over time needs periods with their times, and a figure for each period.")


def completion_times(round_: Round) -> dict[str, datetime]:
    """By a document's name, its last submission. Nobody knows when imported work was done."""
    submitted = measured_submissions(round_).values_list("document__name")
    rows = submitted.annotate(last=Max("submitted_at"), edits=Min("revision")).filter(edits__gt=0)
    return {name: last for name, last, _ in rows if last}


def drift_of(
    ledger_of: Callable[[list[str]], Ledger],
    times: Mapping[str, datetime],
    scheme: Scheme,
    settings: Settings,
    samples: int,
    pulse: Pulse = lambda: None,
) -> Drift | None:
    """None if there is too little to go on. `samples` is how many chance samples the whole round used."""
    compared = sorted(times, key=lambda name: (times[name], name))
    count = min(MOST_PERIODS, len(compared) // SMALLEST_PERIOD)
    if count < FEWEST_PERIODS or times[compared[-1]] - times[compared[0]] < SHORTEST_TIME:
        return None
    cuts = [len(compared) * number // count for number in range(count + 1)]
    periods, found = [], []
    for part in (compared[start:end] for start, end in pairwise(cuts)):
        pulse()
        first, last = (times[own].isoformat() for own in (part[0], part[-1]))
        periods.append(Period(first=first, last=last, documents=len(part)))
        found.append(_measured(ledger_of(part), scheme, replace(settings, samples=samples or None)))
    measures = [
        Series(key=key, title=headline.title, points=[_point(own[key]) for own in found])
        for key, headline in found[0].items()
        if all(key in own for own in found)
        and sum(own[key].measure["value"] is not None for own in found) >= FEWEST_PERIODS
    ]
    return Drift(periods=periods, measures=measures) if measures else None


def _measured(ledger: Ledger, scheme: Scheme, settings: Settings) -> dict[str, Headline]:
    """Each task's leading measure, unless it rests on so few documents that it could give an answer away."""
    figures = pool_figures(
        ledger,
        questions=questions_of(scheme),
        structure=structure_of(scheme),
        settings=settings,
        only=["gamma", *ON_LABELS, *ON_STRUCTURE, GIVEN],
        in_brief=True,
    )
    behind = {"gamma": len(ledger.compared)}
    behind |= {own.key: documents_with(own, ledger) for own in families_in(figures)}
    behind |= {own.id: figures["questions"][own.name]["items"] for own in scheme.questions}
    return {own.key: own for own in headlines(figures, scheme) if behind.get(own.key, 0) >= FEWEST_POOLED}


def _point(headline: Headline) -> Point:
    return Point(value=headline.measure["value"], interval=headline.measure["interval"])
