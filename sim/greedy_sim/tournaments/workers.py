"""Where tasks run. One job, many jobs and a Dask cluster all sit behind an Executor."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from greedy_sim.errors import BadInput, whole_number
from greedy_sim.files.progress import Activity
from greedy_sim.hosting.pool import Inline, Pool
from greedy_sim.system import interruptibly
from greedy_sim.tournaments.cluster import connect

MOST_JOBS = 1_024
_QUEUED_PER_JOB = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    window: int = 1
    """How many calls may be under way. It bounds the memory that results wait in."""
    are_remote: bool = False
    """Whether they have copies of users' folders, and libraries of their own."""

    def in_order(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        task: Activity,
        name: Callable[[Item], str],
    ) -> Iterator[tuple[Item, Result]]:
        """Results in the order of the items, so that nothing depends on who finishes first.

        `task` is told the `name` of the item that is being waited for.
        """
        waiting: deque[tuple[Item, Future[Result]]] = deque()

        def first() -> tuple[Item, Result]:
            item, future = waiting.popleft()
            task.on = "" if future.done() else name(item)
            return item, interruptibly(future.result)

        try:
            for item in items:
                waiting.append((item, self.executor.submit(work, item)))
                while waiting and (len(waiting) >= self.window or waiting[0][1].done()):
                    yield first()
            while waiting:
                yield first()
        finally:
            for _, future in waiting:
                future.cancel()


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is not None:
        if jobs is not None:
            raise BadInput(
                "--jobs is for this machine and --scheduler for a cluster; give only one."
            )
        with connect(scheduler) as (executor, threads):
            yield Workers(executor, _QUEUED_PER_JOB * threads, are_remote=True)
        return
    jobs = _cores() if jobs is None else whole_number("--jobs", jobs, 1, MOST_JOBS)
    if jobs == 1:
        yield Workers(Inline())
    else:
        with Pool(jobs) as pool:
            yield Workers(pool, _QUEUED_PER_JOB * jobs)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
