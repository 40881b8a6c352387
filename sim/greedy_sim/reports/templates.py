"""Filling in a page. Whatever goes into one is escaped."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from greedy_sim.core.scoring import Scoring
from greedy_sim.files.text import replacing


def write_page(path: Path, template: str, **content: Any) -> None:
    """`template` is a path within the package."""
    with replacing(path) as file:
        file.write(_environment().get_template(template).render(content))


def _score(score: float, scoring: str, digits: int = 2) -> str:
    return Scoring(scoring).show(score, digits)


def _percent(share: float, digits: int = 2) -> str:
    return f"{share:.{digits}%}"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("greedy_sim", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "base64": lambda data: base64.b64encode(data).decode(),
        "percent": _percent,
        "score": _score,
        "meaning": lambda scoring: Scoring(scoring).meaning,
        "count": "{:,}".format,
    }
    return environment
