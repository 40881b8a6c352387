"""Results as a notebook shows them. Every name is escaped."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 40


def as_html(title: str, *parts: pd.DataFrame | str, notes: Iterable[str] = ()) -> str:
    """Each part is a table, or text whose spacing matters."""
    blocks = [
        f"<pre>{escape(part)}</pre>"
        if isinstance(part, str)
        else part.to_html(index=False, max_rows=_MOST_ROWS, float_format="{:.4g}".format)
        for part in parts
    ]
    said = (f"<p>{escape(note)}</p>" for note in notes)
    return "\n".join([f"<p><strong>{escape(title)}</strong></p>", *blocks, *said])


def figures(result: object, *names: str) -> pd.DataFrame:
    """Some attributes, as a table of one row."""
    import pandas as pd

    return pd.DataFrame([{name: getattr(result, name) for name in names}]).dropna(axis=1)
