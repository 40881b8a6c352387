"""The built-in strategies. They use only greedy_sim's public API, as anyone's plug-in would."""

from greedy_strategies.bettors import (
    Bold,
    Cycle,
    Dalembert,
    Fixed,
    Habit,
    Kelly,
    Martingale,
    OptimalBet,
    OptimalStake,
    Paroli,
    Proportional,
    RandomBet,
    RandomStake,
)
from greedy_strategies.classics import Aaronson, Ctw, Seer, Shannon
from greedy_strategies.coins import (
    Flips,
    HoldAt,
    KeepPace,
    NeverHold,
    RandomHold,
    ScoringTurns,
)
from greedy_strategies.forecasters import MoveFrequency, MoveMarkov, RandomMove
from greedy_strategies.learners import Frequency, Markov
from greedy_strategies.mind_reader import MindReader
from greedy_strategies.move_reader import MoveReader
from greedy_strategies.words import Candidates, Entropy, LetterFrequency, Lookahead, RandomLetter

__all__ = [
    "Aaronson",
    "Bold",
    "Candidates",
    "Ctw",
    "Cycle",
    "Dalembert",
    "Entropy",
    "Fixed",
    "Flips",
    "Frequency",
    "Habit",
    "HoldAt",
    "KeepPace",
    "Kelly",
    "LetterFrequency",
    "Lookahead",
    "Markov",
    "Martingale",
    "MindReader",
    "MoveFrequency",
    "MoveMarkov",
    "MoveReader",
    "NeverHold",
    "OptimalBet",
    "OptimalStake",
    "Paroli",
    "Proportional",
    "RandomBet",
    "RandomHold",
    "RandomLetter",
    "RandomMove",
    "RandomStake",
    "ScoringTurns",
    "Seer",
    "Shannon",
]
