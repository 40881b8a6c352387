"""The one loop that plays a schedule's blocks, for tournaments, grades, `tune` and `balance`."""

from collections.abc import Callable, Iterator
from itertools import tee

from greedy_sim.errors import Wavers
from greedy_sim.files import progress
from greedy_sim.hosting.pool import Inline
from greedy_sim.tournaments.blocks import Block, Outcome, Totals, run_task
from greedy_sim.tournaments.schedule import Schedule
from greedy_sim.tournaments.store import Store
from greedy_sim.tournaments.workers import Workers

HERE = Workers(Inline())


def play_schedule(
    schedule: Schedule,
    workers: Workers = HERE,
    store: Store | None = None,
    check: Callable[[Outcome], None] = lambda outcome: None,
    title: str = "Playing",
) -> Totals:
    """Outcomes are taken in the schedule's order, whoever finishes first, and each is `check`ed.

    So the failure that puts an entrant out is always the same one. In a sample it ends the play,
    as the line-ups must then be drawn again. What the store has already is not played.
    """
    while True:
        try:
            return _play_blocks(schedule, workers, store, check, title)
        except Wavers as wavering:  # So all its pairings are simulated.
            schedule.members[str(wavering)].player.may_be_stationary = False


def _play_blocks(
    schedule: Schedule,
    workers: Workers,
    store: Store | None,
    check: Callable[[Outcome], None],
    title: str,
) -> Totals:
    totals = Totals()
    stored = store.keys() if store else frozenset()
    blocks, ahead = tee(schedule.blocks())
    with progress.task(title, schedule.total_size()) as bar:
        wanted = (one for one in ahead if one.key not in stored and totals.includes(one))
        arriving = _outcomes(schedule, wanted, workers, bar, store)
        for block in blocks:
            bar.done += schedule.size(block)
            if not totals.includes(block):
                continue
            if store and block.key in stored:
                outcome = store.outcome(block.key)
            else:
                # A worker skips the blocks of an entrant that failed in its task. If that failure
                # was against somebody who is out, it does not count, and the block is played now.
                played = next(outcome for key, outcome in arriving if key == block.key)
                outcome = played or _alone(schedule, block, workers)
            check(outcome)
            if store and block.key not in stored:
                store.add_outcome(block.key, outcome)
            totals.add(block, outcome)
            if outcome.failure and schedule.is_sampled:
                break
            outcome.rows.clear()  # Or they would wait in memory while the next are made.
    return totals


def _outcomes(
    schedule: Schedule,
    blocks: Iterator[Block],
    workers: Workers,
    bar: progress.Activity,
    store: Store | None,
) -> Iterator[tuple[str, Outcome | None]]:
    tasks = schedule.tasks(blocks)
    for task, outcomes in workers.in_order(run_task, tasks, bar, lambda one: str(one.blocks[0])):
        yield from zip((block.key for block in task.blocks), outcomes, strict=True)
        if store:
            store.checkpoint()


def _alone(schedule: Schedule, block: Block, workers: Workers) -> Outcome:
    [outcome] = workers.executor.submit(run_task, schedule.task([block])).result()
    assert outcome
    return outcome
