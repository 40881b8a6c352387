"""`greedy_sim.watch`: one game, told move by move, with what the entries print."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.match import Match, Seat
from greedy_sim.core.scoreboard import UNFINISHED
from greedy_sim.core.seeds import chosen_seed, generator
from greedy_sim.entries.specs import Spec, Specs, named_specs
from greedy_sim.errors import BadInput, StrategyError, listed
from greedy_sim.games.registry import open_game
from greedy_sim.play.session import Computer, Session, events_of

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
    stationary: bool | None = None,
    **rules: Any,
) -> pd.DataFrame:
    """One game between `strategies`, in seat order, as a row for each line: `kind` and `text`.

    With a `pause` in seconds, the lines are printed too as they come.
    """
    import pandas as pd

    specs, lines = [spec for _, spec in named_specs(strategies)], []
    for line in watched(open_game(game, rules), specs, chosen_seed(seed), adapter, stationary):
        lines.append(line)
        if pause:
            print(line.text)
            time.sleep(pause * (line.kind == "move"))
    return pd.DataFrame(lines)


def watched(
    game: Game,
    specs: Sequence[Spec],
    seed: int,
    adapter: str | os.PathLike[str] | None,
    stationary: bool | None,
) -> Iterator[Line]:
    if len(specs) != len(game.seats):
        raise BadInput(
            f"Name a strategy for each seat of {game.name}: {len(game.seats)}, not {len(specs)}."
        )
    with Session(
        game, (), generator(seed), adapter, listening=True, stationary=stationary
    ) as session:
        computers = [Computer(session, s, generator(seed, n)) for n, s in enumerate(specs)]
        labels = [computer.player(game).label for computer in computers]
        names = [
            f"{label} ({seat})" if labels.count(label) > 1 else label
            for label, seat in zip(labels, game.seats, strict=True)
        ]
        yield Line("title", f"{' v '.join(labels)} in {game.name} ({game.about.rules})")
        conditions = replace(game.about.conditions, narrated=True)
        seats = [Seat(computer.rng) for computer in computers]
        match = game.start(next(game.deals(1, 1, seed)), seats, session.rng, conditions)

        def prints() -> Iterator[Line]:
            for name, computer in zip(names, computers, strict=True):
                for line in computer.player(game).printed().expandtabs().splitlines():
                    yield Line("print", f"    {name} prints: {line}")

        try:
            for event in events_of(game, match, dict(enumerate(computers))):
                yield from prints()
                if text := event.told(names):
                    yield Line("move", text)
        except StrategyError:
            yield from prints()
            raise
        yield Line("result", _result(game, match, names))


def _result(game: Game, match: Match, names: Sequence[str]) -> str:
    (ending,), rounds = match.board.tally.endings, match.board.tally.rounds
    after = f"({game.about.round_name}: {rounds:,})"
    winners = [name for seat, name in enumerate(names) if ending >> seat & 1]
    if ending == UNFINISHED:
        return f"The game is stopped, unfinished {after}."
    if game.scoring.in_points:
        points = " to ".join(f"{one:g}" for one in match.board.tally.payoffs)
        if len(names) == 1:
            return f"{names[0]} scores {points} {after}."
        after = f"(points: {points}; {after[1:]}"
    if not winners:
        return f"{names[0]} loses {after}."
    if ending.bit_count() > 1:
        return f"It is a draw for {listed(winners)} {after}."
    return f"{winners[0]} wins {after}."
