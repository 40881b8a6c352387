"""Mirrors of the predictors that look up what followed the present context before."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from greedy_sim import Floats, Ints
from greedy_strategies.mind_reader.columns import Columns, column
from greedy_strategies.mind_reader.history import History

# A context is the last few rounds of one stream: our moves, both players' moves, or both as
# kept or changed from our last move, which is how Shannon's machine and SEER see them.
OURS, BOTH, CHANGES = range(3)
LENGTHS = {OURS: range(11), BOTH: range(1, 6), CHANGES: [2]}
MOST_LEAD = 5  # A predictor that is being beaten seldom sees one follower get further ahead.


class Memory(NamedTuple):
    """All that is kept about one context. It has so few states that one byte names them."""

    lead: int = 0  # Odd followers less even ones.
    followers: tuple[int, int] = (0, 0)  # The last two.
    guessed: tuple[bool, bool] = (False, False)  # Whether the opponent won those rounds.

    def after(self, follower: int, guessed: bool) -> "Memory":
        lead = max(-MOST_LEAD, min(self.lead + follower, MOST_LEAD))
        return Memory(lead, (self.followers[1], follower), (self.guessed[1], guessed))

    def votes(self) -> tuple[float, float, float]:
        """For the commoner follower, for the latest ones, and for the commoner if it has paid."""
        commoner = (self.lead > 0) - (self.lead < 0)
        return commoner, sum(self.followers) / 2, commoner * sum(self.guessed) / 2


def _tables() -> tuple[NDArray[np.uint8], Floats]:
    """(state, follower is odd, guessed) next states, and (reading, state) votes."""
    states, numbers, following = [Memory()], {Memory(): 0}, []
    for state in states:  # The list grows as states are found.
        for after in (state.after(move, guessed) for move in (-1, 1) for guessed in (False, True)):
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            following.append(numbers[after])
    votes = np.array([state.votes() for state in states], np.float32)
    return np.array(following, np.uint8).reshape(-1, 2, 2), votes.T.copy()


_NEXT, _VOTES = _tables()
_STREAMS, _LENGTHS = np.array([(stream, n) for stream in LENGTHS for n in LENGTHS[stream]]).T
_SIZES = (np.where(_STREAMS == OURS, 2, 4) ** _LENGTHS)[:, None]
# Each length outweighs all shorter ones together, so a sum has the sign of the longest that votes.
_LONGEST = (4.0**_LENGTHS * (column([OURS, BOTH]) == _STREAMS)).astype(np.float32)


class Contexts(Columns):
    """Three votes from each context, and two from the longest matches of OURS and of BOTH."""

    size = len(_VOTES) * len(_STREAMS) + len(_LONGEST)

    def __init__(self, games: int) -> None:
        self._memories = np.zeros(games * _SIZES.sum(), np.uint8)
        self.bits = np.zeros((len(LENGTHS), games), np.int64)  # (stream, game), newest lowest.
        # (context, game): where its memories begin, where the present one is, and its state.
        self.first = _SIZES.cumsum(axis=0) - _SIZES + _SIZES.sum() * np.arange(games)
        self.cells, self.states = self.first, np.zeros_like(self.first)

    def vote(self, history: History, out: Floats) -> None:
        """Learn the last round, and fill `out`, which is (size, game)."""
        odd = (history.moves[1:4] > 0).astype(np.int64)
        ours, theirs, ours_before = odd[0], odd[1], odd[2]
        self._learn(history, np.array([ours, ours, ours ^ ours_before]))
        self.bits[OURS] = 2 * self.bits[OURS] + ours
        self.bits[BOTH] = 4 * self.bits[BOTH] + 2 * ours + theirs
        self.bits[CHANGES] = self.bits[BOTH] ^ -ours  # Every bit is flipped after an odd move.
        self.cells = self.first + (self.bits.take(_STREAMS, axis=0) & (_SIZES - 1))
        self.states = self._memories.take(self.cells).astype(np.int64)

        votes = out[: -len(_LONGEST)].reshape(len(_VOTES), *self.states.shape)
        _VOTES.take(self.states, axis=1, out=votes, mode="clip")  # Other modes copy `out`.
        votes[:, -len(LENGTHS[CHANGES]) :] *= -history.ours[0]  # From a change to a move.
        np.sign(np.einsum("sc,cg->sg", _LONGEST, votes[1]), out=out[-len(_LONGEST) :])

    def _learn(self, history: History, followers: Ints) -> None:
        events = 2 * followers + (history.result > 0)
        states = _NEXT.take(4 * self.states + events.take(_STREAMS, axis=0))
        states[history.rounds <= _LENGTHS] = 0  # These had no whole context yet.
        self._memories[self.cells] = states
