"""A person plays a `TurnGame`, choosing among numbered moves."""

import inspect
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from greedy_sim.core.coach import Account, Mistake
from greedy_sim.core.match import Deal, Seat, Terms
from greedy_sim.entrants.sitting import Computer, Sitting
from greedy_sim.errors import BadInput, listed
from greedy_sim.games.turn import steps
from greedy_sim.games.turn.engine import Moved
from greedy_sim.games.turn.protocol import TurnGame
from greedy_sim.games.turn.table import loosely
from greedy_sim.terminal import coaching, prompts
from greedy_sim.terminal.printing import GOOD, say


def play(sitting: Sitting) -> None:
    """Game after game. The person starts the first, and then moves round the seats."""
    game, rules = sitting.game, sitting.game.rules
    if sitting.coached and rules.players > 2:
        raise BadInput(f"The coach is for one or two players, not {rules.players}.")
    computers, results = sitting.computers(rules.players - 1), Counter[str]()
    about = inspect.cleandoc(type(rules).__doc__ or "").splitlines()
    about = [] if about and about[0].startswith(f"{type(rules).__name__}(") else about
    with prompts.explaining([*about, f"Rules: {game.spelled_rules}"]):
        say(f"WELCOME TO {game.name.upper()}")
        prompts.introduce()
        while True:
            results[_Table(sitting, computers, results.total() % rules.players).play()] += 1
            say("So far: " + ", ".join(f"{n} {result}" for result, n in results.items()) + ".")
            if not prompts.again("Do you want to play again?"):
                return


class _Table:
    """One game."""

    def __init__(self, sitting: Sitting, computers: list[Computer], seat: int) -> None:
        self._sitting, self._seat = sitting, seat
        self._rules: TurnGame = sitting.game.rules
        others = [(seat + 1 + n) % (len(computers) + 1) for n in range(len(computers))]
        self._computers = dict(zip(others, computers, strict=True))
        self._names = {seat: "You"} | {
            other: f"Computer {n}" if len(others) > 1 else "The computer"
            for n, other in enumerate(others, 1)
        }

    def play(self) -> str:
        """How it went for the person."""
        game, rng, names = self._sitting.game, self._sitting.rng, self._names
        for computer in self._computers.values():
            computer.new_game()
        seats = [
            Seat(self._computers[n].rng if n != self._seat else rng) for n in range(len(names))
        ]
        match = game.start(Deal(1), seats, rng, Terms(game.default_max_rounds(), narrated=True))
        while question := match.question:
            if computer := self._computers.get(question.seat):  # type: ignore[assignment]
                match.step(computer.move(game, question))
            else:
                match.step(np.array([self._ask(question.view.position[0], question.view.moves[0])]))
            for event in match.news():
                assert isinstance(event, Moved)
                if computer:
                    say(event.told([names[seat] for seat in sorted(names)]))
                if self._sitting.coached:
                    self._judge(event)
        if self._sitting.coached:
            self._account.now = match.board.tally.score(self._seat, game.unfinished_score)
        return self._close(*match.board.tally.endings)

    def _ask(self, position: Any, moves: tuple[Any, ...]) -> int:
        say()
        for line in str(steps.guarded(self._rules.describe, position)).splitlines():
            say(line)
        words = [str(steps.guarded(self._rules.describe_move, position, move)) for move in moves]
        for number, text in enumerate(words, 1):
            say(f"  {number}. {text}")
        # A number means the line, even where the moves are numbers themselves.
        answers = {loosely(name): n for names in (moves, words) for n, name in enumerate(names)}
        answers |= {str(n + 1): n for n in range(len(moves))} | ({"": 0} if len(moves) == 1 else {})

        def read(typed: str) -> int:
            if loosely(typed) not in answers:
                raise BadInput(f"Please type a number from 1 to {len(moves)}.")
            return answers[loosely(typed)]

        return prompts.ask_until("Your move?", read)

    @cached_property
    def _solved(self) -> Any:
        return self._sitting.game.solver().solve()

    @cached_property
    def _account(self) -> Account:
        return Account(self._solved.scores[self._seat], self._solved.scores[self._seat])

    def _judge(self, moved: Moved) -> None:
        values, persons = self._solved.values_at(moved.position), moved.seat == self._seat
        if (cost := self._account.charge(persons, values, moved.move)) and persons:
            better = steps.guarded(
                self._rules.describe_move, moved.position, max(values, key=values.get)
            )
            coaching.point_out(Mistake(f'choose "{better}"', cost))

    def _close(self, ending: int) -> str:
        winners = [name for seat, name in self._names.items() if ending >> seat & 1]
        if not ending:
            result, line = "unfinished", "The game is stopped, as it may never end."
        elif "You" not in winners:
            result, line = (
                "lost",
                f"Sorry, {listed(winners).lower()} won." if winners else "Sorry, you lost.",
            )
        elif ending.bit_count() > 1:
            result, line = "drawn", f"It is a draw for {listed(winners).lower()}."
        else:
            result, line = "won", "Congratulations, you won!"
        say(line, GOOD if result == "won" else None)
        if self._sitting.coached:
            coaching.sum_up(self._account)
        return result
