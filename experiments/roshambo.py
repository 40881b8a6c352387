"""How strong is the mind reader against the 43 RoShamBo bots? It needs the extra `benchmark`.

The bots draw luck of their own, which no seed of ours controls.
"""

from pathlib import Path

import pyspiel

import greedy_sim
from findings import panels, save

GAMES = 60
NAMES = list(pyspiel.roshambo_bot_names())
BOTS = {name: f"{Path(__file__).with_name('roshambo_bots.py')}:Bot:{name}" for name in NAMES}

matchups = greedy_sim.tournament("rps", BOTS, against="mind-reader", games=GAMES, seed=1).matchups
own = matchups[matchups["strategy"] == "mind-reader"]
table = own.groupby("opponent").score.mean().loc[NAMES].rename_axis("bot").reset_index()
table["tuned_on"] = table.index % 2 == 0

[axes] = panels("The mind reader's mean points in 1,000 throws")
ranked = table.sort_values("score")
axes.bar(
    ranked["bot"], ranked["score"], color=["C0" if one else "C1" for one in ranked["tuned_on"]]
)
axes.tick_params("x", rotation=90, labelsize=7)
axes.set_title("blue: tuned on; orange: left out of all tuning", size=9)
save("roshambo", table, axes)
print(f"Population return: {table['score'].mean():.1f}, and the worst: {table['score'].min():.1f}")
print(table.groupby("tuned_on")["score"].mean())
