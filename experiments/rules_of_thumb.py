"""How close do a few rules come to optimal Pig and Farkle? It also writes the rules as files."""

import pandas as pd

import greedy_sim
from findings import RESULTS, panels, save

LINES = {"pig": 8, "farkle": 12}
RIVALS = {"pig": ["hold-at:25", "keep-pace"], "farkle": ["bank-at", "count-dice", "thrifty"]}

rows = []
for axes, (game, most) in zip(
    panels("Rules of thumb against optimal play", 2), LINES.items(), strict=True
):
    found = greedy_sim.explain(game, lines=most)
    (RESULTS / f"{game}_rules.py").write_text(found.code, encoding="utf-8")
    print("\n".join(found.lines))
    rivals = greedy_sim.tournament(game, RIVALS[game], against="optimal", exact=True).standings
    rows += [(game, f"rules:{count}", score) for count, score in found.growth.items()]
    rows += [(game, *row) for row in zip(rivals.strategy, rivals.score, strict=True)]
    axes.plot(list(found.growth), [100 * score for score in found.growth.values()], label="rules")
    best = rivals.iloc[0]
    axes.axhline(100 * best.score, color="grey", linestyle="--", label=best.strategy)
    axes.set(title=game.title(), xlabel="rules", ylabel="score, %")
    axes.set_ylim(top=50)
    axes.legend(loc="lower right")
save("rules_of_thumb", pd.DataFrame(rows, columns=["game", "strategy", "score"]), axes)
