"""What does looking ahead gain in word guess?

    python experiments/looking_ahead.py [DICTIONARY]

It plays the words of a to z alone, from Debian's wamerican unless another file is named.
"""

import argparse
from pathlib import Path

import pandas as pd

import greedy_sim
from benchmarks.words import WAMERICAN, plain_words
from findings import panels, save

FIELD = ["entropy", "candidates", "lookahead:1", "lookahead:2", "lookahead:3", "lookahead:4"]

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("dictionary", nargs="?", type=Path, default=WAMERICAN)
dictionary = parser.parse_args().dictionary
if not dictionary.is_file():
    parser.error(f"there is no file {dictionary}; install wamerican, or name a word list")
words = plain_words(dictionary)
games = greedy_sim.tournament(
    "word-guess", FIELD, words=words, per_game=True, seed=1, progress=True
).games
assert games is not None
won, length = games.winner == "solo", games.word.str.len().rename("length")
wins = pd.crosstab(length, games.first_strategy, won, aggfunc="sum")[FIELD].astype(int)
table = wins.assign(words=length.value_counts() // len(FIELD)).reset_index()

[axes] = panels(f"Words won beyond candidates, of {len(words):,} with 6 lives")
short = wins.loc[:12]
for strategy in FIELD[2:]:
    gain = short[strategy] - short.candidates
    axes.plot(short.index, gain, label=f"{strategy}: {(wins[strategy] - wins.candidates).sum():+,}")
axes.set(xlabel="letters in the word", ylabel="extra words won")
axes.legend()
save("looking_ahead", table, axes)
