"""`greedy_sim.explain`: a strategy as a few rules in plain words."""

import os
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from greedy_sim.analysis.exact import opponent_of, ready_to_solve, table_of, unless_alone
from greedy_sim.entries.options import EntryOptions, loading_for
from greedy_sim.entries.specs import Spec
from greedy_sim.errors import BadInput, whole_number
from greedy_sim.files.notebook import as_html, figures
from greedy_sim.files.text import check_folder, write_bytes
from greedy_sim.lessons.study import Study
from greedy_sim.lessons.thumb import Learner

USUAL_LINES, _MOST_LINES = 8, 40


@dataclass(frozen=True, eq=False)
class Explanation:
    """Rules of thumb. The scores are exact, and are means over all seats."""

    rules: str
    strategy: str
    against: str | None
    lines: list[str]
    """The first that applies is used."""
    score: float
    full_score: float
    """That of the strategy itself."""
    growth: dict[int, float]
    """The score of the rules that were found with each number of lines."""
    worst_case_score: float | None
    """For rules that mix their moves: their score against their own best response."""
    code: str
    """The rules as a strategy file."""
    scoring: str

    def _repr_html_(self) -> str:
        lines = "\n".join(f"{number}. {line}" for number, line in enumerate(self.lines, 1))
        title = f"Rules of thumb for {self.strategy} ({self.rules})"
        return as_html(title, figures(self, "score", "full_score"), lines)


@EntryOptions.shown_in_help
def explain(
    game: Any,
    strategy: Spec | None = None,
    *,
    lines: int | None = None,
    against: Spec | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Explanation:
    """Optimal play, or a stationary `strategy`, as at most so many `lines` (8).

    With `against` and no strategy, it is the best response. `out` gets a strategy file.
    """
    most = whole_number("--lines", USUAL_LINES if lines is None else lines, 1, _MOST_LINES)
    loading = loading_for(game, options)
    game, seats = loading.game, len(loading.game.seats)
    if out is not None:
        _check_free(Path(out))
    ready_to_solve(loading, strategy, against := unless_alone(game, against))
    solver = game.exact.solver()
    if not (facts := game.exact.positions()):
        raise BadInput(
            f"{game.name} has no rules of thumb; `greedy-sim solve` prints its best play."
        )
    opponent_label, opponent = opponent_of(loading, against)
    label, target = (None, None) if strategy is None else table_of(loading, strategy)
    opponent = None if opponent_label == "optimal" else opponent
    study = Study(game, facts, best := solver.solve(opponent), opponent)
    if label is None or (label == "optimal" and not opponent):
        label, target = None, best.table
    if not study.readings and len(facts.spread(())) > seats:
        raise BadInput(
            f"The positions of {game.name} have no facts that a rule could test. Make each a "
            "NamedTuple, with fields or properties that are numbers, or true or false."
        )
    learner = Learner(study, target, label)
    found = list(learner.rules(most))
    rule, table, score = found[-1]
    name = label or (f"the best response to {opponent_label}" if opponent else "optimal play")
    versus = f" against {opponent_label}" if seats > 1 else ""
    about = (
        f"Fitted to {name} in {game.name} ({game.about.rules}). "
        f"It scores {game.scoring.show(score)}{versus}."
    )
    explanation = Explanation(
        rules=game.about.rules,
        strategy=name,
        against=opponent_label if seats > 1 else None,
        lines=rule.words(most),
        score=score,
        full_score=study.score(target) if label else fmean(best.scores),
        growth=_growth([(len(one.rule.words(most)), one.score) for one in found]),
        worst_case_score=fmean(solver.worst_case(table, seats)) if learner.is_mixed else None,
        code=rule.source(game.asking.function(facts.function).facts, about),
        scoring=game.scoring.value,
    )
    if out is not None:
        Path(out).parent.mkdir(parents=True, exist_ok=True)
        write_bytes(Path(out), explanation.code.encode())
    return explanation


def _growth(found: list[tuple[int, float]]) -> dict[int, float]:
    """A later rule is the better one, so it replaces any that is no shorter."""
    growth: dict[int, float] = {}
    for count, score in found:
        growth = {fewer: one for fewer, one in growth.items() if fewer < count} | {count: score}
    return growth


def _check_free(path: Path) -> None:
    if path.suffix != ".py":
        raise BadInput(f"--out names a strategy file, so it must end in .py, unlike {path}.")
    if os.path.lexists(path):
        raise BadInput(f"{path} exists already; choose another --out.")
    check_folder(path.parent)
