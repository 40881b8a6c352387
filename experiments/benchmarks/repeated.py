"""The dilemma with noise, in processor time."""

import random
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import greedy_sim
from benchmarks import dilemmas
from benchmarks.measure import Row, need, processor_seconds
from benchmarks.memory import two_games

NOISE, ROUNDS = 0.05, 200
_POINTS = {("C", "C"): (3, 3), ("C", "D"): (0, 5), ("D", "C"): (5, 0), ("D", "D"): (1, 1)}
_OTHER = {"C": "D", "D": "C"}
_AXELRODS = {
    "tit-for-tat": "TitForTat",
    "tit-for-two-tats": "TitFor2Tats",
    "generous": "GTFT",
    "grim": "Grudger",
    "win-stay": "WinStayLoseShift",
    "always:D": "Defector",
    "random": "Random",
}
_OF_HISTORY = "def move(history):\n    return 'D' if ('C', 'D') in history[-{}:] else 'C'\n"
_tournament = partial(greedy_sim.tournament, "dilemma", noise=NOISE, seed=1, jobs=1)


def _bare_loop(first: Callable[[Any], str], second: Callable[[Any], str], games: int) -> int:
    total = 0
    for _ in range(games):
        mine: dilemmas.History = []
        theirs: dilemmas.History = []
        for _ in range(ROUNDS):
            one, other = first(mine), second(theirs)
            one = _OTHER[one] if random.random() < NOISE else one
            other = _OTHER[other] if random.random() < NOISE else other
            mine.append((one, other))
            theirs.append((other, one))
            total += _POINTS[one, other][0]
    return total


def built_ins() -> Iterator[Row]:
    def tit_for_tat(history: dilemmas.History) -> str:
        return history[-1][1] if history else "C"

    axelrod, found, games, few = need("axelrod"), dict[str, Any](), 20_000, 40
    players = [getattr(axelrod, name)() for name in _AXELRODS.values()]
    pairs = list(combinations(range(len(players)), 2))
    options = {"turns": ROUNDS, "noise": NOISE, "repetitions": few, "edges": pairs, "seed": 1}
    ours, theirs, bare = processor_seconds(
        lambda: found.update(ours=_tournament(list(_AXELRODS), games=games).standings),
        lambda: found.update(
            theirs=axelrod.Tournament(players, **options).play(progress_bar=False)
        ),
        partial(_bare_loop, tit_for_tat, tit_for_tat, 2_000),
    )
    scores = found["ours"].set_index("strategy").score
    means = (sum(some) / few / (len(players) - 1) for some in found["theirs"].scores)
    if (
        gap := max(abs(scores[k] / mean - 1) for k, mean in zip(_AXELRODS, means, strict=True))
    ) > 0.04:
        raise SystemExit(f"The dilemma: our scores are {gap:.1%} from Axelrod's")
    mine, its, plain = (
        ROUNDS * n / t
        for n, t in [(games * len(pairs), ours), (few * len(pairs), theirs), (2_000, bare)]
    )
    detail = f"{mine:,.0f} against {its:,.0f} rounds a second; scores within {gap:.1%}"
    yield Row("built-ins in the dilemma, against Axelrod", mine / its, detail, 250)
    yield Row("the same, against a bare loop", mine / plain, f"{plain:,.0f} rounds a second", 20)


def functions() -> Iterator[Row]:
    specs = [f"{dilemmas.__file__}:{name}" for name in ("forgiving", "probing")]
    loop = partial(_bare_loop, dilemmas.forgiving, dilemmas.probing)
    for games in 1_000, 10_000:  # The first is the default.
        mine, bare = processor_seconds(
            partial(_tournament, specs, games=games), partial(loop, games)
        )
        title = f"{games:,} games of two functions, against a loop"
        yield Row(title, mine / bare, f"{mine:.2f} s against {bare:.2f} s", at_most=3)
    title = "two games of them, against built-ins"
    yield two_games(title, ["dilemma", "--noise", NOISE], _OF_HISTORY, ["grim", "tit-for-two-tats"])


def class_of_40() -> Iterator[Row]:
    codes, loaded = [_OF_HISTORY.format(number) for number in range(1, 41)], []
    with tempfile.TemporaryDirectory() as folder:
        for number, code in enumerate(codes):
            Path(folder, f"student{number}.py").write_text(code)
            exec(code, names := dict[str, Any]())
            loaded.append(names["move"])
        mine, bare = processor_seconds(
            partial(_tournament, folder, games=10),
            lambda: [_bare_loop(one, other, 10) for one, other in combinations(loaded, 2)],
            repeats=1,
        )
    yield Row(
        "a class of 40, against a loop",
        mine / bare,
        f"{mine:.1f} s against {bare:.2f} s",
        at_most=15,
    )
