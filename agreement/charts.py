import math
from collections import defaultdict
from itertools import groupby
from textwrap import fill
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from agreement.changes import likest, steps
from agreement.headlines import LEADING, Headline, Kappa, category_kappas, headlines, label_kappas, ranked
from agreement.measures.results import Result
from agreement.models import Report
from agreement.queries import Stage, measured
from agreement.reliability.chart import variables_chart
from agreement.reliability.grid import has_codebook
from agreement.reliability.variables import is_codebook
from agreement.standings import standings, standings_beyond_table
from agreement.structure.families import FAMILIES
from agreement.verdicts import Verdict
from common import charts
from guidelines.models import GuidelineVersion

MOST_BARS = 12
MOST_NAMED = 5  # rounds
SCALE = "0 is chance, 1 is perfect"
NOT_CORRECTED = "F1 and the CoNLL score are not corrected for chance."
BROKEN = "Points without a line between them cannot be compared like with like."
UNRANKED = "Grey ones have too little data to rank."
NO_INTERVAL = "A dotted line means no interval: the true value may lie far off."
GREY = "#8a9099"
TESTED = "A dashed line shows what was tested: the work that is alike in both rounds."
HOLLOW = "A hollow point is not exact."


def history_chart(stages: list[Stage], *, small: bool = False) -> str:
    """Each headline measure across the rounds, in the order of their guideline versions.

    A line joins a round to the earlier one that shares its documents or its annotators, if there is one.
    A codebook has too many variables for lines, so they are drawn for its spans and structure, if it has any.
    """
    stages = [stage for stage in stages if not stage.round.part_of_id]
    reports, spans_only = measured(stages), has_codebook(stages)
    if spans_only and not any(map(standings_beyond_table, reports)):
        return variables_chart(reports)
    places = {report: place for place, report in enumerate(reports)}
    series: dict[str, dict[int, Headline]] = defaultdict(dict)
    for report, place in places.items():
        for headline in _leading(report):
            if headline.key in LEADING or not spans_only:
                series[headline.key][place] = headline
    found = steps(stages)
    joined = [likest([step for step in found if step.after == own and step.is_related]) for own in reports]
    is_crowded, is_dense = len(reports) > MOST_NAMED, len(reports) > 20
    # Where there is little room, gamma alone speaks for the spans.
    keys = [
        key
        for key in series
        if not ((small or is_crowded) and key == "fleiss_kappa_tokens" and "gamma" in series)
    ]
    most = 3 if FAMILIES.keys().isdisjoint(keys) else 4
    shown = keys[: (1 if is_crowded else most) if small else len(charts.SERIES_COLORS)]

    def draw(axes: Axes) -> None:
        notes = set() if all(joined[1:]) else {BROKEN}
        notes |= {f"The chart has {len(shown)} of the {len(keys)} measures."} if shown != keys else set()
        for number, (key, color, marker) in enumerate(
            zip(shown, charts.SERIES_COLORS, charts.SERIES_MARKERS, strict=False)
        ):
            # The measures stand side by side, so that intervals do not hide each other.
            shift, points = (number - (len(shown) - 1) / 2) * min(0.2, 0.012 * len(reports)), series[key]
            axes.plot([], [], color=color, marker=marker, label=charts.label(points[max(points)].title))
            measures = {x + shift: headline.measure for x, headline in points.items()}
            _draw_points(axes, measures, color, marker, is_dense=is_dense)
            notes |= set() if all(own["exact"] for own in measures.values()) else {HOLLOW}
            changes = []
            for step in filter(None, joined):
                ends, verdict = [places[step.before], places[step.after]], step.verdicts.get(key)
                if verdict and verdict.direction != "incomparable" and points.keys() >= set(ends):
                    own = [points[end].measure["value"] or 0 for end in ends]
                    changes.append(_change(f"line-{key}-{ends[0]}", [x + shift for x in ends], own, verdict))
                elif points.keys() >= set(ends):
                    notes.add(BROKEN)
            _draw_changes(axes, changes, color, is_dense=is_dense)
            notes |= {TESTED for own in changes if own.is_dashed}
        _label_versions(axes, reports, 54 if small else 80)
        axes.set_ylim(min(0, axes.get_ylim()[0]), 1.03)
        is_corrected = all(own.is_corrected for key in shown for own in series[key].values())
        notes |= set() if is_corrected else {NOT_CORRECTED}
        axes.set_ylabel(SCALE if is_corrected else "1 is perfect", fontsize=9 if small else 10)
        caption = " ".join(["Bars are 95% intervals.", *sorted(notes)])
        axes.set_xlabel(fill(caption, 100 if small else 130), fontsize=8 if small else 9)
        if series:
            axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=most, borderaxespad=0, fontsize=9)

    return charts.svg(draw, width=6.4, height=2.7) if small else charts.svg(draw)


def _draw_points(
    axes: Axes, measures: dict[float, Result], color: str, marker: str, *, is_dense: bool
) -> None:
    """Like points are drawn in one call, since each call takes milliseconds."""
    for is_exact in True, False:
        if alike := {x: own for x, own in measures.items() if own["exact"] == is_exact}:
            style = _point(next(iter(alike.values())), color)
            style.update({"markersize": 4} if is_dense else {})
            values = [own["value"] or 0 for own in alike.values()]
            axes.plot(list(alike), values, linestyle="", marker=marker, **style)
    if bars := [(x, *own["interval"]) for x, own in measures.items() if own["interval"]]:
        xs, lows, highs = zip(*bars, strict=True)
        axes.vlines(xs, lows, highs, color=color, alpha=0.35, linewidth=1.5 if is_dense else 3)


def _label_versions(axes: Axes, reports: list[Report], letters: int) -> None:
    """A few rounds are named. Of many, each version is a band, named if the axis's `letters` allow."""
    axes.set_xlim(-0.5, max(len(reports), 1) - 0.5)
    if len(reports) <= MOST_NAMED:
        width = letters // max(len(reports), 1)
        names = [[_version_label(own.round.version, "Version "), own.round.name] for own in reports]
        axes.set_xticks(
            range(len(reports)), ["\n".join(charts.label(n, width) for n in own) for own in names]
        )
        return
    ticks, bands, free_from = dict[float, str](), [], -math.inf
    for number, (version, own) in enumerate(groupby(range(len(reports)), lambda x: reports[x].round.version)):
        xs = list(own)
        if number % 2:
            bands.append([(xs[0] - 0.5, 0), (xs[0] - 0.5, 1), (xs[-1] + 0.5, 1), (xs[-1] + 0.5, 0)])
        name, middle = charts.label(_version_label(version, "v"), 14), (xs[0] + xs[-1]) / 2
        reach = (len(name) + 1) / 2 * len(reports) / letters
        if middle - reach >= free_from:
            ticks[middle], free_from = name, middle + reach
    shading = PolyCollection(bands, color=GREY, alpha=0.1, linewidth=0, transform=axes.get_xaxis_transform())
    axes.add_collection(shading, autolim=False)
    axes.set_xticks(list(ticks), list(ticks.values()))


def _version_label(version: GuidelineVersion, prefix: str) -> str:
    return f"v{version.number} {version.guideline}" if version.guideline_id else f"{prefix}{version.number}"


class _Change(NamedTuple):
    """The line from one round to the next, which runs between the figures that were tested."""

    gid: str
    ends: list[float]
    values: list[float]
    is_dashed: bool


def _change(gid: str, ends: list[float], own: list[float], verdict: Verdict) -> _Change:
    values = [verdict.before or 0.0, verdict.after or 0.0]
    if all(abs(value - whole) < 0.005 for value, whole in zip(values, own, strict=True)):
        return _Change(gid, ends, values, is_dashed=False)
    return _Change(gid, [ends[0] + 0.08, ends[1] - 0.08], values, is_dashed=True)


def _draw_changes(axes: Axes, changes: list[_Change], color: str, *, is_dense: bool) -> None:
    """Many like lines are drawn as one with gaps, since each takes milliseconds."""
    kinds = [[own for own in changes if own.is_dashed == is_dashed] for is_dashed in (False, True)]
    for alike in filter(None, kinds if is_dense else [[own] for own in changes]):
        xs = [x for own in alike for x in (*own.ends, math.nan)][:-1]
        ys = [y for own in alike for y in (*own.values, math.nan)][:-1]
        dashes: dict[str, Any] = {"linestyle": "--", "marker": "|", "markersize": 9}
        axes.plot(xs, ys, color=color, gid=alike[0].gid, **(dashes if alike[0].is_dashed else {}))


def round_chart(report: Report) -> str:
    """The measures that were judged, and under them the kappa of the most used categories and labels.

    A codebook's chart has the rows of its reliability table instead.
    """
    if is_codebook(report.scheme):
        return variables_chart([report], has_labels=True)
    tasks, threshold = standings(report), report.round.project.threshold
    judged = [task.headline for task in tasks if task.is_charted]
    overall, groups = [Kappa(own.title, own.measure, True) for own in judged], _groups(report)
    parts = [kappa for group in groups for kappa in group]
    # The best and the worst are always there, since the report names them.
    named = [kappa for known in map(ranked, groups) for kappa in known[:1] + known[1:][-1:]]
    chosen = (named + [kappa for kappa in parts if kappa not in named])[:MOST_BARS]
    shown = ranked(chosen) + [kappa for kappa in chosen if not kappa.is_telling]
    rows = overall + shown

    notes = [f"{SCALE}, and the dashed line is {threshold}."]
    notes += ["Bars are 95% intervals."] if any(row.measure["interval"] for row in rows) else []
    notes += [] if all(row.measure["exact"] for row in rows) else [HOLLOW]
    if shown:
        nouns = " and ".join(["categories"] * bool(groups[0]) + ["labels"] * any(groups[1:]))
        some = f"{len(shown)} of the {len(parts)} {nouns}, chiefly the most used"
        notes.append(f"In plain type: kappa for {some if len(parts) > len(shown) else f'single {nouns}'}.")
    notes += [] if all(row.is_telling for row in rows) else [UNRANKED]
    notes += [] if all(row.measure["interval"] for row in rows) else [NO_INTERVAL]

    def draw(axes: Axes) -> None:
        places = [y + 0.5 * (y >= len(overall)) for y in range(len(rows))]
        axes.axvline(threshold, color=GREY, linestyle="--", linewidth=1)
        for y, (_, measure, is_telling) in zip(places, rows, strict=True):
            color = charts.SERIES_COLORS[y >= len(overall)] if is_telling else GREY
            axes.plot(measure["value"] or 0, y, marker="o", **_point(measure, color))
            if measure["interval"]:
                low, high = measure["interval"]
                axes.hlines(y, low, high, color=color, alpha=0.35, linewidth=4)
            else:
                axes.axhline(y, color=color, linestyle=":", linewidth=2)
        axes.set_yticks(places, [charts.label(row.name, 32) for row in rows])
        for text in axes.get_yticklabels()[: len(overall)]:
            text.set_fontweight("bold")
        axes.set_ylim(max(places, default=0) + 0.7, -0.7)
        axes.set_xlim(min(0, axes.get_xlim()[0]), 1.02)
        axes.set_xlabel(fill(" ".join(notes), 95), fontsize=9)

    return charts.svg(draw, height=1.25 + 0.24 * len(rows))


def _groups(report: Report) -> list[list[Kappa]]:
    """The kappas of the categories, then of the question's labels."""
    given = report.figures.get("given_categories")
    categories = (
        label_kappas(given) if given and not report.measures_spans else category_kappas(report.figures)
    )
    return [categories, *map(label_kappas, report.figures["questions"].values())]


def _leading(report: Report) -> list[Headline]:
    found = headlines(report.figures, report.scheme)
    return [headline for headline in found if headline.leads and headline.measure["value"] is not None]


def _point(measure: Result, color: str) -> dict[str, Any]:
    if measure["exact"]:
        return {"color": color}
    return {"color": color, "markerfacecolor": "none", "markersize": 9, "markeredgewidth": 1.5}
