"""Large objects that a worker is sent once, however many of its jobs refer to them."""

import os
from typing import Any, Self


class SentOnce:
    """A copy of whatever holds one shares it."""

    def __init__(self) -> None:
        self.token = os.urandom(12)
        """It stands for the object in a job. It must change when workers need the object again."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def changed(self) -> None:
        self.token = os.urandom(12)

    def for_another_machine(self) -> Any:
        """What is sent in its place, to a worker that may not share our disk."""
        return self
