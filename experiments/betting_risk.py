"""Does martingale work, what does Kelly cost in swings, and how fast does the mind reader learn?"""

from typing import Any

import pandas as pd

import greedy_sim
from findings import panels, save

ROULETTE: dict[str, Any] = {"money": 200, "goal": 10_000, "chance": "18/38"}
SHARES = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4]
OPPONENTS = ["cycle", "martingale", "markov:2", "habit", "random"]


def martingale() -> None:
    table = pd.concat(
        greedy_sim.risk(
            "bankroll", ["martingale", "fixed"], rounds=rounds, seed=1, **ROULETTE
        ).risk.assign(rounds=rounds)
        for rounds in (10, 30, 100, 300, 1_000)
    )
    left, right = panels("An evening at roulette, with 200", 2)
    for label, own in table.groupby("strategy"):
        left.plot(own["rounds"], own["median"], label=f"{label}, median")
        left.plot(own["rounds"], own["mean"], "--", label=f"{label}, mean")
        right.plot(own["rounds"], 100 * own["ruin"], label=label)
    for axes, what in (left, "money at the end"), (right, "ruin, %"):
        axes.set(xscale="log", xlabel="spins", ylabel=what)
        axes.legend()
    save("martingale", table, right)


def kelly() -> None:
    """The goal is out of reach, and the purse so large that rounding to dollars does not matter."""
    specs = {str(share): f"proportional:{share}" for share in SHARES}
    table = greedy_sim.risk("bankroll", specs, money=1_000, goal=10**12, rounds=100, seed=1).risk
    table = table.assign(share=table["strategy"].astype(float)).sort_values("share")
    [axes] = panels("1,000 after 100 bets on a 60% coin")
    for column in "p95", "median", "p05":
        axes.plot(100 * table["share"], table[column].clip(lower=1), label=column)
    axes.set(yscale="log", xlabel="share of the money staked, % (Kelly's is 20)", ylabel="money")
    axes.legend()
    save("kelly", table.drop(columns="strategy"), axes)


def learning() -> None:
    """With large purses, so that no game ends and drops out of the log."""
    results = greedy_sim.tournament(
        "odd-even",
        OPPONENTS,
        against="mind-reader",
        money=5_000,
        max_rounds=100,
        games=1_000,
        per_move=True,
        seed=1,
    )
    assert results.moves is not None
    moves = results.moves.query("strategy == 'mind-reader'")
    opponent = moves["first_strategy"].where(moves["seat"] == "even", moves["second_strategy"])
    moves = moves.assign(
        opponent=opponent, to_round=(moves["round"] + 9) // 10 * 10, won=moves["change"] > 0
    )
    table = moves.groupby(["opponent", "to_round"], as_index=False)[["forecast", "won"]].mean()
    [axes] = panels("How fast the mind reader learns")
    for label, own in table.groupby("opponent"):
        axes.plot(own["to_round"], 100 * own["won"], label=label)
    axes.set(xlabel="in the ten rounds up to", ylabel="rounds won, %")
    axes.legend()
    save("learning_curve", table, axes)


martingale()
kelly()
learning()
