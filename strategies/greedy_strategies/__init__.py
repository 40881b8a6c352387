"""The built-in strategies. They use only greedy_sim's public API, as anyone's plug-in would."""

from greedy_strategies.bettors import (
    Cycle,
    Fixed,
    Habit,
    Martingale,
    OptimalBet,
    Paroli,
    Proportional,
    RandomBet,
)
from greedy_strategies.coins import (
    Flips,
    HoldAt,
    KeepPace,
    NeverHold,
    OptimalHold,
    RandomHold,
    ScoringTurns,
)
from greedy_strategies.learners import Frequency, Markov
