"""Neller and Presser's Pig figures, reproduced beside theirs.

Theirs are from "Optimal Play of the Dice Game Pig", UMAP Journal 25(1), 2004.
"""

import pandas as pd

import greedy_sim
from findings import panels, save

optimal = greedy_sim.solve("pig")
response = greedy_sim.solve("pig", against="hold-at:20")
minimax = greedy_sim.analyse("pig", "optimal", against="hold-at:20")
piglet = greedy_sim.solve("pig", coins=1, target=2)
table = pd.DataFrame(
    [
        ("optimal starts against optimal", 0.5306, optimal.first_seat_win),
        ("the best response starts against hold-at:20", 0.5874, response.first_seat_win),
        ("hold-at:20 starts against the best response", 0.4776, 1 - response.second_seat_win),
        ("optimal starts against hold-at:20", None, minimax.first_seat_win),
        ("hold-at:20 starts against optimal", None, 1 - minimax.second_seat_win),
        ("Piglet to 2: optimal starts against optimal", 4 / 7, piglet.first_seat_win),
    ],
    columns=["starter_wins", "published", "ours"],
)

[axes] = panels("How often the starting player wins Pig")
axes.plot(
    100 * table.published,
    table.starter_wins,
    "o",
    markersize=12,
    fillstyle="none",
    label="Neller and Presser",
)
axes.plot(100 * table.ours, table.starter_wins, "x", label="greedy-sim")
axes.set(xlabel="wins, %")
axes.invert_yaxis()
axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
save("published_pig", table, axes)
