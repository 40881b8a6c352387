"""Students' code that remembers, in processor time."""

import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import greedy_sim
from benchmarks import rememberers, throws
from benchmarks.measure import Row, processor_seconds, run_command
from greedy_sim import NextPlayer
from greedy_sim.games.hog import Hog

_WITH_A_GLOBAL = """
calls = 0
def move(moves):
    global calls
    calls += 1
    return moves[calls * calls // {} % len(moves)]
"""


def two_games(title: str, game: list[Any], code: str, built_in: list[str]) -> Row:
    """The whole command. `code` has a place for a number, which makes two strategies of it."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"entry{number}.py") for number in (3, 7)]
        for file, number in zip(files, (3, 7), strict=True):
            file.write_text(code.format(number))
        command = partial(run_command, "tournament", *game, "--games", 2, "--seed", 1, watch=False)
        jobs = (partial(command, "-s", one, "-s", other) for one, other in (files, built_in))
        mine, base = processor_seconds(*jobs)
    return Row(title, mine / base, f"{mine:.2f} s against {base:.2f} s", at_most=2)


def a_few_games() -> Iterator[Row]:
    title = "two games of {} with globals, against built-ins"
    built_in = ["random", "always:R"]
    yield two_games(title.format("throws"), [throws.__file__], _WITH_A_GLOBAL, built_in)
    yield two_games(title.format("odd-even"), ["odd-even"], _WITH_A_GLOBAL, ["random", "cycle"])


def _odd_even() -> None:
    odd, even, money = rememberers.Follower(), rememberers.Follower(), 100
    odds: list[tuple[int, int]] = []
    evens: list[tuple[int, int]] = []
    while 20 <= money <= 180:
        first, second = odd.bet("odd", money, odds), even.bet("even", 200 - money, evens)
        money += first + second if (first + second) % 2 else -first - second
        odds.append((first, second))
        evens.append((second, first))


def _hog(game: Hog = Hog()) -> None:  # noqa: B008
    players, mover = [rememberers.Catchup(), rememberers.Catchup()], 0
    outcome: Any = NextPlayer(game.start())
    while isinstance(outcome, NextPlayer):
        game.moves(position := outcome.position)  # type: ignore[arg-type]
        move = players[mover].move(position.score, position.opponent)  # type: ignore[attr-defined]
        weights, outcomes = zip(*game.outcomes(position, move), strict=True)  # type: ignore[arg-type]
        outcome, mover = random.choices(outcomes, weights)[0], 1 - mover


def _throws(game: throws.Throws = throws.Throws()) -> None:  # noqa: B008
    players, position = [rememberers.Counter(), rememberers.Counter()], game.start()
    while position:
        sights = [game.sees(position, seat) for seat in game.movers(position)]
        moves = [one.move(sight.theirs) for one, sight in zip(players, sights, strict=True)]
        [(_, paid)] = game.outcomes(position, *moves)
        position = paid.then


def full_pairing(
    title: str, game: Any, spec: Any, one_game: Callable[[], object], games: int, **options: Any
) -> Row:
    """The whole call of `tournament`, with its loading, its trial games and its writing."""
    sample = min(games, 500)  # The bare loop's time is simply in proportion.
    entrants = {"one": spec, "other": spec}
    mine, bare = processor_seconds(
        partial(greedy_sim.tournament, game, entrants, games=games, seed=1, jobs=1, **options),
        lambda: [one_game() for _ in range(sample)],
    )
    bare *= games / sample
    return Row(title, mine / bare, f"{mine:.2f} s against {bare:.2f} s", at_most=3)


def plain_classes() -> Iterator[Row]:
    cases = [
        ("odd-even", "odd-even", "Follower", _odd_even, (2_000, 20_000)),
        ("Hog", "hog", "Catchup", _hog, (4_000, 40_000)),
        ("throws", throws.__file__, "Counter", _throws, (4_000,)),
    ]
    for name, game, kind, one_game, sizes in cases:
        for games in sizes:  # The first is the default.
            title = f"{games:,} games of classes in {name}, against a loop"
            yield full_pairing(title, game, f"{rememberers.__file__}:{kind}", one_game, games)
