"""A person plays odd/even, on the tournament's own engine."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from greedy_sim.cli import prompts
from greedy_sim.cli.opponent import Opponent
from greedy_sim.cli.printing import plural, say
from greedy_sim.games.arrays import Ints
from greedy_sim.games.game import MOST_ROUNDS
from greedy_sim.games.odd_even import engine
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke
from greedy_sim.games.odd_even.strategy import OddEvenStrategy, OddEvenView
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player
from greedy_sim.prediction.choices import Round

if TYPE_CHECKING:
    from greedy_sim.exact.coach import OddEvenCoach
    from greedy_sim.prediction.recording import Recorder


class Quit(BaseException):
    """The person bet 0."""


class Person(OddEvenStrategy):
    def bet(self, view: OddEvenView) -> int:
        most = view.rules.max_bet
        bet = prompts.choose(
            f"Your bet (1 to {most}, or 0 to quit)?",
            {str(bet): bet for bet in range(most + 1)},
            f"A bet is a whole number from 1 to {most}.",
        )
        if not bet:
            raise Quit
        return bet


def play(
    rules_by_seat: Sequence[OddEvenRules],
    opponent: Opponent,
    coached: bool,
    recorder: Recorder | None,
) -> None:
    """`rules_by_seat` holds the rules for either side that the person may choose."""
    say("WELCOME TO ODD OR EVEN")
    say("Both players bet at once. Odd takes the sum of the bets if it is odd, Even if it is even.")
    say(f"Whoever has less than {rules_by_seat[0].least_money} has lost.")
    sides = {side: seat for seat, side in enumerate(SIDES)}
    seat = prompts.choose("Do you want to be odd or even?", sides, "Please type odd or even.")
    Game(rules_by_seat[seat], seat, opponent.player(rules_by_seat[seat]), coached, recorder).run()


class Game:
    def __init__(
        self,
        rules: OddEvenRules,
        seat: int,
        computer: Player,
        coached: bool,
        recorder: Recorder | None,
    ) -> None:
        self._rules, self._seat, self._computer = rules, seat, computer
        self._recorder = recorder
        self._money = [rules.money, rules.even_money]
        self._rounds: list[Round] = []
        self._coach: OddEvenCoach | None = None
        if coached:
            from greedy_sim.exact.coach import OddEvenCoach
            from greedy_sim.exact.odd_even.solver import OddEvenSolver

            self._coach = OddEvenCoach(OddEvenSolver().solve(rules), seat)

    def _yours_first(self, by_seat: list[int]) -> list[int]:
        return by_seat[::-1] if self._seat else by_seat

    def _say_purses(self) -> None:
        say("You have {}; the computer has {}.".format(*self._yours_first(self._money)))

    def run(self) -> None:
        say(f"You are {SIDES[self._seat].title()}.")
        self._say_purses()
        self._computer.start(self._rules, 1)
        players = [self._computer, self._computer]
        players[self._seat] = Player("you", Person(), np.random.default_rng())
        order = 1 - self._seat, self._seat  # The computer commits to its bet first.
        with suppress(Quit):
            engine.play(self._rules, players, MOST_ROUNDS, Scoreboard(1), self._after_round, order)
        self._close()

    def _after_round(self, bet_arrays: Sequence[Ints], purses: Sequence[Ints]) -> None:
        bets, money = [int(bet[0]) for bet in bet_arrays], [int(purse[0]) for purse in purses]
        yours, theirs = self._yours_first(bets)
        won = money[self._seat] > self._money[self._seat]
        self._rounds.append(Round(yours, theirs, 1 if won else -1))
        self._money = money
        if self._recorder:
            self._recorder.add(
                round=len(self._rounds),
                choice=yours,
                opponent_choice=theirs,
                won=int(won),
                side=SIDES[self._seat],
                money=money[self._seat],
                opponent=self._computer.label,
                rules=self._rules,
            )
        winner, parity = ("you win", self._seat) if won else ("the computer wins", 1 - self._seat)
        say(
            f"You bet {yours} and the computer bet {theirs}: "
            f"{sum(bets)} is {SIDES[parity]}, so {winner} {sum(bets)}."
        )
        self._say_purses()
        if self._coach:
            from greedy_sim.cli.coaching import point_out

            point_out(self._coach.judge(bets, money))

    def _close(self) -> None:
        yours, theirs = self._yours_first(self._money)
        you_lost, you_won = is_broke(self._rules, np.array([yours, theirs]))
        played = plural(len(self._rounds), "round")
        if you_won:
            say(f"Congratulations, you won in {played}!")
        elif you_lost:
            say(f"Sorry, the computer won in {played}. Better luck next time!")
        else:
            say(f"You quit after {played} with {yours} against {theirs}. Thanks for playing!")
        if self._coach:
            from greedy_sim.cli.coaching import sum_up

            sum_up(self._coach.account)
        if self._rounds:
            from greedy_sim.prediction.tells import review

            for line in review(self._rounds, self._rules.max_bet):
                say(line)
