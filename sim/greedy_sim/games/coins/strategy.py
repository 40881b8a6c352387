"""What a Greedy Coins strategy may ask for, and what it must answer."""

from abc import abstractmethod
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from greedy_sim.core.arrays import Array, Ints
from greedy_sim.core.asking import (
    Asking,
    BatchClass,
    Example,
    Fact,
    PlainFunction,
    as_array,
    constant,
    move_among,
    one_each,
    require,
)
from greedy_sim.core.strategy import Strategy
from greedy_sim.games.coins.rules import CoinsRules, CoinsView, verb
from greedy_sim.kinds.race.view import score_facts

_MOVES = "roll", "hold"


class CoinsStrategy(Strategy):
    """The base class of strategies for coins and pig."""

    @abstractmethod
    def hold(self, view: CoinsView) -> ArrayLike:
        """For each game, True to hold, False to flip again, or the chance of holding."""


def _checked(view: CoinsView, answer: Array) -> Array:
    rule = "the answer must be True, False or a chance of holding from 0 to 1"
    answer = one_each(view, answer, "biuf", rule)
    if answer.dtype != bool:
        require((answer >= 0) & (answer <= 1), answer, rule)
    if answer.dtype.kind == "f":
        return np.column_stack([1 - answer.astype(float), answer])
    return answer.astype(np.int8)


def _holds_if(meaning: bool, answers: list[Any], view: CoinsView) -> Ints:
    answer = as_array(answers)
    require((answer == 0) | (answer == 1), answer, "it must return True or False")
    return np.asarray(answer == meaning, np.int8)


def _function(name: str, returns: str) -> PlainFunction:
    return PlainFunction(name, returns, partial(_holds_if, name == "hold"), (bool, int))


def coins_asking(rules: CoinsRules) -> Asking:
    go, limit = verb(rules), max(1, round(rules.break_even_pot * 0.6))
    own = {
        "target": constant(rules.target, "the score that wins"),
        "flips": Fact(f"how many {go}s you have made in this turn"),
        "moves": constant(_MOVES, '"roll" and "hold", one of which a function called move returns'),
    }
    functions = (
        _function("hold", "`return True` (hold) or `return False` (go on)"),
        _function("roll", "`return True` (go on) or `return False` (hold)"),
        move_among(lambda view: _MOVES),
    )
    example = Example(
        "score, opponent, pot",
        f"Return True to hold and bank the pot, or False to {go} again.",
        f"if pot >= {limit}:\n    return True\nreturn False",
    )
    return Asking(
        score_facts(rules.players) | own,
        functions,
        lambda view: (go, "hold"),
        lambda view, n: f"score={view.score[n]} opponent={view.opponent[n]} pot={view.pot[n]}",
        ("score", "opponent", "pot", "flips"),
        example,
        BatchClass(CoinsStrategy, lambda strategy, view: strategy.hold(view), _checked),
    )
