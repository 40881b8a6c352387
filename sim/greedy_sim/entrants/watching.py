"""`greedy_sim.watch`: one game, told move by move, with what the entries print."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.match import Match, Seat, Terms
from greedy_sim.core.scoreboard import UNFINISHED
from greedy_sim.core.seeds import chosen_seed, generator
from greedy_sim.entrants.sitting import Computer, Sitting
from greedy_sim.errors import BadInput, StrategyError, listed
from greedy_sim.games.registry import open_game
from greedy_sim.specs.reading import Spec, Specs, named_specs

if TYPE_CHECKING:
    import pandas as pd


class Line(NamedTuple):
    kind: str
    """One of `title`, `move`, `print` and `result`."""
    text: str


def watch(
    game: Any,
    strategies: Specs,
    *,
    seed: int | None = None,
    pause: float = 0,
    adapter: str | os.PathLike[str] | None = None,
    **rules: Any,
) -> pd.DataFrame:
    """One game between `strategies`, in seat order, as a row for each line: `kind` and `text`.

    With a `pause` in seconds, the lines are printed too as they come.
    """
    import pandas as pd

    specs, lines = [spec for _, spec in named_specs(strategies)], []
    for line in watched(open_game(game, rules), specs, chosen_seed(seed), adapter):
        lines.append(line)
        if pause:
            print(line.text)
            time.sleep(pause * (line.kind == "move"))
    return pd.DataFrame(lines)


def watched(
    game: Game, specs: Sequence[Spec], seed: int, adapter: str | os.PathLike[str] | None
) -> Iterator[Line]:
    if len(specs) != len(game.seats):
        raise BadInput(
            f"Name a strategy for each seat of {game.name}: {len(game.seats)}, not {len(specs)}."
        )
    with Sitting(game, (), generator(seed), adapter, listening=True) as sitting:
        computers = [Computer(sitting, s, generator(seed, n)) for n, s in enumerate(specs)]
        labels = [computer.player(game).label for computer in computers]
        names = [
            f"{label} ({seat})" if labels.count(label) > 1 else label
            for label, seat in zip(labels, game.seats, strict=True)
        ]
        yield Line("title", f"{' v '.join(labels)} in {game.name} ({game.spelled_rules})")
        terms = Terms(game.default_max_rounds(), stops_cycles=True, narrated=True)
        seats = [Seat(computer.rng) for computer in computers]
        match = game.start(next(game.deals(1, 1, seed)), seats, sitting.rng, terms)
        while True:
            told = (event.told(names) for event in match.news())
            yield from (Line("move", text) for text in told if text)
            if not (question := match.question):
                break
            computer, name = computers[question.seat], names[question.seat]
            try:
                moves = computer.move(game, question)
            except StrategyError:
                yield from _prints(name, computer.player(game).printed())
                raise
            yield from _prints(name, computer.player(game).printed())
            match.step(moves)
        yield Line("result", _result(game, match, names))


def _prints(name: str, printed: str) -> Iterator[Line]:
    return (
        Line("print", f"    {name} prints: {line}") for line in printed.expandtabs().splitlines()
    )


def _result(game: Game, match: Match, names: Sequence[str]) -> str:
    (ending,), rounds = match.board.tally.endings, match.board.tally.rounds
    after = f"({game.round_name}: {rounds:,})"
    winners = [name for seat, name in enumerate(names) if ending >> seat & 1]
    if ending == UNFINISHED:
        return f"The game is stopped, unfinished {after}."
    if not winners:
        return f"{names[0]} loses {after}."
    if ending.bit_count() > 1:
        return f"It is a draw for {listed(winners)} {after}."
    return f"{winners[0]} wins {after}."
