"""How predictable are people, and which predictor reads them best?

    python experiments/predictability.py FOLDER

FOLDER holds one CSV file of recorded choices for each data set; docs/findings.md credits them.
The mind reader is also scored with its parameters chosen on other people, and on other data sets.
"""

import argparse
from itertools import product
from pathlib import Path

import pandas as pd

import greedy_sim
from findings import panels, save

FOLDS = 5
GRID = [f"mind-reader:prior={p},spread={s}" for p, s in product((0, 0.5, 1, 2), (0.5, 1, 2))]


def scores_by_fold(path: Path) -> pd.DataFrame:
    choices = pd.read_csv(path)
    folds = choices.groupby(choices.player.factorize()[0] % FOLDS)
    parts = [greedy_sim.predict(rows, GRID).assign(fold=fold) for fold, rows in folds]
    return pd.concat(parts).assign(data=path.stem)


def held_out(scores: pd.DataFrame, unit: str) -> pd.DataFrame:
    """Each fold or data set, under the parameters with the least log loss on all the others."""
    parts = []
    for left_out, tested in scores.groupby(unit):
        best = scores[scores[unit] != left_out].groupby("strategy").log_loss.mean().idxmin()
        parts.append(tested[tested.strategy == best])
    tests = pd.concat(parts)
    sums = tests[["accuracy", "log_loss"]].mul(tests.rounds, axis=0).groupby(tests.data).sum()
    return sums.div(tests.groupby("data").rounds.sum(), axis=0).reset_index()


parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("folder", type=Path)
files = sorted(parser.parse_args().folder.glob("*.csv"))
if len(files) < 2:
    parser.error("the folder needs at least two CSV files of recorded choices")
plain = pd.concat(greedy_sim.predict(path).assign(data=path.stem) for path in files)
folds = pd.concat(map(scores_by_fold, files), ignore_index=True)
checks = [
    held_out(folds, "fold").assign(strategy="mind-reader, people left out"),
    held_out(folds, "data").assign(strategy="mind-reader, data set left out"),
]
columns = ["data", "strategy", "accuracy", "ci_low", "ci_high", "log_loss"]
table = pd.concat([plain, *checks])[columns].sort_values("data", kind="stable")

all_axes = panels("Parity predicted in replay, with 95% intervals over people", len(files))
order = plain.groupby("strategy").accuracy.mean().sort_values().index
for axes, (data, rows) in zip(all_axes, plain.groupby("data"), strict=True):
    shown = 100 * rows.set_index("strategy").loc[order, ["accuracy", "ci_low", "ci_high"]]
    axes.hlines(order, shown.ci_low, shown.ci_high, color="grey")
    axes.plot(shown.accuracy, order, "o")
    axes.axvline(50, color="black", linewidth=1)
    axes.set(title=data, xlabel="accuracy, %", xlim=(42, 72))
    axes.label_outer()
save("predictability", table, axes)
