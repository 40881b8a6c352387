"""A person plays a game from one file, choosing among numbered moves."""

import warnings
from collections import Counter
from dataclasses import replace

from greedy_sim.core.match import Deal, Event, Question, Seat
from greedy_sim.core.scoreboard import Tally
from greedy_sim.errors import BadInput, listed
from greedy_sim.files.terminal import GOOD, say
from greedy_sim.kinds.calls import guarded
from greedy_sim.kinds.hidden.game import Hidden
from greedy_sim.kinds.protocol import TurnGame
from greedy_sim.kinds.turn.any_game import loosely
from greedy_sim.kinds.turn.engine import Announced, Moved
from greedy_sim.play import prompts
from greedy_sim.play.coach import Coach
from greedy_sim.play.session import Computer, Session, events_of


def play(session: Session) -> None:
    """Game after game. The person starts the first, and then moves round the seats."""
    game, rules = session.game, session.game.rules
    if session.specs and rules.players == 1:
        warnings.warn(f"{game.name} is played alone, so --opponent is not used.", stacklevel=1)
    computers, results = session.computers(rules.players - 1), Counter[str]()
    coach = Coach(session, computers) if session.coached else None
    about = game.about
    with prompts.explaining([*about.description.splitlines(), f"Rules: {about.rules}"]):
        say(f"WELCOME TO {game.name.upper()}")
        prompts.introduce()
        while True:
            results[_OneGame(session, computers, results.total() % rules.players).play(coach)] += 1
            say("So far: " + ", ".join(f"{n} {result}" for result, n in results.items()) + ".")
            if not prompts.again("Do you want to play again?"):
                return


class _OneGame:
    """One game."""

    def __init__(self, session: Session, computers: list[Computer], seat: int) -> None:
        self._session, self._seat = session, seat
        self._rules: TurnGame = session.game.rules
        others = [(seat + 1 + n) % (len(computers) + 1) for n in range(len(computers))]
        self._computers = dict(zip(others, computers, strict=True))
        self._names = {seat: "You"} | {
            other: f"Computer {n}" if len(others) > 1 else "The computer"
            for n, other in enumerate(others, 1)
        }

    def play(self, coach: Coach | None) -> str:
        """How it went for the person."""
        game, rng, names = self._session.game, self._session.rng, self._names
        seats = [
            Seat(self._computers[n].rng if n != self._seat else rng) for n in range(len(names))
        ]
        match = game.start(
            Deal(1),
            seats,
            rng,
            replace(game.about.conditions, narrated=True),
        )
        if coach:
            coach.begin(self._seat)
        for event in events_of(game, match, self._computers, self._ask):
            if self._is_news(event):
                say(event.told([names[seat] for seat in sorted(names)]))
            if coach and isinstance(event, Moved):
                coach.judge(event.seat, event.view, event.place, event.in_words)
        result = self._close(match.board.tally)
        if coach:
            coach.close(match.board.tally.score(self._seat))
        return result

    def _is_news(self, event: Event) -> bool:
        """Where things are hidden, even a payment could give one away."""
        if isinstance(self._session.game, Hidden):
            return isinstance(event, Announced)
        return not isinstance(event, Moved) or event.seat != self._seat or not event.was_asked

    def _ask(self, question: Question) -> int:
        position, moves = question.view.position[0], question.view.moves[0]
        say()
        for line in str(guarded(self._rules.describe, position)).splitlines():
            say(line)
        words = [str(guarded(self._rules.describe_move, position, move)) for move in moves]
        for number, text in enumerate(words, 1):
            say(f"  {number}. {text}")
        # A number means the line, even where the moves are numbers themselves.
        answers = {loosely(name): n for names in (moves, words) for n, name in enumerate(names)}
        answers |= {str(n + 1): n for n in range(len(moves))} | ({"": 0} if len(moves) == 1 else {})

        def read(typed: str) -> int:
            if loosely(typed) not in answers:
                wanted = f"a number from 1 to {len(moves)}" if moves[1:] else "1, or press Enter"
                raise BadInput(f"Please type {wanted}.")
            return answers[loosely(typed)]

        return prompts.ask_until("Your move?", read)

    def _close(self, tally: Tally) -> str:
        [ending], in_points = tally.endings, self._session.game.scoring.in_points
        winners = [name for seat, name in self._names.items() if ending >> seat & 1]
        if in_points:
            totals = (f"{name.lower()} {tally.score(seat):g}" for seat, name in self._names.items())
            say(f"Final points: {listed(totals) if self._computers else f'{tally.score(0):g}'}.")
            if ending and not self._computers:
                return "played"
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
        return result
