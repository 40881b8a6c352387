"""Splitting a game's result into luck and skill, as GNU Backgammon does.

Every step changes the person's win chance, or points, under optimal play. A choice can only lose
some, which is skill; the rest of the change is luck. So start + luck - own errors + opponent's
errors is the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from greedy_sim.core.asking import as_mixes
from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.solver import Solved
from greedy_sim.core.strategy import View
from greedy_sim.errors import BadInput
from greedy_sim.files.terminal import say
from greedy_sim.hosting.local import Local
from greedy_sim.play.session import Computer, Session

_NOTICEABLE = 1e-7


@dataclass(frozen=True)
class Mistake:
    better: str
    cost: float


@dataclass
class Account:
    start: float
    now: float
    own_errors: float = 0.0
    opponent_errors: float = 0.0
    scoring: Scoring = Scoring.WINS
    of: str = "win chance"
    """What `start` and `now` measure."""
    made: list[tuple[View, int]] = field(default_factory=list)
    """The person's decisions, each with the place of the move."""

    @property
    def skill(self) -> float:
        return self.opponent_errors - self.own_errors

    @property
    def luck(self) -> float:
        return self.scoring.sign * (self.now - self.start) - self.skill

    def charge(self, persons: bool, values: dict[Any, float], move: object) -> float:
        """What a move gave away, of the values of all the moves."""
        cost = max(self.scoring.sign * (value - values[move]) for value in values.values())
        cost = cost if cost > _NOTICEABLE else 0.0
        if persons:
            self.own_errors += cost
        else:
            self.opponent_errors += cost
        return cost


def point_out(mistake: Mistake | None, scoring: Scoring = Scoring.WINS) -> None:
    if mistake and scoring.in_points:
        cost = scoring.gap(mistake.cost)
        say(f"Coach: better to {mistake.better}; that cost you {cost}.")
    elif mistake:
        cost = f"{mistake.cost:.2%}" if mistake.cost >= 5e-5 else "under 0.01%"
        say(f"Coach: better to {mistake.better}; that cost you {cost} of win chance.")


def sum_up(account: Account, alone: bool = False) -> None:
    show = account.scoring.show
    others = "" if alone else f", the computer's {show(account.opponent_errors)}"
    say(f"Coach: your {account.of} went from {show(account.start)} to {show(account.now)}.")
    say(
        f"Coach: luck {show(account.luck, signed=True)}, skill {show(account.skill, signed=True)} "
        f"(your mistakes cost {show(account.own_errors)}{others})."
    )


class Coach:
    """For one game from a file. Where both can gain, it goes by the best reply to the opponent."""

    def __init__(self, session: Session, computers: Sequence[Computer]) -> None:
        """BadInput if it cannot coach this game."""
        self._game, self._opponent = (game := session.game), None
        if len(game.seats) > 2:
            raise BadInput(f"The coach is for one or two players, not {len(game.seats)}.")
        solver = game.exact.solver()
        if solver.both_can_gain:
            from greedy_sim.analysis.exact import ready_to_solve

            ready_to_solve(loading := replace(session.loading(game), tabulate=True))
            if not (opponent := loading.one(computers[0].spec)).table:
                raise BadInput(
                    f"Both players can gain here, so the coach goes by the best reply to the "
                    f"opponent. That is not known for {opponent.label}; give an --opponent with no "
                    "memory, such as random."
                )
            self._opponent = opponent.table
        self._solved: Any = solver.solve(self._opponent)
        self._perfect = Local("", game, self._solved.table)

    def begin(self, seat: int) -> None:
        """A game in which the person has this seat."""
        start, scoring = self._solved.scores[seat], self._game.scoring
        of = "expected points" if scoring.in_points else Account.of
        self._seat, self._account = seat, Account(start, start, scoring=scoring, of=of)

    def judge(self, seat: int, view: View, place: int, in_words: Callable[[int], str]) -> None:
        persons, account = seat == self._seat, self._account
        if self._opponent and not persons:  # It plays just as was reckoned.
            return
        values = dict(enumerate(self._solved.values_in(view)))
        account.made += [(view, place)] * persons
        usual = as_mixes(self._perfect.ask(view), len(values))[0]
        # Where the other has left optimal play, a hidden game's values can go against its own mix.
        if usual[place] > _NOTICEABLE:
            return
        if (cost := account.charge(persons, values, place)) and persons:
            worth = {one: round(account.scoring.sign * value, 7) for one, value in values.items()}
            better = in_words(max(values, key=lambda one: (worth[one], usual[one])))
            point_out(Mistake(f'choose "{better}"', cost), account.scoring)

    def close(self, score: float) -> None:
        self._account.now = score
        sum_up(self._account, alone=len(self._game.seats) == 1 or bool(self._opponent))
        advise(self._game, self._account, self._solved, self._opponent)


def advise(game: Game, account: Account, best: Solved, opponent: Any = None) -> None:
    from greedy_sim.lessons.hindsight import lessons_of
    from greedy_sim.lessons.study import Study

    if account.own_errors and (facts := game.exact.positions()):
        for change in lessons_of(Study(game, facts, best, opponent), account.made):
            when = f" when {change.when}" if change.when != "always" else ""
            saved = account.scoring.show(change.gain)
            say(f"Advice: the better move is {change.move}{when}. That would have saved {saved}.")
