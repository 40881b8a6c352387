"""Games a second on one core, against C, OpenSpiel and plain Python."""

import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import plain_games, plain_mind_reader
from benchmarks.measure import Played, Row, Skipped, need, one_core, ours, race, timed
from greedy_sim.core.match import Conditions, Deal
from greedy_sim.core.playing import play_deal
from greedy_sim.entries.loading import Loading
from greedy_sim.games.registry import find_game

_GAMES = 10_000_000


def _run_c(program: Path) -> Played:
    return Played(_GAMES, int(subprocess.check_output([program, str(_GAMES)])))


def against_c() -> Iterator[Row]:
    if not shutil.which("gcc"):
        raise Skipped("gcc is not installed")
    with tempfile.TemporaryDirectory() as folder:
        for game, target, hold, at_least in ("coins", 20, 8, 8), ("pig", 100, 20, 8):
            program, source = Path(folder, game), Path(__file__).with_name("hold_at.c")
            rules = [f"-DPIG={int(game == 'pig')}", f"-DTARGET={target}", f"-DHOLD={hold}"]
            subprocess.run(
                ["gcc", "-O3", "-march=native", *rules, source, "-o", program], check=True
            )
            mine = partial(ours, game, f"hold-at:{hold}", f"hold-at:{hold}", _GAMES)
            yield race(f"{game}, hold-at, against C", mine, partial(_run_c, program), at_least)


def against_open_spiel() -> Iterator[Row]:
    pig = need("pyspiel").load_game("pig", {"winscore": 100, "horizon": 10_000})

    def theirs(games: int = 5_000) -> Played:
        wins = 0
        for _ in range(games):
            state = pig.new_initial_state()
            scores, mover, pot = [0, 0], 0, 0  # Tracked here, which is faster than asking.
            while not state.is_terminal():
                if pot >= 20 or scores[mover] + pot >= 100:
                    state.apply_action(1)
                    scores[mover] += pot
                    mover, pot = 1 - mover, 0
                    continue
                face = int(random.random() * 6)
                state.apply_action(0)
                state.apply_action(face)
                mover, pot = (mover, pot + face + 1) if face else (1 - mover, 0)
            wins += state.returns()[0] > 0
        return Played(games, wins)

    random.seed(1)
    mine = partial(ours, "pig", "hold-at:20", "hold-at:20", _GAMES)
    yield race("pig, hold-at, against OpenSpiel from Python", mine, theirs, 400)


def move_by_move() -> Iterator[Row]:
    random.seed(1)

    def mine(games: int = 1_000_000) -> Played:
        """Through the engine alone, as a tournament would make tables of these two."""
        loading = Loading(game := find_game("coins"), tabulate=False)
        pair, wins = [loading.player(f"flips:{flips}") for flips in (4, 6)], 0.0
        for block, deal in enumerate(Deal(games).split(100_000)):
            [board] = play_deal(game, pair[:: -1 if block % 2 else 1], deal, Conditions(), [block])
            wins += board.tally.wins(block % 2)
        return Played(games, int(wins))

    plain = partial(plain_games.coins, limits=(4, 6), games=30_000)
    yield race(
        "coins, move by move, against plain Python",
        mine,
        partial(plain, plain_games.three_coins),
        70,
    )
    yield race(
        "  the same, if Python flips with getrandbits",
        mine,
        partial(plain, plain_games.three_bits),
        0,
    )


def more_rules() -> Iterator[Row]:
    """Turns a second between hold-at tables, beside those of plain pig."""
    variants: dict[str, tuple[str, dict[str, int]]] = {
        "pig": ("pig", {}),
        "two-dice-pig": ("two-dice-pig", {}),
        "pig for four": ("pig", {"players": 4}),
        "pig to 1,000": ("pig", {"target": 1_000}),
    }
    jobs = (
        partial(ours, game, "hold-at:20", "hold-at:19", 2_000_000, **rules)
        for game, rules in variants.values()
    )
    with one_core():
        usual, *speeds = (played.rounds / seconds for seconds, played in timed(*jobs, repeats=2))
    for name, speed, at_least in zip([*variants][1:], speeds, (0.5, 0.5, 0), strict=True):
        detail = f"{speed:,.0f} against {usual:,.0f} turns a second"
        yield Row(f"{name}, against pig", speed / usual, detail, at_least)


def learners() -> Iterator[Row]:
    random.seed(1)
    mine = partial(ours, "odd-even", "markov:2", "habit", 200_000)
    theirs = partial(plain_games.odd_even, plain_games.Markov2, plain_games.Habit, 4_000)
    yield race("odd-even, markov:2 v habit, against plain Python", mine, theirs, 20, "rounds")


def mind_reader() -> Iterator[Row]:
    random.seed(1)
    mine = partial(ours, "odd-even", "mind-reader", "habit", 20_000)
    theirs = partial(plain_games.odd_even, plain_mind_reader.MindReader, plain_games.Habit, 400)
    yield race("mind-reader v habit, against plain Python", mine, theirs, 10, "rounds")
