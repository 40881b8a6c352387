"""Executors for this machine."""

import threading
import traceback
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import cloudpickle

from greedy_sim.errors import GreedySimError
from greedy_sim.files.scratch import Scratch
from greedy_sim.hosting.child import serve
from greedy_sim.hosting.parcels import Cargo, Parcel, Shipper, do_job, result_of
from greedy_sim.hosting.parent import Child, ChildDied


class Inline(Executor):
    """One job: each call runs in this process as it is submitted."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


class Pool(ThreadPoolExecutor):
    """Many jobs: each thread passes its calls to a worker process of its own."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._scratch = Scratch()
        self._workers: dict[int, Child] = {}
        self._roster = threading.Lock()
        self._closed = False
        self._shipper = Shipper()
        self._sent: dict[int, set[bytes]] = defaultdict(set)  # To each worker.

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._call, *self._shipper.pack(partial(fn, *args, **kwargs)))

    def _call(self, parcel: Parcel, cargo: dict[bytes, Cargo]) -> Any:
        thread = threading.get_ident()
        with self._roster:
            if thread not in self._workers and not self._closed:
                self._workers[thread] = Child(__name__, str(self._scratch.path))
        new = {token: one for token, one in cargo.items() if token not in self._sent[thread]}
        self._sent[thread].update(new)
        try:
            result, error = self._workers[thread].call((parcel.data, new))
        except ChildDied:
            raise GreedySimError("A worker process was killed; is memory short?") from None
        if error:
            raise error
        return result_of(parcel, result)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Stop at once: work that nobody has collected by now is not wanted."""
        with self._roster:
            self._closed = True
        for worker in self._workers.values():
            worker.kill()
        super().shutdown(cancel_futures=True)
        while self._workers:
            self._workers.popitem()[1].close()
        self._scratch.close()


def main() -> None:
    cargo: dict[bytes, Cargo] = {}

    def answer(request: tuple[bytes, dict[bytes, Cargo]]) -> tuple[bytes, Exception | None]:
        job, new = request
        cargo.update(new)
        try:
            return do_job(job, cargo), None
        except Exception as error:
            error.add_note(traceback.format_exc())
            return b"", error

    serve(answer, cloudpickle.dumps)  # An error's class may have come by value.
