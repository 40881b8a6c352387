"""Trial games for a user's code that plays move by move. A contest and `check` play the same."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from greedy_sim.core.game import Game, games_to_play
from greedy_sim.core.match import Conditions
from greedy_sim.core.player import Player
from greedy_sim.core.playing import Step, play
from greedy_sim.files import progress
from greedy_sim.hosting.hosted import HOSTED_GAMES, Hosted, HostedClass

_GAMES = 200
_FEW_GAMES = 10
_MOST_ROUNDS = 1_000


@dataclass(frozen=True)
class Rehearsal:
    game: Game
    games: int
    """In a pairing of the contest."""
    max_rounds: int
    sparring: Callable[[], Player]

    def calls_a_game(self) -> float:
        """How often a seat is asked, when all play at random."""
        asked: list[Step] = []
        players = [self.sparring() for _ in self.game.seats]
        deal = next(self.game.deals(games_to_play(self.game, _FEW_GAMES), _FEW_GAMES, 0))
        play(self.game, players, deal, self._conditions, ["trial"], asked.extend)
        return sum(len(moves) for _, moves in asked) / deal.games / len(players)

    def run(self, player: Hosted, calls_a_game: float) -> bool:
        """Whether the same seed gives the same games. StrategyError if the player fails."""
        seats = len(self.game.seats)
        player.expect("one pairing", calls_a_game * self.games, self.games)
        # A class's cost a game falls with the size of its batch, so it gets the contest's.
        whole = isinstance(player, HostedClass)
        games = max(1, min(self.games // seats, HOSTED_GAMES if whole else _GAMES // seats))
        with progress.task("trial games"):
            for attempt in count():
                for seat in range(seats):
                    self._play(player, seat, games, attempt)
                if not player.budget.heading_over:  # If it is, the budget will stop it.
                    break
            player.remember()
            first = self._play(player, 0, _FEW_GAMES, 0)
            player.close()
            player.forget()
            return first == self._play(player, 0, _FEW_GAMES, 0)

    @property
    def _conditions(self) -> Conditions:
        return Conditions(min(self.max_rounds, _MOST_ROUNDS), per_game=True)

    def _play(self, player: Player, seat: int, games: int, attempt: int) -> list[bytes]:
        players = [player if n == seat else self.sparring() for n in range(len(self.game.seats))]
        return [
            board.rounds.tobytes() + board.ending.tobytes() + board.totals.tobytes()
            for number, deal in enumerate(self.game.deals(games, games, attempt))
            for board in play(
                self.game, players, deal, self._conditions, ["trial", attempt, seat, number]
            )
        ]
