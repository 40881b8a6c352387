"""Gradescope's results.json."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from greedy_sim.core.scoring import Scoring
from greedy_sim.errors import BadInput
from greedy_sim.files.text import check_folder, printable, replacing

_UNFINISHED = "The check did not finish. Your code may have taken too long, or too much memory."


class Results:
    """With no path, nothing is written."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._path = None if path is None else Path(path)
        self.is_wanted = path is not None
        if self._path and self._path.suffix != ".json" and self._path.exists():
            raise BadInput(f"--gradescope would write over {path}; name a .json file.")

    def write(self, points: float, lines: Sequence[str], leaderboard: Sequence[Any] = ()) -> None:
        if self._path:
            check_folder(self._path.parent)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            output = {"output": "\n".join(map(printable, lines)), "output_format": "text"}
            with replacing(self._path) as file:
                json.dump({"score": points, **output, "leaderboard": leaderboard}, file, indent=2)

    @contextmanager
    def whatever_happens(self) -> Iterator[None]:
        """There is a valid file from the start, in case the process is killed."""
        self.write(0, [_UNFINISHED])
        try:
            yield
        except Exception as error:
            self.write(0, ["Your entry could not be checked.", *str(error).splitlines()])
            raise


def leaderboard(score: float | None, scoring: Scoring) -> list[dict[str, Any]]:
    """An entry with no score has none to show, unless 0 is the worst that there is."""
    score = 0.0 if score is None and not scoring.in_points else score
    if score is None or not math.isfinite(score):
        return []
    order = "asc" if scoring is Scoring.FEWEST else "desc"
    return [{"name": "Score", "value": round(score, 9), "order": order}]
