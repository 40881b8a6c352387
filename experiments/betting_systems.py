"""Do martingale and its relatives help in odd/even?"""

import pandas as pd

import greedy_sim
from findings import panels, save

SYSTEMS = ["martingale", "paroli", "proportional", "fixed:1", "fixed:10", "random"]
OPPONENTS = ["optimal", "random", "habit", "markov:2"]

table = pd.concat(
    greedy_sim.tournament("odd-even", SYSTEMS, against=opponent, games=40_000, exact=True, seed=1)
    .standings.assign(opponent=opponent)
    .loc[:, ["opponent", "strategy", "score", "ci_low", "ci_high"]]
    for opponent in OPPONENTS
)

all_axes = panels("Betting systems in odd/even", len(OPPONENTS))
for axes, opponent in zip(all_axes, OPPONENTS, strict=True):
    scores = table[table.opponent == opponent].set_index("strategy").score.loc[SYSTEMS[::-1]]
    axes.barh(scores.index, 100 * scores)
    axes.axvline(50, color="black", linewidth=1)
    axes.set(title=f"against {opponent}", xlabel="score, %", xlim=(0, 100))
    axes.label_outer()
save("betting_systems", table, axes)
