"""A person plays a repeated game."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from greedy_sim.core.match import Deal, Question, Seat
from greedy_sim.core.strategy import EXPECTED
from greedy_sim.errors import BadInput, listed, plural
from greedy_sim.files.terminal import GOOD, say
from greedy_sim.kinds.repeated.engine import Played, RepeatedMatch
from greedy_sim.kinds.repeated.rules import RepeatedRules
from greedy_sim.kinds.turn.any_game import loosely
from greedy_sim.play import prompts
from greedy_sim.play.coach import Coach
from greedy_sim.play.session import Computer, Session, events_of

if TYPE_CHECKING:
    from greedy_sim.play.recording import Recorder


def play(session: Session, record: str | None, hide_mind: bool) -> None:
    """Game after game, in each seat by turns."""
    game, [computer], recorder = session.game, session.computers(1), None
    coach = Coach(session, [computer]) if session.coached else None
    if record is not None:
        from greedy_sim.play.recording import Recorder

        recorder = Recorder(record, game.rules.moves[0] + game.rules.moves[1])
    with prompts.explaining([*game.about.description.splitlines(), f"Rules: {game.about.rules}"]):
        say(f"WELCOME TO {game.name.upper()}")
        prompts.introduce()
        seat = 0
        while _OneGame(session, computer, seat, recorder, not hide_mind).play(coach):
            if not prompts.again("Do you want to play again?"):
                return
            seat = 1 - seat


class _OneGame:
    def __init__(
        self,
        session: Session,
        computer: Computer,
        seat: int,
        recorder: Recorder | None,
        shows_mind: bool,
    ) -> None:
        self._game, self._rng, self._computer = session.game, session.rng, computer
        self._rules: RepeatedRules = session.game.rules
        self._seat, self._recorder, self._shows_mind = seat, recorder, shows_mind
        self._moves = self._rules.moves[seat]

    def play(self, coach: Coach | None) -> bool:
        """Whether it was played to its end."""
        computer, seat, last = self._computer, self._seat, None
        if self._recorder:
            self._recorder.new_game()
        if coach:
            coach.begin(seat)
        table = (
            Deal(1),
            [Seat(computer.rng)] * 2,
            replace(self._game.about.conditions, narrated=True),
        )
        # The computer commits to its move before the person is asked.
        match = RepeatedMatch(self._rules, self._rng, *table, asked_first=1 - seat)
        for last in events_of(self._game, match, {1 - seat: computer}, self._ask):
            assert isinstance(last, Played)
            self._after_round(last)
            for mover, view in (
                [(seat, self._view), (1 - seat, computer.last_view)] if coach else ()
            ):
                assert coach
                place = view.moves.index(last.chosen[mover])
                coach.judge(mover, view, place, lambda place: str(self._moves[place]))
        if isinstance(last, Played):
            self._close(last, is_over=not match.question)
        if coach and not match.question:
            coach.close(match.board.tally.score(seat))
        return not match.question

    def _ask(self, question: Question) -> int | None:
        """A move may be typed as the start of its name, if no other starts so."""
        self._view, names = question.view, list(map(loosely, self._moves))

        def read(typed: str) -> int | None:
            word = loosely(typed)
            starting = [n for n, name in enumerate(names) if word and name.startswith(word)]
            if word in names:
                return names.index(word)
            if word in prompts.LEAVING:
                return None
            if len(starting) != 1 or word.isdecimal():
                raise BadInput(f"Please type {listed(map(str, self._moves), 'or')}.")
            return starting[0]

        moves = "/".join(map(str, self._moves))
        return prompts.ask_until(f"Round {question.round}. Your move ({moves})?", read)

    def _after_round(self, played: Played) -> None:
        seat, (mine, theirs) = self._seat, self._yours_first(played.moves)
        (gain, their_gain), totals = (
            self._yours_first(played.paid),
            self._yours_first(played.totals),
        )
        if self._recorder:
            lead = int(np.sign(self._rules.scoring.sign * (gain - their_gain)))
            who = {
                "side": self._game.seats[seat],
                "opponent": self._computer.player(self._game).label,
            }
            made = {"choice": mine, "opponent_choice": theirs, "won": {1: 1, -1: 0, 0: ""}[lead]}
            self._recorder.add(
                round=played.number,
                **made,
                **who,
                money=round(totals[0], 9),
                rules=self._game.about.rules,
            )
        if mine is not played.chosen[seat]:
            say(f"Your {played.chosen[seat]} came out as {mine}.")
        say(f"You play {mine} and the computer {theirs}: {gain:g} and {their_gain:g} points.")
        say("You have {:g}; the computer has {:g}.".format(*totals))
        if (
            self._shows_mind
            and (expected := vars(self._computer.last_view).get(EXPECTED)) is not None
        ):
            say(self._what_it_expected(expected[0]))

    def _what_it_expected(self, chances: Any) -> str:
        """Its move is the best reply to all of these together."""
        likely = [n for n in np.argsort(-chances).tolist() if chances[n] > 1.02 / len(chances)]
        moves = [f"{self._moves[n]} ({min(chances[n], 0.99):.0%})" for n in likely]
        if not moves:
            return "It had no idea what you would play."
        return f"It had expected you to play {listed(moves, 'or')}."

    def _yours_first(self, by_seat: list[Any]) -> list[Any]:
        return by_seat[::-1] if self._seat else by_seat

    def _close(self, last: Played, is_over: bool) -> None:
        yours, theirs = self._yours_first(last.totals)
        say(
            f"After {plural(last.number, 'round')} you have {yours:g}, and the computer {theirs:g}."
        )
        if is_over and not self._game.strategies.explored.both_can_gain:
            lead = self._rules.scoring.sign * round(yours - theirs, 9)
            line = (
                "Congratulations, you won!"
                if lead > 0
                else "Sorry, you lost."
                if lead
                else "It is a draw."
            )
            say(line, GOOD if lead > 0 else None)
