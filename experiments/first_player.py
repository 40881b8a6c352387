"""How large is the first player's advantage, and which rules make the game fairest?"""

import pandas as pd

import greedy_sim
from findings import panels, save

FLIPS = {f"{coins} coin{'s' * (coins > 1)}": coins for coins in range(1, 6)} | {"pig's die": None}

table = pd.DataFrame(
    {
        "flip": flip,
        "target": target,
        "first_seat_win": greedy_sim.solve("pig", target=target, coins=coins).first_seat_win,
    }
    for flip, coins in FLIPS.items()
    for target in (10, 20, 30, 50, 75, 100, 150)
)

[axes] = panels("The first player's advantage under optimal play")
for flip, rows in table.groupby("flip"):
    axes.plot(rows.target, 100 * rows.first_seat_win - 50, markersize=4, label=flip)
axes.set(xlabel="target", ylabel="wins above 50%, in points", yscale="log")
axes.set_yticks(ticks := [1, 2, 5, 10, 20, 40], [str(tick) for tick in ticks])
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
save("first_player", table, axes)
