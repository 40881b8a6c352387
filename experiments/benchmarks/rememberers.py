"""Plain classes such as students write."""

import random


class Follower:
    """For odd/even: expects the opponent's last parity again, and bets more as its wins go on."""

    def __init__(self) -> None:
        self.money, self.streak = 0, 0

    def bet(self, side: str, money: int, history: list[tuple[int, int]]) -> int:
        self.streak = self.streak + 1 if money > self.money else 0
        self.money = money
        if not history or random.random() < 0.5:
            return random.randint(1, 10)
        return 2 * min(self.streak, 4) + 2 - (history[-1][1] + (side == "odd")) % 2


class Catchup:
    """For Hog: throws more dice, the longer the opponent has been ahead."""

    def __init__(self) -> None:
        self.behind = 0

    def move(self, score: int, opponent: int) -> int:
        self.behind = self.behind + 1 if opponent > score else 0
        return min(4 + self.behind, 10)


class Counter:
    """For throws.py: mostly beats the opponent's commonest throw."""

    def __init__(self) -> None:
        self.seen = {"R": 0, "P": 0, "S": 0, "": 0}

    def move(self, theirs: str) -> str:
        self.seen[theirs] += 1
        if random.random() < 0.2:
            return random.choice("RPS")
        return {"R": "P", "P": "S", "S": "R"}[max("RPS", key=self.seen.__getitem__)]
