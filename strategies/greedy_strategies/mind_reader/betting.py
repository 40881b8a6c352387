"""From a forecast of the opponent's bet to the bet that best helps to win the whole game."""

import numpy as np

from greedy_sim import Floats, Ints, OddEvenRules, OddEvenView

MOST_CAUTION = 0.8  # Times the maximum bet. More would guard only against freak bets.
_MOST_PAYOFFS = 100_000  # Larger rules take too long to solve while a person waits.
_MOST_CANDIDATES = 12


class Equilibrium:
    """The unbeatable mixes, or in very large games the mix that makes a single round fair."""

    def __init__(self, rules: OddEvenRules) -> None:
        from greedy_sim import solve

        self._least = rules.least_money
        purses = len(rules.purses)
        if purses * max(rules.max_bet**2, 50) <= _MOST_PAYOFFS:
            mixes = solve(rules).policy["probability"].to_numpy().reshape(2, purses, rules.max_bet)
        else:
            fair = {1: [1.0], 2: [7 / 12, 5 / 12]}.get(rules.max_bet, [0.25, 0.5, 0.25])
            mixes = np.tile(np.pad(fair, (0, rules.max_bet - len(fair))), (2, 1, 1))
        self._mixes = mixes.astype(np.float32)

    def mix(self, odd: bool, money: Ints) -> Floats:
        """(game, bet)"""
        return np.asarray(self._mixes[int(not odd)].take(money - self._least, axis=0, mode="clip"))


def best_bets(view: OddEvenView, forecast: Floats, edge: Floats) -> Ints:
    """`forecast` is (game, their bet); `edge` is how far wins should outnumber losses to come.

    A purse that drifts upwards is ruined with a chance that falls exponentially with its size, and
    the faster the greater the drift. The best bet makes the mean of that chance least. So it bets
    little while the edge is ordinary, and much in a round that is surer than most.
    """
    rules, bets = view.rules, np.arange(1, view.rules.max_bet + 1)
    forecast = np.ascontiguousarray(forecast.T, np.float32)
    usual = 1.5 + np.einsum("b,bg->g", bets.astype(np.float32), forecast)  # With a bet of 1 or 2.
    # Even with no edge in parity, a small bet can gain a half from an opponent's uneven sizes.
    caution = 2 * (edge * usual + 0.5) / usual**2
    caution = np.minimum(caution, MOST_CAUTION / rules.max_bet).astype(np.float32)
    candidates = bets if len(bets) <= _MOST_CANDIDATES else np.r_[bets[:6], bets[-6:]]
    stakes = np.arange(2, 2 * rules.max_bet + 1)[:, None]
    swing = np.where(stakes % 2 == (view.side == "odd"), stakes, -stakes).astype(np.float32)
    spare = (view.money - rules.least_money).astype(np.float32)
    needed = (view.opponent_money - rules.least_money).astype(np.float32)
    # However far past the end a game lands, it is worth the same as the usual overshoot.
    swing = np.where(swing < -spare, -spare - usual / 2, swing)
    swing = np.where(swing > needed, needed + usual / 2, swing)
    ruin = np.exp(-caution * swing)  # (stake, game)
    windows = np.lib.stride_tricks.sliding_window_view(ruin, len(bets), axis=0)
    if len(candidates) < len(bets):
        windows = windows[candidates - 1]
    return np.asarray(candidates[np.einsum("igj,jg->ig", windows, forecast).argmin(axis=0)])
