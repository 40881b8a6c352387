"""`greedy_sim.solve` and `greedy_sim.analyse`: exact answers about named strategies."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.entrants.loading import TIME_LIMIT, Loading, check_time_limit
from greedy_sim.entrants.specs import Spec
from greedy_sim.errors import BadInput
from greedy_sim.exact.registry import solver_for
from greedy_sim.exact.solver import Columns, Pairing, Solved
from greedy_sim.files.text import check_folder, replacing, write_bytes
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.game import Table
from greedy_sim.games.odd_even.rules import OddEvenRules
from greedy_sim.rule_options import game_and_rules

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
    _solved: Solved = field(repr=False)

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
        """Each move's win chance at `score`, `opponent` and `pot`, or at `side` and `money`."""
        return self._solved.move_values(**position)

    def _frame(self, part: Columns) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"rules": self.rules, **part}).round({"win_chance": 12})

    def _write(self, folder: Path) -> None:
        from greedy_sim.reports.canvas import shortened
        from greedy_sim.reports.policy_plots import policy_plot

        folder.mkdir(parents=True, exist_ok=True)
        title = f"Best response to {shortened(self.against)}" if self.against else "Optimal play"
        write_bytes(folder / PICTURE, policy_plot(self._solved, f"{title}\n{self.rules[:70]}"))
        with replacing(folder / POLICY) as file:
            for number, part in enumerate(self._solved.policy()):
                self._frame(part).to_csv(file, header=not number, index=False, lineterminator="\n")


@dataclass(frozen=True, eq=False)
class Analysis:
    """A strategy's exact strength. The chances are its own, and means are over both seats."""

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
    _mistakes: Columns = field(repr=False)

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The positions where it gives win chance away, costliest first."""
        import pandas as pd

        return pd.DataFrame(self._mistakes)


def solve(
    game: str | CoinsRules | OddEvenRules,
    *,
    against: Spec | None = None,
    out: str | os.PathLike[str] | None = None,
    time_limit: float = TIME_LIMIT,
    **rules: Any,
) -> Solution:
    """Optimal play, or the best response to `against`. `out` gets policy.csv and policy.png.

    `game` is a name, with rule options as keywords, or the rules that a strategy is given.
    """
    loading = _loading(game, rules, time_limit)
    solver = solver_for(loading.rules)
    if out is not None:
        check_folder(Path(out))
        if (Path(out) / POLICY).exists():
            raise BadInput(f"{out} holds a {POLICY} already; choose another --out.")
    label, opponent = (None, None) if against is None else _table(loading, against)
    solved = solver.solve(loading.rules, opponent)
    solution = Solution(str(loading.rules), label, *solved.wins, solved)
    if out is not None:
        solution._write(Path(out))
    return solution


def analyse(
    game: str | CoinsRules | OddEvenRules,
    strategy: Spec,
    *,
    against: Spec | None = None,
    time_limit: float = TIME_LIMIT,
    **rules: Any,
) -> Analysis:
    """A stationary strategy's exact strength against `against`, which is `optimal` by default."""
    loading = _loading(game, rules, time_limit)
    solver = solver_for(loading.rules)
    label, table = _table(loading, strategy)
    if against is None:
        yardstick = solver.solve(loading.rules)
        opponent_label, opponent = "optimal", yardstick.table
    else:
        opponent_label, opponent = _table(loading, against)
        yardstick = solver.solve(loading.rules, opponent)
    punisher = solver.solve(loading.rules, table).table
    pairing, worst = solver.evaluate(table, [opponent, punisher])
    punished = solver.mistakes_need_punishing and opponent_label == "optimal"
    if punished:
        mistakes = solver.solve(loading.rules).mistakes(table, punisher)
    else:
        mistakes = yardstick.mistakes(table, opponent)
    order = np.argsort(-mistakes["given_away"], kind="stable")
    return Analysis(
        rules=str(loading.rules),
        strategy=label,
        against=opponent_label,
        first_seat_win=pairing[0].win,
        second_seat_win=pairing[1].win,
        score=_mean(pairing, "score"),
        worst_case_score=_mean(worst, "score"),
        unfinished_share=_mean(pairing, "unfinished"),
        mean_rounds=_mean(pairing, "rounds"),
        mistakes_against="its best response" if punished else opponent_label,
        _mistakes={name: column[order] for name, column in mistakes.items()},
    )


def _mean(pairing: Pairing, figure: str) -> float:
    return float(sum(getattr(chances, figure) for chances in pairing) / 2)


def _loading(game: Any, options: dict[str, Any], time_limit: float) -> Loading:
    return Loading(*game_and_rules(game, options), time_limit=check_time_limit(time_limit))


def _table(loading: Loading, spec: Spec) -> tuple[str, Table]:
    entrant = loading.one(spec)
    if not isinstance(entrant.strategy, Table):
        raise BadInput(
            f"{entrant.label} has no exact value, because it has memory or chance of its own "
            f"({entrant.move_by_move}); simulate it with `greedy-sim tournament`."
        )
    return entrant.label, entrant.strategy
