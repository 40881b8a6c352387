"""Files in a zip, which can be read from any process. Nothing is extracted."""

import io
import zipfile
from collections.abc import Callable
from functools import cached_property
from typing import Any

from greedy_sim.errors import BadInput
from greedy_sim.files.text import check_size


class Zip:
    def __init__(self, name: str, source: str | Callable[[], bytes]) -> None:
        """`source` is a path, or for a zip inside another, a function that reads it."""
        self.name, self._source = name, source

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "_source": self._source}

    @cached_property
    def archive(self) -> zipfile.ZipFile:
        file = self._source if isinstance(self._source, str) else io.BytesIO(self._source())
        try:
            return zipfile.ZipFile(file)
        except Exception:  # zipfile lets through the errors of every codec and decompressor.
            raise BadInput(f"{self.name} cannot be opened as a zip; make it again.") from None

    def read(self, name: str, number: int, most_megabytes: int) -> bytes:
        member = self.archive.infolist()[number]
        check_size(name, member.file_size, most_megabytes)
        try:
            return self.archive.read(member)
        except Exception:
            raise BadInput(f"{name} is damaged or locked in {self.name}.") from None
