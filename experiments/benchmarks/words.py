"""Word guess on a full dictionary."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import greedy_sim
from benchmarks import plain_games
from benchmarks.measure import Played, Row, Skipped, one_core, race, timed

WAMERICAN = Path("/usr/share/dict/american-english")
_SIZE, _CANDIDATES_WINS, _LOOKAHEAD_TARGET = 63_875, 59_175, 59_750


def plain_words(path: Path) -> list[str]:
    return re.findall(r"^[a-z]+$", path.read_text(encoding="utf-8"), re.MULTILINE)


def dictionary() -> Iterator[Row]:
    if not WAMERICAN.exists():
        raise Skipped("Debian's wamerican is not installed")
    words = plain_words(WAMERICAN)

    def mine(strategy: str) -> Played:
        results = greedy_sim.tournament("word-guess", strategy, words=words, seed=1, jobs=1)
        return Played(len(words), int(results.standings.wins[0]))

    def theirs() -> Played:
        sample = words[::400]
        return Played(len(sample), sum(plain_games.candidates_finds(w, words) for w in sample))

    yield race("candidates, against plain Python", partial(mine, "candidates"), theirs, 50)
    if len(words) != _SIZE:
        raise Skipped(f"the win counts are for the {_SIZE:,} words of wamerican 2020.12.07")
    wins = mine("candidates").wins
    yield Row(
        f"candidates' wins, against {_CANDIDATES_WINS:,}",
        wins / _CANDIDATES_WINS,
        f"{wins:,}",
        1,
        1,
    )
    with one_core():
        [(seconds, played)] = timed(partial(mine, "lookahead"), repeats=1)
    title = f"lookahead's wins, against {_LOOKAHEAD_TARGET:,}"
    yield Row(title, played.wins / _LOOKAHEAD_TARGET, f"{played.wins:,} in {seconds:.0f} s", 1)
