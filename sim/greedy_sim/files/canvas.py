"""What all plots share: their style, and keeping names as plain text."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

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
_USUAL = "DejaVu Sans"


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


def add_fallbacks(figure: Figure) -> None:
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    usual = font_manager.get_font(font_manager.findfont(_USUAL))
    lacking = {
        text: {c for c in text.get_text() if c.isprintable() and not usual.get_char_index(ord(c))}
        for text in texts
    }
    families = _families(frozenset().union(*lacking.values()))
    for text in texts if families else ():
        text.set_fontfamily([_USUAL, *families])
        if lacking[text]:
            text.set_fontweight("normal")  # Few such fonts have a bold.


@cache
def _families(characters: frozenset[str]) -> list[str]:
    """A few fonts that have these between them.

    The system is asked, because matplotlib's list misses fonts installed since its first run.
    """
    has, plainness = {}, {}
    for path in sorted(font_manager.findSystemFonts()) if characters else ():
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            name = font.family_name.lower().replace(" ", "")
            # Emoji are pictures that matplotlib cannot draw, and a last resort is all boxes.
            if font.scalable and "emoji" not in name and "lastresort" not in name:
                has[path] = {c for c in characters if font.get_char_index(ord(c))}
                plainness[path] = font.style_name in ("Regular", "Book"), "serif" not in name
    families, missing = [], set(characters)
    while any(missing & some for some in has.values()):
        path = max(has, key=lambda path: (len(missing & has[path]), plainness[path]))
        missing -= has[path]
        font_manager.fontManager.addfont(path)
        families.append(FT2Font(path).family_name)
    return families
