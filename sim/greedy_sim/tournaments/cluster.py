"""A Dask cluster as an Executor."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from greedy_sim.errors import BadInput, GreedySimError, quote
from greedy_sim.tournaments.versions import mismatch, versions

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10


class _Cluster(Executor):
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._executor.submit(_run, _Parcel(partial(fn, *args, **kwargs)))


class _Parcel:
    """Opaque to Dask, which would otherwise take dataclasses and tuples apart."""

    def __init__(self, job: Callable[[], Any]) -> None:
        self.job = job
        self.versions = versions()


def _run(parcel: _Parcel) -> Any:
    # Checked for every task, because workers can join at any time.
    if different := mismatch(parcel.versions):
        raise GreedySimError(f"A worker says that the run needs {different}; install the same.")
    return parcel.job()


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster's executor, and how many threads it has."""
    try:
        import distributed
    except ImportError:
        raise BadInput(
            "--scheduler needs Dask; install the extra `cluster`, as in pip install '.[cluster]'."
        ) from None
    if not address.strip():  # Dask would start a cluster of its own.
        raise BadInput("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
    for logger in "distributed", "distributed.client":  # Dask gives each a level of its own.
        logging.getLogger(logger).setLevel(logging.CRITICAL)  # Our own errors say it once.
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise BadInput(
            f"No Dask scheduler answers at {quote(address)}; start one with `dask scheduler`."
        ) from None
    try:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise BadInput(
                f"The scheduler at {address} has no workers; start one with `dask worker`."
            ) from None
        yield _Cluster(client.get_executor(pure=False)), max(2, sum(client.nthreads().values()))
    except (dask.KilledWorker, CancelledError, dask.comm.CommClosedError) as error:
        raise GreedySimError(
            f"The cluster at {address} failed ({type(error).__name__})."
        ) from error
    finally:
        client.close()
