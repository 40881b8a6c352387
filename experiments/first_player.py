"""How large is the first player's advantage, and which rules make the game fairest?"""

import pandas as pd

import greedy_sim
from findings import panels, save

TARGETS = [10, 20, 30, 50, 75, 100, 150]

coins = greedy_sim.balance("coins", target=TARGETS, coins="1..5").sort_values(["coins", "target"])
coins["flip"] = [f"{count} coin{'s' * (count > 1)}" for count in coins.coins]
pig = greedy_sim.balance("pig", target=TARGETS).assign(flip="pig's die")
table = pd.concat([coins, pig]).rename(columns={"first_seat_score": "first_seat_win"})
table = table[["flip", "target", "first_seat_win", "mean_rounds", "skill"]]

[axes] = panels("The first player's advantage under optimal play")
for flip, rows in table.groupby("flip"):
    axes.plot(rows.target, 100 * rows.first_seat_win - 50, markersize=4, label=flip)
axes.set(xlabel="target", ylabel="wins above 50%, in points", yscale="log")
axes.set_yticks(ticks := [1, 2, 5, 10, 20, 40], [str(tick) for tick in ticks])
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
save("first_player", table, axes)
