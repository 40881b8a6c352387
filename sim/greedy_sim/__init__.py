"""Which strategy is best, and by how much? Everything public is named here; the rest may change."""

from importlib import import_module
from typing import TYPE_CHECKING

# Nothing loads until it is used: the command starts quickly, and so does each entry's process.
_HOMES = {
    "analysis": ("Analysis", "Solution", "analyse", "solve"),
    "cards.change": ("Change", "make_change"),
    "cards.hand_files": ("load_hand", "save_hand"),
    "cards.hands": ("Hand", "card_name", "deal_hand", "high_card"),
    "entrants.catalogue": ("strategies",),
    "entrants.checking": ("check",),
    "errors": ("BadInput", "GreedySimError", "StrategyError"),
    "games.arrays": ("Bools", "Floats", "Ints", "Letters"),
    "games.coins.rules": ("CoinsRules",),
    "games.coins.strategy": ("CoinsStrategy", "CoinsView"),
    "games.odd_even.rules": ("OddEvenRules",),
    "games.odd_even.strategy": ("OddEvenStrategy", "OddEvenView", "Predictor"),
    "games.word_guess.rules": ("WordGuessRules",),
    "games.word_guess.strategy": ("WordGuessStrategy", "WordGuessView"),
    "prediction.replay": ("predict",),
    "reports.page": ("report",),
    "tournaments.job": ("tournament",),
    "tournaments.results": ("Results", "read_results"),
}

__all__ = [
    "Analysis",
    "BadInput",
    "Bools",
    "Change",
    "CoinsRules",
    "CoinsStrategy",
    "CoinsView",
    "Floats",
    "GreedySimError",
    "Hand",
    "Ints",
    "Letters",
    "OddEvenRules",
    "OddEvenStrategy",
    "OddEvenView",
    "Predictor",
    "Results",
    "Solution",
    "StrategyError",
    "WordGuessRules",
    "WordGuessStrategy",
    "WordGuessView",
    "analyse",
    "card_name",
    "check",
    "deal_hand",
    "high_card",
    "load_hand",
    "make_change",
    "predict",
    "read_results",
    "report",
    "save_hand",
    "solve",
    "strategies",
    "tournament",
]

if TYPE_CHECKING:
    from greedy_sim.analysis import Analysis, Solution, analyse, solve
    from greedy_sim.cards.change import Change, make_change
    from greedy_sim.cards.hand_files import load_hand, save_hand
    from greedy_sim.cards.hands import Hand, card_name, deal_hand, high_card
    from greedy_sim.entrants.catalogue import strategies
    from greedy_sim.entrants.checking import check
    from greedy_sim.errors import BadInput, GreedySimError, StrategyError
    from greedy_sim.games.arrays import Bools, Floats, Ints, Letters
    from greedy_sim.games.coins.rules import CoinsRules
    from greedy_sim.games.coins.strategy import CoinsStrategy, CoinsView
    from greedy_sim.games.odd_even.rules import OddEvenRules
    from greedy_sim.games.odd_even.strategy import OddEvenStrategy, OddEvenView, Predictor
    from greedy_sim.games.word_guess.rules import WordGuessRules
    from greedy_sim.games.word_guess.strategy import WordGuessStrategy, WordGuessView
    from greedy_sim.prediction.replay import predict
    from greedy_sim.reports.page import report
    from greedy_sim.tournaments.job import tournament
    from greedy_sim.tournaments.results import Results, read_results
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
