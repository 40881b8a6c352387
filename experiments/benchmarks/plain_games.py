"""The games and a few strategies as plain Python loops, one game at a time."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from benchmarks.measure import Played

TARGET, MONEY, MAX_BET, LIVES = 20, 100, 10, 6


def three_coins() -> int:
    """As the game's source text tells students to flip them."""
    return random.randint(0, 1) + random.randint(0, 1) + random.randint(0, 1)


def three_bits() -> int:
    return random.getrandbits(3).bit_count()


def coins(flip: Callable[[], int], limits: tuple[int, int], games: int) -> Played:
    """`flips:N` against `flips:M`, taking turns to start."""
    wins = 0
    for game in range(games):
        scores, mover = [0, 0], game % 2
        while True:
            pot = 0
            for _ in range(limits[mover]):
                points = flip()
                pot = pot + points if points else 0
                if not points or scores[mover] + pot >= TARGET:
                    break
            scores[mover] += pot
            if scores[mover] >= TARGET:
                break
            mover = 1 - mover
        wins += mover == 0
    return Played(games, wins)


class Bettor(Protocol):
    def bet(self, odd: bool, money: int, history: list[tuple[int, int]]) -> int: ...


def won(odd: bool, mine: int, theirs: int) -> bool:
    return (mine + theirs) % 2 == odd


class Habit:
    def bet(self, odd: bool, money: int, history: list[tuple[int, int]]) -> int:
        winning = bool(history) and won(odd, *history[-1])
        if history and random.random() < 0.7:
            bets_odd = history[-1][0] % 2 == winning
        else:
            bets_odd = random.random() < 0.6
        rank = int((random.random() + winning) / 2 * ((MAX_BET + bets_odd) // 2))
        return 2 * rank + 2 - bets_odd


class Markov2:
    def __init__(self) -> None:
        self.counts: Counter[tuple[int, ...]] = Counter()

    def bet(self, odd: bool, money: int, history: list[tuple[int, int]]) -> int:
        parities = tuple(theirs % 2 for _, theirs in history[-3:])
        if len(parities) == 3:
            self.counts[parities] += 1
        evens, odds = self.counts[(*parities[-2:], 0)], self.counts[(*parities[-2:], 1)]
        lean = 2 * ((odds + 1) / (evens + odds + 2)) - 1
        expects_odd = lean > 0 if lean else random.random() < 0.5
        size = 1 + int(abs(lean) * (MAX_BET - 1))
        bet = size + (size + expects_odd + odd) % 2
        return bet - 2 if bet > MAX_BET else bet


def odd_even(first: Callable[[], Bettor], second: Callable[[], Bettor], games: int) -> Played:
    """`first` takes each side in turn."""
    wins = rounds = 0
    for game in range(games):
        one, other, odd, money = first(), second(), game % 2 == 0, MONEY
        seen: list[tuple[int, int]] = []
        other_seen: list[tuple[int, int]] = []
        while 2 * MAX_BET <= money <= 2 * MONEY - 2 * MAX_BET:
            mine = one.bet(odd, money, seen)
            theirs = other.bet(not odd, 2 * MONEY - money, other_seen)
            money += mine + theirs if won(odd, mine, theirs) else -mine - theirs
            seen.append((mine, theirs))
            other_seen.append((theirs, mine))
        wins, rounds = wins + (money > MONEY), rounds + len(seen)
    return Played(games, wins, rounds)


def candidates_finds(secret: str, words: Sequence[str]) -> bool:
    """Filters the list afresh for this one word."""
    fitting = [word for word in words if len(word) == len(secret)]
    untried, misses = list("abcdefghijklmnopqrstuvwxyz"), 0
    while misses < LIVES and any(letter in secret for letter in untried):
        counts = Counter(letter for word in fitting for letter in set(word))
        guess = max(untried, key=counts.__getitem__)
        untried.remove(guess)
        if guess in secret:
            places = [letter == guess for letter in secret]
            fitting = [w for w in fitting if guess in w and [c == guess for c in w] == places]
        else:
            fitting = [word for word in fitting if guess not in word]
            misses += 1
    return misses < LIVES
