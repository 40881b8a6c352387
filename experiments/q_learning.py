"""How close does tabular Q-learning get to perfect play, and how soon?"""

import numpy as np
import pandas as pd

import greedy_sim
from findings import panels, save

TARGET = 40
CHECKPOINTS = (1_000, 3_000, 10_000, 30_000, 60_000)
EXPLORING = 0.1

env = greedy_sim.make_env("pig", "optimal", target=TARGET)
rng, policy = np.random.default_rng(1), greedy_sim.solve("pig", target=TARGET).policy
values = np.full((*[TARGET + 1] * 3, 2), 0.5)  # (score, opponent, pot, action)
tries = np.zeros_like(values)


def train_on_one_game() -> None:
    position, over = tuple(env.reset()[0]), False
    while not over:
        explores = rng.random() < EXPLORING
        action = rng.integers(2) if explores else values[position].argmax()
        observation, reward, over, _, _ = env.step(np.int64(action))
        step, position = (*position, action), tuple(observation)
        tries[step] += 1
        goal = reward if over else values[position].max()
        values[step] += (goal - values[step]) / tries[step] ** 0.7


env.reset(seed=1)
rows = []
for before, games in zip((0, *CHECKPOINTS), CHECKPOINTS, strict=False):
    for _ in range(games - before):
        train_on_one_game()
    holds = values[policy.score, policy.opponent, policy.pot].argmax(axis=1) == 1
    learned = greedy_sim.analyse("pig", policy.assign(hold=holds), target=TARGET)
    rows.append(
        {
            "games": games,
            "score": learned.score,
            "points_short": 100 * (0.5 - learned.score),
            "same_choices": (holds == policy.hold).mean(),
        }
    )
table = pd.DataFrame(rows)

field = {"q-learning": policy.assign(hold=holds), "optimal": "optimal", "hold-at:20": "hold-at:20"}
print(greedy_sim.tournament("pig", field, target=TARGET, exact=True, seed=1))

[axes] = panels(f"Q-learning in Pig to {TARGET}, against optimal play")
axes.plot(table.games, table.points_short, markersize=4)
axes.set(xlabel="games of training", ylabel="exact score below 50%, in points", xscale="log")
axes.set_ylim(0)
save("q_learning", table, axes)
