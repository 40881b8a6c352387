"""What a tournament was asked to do: everything that its results depend on."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any, Self

from greedy_sim.core.rules import Option
from greedy_sim.entries.options import ClassOptions
from greedy_sim.entries.specs import Named, Spec, Specs, named_specs, plain_spec
from greedy_sim.errors import flag
from greedy_sim.games.registry import all_games, as_named, find_game
from greedy_sim.system import shell_command


@dataclass(frozen=True)
class Options(ClassOptions):
    game: Any = None
    strategies: list[Named] = field(default_factory=list)
    rules: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    against: Spec | None = None
    games: int | None = None
    max_rounds: int | None = None
    per_game: bool = False
    exact: bool = False
    seed: int | None = None
    per_move: bool = False
    rank_by: str = "score"
    self_play: bool = False

    @classmethod
    def asked(cls, game: Any, strategies: Specs | None, keywords: Mapping[str, Any]) -> Self:
        """As a command or a function was given them, made into what run.json can hold."""
        own, rules = cls.among(keywords)
        plain = {name: _plain(value) for name, value in vars(own).items()}
        game, rules = as_named(_plain(game), rules)
        games = [find_game(game)] if game and rules else all_games() if rules else []
        known = {name: option for one in games for name, option in one.about.options.items()}
        rules = {name: known.get(name, Option()).typed(value) for name, value in rules.items()}
        return replace(cls(**plain), game=game, strategies=named_specs(strategies), rules=rules)

    @property
    def uses_objects(self) -> bool:
        """Whether the game or an entrant is a Python object, which no later run could find."""
        specs = [self.game or "", self.against or "", *(spec for _, spec in self.strategies)]
        return not all(isinstance(spec, str) for spec in specs)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "strategies": sorted([name, _text(spec)] for name, spec in self.strategies),
            "game": self.game and _text(self.game),
            "against": self.against and _text(self.against),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Options":
        strategies = [(name, spec) for name, spec in stored["strategies"]]
        # Format 1 never read a class by student.
        return cls(**{"by_student": False, **stored, "strategies": strategies})

    def differences(self, stored: "Options") -> list[str]:
        """The options that are given here and are not as in the stored run."""
        mine, theirs, usual = self.as_json(), stored.as_json(), Options().as_json()
        names = [
            f.name for f in fields(self) if mine[f.name] not in (usual[f.name], theirs[f.name])
        ]
        if "rules" in names:
            names.remove("rules")
            names += [name for name, value in self.rules.items() if stored.rules.get(name) != value]
        return [{"game": "GAME", "strategies": "-s"}.get(name, flag(name)) for name in names]

    def command(self) -> str:
        """The command line that repeats the run."""
        stored, usual = self.as_json(), Options().as_json()
        words = ["greedy-sim", "tournament", *filter(None, [stored.pop("game")])]
        for name, spec in stored.pop("strategies"):
            words += ["-s", f"{name}={spec}" if name else spec]
        rules = stored.pop("rules")
        unusual = {name: value for name, value in stored.items() if value != usual[name]}
        for name, value in (rules | unusual).items():
            switch = flag(name if value else f"no_{name}")
            words += [switch] if isinstance(value, bool) else [flag(name), str(value)]
        return shell_command(words)


def _text(spec: Spec) -> str:
    return spec if isinstance(spec, str) else f"<{getattr(spec, '__name__', type(spec).__name__)}>"


def _plain(value: Any) -> Any:
    """Paths and numpy's numbers as run.json can hold them."""
    return value.item() if getattr(value, "ndim", None) == 0 else plain_spec(value)
