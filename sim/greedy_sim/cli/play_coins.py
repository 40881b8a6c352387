"""A person plays Greedy Coins or Pig, on the tournament's own engine."""

from __future__ import annotations

import re
from collections import deque
from typing import TYPE_CHECKING

import numpy as np

from greedy_sim.cli import prompts
from greedy_sim.cli.opponent import Opponent
from greedy_sim.cli.printing import say
from greedy_sim.errors import BadInput, quote
from greedy_sim.games.arrays import Bools, Ints
from greedy_sim.games.coins import engine
from greedy_sim.games.coins.rules import PIG, CoinsRules, tickets
from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
from greedy_sim.games.game import MOST_ROUNDS
from greedy_sim.games.scoreboard import Scoreboard
from greedy_sim.games.strategy import Player

if TYPE_CHECKING:
    from greedy_sim.exact.coach import CoinsCoach

_HOLDS = {"f": False, "r": False, "flip": False, "roll": False, "h": True, "hold": True}


class Cup:
    """Throws the scripted flips and then random ones, and remembers how the last one looked."""

    def __init__(self, rules: CoinsRules, script: str | None, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self.is_die = rules.faces == PIG.faces
        self.title = "COINS" if rules.coins else "DIE" if self.is_die else "FACE"
        self._script = deque(map(self._ticket, re.findall(r"[^,\s]+", script or "")))
        self.showing = ""

    def _ticket(self, flip: str) -> int:
        coins = self._rules.coins
        if coins and re.fullmatch(f"[HT]{{{coins}}}", flip.upper()):
            return int(flip.upper().replace("H", "1").replace("T", "0"), 2)
        firsts: list[int] = (
            [] if coins else np.unique(tickets(self._rules), return_index=True)[1].tolist()
        )
        faces = {self._look(ticket): ticket for ticket in firsts}
        if flip not in faces and not (self.is_die and flip == "0"):
            wanted = f"{coins} letters H or T" if coins else f"one of {', '.join(faces)}"
            raise BadInput(f"Each of --flips must be {wanted}, not {quote(flip)}.")
        return faces.get(flip, 0)

    def _look(self, ticket: int) -> str:
        if coins := self._rules.coins:
            return f"{ticket:0{coins}b}".replace("1", "H").replace("0", "T")
        return str(tickets(self._rules)[ticket] or int(self.is_die))

    def throw(self, flips: int) -> Ints:
        points = tickets(self._rules)
        ticket = self._script.popleft() if self._script else int(self._rng.integers(len(points)))
        self.showing = f"{self.title} : {self._look(ticket)}"
        return points[ticket : ticket + flips]


class Person(CoinsStrategy):
    def __init__(self, cup: Cup) -> None:
        self._cup = cup

    def hold(self, view: CoinsView) -> bool:
        again = "(R)oll" if self._cup.is_die else "(F)lip"
        prompt = f"{self._cup.showing} Pot : {view.pot[0]} {again} Again or (H)old?"
        return prompts.choose(prompt, _HOLDS)


class Narrator(engine.Observer):
    """Prints one side's turns, and passes its choices to the coach."""

    def __init__(self, session: Session, persons: bool) -> None:
        self._session, self._persons = session, persons

    def turn_begins(self, score: Ints, opponent: Ints) -> None:
        self._scores = int(score[0]), int(opponent[0])
        yours, computers = self._scores if self._persons else self._scores[::-1]
        say(f"SCORE You : {yours} AI : {computers}")
        whose = "Your turn." if self._persons else "Its the computers turn."
        prompts.ask(f"{whose} Hit enter to continue.")

    def flipped(self, pot_before: Ints, pot: Ints, bust: Bools, won: Bools) -> None:
        self._pot = int(pot[0])
        if bust[0]:
            say(f"{self._session.cup.showing} Pot : {pot_before[0]} BUST")
        elif won[0] or not self._persons:  # Otherwise the person's prompt shows it.
            say(f"{self._session.cup.showing} Pot : {pot[0]}")

    def chose(self, holds: Bools) -> None:
        if coach := self._session.coach():
            from greedy_sim.cli.coaching import point_out

            point_out(coach.judge(self._persons, *self._scores, self._pot, bool(holds[0])))


class Session:
    """Game after game, until the person has had enough. It is also the computer's seat."""

    def __init__(
        self, name: str, rules: CoinsRules, opponent: Opponent, cup: Cup, coached: bool
    ) -> None:
        self._name, self._rules, self._opponent, self.cup = name, rules, opponent, cup
        self._coached = coached
        self._person_starts = True

    def run(self) -> None:
        banner, game = ("PIG", "Pig") if self._name == "pig" else ("GREEDY COINS", "Greedy Coin")
        say(f"WELCOME TO {banner}")
        self._play_game()
        while prompts.choose(f"Do you want to play {game} again? (YES/Y/NO/N)", prompts.YES_OR_NO):
            self._play_game()

    def _play_game(self) -> None:
        self._coach: CoinsCoach | None = None
        self._computer: engine.Seat | None = None
        person = Player("you", Person(self.cup), np.random.default_rng())
        seats = [engine.FlipByFlip(self._rules, person, self.cup.throw, Narrator(self, True)), self]
        order = 1 if self._person_starts else -1
        board = Scoreboard(1, per_game=True)
        engine.play(self._rules, seats[::order], MOST_ROUNDS, board)  # type: ignore[arg-type]
        yours, computers = board.totals[::order, 0]
        say("Congratulations, you won" if yours > computers else "Sorry, the computer won")
        say(f"SCORE You {yours} AI {computers}")
        if coach := self.coach():
            from greedy_sim.cli.coaching import sum_up

            coach.account.now = float(yours > computers)
            sum_up(coach.account)
        self._person_starts = yours < computers  # The winner flipped last.

    def turn(self, games: Ints, score: Ints, opponent: Ints, playing: Bools) -> Ints:
        if not self._computer:
            player = self._opponent.player(self._rules)
            player.start(self._rules, 1)
            narrator = Narrator(self, False)
            self._computer = engine.FlipByFlip(self._rules, player, self.cup.throw, narrator)
        return self._computer.turn(games, score, opponent, playing)

    def coach(self) -> CoinsCoach | None:
        """This game's, made when first needed so that solving does not delay the first prompt."""
        if self._coached and not self._coach:
            from greedy_sim.exact.coach import CoinsCoach
            from greedy_sim.exact.coins.solver import CoinsSolver

            self._coach = CoinsCoach(CoinsSolver().solve(self._rules), self._person_starts)
        return self._coach
