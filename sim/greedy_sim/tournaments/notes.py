"""Sentences on whatever a reader of the results would otherwise have to guess."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from greedy_sim.core.game import games_to_play
from greedy_sim.errors import listed, plural, some_of
from greedy_sim.tournaments.blocks import Totals
from greedy_sim.tournaments.fields import Field
from greedy_sim.tournaments.line_ups import COSTLY_GAMES
from greedy_sim.tournaments.options import Options
from greedy_sim.tournaments.planning import twins_in
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.summaries import OPTIMAL
from greedy_sim.tournaments.writing import Played

IDENTICAL = " behave identically, so they tie."
_NAMES_SHOWN = 8


def notes(games: Sequence[Played], options: Options) -> Iterator[str]:
    for field, schedule, totals, *_ in games:
        game = field.game.name
        for labels in twins_in(schedule):
            yield f"In {game}, {listed(labels)}{IDENTICAL}"
            meanings = field.game.strategies.if_optimal if OPTIMAL in labels else {}
            yield from (f"In {game}, {meanings[label]}" for label in labels if label in meanings)
        yield from (f"In {game}, {note}" for note in _on_entrants(field, schedule, totals))
        if stopped := unfinished_games(schedule, totals):
            yield stopped
        if schedule.is_sampled:
            yield (
                f"In {game}, there are too many line-ups to play them all, so each entrant is in "
                f"a sample of about {schedule.meetings}. The intervals allow for that."
            )
        if schedule.is_brief:
            yield (
                f"In {game}, each line-up plays about {COSTLY_GAMES} games, to save time. With "
                f"--games {field.game.ready().games} or more, the sample is larger too."
            )
        yield from field.game.ready().notes
    if options.per_move:
        yield (
            "--per-move plays each move singly, so its luck differs from the same seed without it."
        )


def unfinished_games(schedule: Schedule, totals: Totals, with_advice: bool = True) -> str:
    """How many games a limit has stopped, whose they were, and how they were scored."""
    game, conditions, stopped = schedule.game, schedule.conditions, Counter[str]()
    for seating, (tally, is_exact) in totals.results().items():
        if tally.unfinished and not is_exact:
            stopped[" v ".join(sorted(seating.labels))] += int(tally.unfinished)
    if not stopped:
        return ""
    whose = some_of([f"{count:,} of {who}" for who, count in stopped.most_common()], _NAMES_SHOWN)
    limit = f"the limit of {conditions.max_rounds:,} {game.about.round_name}"
    if conditions.is_our_limit:
        limit += ", or sooner if sure never to end"
    if not game.scoring.in_points:
        scored = "is shared evenly" if len(game.seats) > 1 else "counts as lost"
        scored = f"Each {scored}{'; --max-rounds sets the limit' if with_advice else ''}."
    elif conditions.is_our_limit:
        scored = "Their mean points are left blank; give --max-rounds to play on, or to score them."
    else:
        scored = "Each is scored by its points so far."
    games = plural(stopped.total(), "game")
    stop = f"In {game.name}, {games} stopped unfinished at {limit}: {whose}."
    return " ".join(filter(None, [stop, game.about.why_endless * conditions.is_our_limit, scored]))


def _on_entrants(field: Field, schedule: Schedule, totals: Totals) -> Iterator[str]:
    game, asked = field.game, schedule.games
    out = totals.failures
    playing = {k: one for k, one in sorted(field.everyone.items()) if one.player and k not in out}
    hosted = [label for label, one in playing.items() if one.player and one.player.hosted]
    usual, fewer = games_to_play(game, asked), games_to_play(game, asked, hosted=True)
    if hosted and fewer < usual:
        yield (
            f"pairings with {some_of(hosted, _NAMES_SHOWN, 'or')} have {fewer:,} games rather "
            f"than {usual:,}, because such code is called move by move. "
            "--games sets one number for all."
        )
    for label, one in playing.items() if asked is None else ():
        if one.player and (most := one.player.usual_games) and most < usual:
            yield (
                f"pairings with {label} have at most {most:,} games, as its moves take time. "
                "--games sets one number for all."
            )
    reasons = defaultdict(list)
    for label, one in playing.items():
        if why := one.unrepeatable or totals.unrepeatable.get(label):
            reasons[why].append(label)
    for why, labels in reasons.items():
        each = "each of " if len(labels) > 1 else ""
        yield f"{each}{listed(labels)} does not repeat under the same seed, because {why}."
