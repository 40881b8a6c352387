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
from greedy_sim.games.coins.rules import PIG, CoinsRules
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
        # What each face looks like, unless it is a row of coins. A die's bust is its 1.
        self._faces = {str(points or int(self.is_die)): points for points, _ in rules.faces}
        self._script = deque(map(self._read, re.findall(r"[^,\s]+", (script or "").upper())))
        self.showing = ""

    def _read(self, flip: str) -> str:
        coins = self._rules.coins
        if not (re.fullmatch(f"[HT]{{{coins}}}", flip) if coins else flip in self._faces):
            wanted = f"{coins} letters H or T" if coins else f"one of {', '.join(self._faces)}"
            raise BadInput(f"Each of --flips must be {wanted}, not {quote(flip)}.")
        return flip

    def _random(self) -> str:
        if self._rules.coins:
            return "".join(self._rng.choice(["H", "T"], self._rules.coins))
        chances = [self._rules.bust_chance, *self._rules.chances]
        return str(self._rng.choice(list(self._faces), p=chances))

    def throw(self, flips: int) -> Ints:
        flip = self._script.popleft() if self._script else self._random()
        self.showing = f"{self.title} : {flip}"
        return np.full(flips, flip.count("H") if self._rules.coins else self._faces[flip])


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
