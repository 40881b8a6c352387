"""The rows of standings.csv, matchups.csv and entrants.csv. The classes are their columns."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from greedy_sim.core.game import Game
from greedy_sim.core.scoring import Scoring
from greedy_sim.files.text import AS_TEXT, inert
from greedy_sim.tournaments import statistics
from greedy_sim.tournaments.blocks import Result, Seating
from greedy_sim.tournaments.fields import BETWEEN, Field
from greedy_sim.tournaments.line_ups import LineUp
from greedy_sim.tournaments.logs import HOUSE
from greedy_sim.tournaments.statistics import SAME, Cell, Estimate

OPTIMAL = "optimal"
_DIGITS = 12


class Standing(NamedTuple):
    game: str
    rules: str
    place: int
    strategy: str
    score: float
    ci_low: float
    ci_high: float
    lead_is_clear: bool
    games: int
    wins: int
    losses: int
    unfinished: int
    draws: int = 0
    pairings_won: int = 0
    worst_score: float = 0.0
    scoring: str = Scoring.WINS.value

    @property
    def is_exact(self) -> bool:
        return not self.games and self.ci_low == self.ci_high

    @property
    def method(self) -> str:
        return "simulated" if self.games else "exact"


class Matchup(NamedTuple):
    game: str
    rules: str
    strategy: str
    opponent: str
    seat: str
    method: str
    games: int
    wins: int
    losses: int
    unfinished: int
    score: float
    ci_low: float
    ci_high: float
    mean_rounds: float
    unfinished_share: float
    draws: int = 0
    scoring: str = Scoring.WINS.value
    win_share: float = math.nan

    @property
    def share(self) -> float:
        """Of the games: its wins, and its part of the draws."""
        return self.score if self.scoring == Scoring.WINS else self.win_share

    @property
    def cell(self) -> Cell:
        if not (scoring := Scoring(self.scoring)).in_points:
            return statistics.cell(self.score, self.games, self.wins)
        reach = self.ci_high - self.score if self.games else 0.0
        return Cell(self.score, self.games, (reach / statistics.Z) ** 2, scoring)

    def opponents(self, seats: int) -> list[str]:
        return self.opponent.split(BETWEEN) if seats > 2 else [self.opponent]


class Verdict(NamedTuple):
    game: str
    strategy: str
    status: str
    reason: str
    file: str = ""
    late: bool = False


class MoveShare(NamedTuple):
    game: str
    strategy: str
    opponent: str
    move: str
    share: float


def columns_of(kind: Any, in_points: bool) -> list[str]:
    """Only a game for points has the last ones."""
    return [name for name in kind._fields if in_points or name not in ("scoring", "win_share")]


def _rounded(figure: float) -> float:
    return round(figure, _DIGITS) + 0.0


def matchups(game: Game, results: Mapping[Seating, Result]) -> list[Matchup]:
    """A row for each seat of each seating."""
    rows = [
        _matchup(game, labels, seat, result)
        for (labels, side), result in results.items()
        for seat in (range(len(labels)) if side is None else [side])
    ]
    return sorted(rows, key=lambda row: (row.strategy, row.opponent, game.seats.index(row.seat)))


def _matchup(game: Game, labels: LineUp, seat: int, result: Result) -> Matchup:
    tally, exact = result
    counted = tally.games, tally.wins(seat), tally.unfinished, tally.draws(seat)
    games, wins, unfinished, draws = (0 if exact else int(count) for count in counted)
    estimate = statistics.estimate([statistics.cell_of(game, tally, seat, exact)])
    return Matchup(
        game.name,
        game.about.rules,
        strategy=labels[seat],
        opponent=BETWEEN.join(labels[seat + 1 :] + labels[:seat]) or HOUSE,
        seat=game.seats[seat],
        method="exact" if exact else "simulated",
        games=games,
        wins=wins,
        losses=games - wins - unfinished - draws,
        unfinished=unfinished,
        score=_rounded(estimate.score),
        ci_low=_rounded(estimate.low),
        ci_high=_rounded(estimate.high),
        mean_rounds=_rounded(tally.rounds / tally.games),
        unfinished_share=_rounded(tally.unfinished / tally.games),
        draws=draws,
        scoring=game.scoring.value,
        win_share=_rounded(tally.win_share(seat)),
    )


def move_shares(game: Game, results: Mapping[Seating, Result]) -> list[MoveShare]:
    """Of each entrant's moves against each other one, over both seats."""
    made: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (labels, side), (tally, _) in results.items():
        counts = iter(tally.moves)
        for seat, moves in enumerate(game.about.counted_moves):
            for move, count in zip(moves, counts, strict=False):
                made[labels[seat], labels[1 - seat]][move] += count * (side in (None, seat))
    return [
        MoveShare(game.name, *pair, inert(move, AS_TEXT), _rounded(count / sum(own.values())))
        for pair, own in sorted(made.items())
        for move, count in own.items()
    ]


def duels(rows: Iterable[Matchup], seats: int) -> dict[str, dict[str, float]]:
    """Each strategy's share of wins against each other, over all seats. Above a half beats it.

    With more than two seats, it is its share of what the two scored in the games that they shared.
    """
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for row in rows:
        for opponent in set(row.opponents(seats)):
            scores[row.strategy, opponent].append(row.share)
    means = {pair: sum(some) / len(some) for pair, some in scores.items()}
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for (label, opponent), mean in sorted(means.items()):
        both = mean + means[opponent, label] if seats > 2 else 1
        found[label][opponent] = (
            0.5 if (label == opponent and seats > 1) or not both else mean / both
        )
    return found


def records(rows: Iterable[Matchup], seats: int) -> dict[str, dict[str, Estimate]]:
    """Each strategy's share of the games that it played with each other one."""
    cells: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        is_known = not math.isnan(row.share)
        cell = statistics.cell(row.share, row.games * is_known, row.wins)
        for opponent in set(row.opponents(seats)):
            cells[row.strategy][opponent].append(cell)
    return {
        label: {other: statistics.estimate(some) for other, some in met.items()}
        for label, met in cells.items()
    }


def pairings_won(shares: dict[str, dict[str, Estimate]], label: str, others: Iterable[str]) -> int:
    """Those that luck does not explain: its interval lies wholly above the other's."""

    def to_beat(other: str) -> float:
        return shares[other][label].high if other in shares else 0.5  # The house has no rows.

    return sum(shares[label][other].low > to_beat(other) + 2 * SAME for other in others)


def standings(
    field: Field, rows: list[Matchup], twins: Sequence[Sequence[str]], sampled: bool, rank_by: str
) -> Iterator[Standing]:
    seats, ranked = len(field.game.seats), {entrant.label for entrant in field.entrants}
    played: dict[str, list[Matchup]] = defaultdict(list)
    for row in rows:
        if row.strategy in ranked and (
            not field.opponent or set(row.opponents(seats)) == {field.opponent.label}
        ):
            played[row.strategy].append(row)
    first_twin = {label: labels[0] for labels in twins for label in labels}
    scores = {k: _estimate(some, seats, first_twin, sampled) for k, some in played.items()}
    against, shares, scoring = duels(rows, seats), records(rows, seats), field.game.scoring
    met = {k: {o for row in some for o in row.opponents(seats)} for k, some in played.items()}
    beaten = {label: pairings_won(shares, label, met[label]) for label in played}
    worst = {
        label: _worst_points(some, seats, scoring)
        if scoring.in_points
        else min(against[label][o] for o in met[label])
        for label, some in played.items()
    }
    merits = {label: score.by_aim(scoring) for label, score in scores.items()}
    won = beaten if rank_by == "pairings" else dict.fromkeys(played, 0)
    blank = {label for label, merit in merits.items() if math.isnan(merit.score)}
    merit = {k: -math.inf if k in blank else merits[k].score for k in merits}
    order = sorted(sorted(scores), key=lambda k: (-won[k], -round(merit[k], _DIGITS - 2)))
    place = 1
    for number, (label, chaser) in enumerate(zip(order, [*order[1:], None], strict=True), 1):
        mine, clear = played[label], False
        if chaser:
            shared = _opposed(mine, played[chaser], seats)
            clear = statistics.lead_is_clear(merits[label], merits[chaser], shared)
        score, low, high = map(_rounded, scores[label][:3])
        counts = {name: sum(getattr(row, name) for row in mine) for name in _COUNTS}
        yield Standing(
            field.game.name, mine[0].rules, place, label, score, low, high, clear,
            **counts, pairings_won=beaten[label], worst_score=_rounded(worst[label]),
            scoring=scoring.value,
        )  # fmt: skip
        if chaser and (won[label] > won[chaser] or merit[label] - merit[chaser] > SAME):
            place = number + 1


_COUNTS = ("games", "wins", "losses", "unfinished", "draws")


def _estimate(
    rows: Sequence[Matchup], seats: int, first_twin: Mapping[str, str], sampled: bool
) -> Estimate:
    """Games against twins are the same games over again, so they narrow the interval only once."""
    keys = [(row.seat, *(first_twin.get(k, k) for k in row.opponents(seats))) for row in rows]
    copies = Counter(keys)
    cells = [row.cell.as_one_of(copies[key]) for row, key in zip(rows, keys, strict=True)]
    estimate = statistics.estimate(cells)
    if not sampled:
        return estimate
    by_line_up = defaultdict(list)
    for row in rows:
        by_line_up[frozenset(row.opponents(seats))].append(row.score)
    means = [sum(scores) / len(scores) for scores in by_line_up.values()]
    return statistics.of_a_sample(estimate, means, Scoring(rows[0].scoring))


def mean_points(rows: Iterable[Matchup], seats: int) -> dict[str, dict[str, float]]:
    """Each strategy's, in its games with each other one."""
    cells: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for opponent in set(row.opponents(seats)):
            cells[row.strategy][opponent].append(row.cell)
    return {
        label: {other: statistics.estimate(some).score for other, some in met.items()}
        for label, met in cells.items()
    }


def _worst_points(rows: Sequence[Matchup], seats: int, scoring: Scoring) -> float:
    scores = [scoring.sign * one for one in mean_points(rows, seats)[rows[0].strategy].values()]
    return math.nan if any(map(math.isnan, scores)) else scoring.sign * min(scores)


def _opposed(mine: Sequence[Matchup], theirs: Sequence[Matchup], seats: int) -> float:
    """Minus the covariance of two strategies' scores: where they meet, only one can win.

    For points it is the most that it could be.
    """
    label, other = mine[0].strategy, theirs[0].strategy
    met = [row for row in mine if row.games and other in row.opponents(seats)]
    back = [row.score for row in theirs if label in row.opponents(seats)]
    if Scoring(mine[0].scoring).in_points:
        own = sum(row.cell.variance for row in met)
        others = sum(row.cell.variance for row in theirs if label in row.opponents(seats))
        shared = math.sqrt(own * others)
    elif seats == 2 or not back:
        shared = sum(row.cell.variance for row in met)
    else:
        shared = sum(row.score * sum(back) / len(back) / row.games for row in met)
    return shared / len(mine) / (len(mine) if seats == 2 else len(theirs))


def verdicts(field: Field, failures: dict[str, str]) -> Iterator[Verdict]:
    sent = {entry.label: (entry.file, entry.late) for entry in field.entries}
    for label in sorted(field.everyone):
        file, late = sent.get(field.everyone[label].entry_label, ("", False))
        reason = field.everyone[label].reason or failures.get(label, "")
        yield Verdict(
            field.game.name, label, "disqualified" if reason else "ok", reason, file, late
        )


def counts_caveat(rows: Iterable[Matchup]) -> str:
    """What to say wherever the standings' counts are shown."""
    if len({row.method for row in rows}) < 2:
        return ""
    return "The counts of games cover only the simulated pairings; the scores cover them all."


def upset(ranked: Sequence[Standing], rows: Sequence[Matchup], seats: int) -> str:
    """A sentence, if the leader loses to another entrant by more than noise."""
    leader, labels = ranked[0].strategy, {row.strategy for row in ranked}
    met = [row for row in rows if leader in (row.strategy, *row.opponents(seats))]
    scores, scoring = duels(met, seats)[leader], Scoring(ranked[0].scoring)
    for other in sorted(
        scores.keys() & labels - {leader}, key=lambda label: (scores[label], label)
    ):
        mine, theirs = (
            statistics.estimate(
                [r.cell for r in met if r.strategy == a and b in r.opponents(seats)]
            ).by_aim(scoring)
            for a, b in ((leader, other), (other, leader))
        )
        if mine.high < theirs.low - SAME:
            own, its = (scoring.show(scoring.sign * one.score, 0) for one in (mine, theirs))
            result = own if scoring.in_points else f"only {_as_a_share(scores[other])}"
            whose = f", which scores {its} in those games" if scoring.in_points else ""
            return (
                f"{leader} leads, yet scores {result} against {other}{whose}. Its place "
                "comes from how it does against the rest of this field."
            )
    return ""


def why_optimal_trails(ranked: Sequence[Standing], seats: int) -> str:
    """A sentence, if perfect play for two is clearly not first."""
    best = next((row for row in ranked if row.strategy == OPTIMAL), None)
    if (
        seats != 2
        or not best
        or max(best.ci_low, ranked[0].ci_low) <= min(best.ci_high, ranked[0].ci_high) + SAME
    ):
        return ""
    why = "Nothing beats it, but it does not exploit weak play, so others gain more from that."
    if best.scoring != Scoring.WINS:
        why = "It is the best reply to itself, but those above it get more out of this field."
    return f"{OPTIMAL} is in place {best.place}. {why}"


def _as_a_share(score: float) -> str:
    """One just short of a half must not be rounded up to it."""
    shown = (f"{score:.{digits}%}" for digits in range(1, 10))
    return next((text for text in shown if float(text[:-1]) != 50), "50%")
