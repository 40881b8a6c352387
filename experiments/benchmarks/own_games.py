"""Games in one file: exploring, solving and playing them."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import greedy_sim
from benchmarks import turn_pig
from benchmarks.exact import beside_open_spiel
from benchmarks.measure import Played, Row, one_core, race, run_command, timed
from benchmarks.turn_pig import Pig, hold_at
from greedy_sim import WIN, NextPlayer
from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.playing import play_deal
from greedy_sim.entries.loading import Loading
from greedy_sim.games.registry import find_game
from greedy_sim.kinds.turn.explored import Explored


def solving() -> Iterator[Row]:
    def afresh() -> float:
        return greedy_sim.solve(Pig(20)).first_seat_win

    yield beside_open_spiel("explore and solve Pig to 20, against OpenSpiel", afresh, 50)
    seconds, megabytes = run_command("solve", turn_pig.__file__, "--target", 100, "--two-dice")
    detail = f"{megabytes:.0f} MB, in {seconds:.0f} s"
    yield Row("memory for two-dice Pig to 100, against 1 GB", megabytes / 1024, detail, at_most=1)


def exploring() -> Iterator[Row]:
    game = Pig(50)
    positions = Explored(game).graph.positions.tolist()

    def only_calling() -> None:
        for position in positions:
            for move in game.moves(position):
                for _ in game.outcomes(position, move):
                    pass

    with one_core():
        (mine, _), (calls, _) = timed(lambda: Explored(game).graph, only_calling, repeats=5)
    detail = f"{mine:.2f} s against {calls:.2f} s, for {len(positions):,} positions"
    yield Row("time to explore, against only calling the game", mine / calls, detail, at_most=2)


def between_tables(rules: Any, specs: list[str]) -> tuple[Any, Any]:
    """Jobs that play so many games, and that work them out, once the tables are made."""
    loading = Loading(game := find_game(rules))
    players = [loading.player(spec) for spec in specs]

    def simulate(games: int) -> Played:
        deals = enumerate(Deal(games).split(game.ready().batch_games))
        boards = [
            play_deal(game, players, deal, Conditions(), [number])[0] for number, deal in deals
        ]
        return Played(games, int(sum(board.tally.wins(0) for board in boards)))

    tables = [player.table for player in players]
    return simulate, lambda: game.exact.solver().evaluate([tables, tables[::-1]])


def playing() -> Iterator[Row]:
    game = Pig(100)

    def plain_loop(games: int = 1_000) -> Played:
        wins = 0
        for _ in range(games):
            position, mover, outcome = game.start(), 0, None
            while outcome is not WIN:
                game.moves(position)
                weights, outcomes = zip(
                    *game.outcomes(position, hold_at(position.pot)), strict=True
                )
                position = outcome = random.choices(outcomes, weights)[0]
                if isinstance(outcome, NextPlayer):
                    position, mover = outcome.position, 1 - mover  # type: ignore[assignment]
            wins += not mover
        return Played(games, wins)

    random.seed(1)
    mine = partial(between_tables(game, ["hold-at"] * 2)[0], 200_000)
    yield race("Pig to 100 between tables, against a plain loop", mine, plain_loop, 100)
    simulate, work_out = between_tables("hog", ["always:6", "always:5"])
    with one_core():
        (exact, _), (playing, _) = timed(work_out, partial(simulate, 100_000), repeats=5)
    detail = f"{1000 * exact:.0f} ms against {1000 * playing:.0f} ms"
    yield Row("an exact pairing in Hog, against 100,000 games", playing / exact, detail, 1)
