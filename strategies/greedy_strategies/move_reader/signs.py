"""Many simple forecasts from one game's moves so far, of both players' next move.

A forecast of our own move is a model of an opponent who is predicting us. Each forecast is a sign:
a lean towards every move, adding up to 0. Arrays are (move, game, sign), and signs come in pairs,
of the opponent's move and then of ours.
"""

import numpy as np

from greedy_sim import Floats, Ints

# A context is the last few symbols of one stream. The last three streams hold steps through the
# list of moves, so what is learned after one move holds after the others too.
THEIRS, OURS, BOTH, THEIR_STEPS, OUR_STEPS, BOTH_STEPS = range(6)
MOST_CONTEXTS, MOST_STEP_CONTEXTS = 800, 100
"""Of one length, in one stream."""
FADING = 1.0, 0.5  # What is left of a context's counts when it comes again.
RECENT = 0.8, 0.95  # The same for the plain counts of the latest moves.
DOUBT = 2.0  # In place of so many more counts, a sign leans less.
LAGS, FURTHEST_MATCH, LIKENESS_FADING = 3, 1_000, 0.9
_MATCHED = [THEIRS, OURS, BOTH, BOTH_STEPS]


def surely(leans: Floats) -> Floats:
    """Wholly towards the move that each leans to most."""
    tops = (leans >= leans.max(axis=0) - 1e-6).astype(np.float32)
    return np.asarray(tops / tops.sum(axis=0) - np.float32(1 / len(leans)))


class Counts:
    """What followed the present context before, for each length of context in each stream."""

    def __init__(self, moves: int, games: int) -> None:
        symbols = [moves, moves, moves**2] * 2
        contexts = [
            (stream, length)
            for stream, count in enumerate(symbols)
            for length in range(stream not in (THEIRS, THEIR_STEPS, OUR_STEPS), 10)
            if count**length <= (MOST_CONTEXTS if stream < THEIR_STEPS else MOST_STEP_CONTEXTS)
        ]
        self.streams, self.lengths = np.array(contexts).T
        self._symbols, self._moves = (
            np.array(symbols)[self.streams],
            np.arange(moves)[:, None, None],
        )
        self._sizes = self._symbols**self.lengths
        self._first = (
            self._sizes.cumsum() - self._sizes + self._sizes.sum() * np.arange(games)[:, None]
        )
        self._table = np.zeros((games * self._sizes.sum() * moves, len(FADING), 2), np.float32)
        self._contexts, self._cells = 0 * self._first, moves * self._first + self._moves
        self._counts = self._table.take(self._cells, axis=0)
        self._fading = np.array(FADING, np.float32)[:, None].repeat(2, axis=1)

    def after(self, rounds: int, made: Floats, symbols: Ints) -> Floats:
        """(move, game, context, fading, player), once a round has been added.

        `made` is (move, game, player), and `symbols` (game, stream).
        """
        is_whole = rounds > self.lengths + (self.streams >= THEIR_STEPS)
        self._counts *= self._fading
        self._counts += made[:, :, None, None]
        self._counts[:, :, ~is_whole] = 0
        self._table[self._cells] = self._counts
        self._contexts = (self._contexts * self._symbols + symbols[:, self.streams]) % self._sizes
        # Steps count from the last move of whoever made them.
        origins = np.pad(symbols[:, :2], [(0, 0), (1, 0)])[
            :, np.array([0, 0, 0, 1, 2, 1])[self.streams]
        ]
        self._cells = len(made) * (self._first + self._contexts) + (self._moves - origins) % len(
            made
        )
        self._counts = self._table.take(self._cells, axis=0)
        return np.asarray(self._counts)


class Matches:
    """What followed the moment that is most like the present: exactly, or but for a few slips."""

    def __init__(self, games: int) -> None:
        self._past = np.zeros((games, BOTH_STEPS + 1, 0), np.int16)  # The newest first.
        self._likeness = np.zeros((2, games, len(_MATCHED), FURTHEST_MATCH), np.float32)

    def after(self, symbols: Ints) -> Ints:
        """(game, match, player): the moves that they foretell, and then each of the latest."""
        same = self._past[:, _MATCHED, :FURTHEST_MATCH] == symbols[:, _MATCHED, None].astype(
            np.int16
        )
        past = self._past = np.dstack([symbols.astype(np.int16), self._past[..., :FURTHEST_MATCH]])
        exact, rough = self._likeness[..., : same.shape[2]]
        exact += 1
        exact *= same
        rough *= LIKENESS_FADING
        rough += same
        back = self._likeness[..., : max(same.shape[2], 1)].argmax(axis=3)  # (kind, game, stream)
        games = np.arange(len(symbols))
        foretold = past[games[:, None], :2, back].astype(np.int64)  # (kind, game, stream, player)
        then = past[games, THEIRS, np.minimum(back[..., -1] + 1, past.shape[2] - 1)]
        foretold[:, :, -1] += (symbols[:, THEIRS] - then)[..., None]
        latest = past[:, :2, np.minimum(np.arange(LAGS), past.shape[2] - 1)].swapaxes(1, 2)
        return np.concatenate([*foretold, latest], axis=1)


class Signs:
    def __init__(self, games: int, gains: Floats) -> None:
        """`gains` is (player, its move, the other's), with the opponent first."""
        self._gains, self._moves = gains.astype(np.float32), gains.shape[1]
        self.counts, self._matches = Counts(self._moves, games), Matches(games)
        self._recent = np.zeros((self._moves, games, len(RECENT), 2), np.float32)
        self._last, self._rounds = np.zeros((games, 2), np.int64), 0

    def after(self, theirs: Ints, ours: Ints) -> tuple[Floats, Floats]:
        """The signs, and (move, game, context) plain counts of the opponent's moves.

        A move of ours that is not known is -1.
        """
        moves, games, self._rounds = self._moves, len(theirs), self._rounds + 1
        made = np.stack([theirs, ours], axis=1)
        is_made = (made == np.arange(moves)[:, None, None]).astype(np.float32)
        made = made.clip(0)
        (their_step, our_step), self._last = ((made - self._last) % moves).T, made
        gap = (made[:, 1] - theirs) % moves
        symbols = np.column_stack(
            [made, made @ [moves, 1], their_step, our_step, their_step * moves + gap]
        )
        counts = self.counts.after(self._rounds, is_made, symbols)
        self._recent *= np.array(RECENT, np.float32)[:, None]
        self._recent += is_made[:, :, None]
        seen = np.concatenate([self._recent, counts.reshape(moves, games, -1, 2)], axis=2)
        totals = seen.sum(axis=0)
        leans = (seen - totals / moves) / (totals + DOUBT)
        replies = np.stack(
            [np.tensordot(self._gains[1 - n], leans[..., n], 1) for n in (0, 1)], axis=3
        )
        foretold = self._matches.after(symbols) % moves == np.arange(moves)[:, None, None, None]
        rarest = -surely(-leans[:, :, : len(RECENT) + len(FADING)])
        parts = leans, surely(leans), surely(replies), rarest, foretold - np.float32(1 / moves)
        signs = np.concatenate(parts, axis=2)
        if ours.min() < 0:
            signs[:, ours < 0, :, 1] = 0
        return signs.reshape(moves, games, -1), counts[..., 0, 0]
