"""What all plots share: their style, and keeping names as plain text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from greedy_sim.files.fonts import add_fallbacks
from greedy_sim.files.names import short_names

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#888888"
COLOURS = BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", GREY
WIDTH = 9.0
_STYLE = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "font.size": 10,
    "legend.frameon": False,
}


@contextmanager
def drawing() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def new_axes(title: str, height: float, width: float = WIDTH) -> Axes:
    axes = Figure((width, height), dpi=120, layout="constrained").subplots()
    axes.set_title(title)
    return axes


def png(axes: Axes) -> bytes:
    image = io.BytesIO()
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    add_fallbacks(figure)
    figure.savefig(image, format="png")
    return image.getvalue()


def shortened(name: str) -> str:
    """For a name that is shown alone."""
    return short_names([name])[name]
