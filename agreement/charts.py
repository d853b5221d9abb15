from collections import defaultdict
from itertools import cycle

from matplotlib.axes import Axes

from agreement.headlines import Headline, headlines
from agreement.queries import Stage
from common import charts


def history_chart(stages: list[Stage]) -> str:
    """Each headline measure across the rounds, in the order of their guideline versions."""
    measured = [(round_, report.result) for round_, report in stages if report and report.result]
    measured = [(round_, result) for round_, result in measured if result["counts"]["compared_documents"]]
    series: dict[str, list[tuple[int, Headline]]] = defaultdict(list)
    for position, (round_, result) in enumerate(measured):
        for headline in headlines(result, round_.version.scheme):
            if headline.measure["value"] is not None and headline.leads:
                series[headline.key].append((position, headline))

    def draw(axes: Axes) -> None:
        styles = zip(series.values(), cycle(charts.SERIES_COLORS), cycle(charts.SERIES_MARKERS))
        for number, (points, color, marker) in enumerate(styles):
            # Side by side, so that intervals do not hide each other.
            shift = (number - (len(series) - 1) / 2) * min(0.03, 0.3 / len(series))
            values = [headline.measure["value"] for _, headline in points]
            title = charts.label(points[-1][1].title)
            axes.plot([x + shift for x, _ in points], values, color=color, marker=marker, label=title)
            for x, headline in points:
                if headline.measure["interval"]:
                    axes.vlines(
                        x + shift, *headline.measure["interval"], color=color, alpha=0.45, linewidth=3
                    )
        width = max(6, 80 // max(len(measured), 1))
        names = [f"{round_.version}\n{charts.label(round_.name, width)}" for round_, _ in measured]
        axes.set_xticks(range(len(measured)), names)
        axes.set_xlim(-0.5, max(len(measured), 1) - 0.5)
        axes.set_ylim(min(0, axes.get_ylim()[0]), 1.03)
        axes.set_ylabel("0 is chance, 1 is perfect")
        if series:
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))

    return charts.svg(draw)
