"""The coins or dice that a person sees thrown."""

import re
from collections import deque

import numpy as np

from greedy_sim.core.arrays import Ints
from greedy_sim.errors import BadInput, quote
from greedy_sim.games.coins.rules import ONE_DIE, TWO_DICE, WIPE, CoinsRules


class Cup:
    """Throws the scripted flips and then random ones, and keeps how each looked."""

    def __init__(self, rules: CoinsRules, script: str | None, rng: np.random.Generator) -> None:
        self._rules, self._rng = rules, rng
        self._title, looks = _looks(rules)
        self._faces = {look: points for look, points, _ in looks}
        self._chances = np.array([weight for *_, weight in looks]) / sum(w for *_, w in looks)
        self._script = deque(map(self._read, re.findall(r"[^,\s]+", (script or "").upper())))
        self.thrown: deque[str] = deque()

    def _read(self, flip: str) -> str:
        coins = self._rules.coins
        if self._title == "DICE":
            flip = re.sub(r"^(\d)\D?(\d)$", r"\1+\2", flip)
        if not (re.fullmatch(f"[HT]{{{coins}}}", flip) if coins else flip in self._faces):
            wanted = f"{coins} letters H or T" if coins else f"one of {', '.join(self._faces)}"
            wanted = "two dice, such as 3+4" if self._title == "DICE" else wanted
            raise BadInput(f"Each of --flips must be {wanted}, not {quote(flip)}.")
        return flip

    def _random(self) -> str:
        if self._rules.coins:
            return "".join(self._rng.choice(["H", "T"], self._rules.coins))
        return str(self._rng.choice(list(self._faces), p=self._chances))

    def throw(self, flips: int) -> Ints:
        flip = self._script.popleft() if self._script else self._random()
        self.thrown.append(f"{self._title} : {flip.replace('+', ' ')}")
        return np.full(flips, flip.count("H") if self._rules.coins else self._faces[flip])


def _looks(rules: CoinsRules) -> tuple[str, list[tuple[str, int, int]]]:
    """What is thrown, and each way that it can look, with its points and weight."""
    if (rules.faces, rules.wipe) == TWO_DICE:
        throws = [(a, b) for a in range(1, 7) for b in range(1, 7)]
        points = [(a + b, 0, WIPE)[(a, b).count(1)] for a, b in throws]
        return "DICE", [(f"{a}+{b}", n, 1) for (a, b), n in zip(throws, points, strict=True)]
    is_die = (rules.faces, rules.wipe) == ONE_DIE  # Its bust is its 1.
    looks = [(str(points or int(is_die)), points, weight) for points, weight in rules.faces]
    looks += [("WIPE", WIPE, rules.wipe)] if rules.wipe else []
    return "COINS" if rules.coins else "DIE" if is_die else "FACE", looks
