"""The solver for each kind of rules."""

from typing import Any

from greedy_sim.errors import BadInput
from greedy_sim.exact.coins.solver import CoinsSolver
from greedy_sim.exact.odd_even.solver import OddEvenSolver
from greedy_sim.exact.solver import Solver
from greedy_sim.games.coins.rules import CoinsRules
from greedy_sim.games.odd_even.rules import OddEvenRules

_SOLVERS: dict[type, Solver] = {CoinsRules: CoinsSolver(), OddEvenRules: OddEvenSolver()}


def solver_for(rules: Any) -> Solver:
    """BadInput, before any work, if these rules have no exact answers."""
    if type(rules) not in _SOLVERS:
        raise BadInput("Only coins, pig and odd-even have exact answers; run a plain tournament.")
    _SOLVERS[type(rules)].check_size(rules)
    return _SOLVERS[type(rules)]
