"""The coins or dice that a person sees thrown."""

import re
from collections import deque

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.errors import BadInput, quote
from greedy_sim.games.coins.rules import ONE_DIE, CoinsRules


class Cup:
    """Throws the scripted flips and then random ones, and keeps how each looked."""

    def __init__(self, rules: CoinsRules, script: str | None, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        is_die = rules.faces == ONE_DIE
        self._title = "COINS" if rules.coins else "DIE" if is_die else "FACE"
        # What each face looks like, unless it is a row of coins. A die's bust is its 1.
        self._faces = {str(points or int(is_die)): points for points, _ in rules.faces}
        self._chances = [rules.bust_chance, *rules.chances]
        self._script = deque(map(self._read, re.findall(r"[^,\s]+", (script or "").upper())))
        self.thrown: deque[str] = deque()

    def _read(self, flip: str) -> str:
        coins = self._rules.coins
        if not (re.fullmatch(f"[HT]{{{coins}}}", flip) if coins else flip in self._faces):
            wanted = f"{coins} letters H or T" if coins else f"one of {', '.join(self._faces)}"
            raise BadInput(f"Each of --flips must be {wanted}, not {quote(flip)}.")
        return flip

    def _random(self) -> str:
        if self._rules.coins:
            return "".join(self._rng.choice(["H", "T"], self._rules.coins))
        return str(self._rng.choice(list(self._faces), p=self._chances))

    def throw(self, flips: int) -> Ints:
        flip = self._script.popleft() if self._script else self._random()
        self.thrown.append(f"{self._title} : {flip}")
        return np.full(flips, flip.count("H") if self._rules.coins else self._faces[flip])
