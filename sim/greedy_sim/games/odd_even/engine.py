"""The odd/even game loop."""

from collections.abc import Callable, Sequence

import numpy as np

from greedy_sim.games.arrays import Floats, Ints
from greedy_sim.games.odd_even.rules import SIDES, OddEvenRules, is_broke, settle
from greedy_sim.games.odd_even.strategy import OddEvenView
from greedy_sim.games.odd_even.table import OddEvenTable
from greedy_sim.games.scoreboard import FIRST, SECOND, UNFINISHED, Scoreboard
from greedy_sim.games.strategy import Player


def play(
    rules: OddEvenRules,
    players: Sequence[Player],
    max_rounds: int,
    board: Scoreboard,
    observer: Callable[[Sequence[Ints], Sequence[Ints]], None] | None = None,
    asking_order: Sequence[int] = (FIRST, SECOND),
) -> None:
    """Play `board.games` games in step. After a round, `observer` gets both bets and purses."""
    games = np.arange(board.games)
    money: list[Ints] = [np.full(board.games, purse) for purse in (rules.money, rules.even_money)]
    bets: list[Ints] = [np.zeros(board.games, np.int64) for _ in SIDES]
    taken: Ints = np.zeros(board.games, np.int64)  # By Odd, in the last round.
    for rounds in range(max_rounds):
        last = bets.copy()  # Views show the last round's bets, never the pending ones.
        for seat in asking_order:
            player, side = players[seat], SIDES[seat]
            if isinstance(player.strategy, OddEvenTable):
                bets[seat] = player.strategy.draw_bets(side, money[seat], player.rng)
                continue
            result = np.sign(taken if seat == FIRST else -taken)
            purses, seen = (money[seat], money[1 - seat]), (last[seat], last[1 - seat])
            answer = player.ask(
                OddEvenView(games, player.rng, rules, side, *purses, rounds, *seen, result)
            )
            bets[seat] = answer if answer.ndim == 1 else _draw(answer, player.rng)
        taken = settle(*bets)
        money = [money[FIRST] + taken, money[SECOND] - taken]
        if observer:
            observer(bets, money)
        odd_won, even_won = is_broke(rules, money[SECOND]), is_broke(rules, money[FIRST])
        ended = board.record(FIRST, rounds + 1, odd_won, games, *money)
        ended += board.record(SECOND, rounds + 1, even_won, games, *money)
        if ended == len(games):
            return
        if ended:
            (rows,) = (~(odd_won | even_won)).nonzero()
            games, taken = games.take(rows), taken.take(rows)
            money, bets = [purse.take(rows) for purse in money], [bet.take(rows) for bet in bets]
    board.record(UNFINISHED, max_rounds, np.ones(len(games), bool), games, *money)


def _draw(mixes: Floats, rng: np.random.Generator) -> Ints:
    ends = mixes.cumsum(axis=1)
    ticket = rng.random((len(mixes), 1)) * ends[:, -1:]
    return np.asarray(1 + (ends > ticket).argmax(axis=1))
