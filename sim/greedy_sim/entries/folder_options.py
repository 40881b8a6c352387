"""The options that say how a folder or a zip is read."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from greedy_sim.core.asking import PlainFunction
from greedy_sim.core.game import Game
from greedy_sim.entries.folders.zip_names import check_encoding
from greedy_sim.entries.strategy_names import StrategyNames, lacks_extension
from greedy_sim.errors import BadInput, quote


@dataclass(frozen=True)
class FolderOptions:
    pattern: str | None = None
    """Of `--entry`."""
    by_student: bool | None = None
    """None means only if it is the export of a course system."""
    zip_encoding: str | None = None
    adapter: str = ""
    """The real path of its file, which is no entry even if it lies among them."""
    adapted: tuple[str, ...] = ()
    """The names that the adapter looks for in an entry, as far as its text shows."""
    also: tuple[PlainFunction, ...] = ()
    """The functions of the run's other games, as one folder may hold entries for each."""
    one_student: bool = False
    """Whether a folder is one student's own, as in an autograder, and not a class's."""

    def __post_init__(self) -> None:
        if self.pattern is not None and not (isinstance(self.pattern, str) and self.pattern):
            raise BadInput(
                f"--entry takes one pattern, such as strategy.py, not {quote(self.pattern)}."
            )
        if self.zip_encoding is not None:
            check_encoding(self.zip_encoding)

    def strategy_names(self, game: Game) -> StrategyNames:
        return StrategyNames((*game.asking.functions, *self.also), self.adapted)

    def admits(self, path: str) -> bool:
        """Whether the pattern matches the end of the path, whatever its capitals."""
        if not self.pattern:
            return True
        wanted = self.pattern.replace("\\", "/").removeprefix("./").casefold().split("/")
        spellings = [path, f"{path}.py"] if lacks_extension(path) else [path]
        ends = (spelling.casefold().split("/")[-len(wanted) :] for spelling in spellings)
        return any(
            len(end) == len(wanted) and (end == wanted or all(map(fnmatchcase, end, wanted)))
            for end in ends
        )
