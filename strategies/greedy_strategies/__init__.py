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
from greedy_strategies.classics import Aaronson, Ctw, Seer, Shannon
from greedy_strategies.coins import (
    Flips,
    HoldAt,
    KeepPace,
    NeverHold,
    RandomHold,
    ScoringTurns,
)
from greedy_strategies.learners import Frequency, Markov
from greedy_strategies.mind_reader import MindReader
from greedy_strategies.words import Candidates, Entropy, LetterFrequency, Lookahead, RandomLetter

__all__ = [
    "Aaronson",
    "Candidates",
    "Ctw",
    "Cycle",
    "Entropy",
    "Fixed",
    "Flips",
    "Frequency",
    "Habit",
    "HoldAt",
    "KeepPace",
    "LetterFrequency",
    "Lookahead",
    "Markov",
    "Martingale",
    "MindReader",
    "NeverHold",
    "OptimalBet",
    "Paroli",
    "Proportional",
    "RandomBet",
    "RandomHold",
    "RandomLetter",
    "ScoringTurns",
    "Seer",
    "Shannon",
]
