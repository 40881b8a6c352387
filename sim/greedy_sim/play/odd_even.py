"""A person plays odd/even, by stepping the tournament's own engine."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from greedy_sim.analysis.prediction.choices import Round
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Deal, Question, Seat
from greedy_sim.core.strategy import EXPECTED
from greedy_sim.errors import BadInput, plural
from greedy_sim.files.terminal import GOOD, say
from greedy_sim.games.odd_even.engine import OddEvenMatch, Settled
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke
from greedy_sim.games.odd_even.table import describe_mix
from greedy_sim.play import coach, prompts
from greedy_sim.play.coach import Account, Mistake
from greedy_sim.play.session import Computer, Session, events_of

if TYPE_CHECKING:
    from greedy_sim.play.recording import Recorder


class OddEvenCoach:
    """It judges a bet against the equilibrium, not against the bet that it happened to meet."""

    def __init__(self, rules: OddEvenRules, seat: int) -> None:
        from greedy_sim.games.odd_even.solver import OddEvenSolver

        self._solved, self._seat = OddEvenSolver(rules).solve(), seat
        self._money = [rules.money, rules.even_money]
        self.account = Account(self._value(), self._value())

    def _value(self) -> float:
        rules, money = self._solved.rules, self._money[self._seat]
        if is_broke(rules, np.array(self._money)).any():
            return float(money == max(self._money))
        return float(self._solved.values[self._seat, money - rules.least_money])

    def judge(self, bets: list[int], money: list[int]) -> Mistake | None:
        """Enter a round: both bets, and both purses after it."""
        costs = [
            self.account.charge(
                seat == self._seat, self._solved.move_values(side=side, money=had), bet
            )
            for seat, (side, had, bet) in enumerate(zip(SIDES, self._money, bets, strict=True))
        ]
        purse = self._money[self._seat] - self._solved.rules.least_money
        better = "bet " + describe_mix(self._solved.table.mixes[self._seat, purse])
        self._money = money
        self.account.now = self._value()
        return Mistake(better, costs[self._seat]) if costs[self._seat] else None


def play(session: Session, record: str | None, computer_money: int | None, hide_mind: bool) -> None:
    by_side = _games_by_side(session, computer_money)
    [computer], rules = session.computers(1, by_side), by_side[0].rules
    recorder = None
    if record is not None:
        from greedy_sim.play.recording import Recorder

        recorder = Recorder(record)
    rules_text = [
        "Both players bet at once. Odd takes the sum of the bets if it is odd, Even if it is even.",
        f"Whoever has less than {rules.least_money} has lost.",
    ]
    with prompts.explaining(rules_text):
        for line in "WELCOME TO ODD OR EVEN", *rules_text:
            say(line)
        sides = {side: seat for seat, side in enumerate(SIDES)}
        seat = prompts.choose("Do you want to be odd or even?", sides, "Please type odd or even.")
        wins: Counter[bool] = Counter()
        while True:
            table = _OneGame(
                by_side[seat], seat, computer, session.coached, recorder, not hide_mind
            )
            if (won := table.play()) is None:
                return
            wins[won] += 1
            say(f"Games won: you {wins[True]}, the computer {wins[False]}.")
            if not prompts.again("Do you want a rematch?"):
                return


def _games_by_side(session: Session, computer_money: int | None) -> list[Game]:
    """The game for either side that the person may choose."""
    game, rules = session.game, session.game.rules
    if computer_money is None:
        return [game, game]
    if rules.even_money != rules.money:
        raise BadInput("--computer-money and --even-money both set a purse; give only one.")
    purse = rules.check_purse("--computer-money", computer_money)
    return [
        replace(game, rules=replace(rules, **{side: purse})) for side in ("even_money", "money")
    ]


class _OneGame:
    """One game."""

    def __init__(
        self,
        game: Game,
        seat: int,
        computer: Computer,
        coached: bool,
        recorder: Recorder | None,
        shows_mind: bool,
    ) -> None:
        self._game, self._seat, self._computer = game, seat, computer
        self._rules: OddEvenRules = game.rules
        self._recorder, self._shows_mind = recorder, shows_mind
        self._money = [self._rules.money, self._rules.even_money]
        self._rounds: list[Round] = []
        self._coach: OddEvenCoach | None = None
        if coached:
            self._coach = OddEvenCoach(self._rules, seat)

    def _yours_first(self, by_seat: list[int]) -> list[int]:
        return by_seat[::-1] if self._seat else by_seat

    def _say_purses(self) -> None:
        say("You have {}; the computer has {}.".format(*self._yours_first(self._money)))

    def play(self) -> bool | None:
        """Whether the person won; None if they quit."""
        computer = self._computer
        computer.player(self._game)
        if self._recorder:
            self._recorder.new_game()
        say(f"You are {SIDES[self._seat].title()}.")
        self._say_purses()
        seats, conditions = [Seat(computer.rng)] * 2, Conditions(narrated=True)
        # The computer commits to its bet before the person is asked.
        table = Deal(1), seats, conditions
        match = OddEvenMatch(self._rules, computer.rng, *table, asked_first=1 - self._seat)
        for event in events_of(self._game, match, {1 - self._seat: computer}, self._ask_for_bet):
            assert isinstance(event, Settled)
            self._after_round(event, vars(computer.last_view).get(EXPECTED, [None])[0])
        return self._close()

    def _ask_for_bet(self, _: Question) -> int | None:
        most = self._rules.max_bet
        return prompts.choose(
            f"Your bet (1 to {most}, or 0 to quit)?",
            {str(bet): bet - 1 for bet in range(1, most + 1)} | dict.fromkeys(["0", "q", "quit"]),
            f"A bet is a whole number from 1 to {most}.",
        )

    def _after_round(self, settled: Settled, odd_chance: float | None) -> None:
        (yours, theirs), won = self._yours_first(settled.bets), settled.winner == self._seat
        self._rounds.append(Round(yours, theirs, 1 if won else -1))
        self._money = settled.money
        if self._recorder:
            self._recorder.add(
                round=len(self._rounds),
                choice=yours,
                opponent_choice=theirs,
                won=int(won),
                side=SIDES[self._seat],
                money=self._money[self._seat],
                opponent=self._computer.player(self._game).label,
                rules=self._rules,
            )
        stake, winner = yours + theirs, "you win" if won else "the computer wins"
        say(
            f"You bet {yours} and the computer bet {theirs}: "
            f"{stake} is {SIDES[settled.winner]}, so {winner} {stake}."
        )
        self._say_purses()
        if self._shows_mind and odd_chance is not None:
            say(_what_it_acted_on(odd_chance, beats_odd=(theirs + 1) % 2 == self._seat))
        if self._coach:
            coach.point_out(self._coach.judge(settled.bets, self._money))

    def _close(self) -> bool | None:
        yours, theirs = self._yours_first(self._money)
        you_lost, you_won = is_broke(self._rules, np.array([yours, theirs]))
        played = plural(len(self._rounds), "round")
        if you_won:
            say(f"Congratulations, you won in {played}!", GOOD)
        elif you_lost:
            say(f"Sorry, the computer won in {played}. Better luck next time!")
        else:
            say(f"You quit after {played} with {yours} against {theirs}. Thanks for playing!")
        if self._coach:
            coach.sum_up(self._coach.account)
        if self._rounds:
            from greedy_sim.play.tells import review

            for line in review(self._rounds, self._rules.max_bet):
                say(line)
        return bool(you_won) if you_won or you_lost else None


def _what_it_acted_on(odd_chance: float, beats_odd: bool) -> str:
    """`beats_odd` is whether the computer's bet wins against an odd one."""
    sure = round(100 * max(odd_chance, 1 - odd_chance))
    if sure == 50:
        return "It had no idea whether you would bet odd or even."
    if beats_odd != (odd_chance > 0.5):
        return "It did not bet on a guess that time."
    return f"It had expected you to bet {SIDES[not beats_odd]}, and was {min(sure, 99)}% sure."
