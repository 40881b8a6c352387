"""Progress bars: on standard error, and only if that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(
    title: str, total: int, done: int = 0, *, shown: bool
) -> Iterator[Callable[[int], object]]:
    """Yields a function that moves the bar on."""
    if not shown:
        yield lambda steps: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    with tqdm(
        desc=title,
        total=total,
        initial=done,
        bar_format=layout,
        disable=None,
        leave=False,
        smoothing=0.05,
    ) as bar:
        yield bar.update
