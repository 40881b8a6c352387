"""From a forecast of the opponent's bet to the bet that best helps to win the whole game."""

import numpy as np

from greedy_sim import Floats, Ints, OddEvenRules, OddEvenView
from greedy_strategies.mind_reader.columns import column

MOST_CAUTION = 0.8  # Times the maximum bet. More would guard only against freak bets.
_MOST_PAYOFFS = 100_000  # Larger rules take too long to solve while a person waits.
_MOST_CANDIDATES = 12


class Equilibrium:
    """The unbeatable mixes, or in very large games the mix that makes a single round fair."""

    def __init__(self, rules: OddEvenRules) -> None:
        self._least = rules.least_money
        if len(rules.purses) * max(rules.max_bet**2, 50) <= _MOST_PAYOFFS:
            mixes = _solved(rules)
        else:
            fair = {1: [1.0], 2: [7 / 12, 5 / 12]}.get(rules.max_bet, [0.25, 0.5, 0.25])
            mixes = np.tile(np.pad(fair, (0, rules.max_bet - len(fair))), (2, 1, 1))
        self._mixes = np.ascontiguousarray(mixes.transpose(0, 2, 1), np.float32)

    def mix(self, odd: bool, money: Ints) -> Floats:
        """(bet, game)"""
        return np.asarray(self._mixes[int(not odd)].take(money - self._least, axis=1, mode="clip"))

    def draw(self, odd: bool, money: Ints, rng: np.random.Generator) -> Ints:
        ends = self.mix(odd, money).cumsum(axis=0)
        return np.asarray(1 + (ends > rng.random(len(money)) * ends[-1]).argmax(axis=0))


def _solved(rules: OddEvenRules) -> Floats:
    """(side, purse, bet), asked of the solution, since its `policy` would import pandas."""
    from greedy_sim import solve

    optimal, money = solve(rules).strategy, rules.purses
    games, none = np.arange(len(money)), np.zeros_like(money)
    views = [
        OddEvenView(
            games=games,
            rng=np.random.default_rng(0),
            rules=rules,
            side=side,
            money=money,
            opponent_money=rules.total_money - money,
            rounds=0,
            my_last=none,
            their_last=none,
            last_result=none,
        )
        for side in ("odd", "even")
    ]
    return np.array([optimal.bet(view) for view in views])


class Ruin:
    """How likely each bet is to lose the whole game.

    A purse that drifts upwards is ruined with a chance that falls exponentially with its size, and
    the faster the greater the drift. The best bet makes the mean of that chance least. So it is
    small while the edge is ordinary, and large in a round that is surer than most.
    """

    def __init__(self, rules: OddEvenRules) -> None:
        self._rules = rules
        bets, stakes = np.arange(1, rules.max_bet + 1), np.arange(2, 2 * rules.max_bet + 1)
        self.candidates = bets if len(bets) <= _MOST_CANDIDATES else np.r_[bets[:6], bets[-6:]]
        self._stake_rows = self.candidates[:, None] + bets - 2  # (candidate, their bet)
        self._usual = (bets + 1.5).astype(np.float32)  # The stake, with a bet of 1 or 2.
        self._swings = [column(np.where(stakes % 2 == odd, stakes, -stakes)) for odd in (0, 1)]

    def risks(self, odd: bool, money: Ints, forecast: Floats, edge: Floats) -> Floats:
        """(candidate, game), as multiples of the present chance of ruin.

        `forecast` is (their bet, game); `edge` is how far wins should outnumber losses to come.
        """
        rules, swing = self._rules, self._swings[odd]
        usual = self._usual @ forecast
        # Even with no edge in parity, a small bet can gain a half from an opponent's uneven sizes.
        caution = np.minimum((2 * edge + 1 / usual) / usual, MOST_CAUTION / rules.max_bet)
        worst = (rules.least_money - money).astype(np.float32)
        best = worst + (rules.total_money - 2 * rules.least_money)
        # However far past the end a game lands, it is worth the same as a usual stake past it.
        swing = np.where(swing < worst, worst - usual, swing)
        swing = np.where(swing > best, best + usual, swing)
        ruin = np.exp(-caution * swing)  # (stake, game)
        return np.asarray(np.einsum("cbg,bg->cg", ruin.take(self._stake_rows, axis=0), forecast))
