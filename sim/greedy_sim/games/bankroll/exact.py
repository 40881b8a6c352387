"""Bankroll's tables and exact answers, by dynamic programming over money and rounds left."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from greedy_sim.core.arrays import Array, Floats, Ints
from greedy_sim.core.game import Exact
from greedy_sim.core.policies import PolicyFormat, Rows
from greedy_sim.core.scoreboard import HOUSE, Tally, won_by
from greedy_sim.core.solver import Columns, Solved, Solver, mistakes_among, position_of
from greedy_sim.core.strategy import Sweep, Table, view_of
from greedy_sim.errors import BadInput, NotStationary, whole_number
from greedy_sim.files import progress
from greedy_sim.files.sheets import Sheet, whole
from greedy_sim.games.bankroll.rules import BankrollRules, BankrollStrategy, BankrollView

MOST_POSITIONS, MOST_CHOICES, _MOST_IN_A_ROUND = 20_000_000, 10_000_000_000, 25_000_000
_ROWS_AT_ONCE, _TIE = 100_000, 1e-14


class BankrollTable(BankrollStrategy, Table):
    def __init__(self, rules: BankrollRules, stakes: Ints) -> None:
        """`stakes` is (rounds left less 1, money less 1), or has one row for all the rounds."""
        self.rules, self._rows = rules, np.pad(stakes, [(0, 0), (1, 1)])

    @property
    def stakes(self) -> Ints:
        """(rounds left less 1, money), with nothing staked where the game is over."""
        return np.broadcast_to(self._rows, (self.rules.rounds, self.rules.goal + 1))

    def bet(self, view: BankrollView) -> Ints:
        return np.asarray(self.stakes[view.rounds_left - 1, view.money])

    def behaviour(self) -> str:
        rows = self._rows[:1] if (self._rows == self._rows[0]).all() else self._rows
        return hashlib.sha256(rows.tobytes()).hexdigest()

    def purses(self) -> Iterator[Floats]:
        """The chance of each amount of money, at the start and after each round."""
        rules, money = self.rules, np.arange(self.rules.goal + 1)
        yield (chances := 1.0 * (money == rules.money))
        for stakes in self.stakes[::-1]:
            up, down = (np.bincount(to, chances, len(money)) for to in _ends(rules, money, stakes))
            yield (chances := rules.chance * up + (1 - rules.chance) * down)


def _ends(rules: BankrollRules, money: Any, stakes: Ints) -> tuple[Ints, Ints]:
    """The money after a win, and after a loss."""
    return np.minimum(money + rules.payout * stakes, rules.goal), money - stakes


def _positions(rules: BankrollRules, rounds_left: Ints) -> Columns:
    money, left = np.meshgrid(np.arange(1, rules.goal), rounds_left)
    return {"money": money.ravel(), "rounds_left": left.ravel()}


class BankrollSweep(Sweep):
    def __init__(self, rules: BankrollRules, facts: Collection[str]) -> None:
        if rules.rounds * rules.goal > MOST_POSITIONS:
            raise NotStationary(f"tables go up to {MOST_POSITIONS:,} for the goal times the rounds")
        left = np.arange(1, rules.rounds + 1)[0 if "rounds_left" in facts else -1 :]
        self._rules, self.size = rules, len(left) * (rules.goal - 1)
        self.parts = min(len(left), 1 + self.size // _ROWS_AT_ONCE)
        self._rounds_left = np.array_split(left, self.parts)

    def view(self, part: int) -> BankrollView:
        positions = _positions(self._rules, self._rounds_left[part])
        return view_of(BankrollView, rules=self._rules, **positions)

    def table(self, answers: Iterable[Array]) -> BankrollTable:
        parts = list(answers)
        if any(part.ndim > 1 for part in parts):
            raise NotStationary("it mixes its stakes, which a table cannot")
        return BankrollTable(self._rules, np.concatenate(parts).reshape(-1, self._rules.goal - 1))


class SolvedBankroll(Solved):
    def __init__(self, rules: BankrollRules) -> None:
        self.rules, goal, most = rules, rules.goal, rules.largest_bet
        if goal * most > _MOST_IN_A_ROUND or goal * most * rules.rounds > MOST_CHOICES:
            raise BadInput(
                f"These rules are too large to solve. The goal times the largest stake may be "
                f"{_MOST_IN_A_ROUND:,}, and that times the rounds {MOST_CHOICES:,}; lower --goal, "
                "or give --max-bet."
            )
        most = min(most, goal // (rules.payout + 1) + 1)  # More is more than it has, or needs.
        self.values = np.tile(np.arange(goal + 1.0), (rules.rounds + 1, 1))  # (rounds left, money)
        stakes, payout = np.empty((rules.rounds, goal - 1), np.int64), rules.payout
        wins, losses = (
            np.full(goal + payout * most, rules.chance * goal),
            np.full(goal + most, -np.inf),
        )
        after_a_win = sliding_window_view(wins, payout * most + 1)[1:, payout::payout]
        after_a_loss = sliding_window_view(losses, most)[1:goal, ::-1]
        with progress.task("Solving", rules.rounds) as task:
            for task.done, (later, now) in enumerate(
                zip(self.values, self.values[1:], strict=False)
            ):
                wins[:goal], losses[most:] = (
                    rules.chance * later[:-1],
                    (1 - rules.chance) * later[:-1],
                )
                worths = after_a_win + after_a_loss  # (money less 1, stake less 1)
                best = worths.max(axis=1)
                least_best = 1 + (worths >= best[:, None] - _TIE * goal).argmax(axis=1)
                stakes[task.done] = least_best * (best >= later[1:-1] - _TIE * goal)
                now[1:-1] = np.maximum(best, later[1:-1])
        self.table = BankrollTable(rules, stakes)
        self.scores, self.wins = (float(self.values[-1, rules.money]),), (np.nan,)

    def _worths(self, rounds_left: Any, money: Any, stakes: Ints) -> Floats:
        up, down = (self.values[rounds_left - 1, to] for to in _ends(self.rules, money, stakes))
        return np.asarray(self.rules.chance * up + (1 - self.rules.chance) * down)

    def summary(self) -> list[str]:
        rules = self.rules
        money = np.unique([rules.money, *np.linspace(1, rules.goal - 1, 7).round()]).astype(int)
        lines = [
            "The best stake, with this much money:",
            f"{'':>19}" + "".join(f"{n:>9,}" for n in money),
        ]
        for left in np.unique(np.geomspace(1, rules.rounds, 6).round()).astype(int)[::-1]:
            stakes = "".join(f"{stake:>9,}" for stake in self.table.stakes[left - 1, money])
            lines.append(f"{left:>7,} round{'s' * (int(left) > 1):1} left{stakes}")
        return lines

    def move_values(self, **position: Any) -> dict[Any, float]:
        money, left = position_of(position, "money", "rounds_left")
        money = whole_number("money", money, 1, self.rules.goal - 1)
        left = whole_number("rounds_left", left, 1, self.rules.rounds)
        stakes = np.arange(min(money, self.rules.largest_bet) + 1)
        return dict(enumerate(self._worths(left, money, stakes).tolist()))

    def policy(self) -> Iterator[Columns]:
        sweep = BankrollSweep(self.rules, ["rounds_left"])
        for view in map(sweep.view, range(sweep.parts)):
            values = self.values[view.rounds_left, view.money].round(12)
            positions = {"money": view.money, "rounds_left": view.rounds_left}
            yield positions | {"bet": self.table.bet(view), "mean_points": values}

    def picture(self, title: str) -> bytes:
        from greedy_sim.files.canvas import drawing, new_axes, png

        edges = 0.5, self.rules.goal - 0.5, 0.5, self.rules.rounds + 0.5
        with drawing():
            axes = new_axes(title, 5.5)
            stakes = self.table.stakes[:, 1:-1]
            image = axes.imshow(
                stakes, "viridis_r", aspect="auto", origin="lower", extent=edges, norm="symlog"
            )
            axes.figure.colorbar(image, label="the stake", format="{x:,.0f}")
            axes.set(xlabel="your money", ylabel="rounds left")
            return png(axes)

    def never_best(self) -> list[Any]:
        return []  # Every large stake is, which tells a player nothing.

    def mistakes(self, table: BankrollTable, opponent: Any) -> Columns:
        positions = _positions(self.rules, np.arange(self.rules.rounds, 0, -1))
        money, left = positions.values()
        cost = self.values[left, money] - self._worths(left, money, table.stakes[left - 1, money])
        arises = np.array([*table.purses()])[:-1, 1:-1].ravel()
        found = mistakes_among(
            positions | {"better": self.table.stakes[left - 1, money]}, cost, arises, cost > 1e-9
        )
        return found | {"better": np.char.add("stake ", found["better"].astype(str))}


solved = lru_cache(maxsize=2)(SolvedBankroll)


class BankrollSolver(Solver):
    def __init__(self, rules: BankrollRules) -> None:
        self._rules = rules
        if rules.rounds * rules.goal > MOST_POSITIONS:
            raise BadInput(f"Exact answers go up to {MOST_POSITIONS:,} for --goal times --rounds.")

    def evaluate(self, seatings: Sequence[Sequence[BankrollTable]]) -> list[Tally]:
        tallies, money = [], np.arange(self._rules.goal + 1)
        for [table] in seatings:
            playing = [(last := purses)[1:-1].sum() for purses in table.purses()]
            tallies.append(Tally({won_by(0, HOUSE): 1}, sum(playing[:-1]), [float(last @ money)]))
        return tallies

    def rounds(self, seating: Sequence[BankrollTable]) -> Iterator[tuple[float, float]]:
        playing = [*(purses[1:-1].sum() for purses in seating[0].purses())][:-1]
        return ((max(now - later, 0), later) for now, later in pairwise([*playing, 0]))

    def solve(self, against: Any = None) -> SolvedBankroll:
        return solved(self._rules)


class BankrollPolicy(PolicyFormat):
    columns = ("money", "rounds_left", "bet")

    def __init__(self, rules: BankrollRules) -> None:
        self._rules, self._purses = rules, rules.goal - 1

    def read(self, row: Sheet) -> tuple[int, int, float]:
        rules, (money, left, bet) = self._rules, (row.cell(name, whole) for name in self.columns)
        is_possible = 0 < money < rules.goal and 0 < left <= rules.rounds
        if not (is_possible and 0 <= bet <= min(money, rules.largest_bet)):
            raise row.error(f"money={money} rounds_left={left} bet={bet} cannot happen; correct it")
        return (left - 1) * self._purses + money - 1, bet, 1.0

    def needed(self) -> Ints:
        return np.arange(self._rules.rounds * self._purses)

    def spell(self, position: int, move: int | None = None) -> str:
        return f"money={position % self._purses + 1} rounds_left={position // self._purses + 1}"

    def table(self, rows: Rows) -> BankrollTable:
        return BankrollTable(self._rules, rows.move.astype(np.int64).reshape(-1, self._purses))


class BankrollExact(Exact):
    def sweep(self, facts: Collection[str], move_for_move: bool = False) -> BankrollSweep:
        return BankrollSweep(self.game.rules, facts)

    def solver(self) -> BankrollSolver:
        return BankrollSolver(self.game.rules)

    def policy_format(self) -> BankrollPolicy:
        self.solver()
        return BankrollPolicy(self.game.rules)
