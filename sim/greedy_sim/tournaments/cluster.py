"""A Dask cluster as an Executor."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from greedy_sim.errors import BadInput, GreedySimError, quote
from greedy_sim.hosting.parcels import Cargo, Shipper, do_job, result_of
from greedy_sim.tournaments.versions import mismatch, versions

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 10


class _Cluster(Executor):
    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._shipper = Shipper(to_other_machines=True)
        self._cargo: dict[bytes, Any] = {}  # Dask's futures, which it sends to each worker once.

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        parcel, cargo = self._shipper.pack(partial(fn, *args, **kwargs))
        for token in cargo.keys() - self._cargo.keys():
            self._cargo[token] = self._client.submit(Cargo, cargo[token].data, pure=False)
        job = _Job(parcel.data, list(cargo))
        sent = self._executor.submit(_run, job, *(self._cargo[token] for token in cargo))
        result: Future[Any] = Future()

        def finish(_: object) -> None:
            with suppress(InvalidStateError):  # It is no longer wanted.
                try:
                    result.set_result(result_of(parcel, sent.result()))
                except (Exception, CancelledError) as error:
                    result.set_exception(error)

        sent.add_done_callback(finish)
        result.add_done_callback(lambda _: sent.cancel())
        return result


class _Job:
    """Opaque to Dask, which would otherwise take dataclasses and tuples apart."""

    def __init__(self, data: bytes, tokens: list[bytes]) -> None:
        self.data, self.tokens, self.versions = data, tokens, versions()


def _run(job: _Job, *cargo: Cargo) -> bytes:
    # Checked for every task, because workers can join at any time.
    if different := mismatch(job.versions):
        raise GreedySimError(f"A worker says that the run needs {different}; install the same.")
    try:
        return do_job(job.data, dict(zip(job.tokens, cargo, strict=True)))
    except (ImportError, BadInput) as error:
        if missing := missing_module(str(error)):
            raise lacks(missing) from None
        raise


def missing_module(reason: str) -> str:
    found = re.search(r"No module named '(\w+)", reason)
    return found[1] if found else ""


def lacks(module: str) -> GreedySimError:
    return GreedySimError(
        f"A worker has no module called {module}; install it on every worker, or put it in the "
        "folder of the code that imports it."
    )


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
        yield _Cluster(client), max(2, sum(client.nthreads().values()))
    except (dask.KilledWorker, CancelledError, dask.comm.CommClosedError) as error:
        raise GreedySimError(
            f"The cluster at {address} failed ({type(error).__name__})."
        ) from error
    finally:
        client.close()
