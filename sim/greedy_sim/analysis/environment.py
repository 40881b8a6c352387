"""A game as a Gymnasium environment, which steps the tournament's own engine."""

import copy
from typing import Any

import gymnasium
import numpy as np

from greedy_sim.core.arrays import Array, Bools
from greedy_sim.core.game import Game
from greedy_sim.core.match import Conditions, Match, Seat
from greedy_sim.core.player import Player
from greedy_sim.errors import BadInput, quote


class Environment(gymnasium.Env[Array, np.int64]):
    """The rewards add up to the seat's score. A win pays 1 at the end, and a tie its share.

    Points are rewards as they are paid, and count as costs where the fewest are best.

    `facts` names the numbers of an observation, and `moves` the actions. `info["action_mask"]`
    marks those that are legal. Gymnasium lets an agent take any, so in place of an illegal one the
    first legal one is made, and `info["illegal_action"]` says so.
    """

    def __init__(self, game: Game, opponent: Player | None, seat: int | None) -> None:
        self._game, self._fixed_seat = game, seat
        self._encoding = encoding = game.encoding()
        self._opponents = [copy.copy(opponent) for _ in game.seats[1:] if opponent]
        self._conditions = Conditions(game.default_max_rounds(), stops_cycles=True)
        self._match: Match | None = None
        self.facts, self.moves = encoding.facts, encoding.actions
        self.observation_space = gymnasium.spaces.Box(
            encoding.lowest, encoding.highest, dtype=encoding.lowest.dtype.type
        )
        self.action_space = gymnasium.spaces.Discrete(len(encoding.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        game, rng, seats = self._game, self.np_random, len(self._game.seats)
        self._seat = int(rng.integers(seats)) if self._fixed_seat is None else self._fixed_seat
        others = [number for number in range(seats) if number != self._seat]
        self._players = dict(zip(others, self._opponents, strict=True))
        for player in self._opponents:
            player.forget()
            player.start(1, rng)
        tables = {number: player.table for number, player in self._players.items()}
        deal = next(game.deals(1, 1, int(rng.integers(2**62))))
        self._match = game.start(
            deal, [Seat(rng, tables.get(n)) for n in range(seats)], rng, self._conditions
        )
        self._observation, self._paid = self._encoding.lowest, 0.0
        return self._until_our_turn(self._match)

    def step(self, action: np.int64) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if not (match := self._match):
            raise gymnasium.error.ResetNeeded("No game is in play; call reset() first.")
        if not self.action_space.contains(action):
            raise BadInput(f"An action is from 0 to {len(self.moves) - 1}, not {quote(action)}.")
        legal = self.action_masks()
        if match.question:  # Or else the game was over before our first choice, and still counts.
            chosen = int(action if legal[action] else legal.argmax())
            match.step(self._encoding.move(match.question.view, chosen))
        observation, info = self._until_our_turn(match)
        info["illegal_action"] = not legal[action]
        reward = self._reward(match)
        if match.question:
            return observation, reward, False, False, info
        unfinished, self._match = bool(match.board.tally.unfinished), None
        return observation, reward, not unfinished, unfinished, info

    def _reward(self, match: Match) -> float:
        if match.board.points is None:
            return 0.0 if match.question else match.board.tally.score(self._seat)
        before, self._paid = self._paid, float(match.board.points[self._seat, 0])
        return self._game.scoring.sign * (self._paid - before) + 0.0

    def action_masks(self) -> Bools:
        if self._match and self._match.question:
            return self._encoding.legal(self._match.question.view)
        return np.ones(len(self.moves), bool)

    def _until_our_turn(self, match: Match) -> tuple[Array, dict[str, Any]]:
        while (question := match.question) and question.seat != self._seat:
            answer = self._players[question.seat].ask(question.view)
            match.step(self._game.asking.draw(answer, self.np_random))
        if question:
            self._observation = self._encoding.observe(question.view)
        info = {
            "action_mask": self.action_masks().astype(np.int8),
            "seat": self._game.seats[self._seat],
        }
        return self._observation.astype(self._encoding.lowest.dtype), info

    def close(self) -> None:
        for player in self._opponents:
            player.close()
