"""Bankroll and `risk`."""

import random
from collections.abc import Callable, Iterator
from functools import partial

import greedy_sim
from benchmarks.measure import Row, one_core, run_command, timed
from greedy_sim.games.bankroll.exact import solved
from greedy_sim.games.coins.rules import race_of

Bet = Callable[[int, int, bool], int]
"""From the money, the last stake, and whether that won."""

_PLAIN: dict[str, Bet] = {
    "fixed:5": lambda money, last, won: 5,
    "kelly": lambda money, last, won: max(1, int(0.2 * money + 0.5)),
    "martingale": lambda money, last, won: 1 if won else 2 * last,
}


def _plain_loop(bet: Bet, games: int) -> float:
    total = 0
    for _ in range(games):
        money, stake, won = 25, 0, True
        for _ in range(300):
            stake = min(bet(money, stake, won), money)
            won = random.random() < 0.6
            money = min(money + stake, 250) if won else money - stake
            if not 0 < money < 250:
                break
        total += money
    return total / games


def playing() -> Iterator[Row]:
    games, fewer = 400_000, 10_000
    for spec, bet in _PLAIN.items():
        ours = partial(greedy_sim.tournament, "bankroll", spec, games=games, seed=1, jobs=1)
        with one_core():
            (mine, results), (plain, mean) = timed(ours, partial(_plain_loop, bet, fewer))
        if abs(results.standings.score[0] - mean) > 4:
            raise SystemExit(f"bankroll, {spec}: the two sides disagree")
        speeds = games / mine, fewer / plain
        detail = f"{speeds[0]:,.0f} against {speeds[1]:,.0f} games a second"
        yield Row(f"bankroll, {spec}, against plain Python", speeds[0] / speeds[1], detail, 20)


def solving() -> Iterator[Row]:
    def afresh(game: str) -> None:
        race_of.cache_clear()
        solved.cache_clear()
        greedy_sim.solve(game)

    (mine, _), (pig, _) = timed(partial(afresh, "bankroll"), partial(afresh, "pig"))
    detail = f"{mine:.3f} s against {pig:.3f} s"
    yield Row("solve bankroll, against Pig", mine / pig, detail, at_most=5)


def flat_memory() -> Iterator[Row]:
    command = partial(run_command, "risk", "bankroll", "-s", "kelly", "--jobs", 1, "--games")
    (_, small), (_, large) = command(100_000), command(2_000_000)
    detail = f"{large:.0f} MB against {small:.0f} MB"
    yield Row("memory of risk, for 20 times the games", large / small, detail, at_most=1.1)
