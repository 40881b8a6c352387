"""`greedy_sim.solve` and `greedy_sim.analyse`: exact answers about named strategies."""

from __future__ import annotations

import math
import os
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import Columns, Mistakes, Solved, in_each_seat, ranked_mistakes
from greedy_sim.core.strategy import Table
from greedy_sim.entries.adapters import load_adapter
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.specs import Spec, entries
from greedy_sim.errors import BadInput
from greedy_sim.files import progress
from greedy_sim.files.notebook import as_html, figures
from greedy_sim.files.text import check_folder, replacing, write_bytes
from greedy_sim.games.registry import open_game, ours
from greedy_sim.hosting.limits import TIME_LIMIT, checked_limits

if TYPE_CHECKING:
    import pandas as pd

POLICY, PICTURE = "policy.csv", "policy.png"


@dataclass(frozen=True, eq=False)
class Solution:
    """Optimal play, or the best response to one opponent. The chances are its own."""

    rules: str
    against: str | None
    first_seat_win: float
    second_seat_win: float
    seat_scores: tuple[float, ...]
    """From each seat in order, with its share of ties and endless games; or its mean points."""
    _solved: Solved = field(repr=False)
    scoring: str = Scoring.WINS.value

    @property
    def strategy(self) -> Any:
        """The solution as a strategy, to enter in a tournament or to consult from another."""
        return self._solved.table

    @property
    def summary(self) -> str:
        """How to play this way, for a person to read."""
        return "\n".join(self._solved.summary())

    @cached_property
    def policy(self) -> pd.DataFrame:
        """The rows of policy.csv."""
        import pandas as pd

        return pd.concat(map(self._frame, self._solved.policy()), ignore_index=True)

    def move_values(self, **position: Any) -> dict[Any, float]:
        """Each move's win chance, or points to come, at a position, which is given by its facts."""
        return self._solved.move_values(**position)

    def _repr_html_(self) -> str:
        wins = "first_seat_win", "second_seat_win"
        chances = figures(self, *(wins if self.scoring == Scoring.WINS else ["seat_scores"]))
        title = f"The best response to {self.against}" if self.against else "Optimal play"
        return as_html(f"{title} ({self.rules})", chances, self.summary)

    def _frame(self, part: Columns) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"rules": self.rules, **part}).round({"win_chance": 12})

    def _write(self, folder: Path) -> None:
        from greedy_sim.files.canvas import shortened

        folder.mkdir(parents=True, exist_ok=True)
        title = f"Best response to {shortened(self.against)}" if self.against else "Optimal play"
        if picture := self._solved.picture(f"{title}\n{self.rules[:70]}"):
            write_bytes(folder / PICTURE, picture)
        with replacing(folder / POLICY) as file:
            for number, part in enumerate(self._solved.policy()):
                self._frame(part).to_csv(file, header=not number, index=False, lineterminator="\n")


@dataclass(frozen=True, eq=False)
class Analysis:
    """A strategy's exact strength. The chances are its own, and means are over all seats."""

    rules: str
    strategy: str
    against: str
    first_seat_win: float
    second_seat_win: float
    score: float
    worst_case_score: float
    """Its score against its own best response."""
    unfinished_share: float
    mean_rounds: float
    """Infinite if a game may never end."""
    mistakes_against: str
    seat_scores: tuple[float, ...]
    _mistakes: Mistakes = field(repr=False)
    scoring: str = Scoring.WINS.value

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The positions where it gives win chance away, costliest first."""
        import pandas as pd

        return pd.DataFrame(self._mistakes.columns)

    def _repr_html_(self) -> str:
        names = "first_seat_win", "second_seat_win", "score", "worst_case_score", "mean_rounds"
        title = f"{self.strategy} against {self.against} ({self.rules})"
        worst: list[Any] = (
            ["Its costliest mistakes:", self.mistakes.head(10)] if len(self.mistakes) else []
        )
        return as_html(title, figures(self, *names), *worst)


def solve(
    game: Any,
    *,
    against: Spec | None = None,
    out: str | os.PathLike[str] | None = None,
    time_limit: float = TIME_LIMIT,
    time_budget: float | None = None,
    adapter: str | os.PathLike[str] | None = None,
    stationary: bool | None = None,
    **rules: Any,
) -> Solution:
    """Optimal play, or the best response to `against`. `out` gets policy.csv and policy.png.

    `game` is a name or a file, with rule options as keywords, or the rules that strategies get.
    """
    loading = loading_for(game, rules, time_limit, time_budget, adapter, stationary)
    if out is not None:
        check_folder(Path(out))
        if (Path(out) / POLICY).exists():
            raise BadInput(f"{out} holds a {POLICY} already; choose another --out.")
    loading.game.expect(math.inf, exact=True)
    against = _unless_alone(loading.game, against)
    label, opponent = (None, None) if against is None else table_of(loading, against)
    solved = loading.game.solver().solve(opponent)
    first, second, *_ = *solved.wins, math.nan
    solution = Solution(
        loading.game.spelled_rules,
        label,
        first,
        second,
        solved.scores,
        solved,
        loading.game.scoring.value,
    )
    if out is not None:
        with progress.task(f"Writing {POLICY}"):
            solution._write(Path(out))
    return solution


def analyse(
    game: Any,
    strategy: Spec,
    *,
    against: Spec | None = None,
    time_limit: float = TIME_LIMIT,
    time_budget: float | None = None,
    adapter: str | os.PathLike[str] | None = None,
    stationary: bool | None = None,
    **rules: Any,
) -> Analysis:
    """A stationary strategy's exact strength against `against`, which is `optimal` by default."""
    loading = loading_for(game, rules, time_limit, time_budget, adapter, stationary)
    loading.game.expect(math.inf, exact=True)
    if (against := _unless_alone(loading.game, against)) is not None:
        entries(loading.game, ("", against), folder_options=loading.folder_options())
    label, table = table_of(loading, strategy)
    opponent_label, opponent = ("optimal", None) if against is None else table_of(loading, against)
    solver, seats = loading.game.solver(), len(loading.game.seats)
    with progress.task(f"Analysing {label}"):
        is_optimal = opponent_label == "optimal"
        best = solver.solve(None if is_optimal else opponent)
        mistakes = ranked_mistakes(solver, best, table, None if is_optimal else opponent)
        tallies = solver.evaluate(in_each_seat(table, opponent or best.table, seats))
        worst = solver.worst_case(table, seats)
    first, second, *_ = *(tally.wins(seat) for seat, tally in enumerate(tallies)), math.nan
    scores = tuple(tally.score(seat) for seat, tally in enumerate(tallies))
    return Analysis(
        rules=loading.game.spelled_rules,
        strategy=label,
        against=opponent_label,
        first_seat_win=first,
        second_seat_win=second,
        score=sum(scores) / seats,
        worst_case_score=sum(worst) / seats,
        unfinished_share=fmean(tally.unfinished for tally in tallies),
        mean_rounds=fmean(tally.rounds for tally in tallies),
        mistakes_against="its best response" if mistakes.punished else opponent_label,
        seat_scores=scores,
        _mistakes=mistakes,
        scoring=loading.game.scoring.value,
    )


def _unless_alone(game: Game, against: Spec | None) -> Spec | None:
    if against is None or len(game.seats) > 1:
        return against
    warnings.warn(f"{game.name} is played alone, so --against is not used.", stacklevel=1)
    return None


def loading_for(
    game: Any,
    options: dict[str, Any],
    time_limit: float,
    time_budget: float | None,
    adapter: Any,
    stationary: bool | None,
) -> Loading:
    stationary = ours(game, options, "stationary", stationary)
    opened, limits = open_game(game, options), checked_limits(time_limit, time_budget)
    return Loading(
        opened, limits, load_adapter(opened, adapter, limits), stationary=bool(stationary)
    )


def table_of(loading: Loading, spec: Spec) -> tuple[str, Table]:
    entrant = loading.one(spec)
    if not entrant.table:
        loading.game.solver()  # The game may be to blame.
        why = entrant.move_by_move
        why = why if "table" in why else f"it has memory or chance of its own ({why})"
        raise BadInput(
            f"{entrant.label} has no exact value, because {why}; simulate it with "
            "`greedy-sim tournament`."
        )
    return entrant.label, entrant.table
