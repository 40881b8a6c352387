"""`greedy_sim.balance`: how fair, how long and how skilful a game is under each set of rules."""

from __future__ import annotations

import math
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greedy_sim.analysis import grids
from greedy_sim.analysis.grids import values_of
from greedy_sim.analysis.measuring import Measure, Referee, method
from greedy_sim.core.game import Game
from greedy_sim.core.parameters import Parameter, show
from greedy_sim.core.ranges import has_dots
from greedy_sim.core.rules import Option
from greedy_sim.core.scoring import Scoring
from greedy_sim.core.seeds import chosen_seed, seed_from
from greedy_sim.entries.entry import Entrant
from greedy_sim.entries.loading import Loading
from greedy_sim.entries.options import EntryOptions
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, StrategyError, choices, flag, quote
from greedy_sim.files import progress
from greedy_sim.games.registry import find_game, not_a_rule, set_rules
from greedy_sim.tournaments.statistics import SAME, estimate

if TYPE_CHECKING:
    import pandas as pd

TABLE, PICTURE = "balance.csv", "balance.png"
_FIGURES = ("first_seat_score", "seat_spread", "mean_rounds", "skill", "method", "margin")
MOST_RULES = 1_000
_WORDS = re.compile(r"[^\W\d][^,]*(,\s*[^\W\d][^,]*)+")


@dataclass
class Survey:
    """What has been found is in its attributes at every moment, in case it is interrupted."""

    loading: Loading
    strategy: Spec | None
    games: int | None
    seed: int
    labels: list[str] = field(default_factory=list)
    """Of each row's strong player."""
    units: list[str] = field(default_factory=list)
    """Of each row's length."""
    scoring: Scoring = Scoring.WINS
    rows: list[dict[str, Any]] = field(default_factory=list)
    options: list[dict[str, Any]] = field(default_factory=list)
    """Those of each row."""
    seats: list[int] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    head_start: dict[str, Any] | None = None

    def run(self, grid: Sequence[dict[str, Any]]) -> None:
        with progress.task("Balancing", len(grid)) as task:
            for options in grid:
                try:
                    game = self._game(options)
                    task.on = game.about.rules
                    self._add(game, options)
                except BadInput as error:
                    self.skipped.append(str(error))
                except StrategyError as error:
                    self.skipped.append(f"{error.label} cannot play: {error.reason}.")
                task.done += 1
        if self.rows:
            game = self._game(self.options[self.fairest])
            # A policy, for one, cannot play with another head start.
            with progress.task("Trying head starts"), suppress(BadInput, StrategyError):
                self.head_start = fairest_head_start(game, self._first_seat)

    def _game(self, options: dict[str, Any]) -> Game:
        return set_rules([self.loading.game], options)[0]

    def _strong(self, game: Game) -> Entrant:
        loading = replace(self.loading, game=game)
        if self.strategy is not None:
            return loading.one(self.strategy)
        if optimal := grids.optimal(loading):
            return optimal
        if "search" not in game.strategies.own:
            raise grids.no_optimal(game, "name a strong one with -s")
        return loading.one("search")

    def _add(self, game: Game, options: dict[str, Any]) -> None:
        referee, strong = Referee(game, self.games), self._strong(game)
        weak = replace(self.loading, game=game).one("random")
        even = referee.among_itself(strong, seed_from(self.seed, "seats"))
        if len(game.seats) > 1:
            games = referee.usual_games([strong, weak])
            uneven = referee.against(strong, [weak], games, seed_from(self.seed, "skill"))
            skill = uneven.estimate.score
            if game.scoring.in_points:
                usual = referee.among_itself(weak, seed_from(self.seed, "seats")).estimate.score
                skill = game.scoring.sign * (skill - usual)
        else:  # Each plays alone. For wins, it is as if the better result won.
            uneven = referee.among_itself(weak, seed_from(self.seed, "seats"))
            gain = game.scoring.sign * (even.estimate.score - uneven.estimate.score)
            skill = gain if game.scoring.in_points else (1 + gain) / 2
        scores = [cell.score for cell in even.cells]
        figures = scores[0], max(scores) - min(scores), even.mean_rounds, skill
        how = method(even.games + uneven.games), _margin(even)
        row = {
            "rules": game.about.rules,
            **{
                column_of(name): _shown(value)
                for name, value in options.items()
                if game.about.options[name].is_a_rule
            },
            **dict(zip(_FIGURES, (*figures, *how), strict=True)),
        }
        self.labels.append(strong.label)
        self.units.append(game.about.round_name)
        self.scoring = game.scoring
        self.options.append(options)
        self.seats.append(len(scores))
        self.rows.append(row)

    def unfairness(self, place: int) -> float:
        """A game played alone has no seats to compare, so even chances are fairest."""
        row = self.rows[place]
        if self.seats[place] > 1:
            return float(row["seat_spread"])
        if max(self.seats) > 1:
            return math.inf
        return 0.0 if self.scoring.in_points else float(abs(2 * row["first_seat_score"] - 1))

    @property
    def fairest(self) -> int:
        least = min(map(self.unfairness, range(len(self.rows))))
        return next(n for n in range(len(self.rows)) if self.unfairness(n) <= least + SAME)

    def _first_seat(self, game: Game) -> float:
        seed = seed_from(self.seed, "seats")
        return Referee(game, self.games).among_itself(self._strong(game), seed).cells[0].score

    def table(self, folder: Path | None) -> pd.DataFrame:
        import pandas as pd

        table, best = pd.DataFrame(self.rows), self.fairest
        # A spread is the difference of two scores, so luck can move it twice as far.
        reach = 2 * (table.margin**2 + table.margin[best] ** 2) ** 0.5 + SAME
        as_fair = sum(self.unfairness(n) - self.unfairness(best) <= reach[n] for n in table.index)
        table.attrs = {
            "strategy": " or ".join(dict.fromkeys(self.labels)),
            "scoring": self.scoring.value,
            "round_name": " or ".join(dict.fromkeys(self.units)),
            "alone": max(self.seats) == 1,
            "fairest": self.rows[best]["rules"],
            "fairest_row": best,
            "as_fair": int(as_fair) - 1,
            "fairest_head_start": self.head_start,
            "skipped": list(self.skipped),
            "seed": self.seed if (table.method != "exact").any() else None,
        }
        if folder:
            with progress.task(f"Writing {TABLE}"):
                from greedy_sim.analysis.grid_plots import balance_picture

                swept = [
                    name
                    for name in map(column_of, self.options[0])
                    if name in table and table[name].nunique() > 1
                ]
                picture = balance_picture(table, swept, self._game(self.options[best]))
                grids.write_files(folder, TABLE, table, {PICTURE: picture})
        return table


def column_of(option: str) -> str:
    return grids.column_for(option, ("rules", *_FIGURES))


def _shown(value: Any) -> Any:
    return f"{len(value):,} items" if isinstance(value, list) else value


def _margin(measure: Measure) -> float:
    """How far luck may have moved a seat's score."""
    seats = [estimate([cell]) for cell in measure.cells]
    return max(max(seat.high - seat.score, seat.score - seat.low) for seat in seats)


@EntryOptions.shown_in_help
def balance(
    game: Any,
    strategy: Spec | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A row for each set of rules, played by `strategy`: by default `optimal`, or else `search`.

    A rule option may be a range, as text, or a list of values. The table's `attrs` name the
    `fairest` rules and their `fairest_head_start`. `out` gets balance.csv and balance.png.
    """
    for_entries, rules = EntryOptions.among(options)
    loading = for_entries.loading(find_game(game))
    grid = rule_grid(loading.game, rules)
    folder = grids.free_folder(out, TABLE, PICTURE)
    survey = Survey(loading, strategy, games, chosen_seed(seed))
    try:
        survey.run(grid)
    except KeyboardInterrupt:
        if not survey.rows:
            raise
        raise grids.Interrupted(survey.table(folder)) from None
    if not survey.rows:
        raise BadInput(survey.skipped[0])
    return survey.table(folder)


def fairest_head_start(game: Game, first_seat: Callable[[Game], float]) -> dict[str, Any] | None:
    """The `options` that bring the `first_seat_score` nearest to a half, if the game has any.

    Each score may take a solution. They fall almost in a line, so the secant method needs few.
    """
    choices = [{"head_start": f"{max(-n, 0)},{max(n, 0)}"} for n in game.ready().head_starts]
    scores = dict[int, float]()
    ahead, behind = -1, len(choices)  # The last place known to favour the first seat, and the next.
    place = len(choices) // 2
    while behind - ahead > 1:
        place = min(max(place, ahead + 1), behind - 1)
        scores[place] = score = first_seat(game.with_options(choices[place]))
        ahead, behind = (place, behind) if score >= 0.5 else (ahead, place)
        if len(scores) > 1:
            before = list(scores)[-2]
            slope = (score - scores[before]) / (place - before)
            level = place + (0.5 - score) / slope if slope < 0 else behind
            place = round(level) if ahead <= level < behind else (ahead + behind) // 2
    if not scores:
        return None
    best = min(scores, key=lambda place: abs(scores[place] - 0.5))
    return {"options": choices[best], "first_seat_score": scores[best]}


def rule_grid(game: Game, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """In the order of the game's options, with the last changing fastest."""
    for name in given.keys() - game.about.options.keys():
        raise not_a_rule(name, [game])
    axes = {
        name: _values(name, option, given[name])
        for name, option in game.about.options.items()
        if name in given
    }
    return [dict(zip(axes, row, strict=True)) for row in _combinations(list(axes.values()))]


def _combinations(axes: list[list[Any]]) -> Iterable[tuple[Any, ...]]:
    if (size := math.prod(map(len, axes))) > MOST_RULES:
        raise BadInput(
            f"{size:,} sets of rules are more than the limit of {MOST_RULES:,}; take longer steps."
        )
    return product(*axes)


def _values(name: str, option: Option, given: Any) -> list[Any]:
    if option.reads_file:
        return [option.typed(given)]
    if option.kind is not str:
        given = given.split(",") if isinstance(given, str) else given
        return values_of(flag(name), Parameter(name, option.kind.__name__, None), given, MOST_RULES)
    if option.choices and isinstance(given, str):
        return [_choice(name, option, word) for word in given.split(",")]
    if isinstance(given, str) and option.placeholder != "LIST" and _WORDS.fullmatch(given):
        warnings.warn(
            f"{flag(name)} {given} is one value, commas and all. To compare several texts, give "
            "greedy_sim.balance a list of them.",
            stacklevel=1,
        )
    # Any other collection is one value, such as a number for each seat.
    several = isinstance(given, list) and all(isinstance(item, str) for item in given)
    texts = (
        values_of(flag(name), Parameter(name, "str", None), given, MOST_RULES) if several else []
    )
    return [one for text in texts or [option.typed(given)] for one in _texts(name, text)]


def _choice(name: str, option: Option, word: str) -> str:
    if (chosen := word.strip().lower()) not in option.choices:
        raise BadInput(f"{flag(name)} cannot be {quote(word)}; {choices(chosen, option.choices)}")
    return chosen


def _texts(name: str, text: Any) -> list[Any]:
    """Any number in an option's text may be a range, as in `0,0..10` or `0:1..3,2,3`."""
    if not isinstance(text, str):
        return [text]
    number = Parameter(name, "float", None)
    parts = [
        values_of(flag(name), number, part, MOST_RULES) if has_dots(part) else [part]
        for part in re.split("([,:])", text)
    ]
    return ["".join(map(show, row)) for row in _combinations(parts)]
