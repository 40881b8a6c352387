"""Which hold-at is best at each target, and from which target does holding pay at all?"""

import pandas as pd

import greedy_sim
from findings import panels, save

rows = []
for target in [*range(10, 41), *range(45, 101, 5)]:
    tuned = greedy_sim.tune("coins", f"hold-at:1..{target}", target=target)
    rows.append(
        {
            "target": target,
            "best_limit": tuned.parameters["n"],
            "best_score": tuned.score,
            "never_hold_score": tuned.trials.set_index("n").score[target],
            "optimal_ever_holds": greedy_sim.solve("coins", target=target).policy.hold.any(),
        }
    )
table = pd.DataFrame(rows)

limits, strength = panels("The best hold-at in Greedy Coins, against optimal play", 2)
limits.plot(table.target, table.best_limit, markersize=4, linewidth=1)
limits.set(xlabel="target", ylabel="best N (the target itself is never holding)", ylim=0)
strength.plot(table.target, 100 * table.best_score, markersize=4, label="the best hold-at")
strength.plot(table.target, 100 * table.never_hold_score, markersize=4, label="never-hold")
strength.set(xlabel="target", ylabel="score, %")
strength.legend()
save("best_hold_at", table, limits)
