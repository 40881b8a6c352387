"""The mind reader for any repeated game: many signs, several judges of them, and one verdict."""

import numpy as np

from greedy_sim import Floats, Ints, RepeatedRules, RepeatedView
from greedy_strategies.forecasters import Forecaster
from greedy_strategies.move_reader.judges import Counters, Followers, Regressions, shares
from greedy_strategies.move_reader.signs import BOTH, THEIRS, Signs

# For each judge: how fast it learns, and how much it keeps from round to round.
REGRESSIONS = (0.003, 0.015, 0.06), (1.0, 0.998, 0.98)
FOLLOWERS = (1.5, 0.8, 0.5, 0.3), (0.7, 0.9, 0.97, 0.995)
KEENNESS, KEPT = 0.35, 0.99
"""The same for the choice among judges."""
PRIOR, LAST_ROUND_PRIOR, SHARE, UNSEEN = 0.4, 30.0, 0.001, 1.0
"""Among the plain counts: the weight of each more move in a context, and of the last round's."""
HEAD_START, SWITCHING, LEAD_KEPT = 6.0, 0.7, 0.995
"""The plain counts give way only to a verdict that has gained about so much more than they have."""
_LEAST_CHANCE = 1e-3
_ROUNDS_A_PAIRING = 20_000


class MoveReader(Forecaster):
    """Learns its opponent's habits within a game, and outguesses those who predict it."""

    name = "mind-reader"

    def prepare(self, rules: RepeatedRules) -> None:
        self.usual_games = int(np.clip(_ROUNDS_A_PAIRING // rules.rounds, 10, 200)) // 2 * 2

    def start(self, rules: RepeatedRules, games: int) -> None:
        self._reader: Reader | None = None

    def forecast(self, view: RepeatedView) -> Floats:
        moves = len(view.rules.moves[1 - view.seat])
        if not self._reader:
            self._reader = Reader(len(view.games), view.rules, view.seat)
            return np.full((len(view), moves), 1 / moves)
        made = np.zeros((2, self._reader.games), np.int64)  # A game that has ended plays on.
        made[:, view.games] = view.their_place, view.my_place
        chances = self._reader.after(*made)[view.games, :moves].astype(float)
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


class Reader:
    def __init__(self, games: int, rules: RepeatedRules, seat: int) -> None:
        self.games, moves = games, max(map(len, rules.moves))
        gains = np.full((2, moves, moves), -1, np.float32)  # A move that a seat lacks is worst.
        for padded, own in zip(gains, map(rules.gains, (1 - seat, seat)), strict=True):
            own = own - own.mean(axis=0)
            padded[: len(own), : own.shape[1]] = own / (abs(own).max() or 1)
        # (the move made, the one foretold). Where one reply is best to all, it is just a hit.
        replies = gains[1].argmax(axis=0)
        self._merits = gains[1][replies].T if np.ptp(replies) else np.eye(moves, dtype=np.float32)
        self._signs = Signs(games, gains)
        streams, lengths = self._signs.counts.streams, self._signs.counts.lengths
        is_last_round = (lengths == 1) & np.isin(streams, [THEIRS, BOTH])
        prior = np.where(is_last_round, LAST_ROUND_PRIOR, PRIOR**lengths)
        self._counters = Counters(games, prior, SHARE, UNSEEN)
        self._regressions = Regressions(games, moves, *REGRESSIONS)
        self._followers = Followers(games, moves, *FOLLOWERS)
        self._records = np.zeros((games, len(REGRESSIONS[0]) + len(FOLLOWERS[0])), np.float32)
        self._lead = np.zeros(games, np.float32)
        self._forecasts: Floats | None = None

    def after(self, theirs: Ints, ours: Ints) -> Floats:
        """(game, move): the chance of each next move of theirs."""
        if self._forecasts is not None:
            self._learn(theirs, self._forecasts)
        signs, counts = (one.swapaxes(0, 1) for one in self._signs.after(theirs, ours))
        judged = np.hstack([self._regressions.forecast(signs), self._followers.forecast(signs)])
        verdict = np.einsum("gj,gjm->gm", shares(self._records), judged)
        counted = self._counters.forecast(counts)
        self._forecasts = np.hstack([counted[:, None], verdict[:, None], judged])
        trust = (1 + np.tanh(SWITCHING / 2 * (self._lead - HEAD_START)))[:, None] / 2
        return np.asarray(np.maximum(trust * verdict + (1 - trust) * counted, _LEAST_CHANCE))

    def _learn(self, theirs: Ints, forecasts: Floats) -> None:
        made = np.eye(len(self._merits), dtype=np.float32)[theirs]
        self._counters.learn(made)
        self._regressions.learn(made)
        self._followers.learn(self._merits[theirs])
        gained = self._merits[theirs[:, None], (forecasts @ self._merits).argmax(axis=2)]
        self._lead = LEAD_KEPT * self._lead + gained[:, 1] - gained[:, 0]
        self._records = KEPT * self._records + KEENNESS * gained[:, 2:]
