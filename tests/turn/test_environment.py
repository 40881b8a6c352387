import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from greedy_sim import BadInput, analyse, make_env
from support import within_sampling_error
from turn_games import Race


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("game", "opponent", "rules"),
    [
        ("coins", "optimal", {}),
        ("pig", "f.py", {"players": 3, "target": 30}),
        ("odd-even", "habit", {"seat": "even"}),
        ("word-guess", None, {}),
        ("hog", "chase", {"target": 20}),
        ("farkle", "random", {"target": 300}),
        (Race, "random", {}),
        (Race, None, {"players": 1}),
    ],
)
def test_gymnasiums_own_checker(write, game, opponent, rules):
    write("f.py", "import random\ndef hold():\n    return random.random() < 0.3\n")
    with make_env(game, opponent, **rules) as env:
        check_env(env, skip_render_check=True)
        (observation, info), over = env.reset(seed=1), False
        while not over:
            assert observation in env.observation_space and len(observation) == len(env.facts)
            observation, _, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
            assert not info["illegal_action"]


def test_a_game_too_large_to_explore():
    env = make_env("farkle", "random", target=1001, max_positions=100)
    check_env(env, skip_render_check=True)
    assert env.reset(seed=1)[1]["action_mask"].sum() == 1
    assert env.step(np.int64(1))[4]["illegal_action"]


@pytest.mark.parametrize("seat", [None, 1])
def test_the_mean_reward_is_the_exact_score(seat):
    env, total = make_env("coins", "hold-at:8", seat, target=6), 0.0
    env.reset(seed=1)
    for _ in range(1500):
        observation, over = env.reset()[0], False
        while not over:
            observation, reward, over, _, _ = env.step(
                int(observation[env.facts.index("pot")] >= 3)
            )
            total += reward
    exact = analyse("coins", "hold-at:3", against="hold-at:8", target=6)
    assert within_sampling_error(
        total, 1500, exact.score if seat is None else exact.second_seat_win
    )


def test_refusals():
    with pytest.raises(BadInput, match="no seat 'third'"):
        make_env("pig", "random", "third")
    with pytest.raises(BadInput, match="needs an opponent"):
        make_env("pig")
