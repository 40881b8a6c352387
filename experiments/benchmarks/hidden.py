"""Hidden games: solving and playing them, against OpenSpiel."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import greedy_sim
from benchmarks.leduc import Leduc
from benchmarks.measure import Played, Row, need, one_core, race, run_command, timed
from benchmarks.own_games import between_tables

_EXPLOITABLE = 0.002


def leduc() -> Iterator[Row]:
    pyspiel = need("pyspiel")
    game = pyspiel.load_game("leduc_poker")

    def theirs(iterations: int) -> Any:
        solver = pyspiel.CFRPlusSolver(game)
        for _ in range(iterations):
            solver.evaluate_and_update_policy()
        return solver

    # The iterations are counted first, so that measuring its exploitability is not timed.
    solver, iterations = theirs(1), 1
    while pyspiel.exploitability(game, solver.average_policy()) > _EXPLOITABLE:
        solver.evaluate_and_update_policy()
        iterations += 1
    with one_core():
        (mine, solution), (cfr, _) = timed(
            partial(greedy_sim.solve, Leduc), partial(theirs, iterations)
        )
    value = solution.seat_scores[0]
    near = pyspiel.expected_returns(game.new_initial_state(), solver.average_policy(), -1, True)[0]
    if abs(value - near) > 2 * _EXPLOITABLE:
        raise SystemExit(f"Leduc poker is solved as {value:.6f}, but CFR+ gives {near:.6f}")
    detail = f"{mine:.2f} s against {cfr:.1f} s, for {iterations} iterations; value {value:.6f}"
    yield Row("explore and solve Leduc, against OpenSpiel's CFR+", cfr / mine, detail, 5)


def memory() -> Iterator[Row]:
    seconds, megabytes = run_command("solve", "liars-dice")
    detail = f"{megabytes:.0f} MB, in {seconds:.0f} s"
    yield Row("memory to solve liars-dice, against 1 GB", megabytes / 1024, detail, at_most=1)


def playing() -> Iterator[Row]:
    game = need("pyspiel").load_game("liars_dice")

    def theirs(games: int = 50_000) -> Played:
        wins = 0
        for _ in range(games):
            state = game.new_initial_state()
            state.apply_action(int(random.random() * 6))
            state.apply_action(int(random.random() * 6))
            while moves := state.legal_actions():
                state.apply_action(moves[int(random.random() * len(moves))])
            wins += state.returns()[0] > 0
        return Played(games, wins)

    random.seed(1)
    mine = partial(between_tables("liars-dice", ["random"] * 2)[0], 2_000_000)
    yield race("liars-dice between tables, against OpenSpiel", mine, theirs, 50)
