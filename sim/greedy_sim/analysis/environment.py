"""A game as a Gymnasium environment, which steps the tournament's own engine."""

import copy
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import gymnasium
import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.asking import drawn
from greedy_sim.core.game import Game
from greedy_sim.core.match import Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.errors import BadInput, quote

Luck = Mapping[str, Any]
"""The state of a generator."""


class Script(NamedTuple):
    seat: int
    rng: np.random.Generator
    """The one that the game draws from, as it is now."""
    first_luck: Luck
    moves: list[tuple[Luck, Array]]
    """Each that was asked for, with the luck as it was made."""


class Episode:
    """One game. A match cannot be copied, so this keeps enough to play it again."""

    def __init__(
        self, game: Game, opponents: Sequence[Player], seat: int, rng: np.random.Generator
    ) -> None:
        self.seat, self._rng = seat, rng
        self.script, seats = Script(seat, rng, rng.bit_generator.state, []), range(len(game.seats))
        self._players = dict(zip((n for n in seats if n != seat), opponents, strict=True))
        for player in opponents:
            player.forget()
            player.start(1, rng)
        tables = {number: player.table for number, player in self._players.items()}
        deal = next(game.deals(1, 1, int(rng.integers(2**62))))
        conditions = game.about.conditions
        self.match = game.start(deal, [Seat(rng, tables.get(n)) for n in seats], rng, conditions)

    @classmethod
    def replayed(cls, game: Game, opponents: Sequence[Player], script: Script) -> "Episode":
        """The opponents are asked again, for their memories, but must make the same moves."""
        bits, now = script.rng.bit_generator, script.rng.bit_generator.state
        bits.state = script.first_luck
        episode = cls(game, opponents, script.seat, script.rng)
        for luck, move in script.moves:
            episode._answer()
            bits.state = luck
            episode.move(move)
        bits.state = now
        return episode

    def move(self, move: Array) -> None:
        self.script.moves.append((self._rng.bit_generator.state, move))
        self.match.step(move)

    def let_others_move(self) -> None:
        while (move := self._answer()) is not None:
            self.move(move)

    def _answer(self) -> Array | None:
        """None unless an opponent is to move."""
        if not (question := self.match.question) or question.seat == self.seat:
            return None
        return drawn(self._players[question.seat].ask(question.view), self._rng)

    def follow(self, rng: np.random.Generator) -> None:
        """Take the luck from here on from this generator."""
        if rng is not self._rng:
            bits: Any = self._rng.bit_generator
            bits.state = type(bits)(rng.integers(2**62)).state


class Environment(gymnasium.Env[Array, np.int64]):
    """The rewards add up to the seat's score. A win pays 1 at the end, and a tie its share.

    Points are rewards as they are paid, and count as costs where the fewest are best. A game that
    is stopped as unfinished is `truncated`, and nothing is paid for that.

    `facts` names the numbers of an observation, and `moves` the actions. `info["action_mask"]`
    marks those that are legal. Gymnasium lets an agent take any, so an illegal one changes nothing
    and pays nothing, and `info["illegal_action"]` says so. It uses up a round of the game's limit.

    It can be deep-copied and pickled in mid-game. A copy has the same luck, until it is given
    another `np_random`.
    """

    def __init__(self, game: Game, opponent: Player | None, seat: int | None) -> None:
        self._game, self._fixed_seat = game, seat
        self._encoding = encoding = game.encoding()
        self._opponent = opponent
        self._opponents = self._seated()
        self._episode: Episode | None = None
        self.facts, self.moves = encoding.facts, encoding.actions
        self.observation_space = gymnasium.spaces.Box(
            encoding.lowest, encoding.highest, dtype=encoding.lowest.dtype.type
        )
        self.action_space = gymnasium.spaces.Discrete(len(encoding.actions))

    def _seated(self) -> list[Player]:
        players = [copy.copy(self._opponent) for _ in self._game.seats[1:] if self._opponent]
        for player in players:  # A planner drops its copies, and their processes must go too.
            weakref.finalize(self, player.close)
        return players

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_opponents": [], "_episode": self._episode and self._episode.script}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._opponents = self._seated()
        if script := state["_episode"]:
            self._episode = Episode.replayed(self._game, self._opponents, script)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """What play never changes is shared, as it may be large."""
        memo |= {id(one): one for one in (self._game, self._encoding, self._opponent, self.moves)}
        for made in self._episode.script.moves if self._episode else ():
            memo[id(made)] = made
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        rng, seats = self.np_random, len(self._game.seats)
        self._seat = int(rng.integers(seats)) if self._fixed_seat is None else self._fixed_seat
        self._episode = Episode(self._game, self._opponents, self._seat, rng)
        self._observation, self._paid = self._encoding.lowest, 0.0
        self._wasted_rounds = 0
        return self._until_our_turn(self._episode)

    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not (episode := self._episode):
            raise gymnasium.error.ResetNeeded("No game is in play; call reset() first.")
        number, legal, match = self._number_of(action), self.action_masks(), episode.match
        episode.follow(self.np_random)
        is_illegal = not legal[number]
        self._wasted_rounds += is_illegal
        # With no question, the game was over before our first choice, and still counts.
        if match.question and not is_illegal:
            episode.move(self._encoding.place(match.question.view, number))
        observation, info = self._until_our_turn(episode)
        info["illegal_action"] = is_illegal
        reward = 0.0 if is_illegal else self._reward(match)
        if match.question and self._wasted_rounds:
            rounds = int(np.max(match.question.round)) + self._wasted_rounds
            if rounds > match.conditions.max_rounds:
                self._episode = None
                return observation, reward, False, True, info
        if match.question:
            return observation, reward, False, False, info
        unfinished, self._episode = bool(match.board.tally.unfinished), None
        return observation, reward, not unfinished, unfinished, info

    def _number_of(self, action: Any) -> int:
        """True and False are 1 and 0, as when the action is `pot >= 20`."""
        number = action.item() if getattr(action, "shape", None) == () else action
        if not (isinstance(number, int) and 0 <= number < len(self.moves)):
            raise BadInput(f"An action is from 0 to {len(self.moves) - 1}, not {quote(action)}.")
        return int(number)

    def _reward(self, match: Match) -> float:
        if match.board.points is None:
            has_no_result = match.question or match.board.tally.unfinished
            return 0.0 if has_no_result else match.board.tally.score(self._seat)
        before, self._paid = self._paid, float(match.board.points[self._seat, 0])
        return self._game.scoring.sign * (self._paid - before) + 0.0

    def action_masks(self) -> Bools:
        if self._episode and (question := self._episode.match.question):
            return self._encoding.legal(question.view)
        return np.ones(len(self.moves), bool)

    def _until_our_turn(self, episode: Episode) -> tuple[Array, dict[str, Any]]:
        episode.let_others_move()
        encoding, match = self._encoding, episode.match
        if match.question:
            self._observation = encoding.observe(match.question.view)
        elif (view := match.last_view(self._seat)) is not None:
            self._observation = encoding.observe(view).clip(encoding.lowest, encoding.highest)
        info = {
            "action_mask": self.action_masks().astype(np.int8),
            "seat": self._game.seats[self._seat],
        }
        return self._observation.astype(encoding.lowest.dtype), info

    def close(self) -> None:
        for player in self._opponents:
            player.close()
