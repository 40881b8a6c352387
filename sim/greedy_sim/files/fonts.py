"""Fonts of this machine for the characters that matplotlib's own lacks, such as Chinese."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_USUAL = "DejaVu Sans"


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
