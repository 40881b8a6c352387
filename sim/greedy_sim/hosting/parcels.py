"""Jobs and results on their way to and from workers. A `SentOnce` in one is only its token."""

import io
import pickle
from collections.abc import Callable
from typing import Any, NamedTuple

import cloudpickle

from greedy_sim.core.sending import SentOnce


class Parcel(NamedTuple):
    data: bytes
    refers_to: dict[bytes, SentOnce]


def pack(
    thing: Any, token_of: Callable[[SentOnce], bytes | None] = lambda one: one.token
) -> Parcel:
    """`thing` itself is always written out, and so is any other that has no token."""
    file, refers_to = io.BytesIO(), {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, SentOnce) and part is not thing and (token := token_of(part)):
                refers_to[token] = part
                return _look_up, (token,)
            return super().reducer_override(part)

    Pickler(file, pickle.HIGHEST_PROTOCOL).dump(thing)
    return Parcel(file.getvalue(), refers_to)


def _look_up(token: bytes) -> Any:
    """Only its name is used, which `unpack` gives a meaning."""


def unpack(data: bytes, look_up: Callable[[bytes], Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            is_token = (module, name) == (__name__, _look_up.__name__)
            return look_up if is_token else super().find_class(module, name)

    return Unpickler(io.BytesIO(data)).load()


class Cargo:
    """A `SentOnce`, as a worker keeps it. It is unpacked when a job first needs it."""

    def __init__(self, data: bytes) -> None:
        self.data, self.unpacked = data, None

    def __reduce__(self) -> tuple[Any, ...]:
        return Cargo, (self.data,)


class Shipper:
    """The sender's side, for one run. Each `SentOnce` is packed once."""

    def __init__(self, to_other_machines: bool = False) -> None:
        self._abroad = to_other_machines
        self._packed: dict[bytes, Parcel] = {}

    def pack(self, job: Callable[[], Any]) -> tuple[Parcel, dict[bytes, Cargo]]:
        """The job, and all that it refers to, however indirectly."""
        parcel, cargo = pack(job), {}
        waiting = list(parcel.refers_to.items())
        for token, thing in waiting:
            if token not in self._packed:
                self._packed[token] = pack(thing.for_another_machine() if self._abroad else thing)
            cargo[token] = Cargo(self._packed[token].data)
            waiting += self._packed[token].refers_to.items()
        return parcel._replace(refers_to=dict(waiting)), cargo


def do_job(data: bytes, cargo: dict[bytes, Cargo]) -> bytes:
    """On a worker. What the sender has already goes back as a token too."""

    def look_up(token: bytes) -> Any:
        if cargo[token].unpacked is None:
            cargo[token].unpacked = unpack(cargo[token].data, look_up)
        return cargo[token].unpacked

    result = unpack(data, look_up)()
    tokens = {id(one.unpacked): token for token, one in cargo.items()}
    return pack([result], lambda one: tokens.get(id(one))).data


def result_of(parcel: Parcel, reply: bytes) -> Any:
    return unpack(reply, parcel.refers_to.__getitem__)[0]
