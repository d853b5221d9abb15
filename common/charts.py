"""What all charts share. Import it inside the function that draws: matplotlib takes seconds to load."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

SERIES_COLORS = ["#2a8bc4", "#d98200", "#119c74", "#c4679b", "#8f72d0", "#c9602a"]
SERIES_MARKERS = "osD^vP"
# Stands in for the text colour, and is swapped for one that follows the reader's theme.
INK = "#010203"
_THEME = "<style>svg.chart{color:#3a3f47}@media(prefers-color-scheme:dark){svg.chart{color:#c9ccd2}}</style>"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "accordant",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.alpha": 0.15,
    "legend.frameon": False,
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color", "grid.color"], INK
    ),
}
# rc_context changes settings for the whole process.
_one_at_a_time = threading.Lock()


def svg(draw: Callable[[Axes], None], *, width: float = 9, height: float = 3.2) -> str:
    with _one_at_a_time, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # The reader's fonts draw the text, so glyphs that matplotlib's font lacks do not matter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), dpi=72)
        FigureCanvasSVG(figure)
        figure.set_layout_engine(layout := ConstrainedLayoutEngine())
        draw(figure.subplots())
        # Left to lay the figure out, `savefig` would draw it twice.
        layout.execute(figure)
        figure.set_layout_engine(None)
        output = io.StringIO()
        figure.savefig(output, format="svg", transparent=True, metadata={"Date": None})
    drawing = output.getvalue()
    drawing = drawing[drawing.index("<svg") :].replace(INK, "currentColor")
    return drawing.replace("<svg", '<svg class="chart"', 1).replace("</svg>", f"{_THEME}</svg>")


def panels(whole: Axes, count: int, columns: int) -> list[Axes]:
    """Small charts on the same scales, in place of the one."""
    figure = whole.figure
    whole.remove()
    spacing = {"wspace": 0.07}
    grid = list(
        figure.subplots(
            -(-count // columns), columns, sharex=True, sharey=True, squeeze=False, gridspec_kw=spacing
        ).flat
    )
    for place in range(count, len(grid)):
        grid[place].remove()
        grid[place - columns].tick_params(labelbottom=True)
    return grid[:count]


def for_print(drawing: str) -> str:
    """The chart in black, whatever the theme of whoever opens it."""
    return drawing.replace(_THEME, "").replace("currentColor", "#000000")


def label(text: str, width: int = 28) -> str:
    """A user's text, short enough for an axis and free of what XML cannot hold."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return printable if len(printable) <= width else printable[: width - 1] + "…"
