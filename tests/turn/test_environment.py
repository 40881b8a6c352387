import copy
import pickle
import subprocess
import sys
from itertools import count

import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env

from greedy_sim import WIN, BadInput, NextPlayer, Points, TurnGame, analyse, make_env
from hidden_games import Dilemma, Hands
from support import within_sampling_error
from turn_games import Race


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("game", "opponent", "rules"),
    [
        ("coins", "optimal", {}),
        ("pig", "f.py", {"players": 3, "target": 30}),
        ("pig", "hold-at:20", {"target": 10, "ending": "round"}),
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
        assert observation in env.observation_space


def test_a_game_too_large_to_explore():
    env = make_env("farkle", "random", target=1001, max_positions=100)
    check_env(env, skip_render_check=True)
    assert env.reset(seed=1)[1]["action_mask"].sum() == 2
    assert env.step(np.int64(2))[4]["illegal_action"]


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


def played_out(env, most=60):
    """With moves that depend on nothing but the masks."""
    seen = []
    for number in range(most):
        legal = env.action_masks().nonzero()[0]
        observation, reward, terminated, truncated, _ = env.step(
            legal[number * 5 // 7 % len(legal)]
        )
        seen.append((observation.tolist(), reward, terminated, truncated))
        if terminated or truncated:
            break
    return seen


def last_step(env, action, seed=1):
    env.reset(seed=seed)
    return next(step for step in (env.step(action) for _ in count()) if any(step[2:4]))


@pytest.mark.parametrize(
    ("game", "opponent", "rules"),
    [
        ("pig", "hold-at:20", {}),
        ("pig", "remembers.py", {"players": 3}),
        ("odd-even", "markov:2", {}),
        ("word-guess", None, {"lives": 20}),
        ("hog", "optimal", {"target": 25}),
        ("hog", "random", {"max_positions": 10}),
        ("farkle", "random", {"target": 1_000, "max_positions": 10}),
        (Dilemma(5), "random", {}),
        ("greedy-pig", "random", {"players": 3, "target": 20, "max_positions": 10}),
    ],
)
def test_a_copy_in_mid_game_plays_on_alike(write, game, opponent, rules):
    write(
        "remembers.py",
        "import random\ncalls = 0\ndef hold():\n    global calls\n    calls += 1\n"
        "    return calls % 4 == 0 or random.random() < 0.2\n",
    )
    with make_env(game, opponent, **rules) as env:
        assert copy.deepcopy(env).facts == env.facts
        env.reset(seed=2)
        env.np_random.random()
        assert not played_out(env, 2)[-1][2]
        twins = [copy.deepcopy(copy.deepcopy(env)), pickle.loads(pickle.dumps(env))]
        expected = played_out(env), env.reset()[0].tolist()
    for twin in twins:
        with twin:
            assert (played_out(twin), twin.reset()[0].tolist()) == expected


@pytest.mark.parametrize("form", ["turn", "race", "hidden"])
def test_a_game_in_a_file_is_unpickled_in_another_process(cli, form):
    cli(f"new game mine.py --form {form}")
    env = make_env("mine.py", "optimal", 0, **({} if form == "hidden" else {"target": 8}))
    env.reset(seed=1)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step(0)[:4])"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert printed.decode().strip() == str(env.step(0)[:4])


def test_a_dropped_copy_leaves_no_process(write):
    write("f.py", "import random\ndef hold():\n    return random.random() < 0.3\n")
    with make_env("pig", "f.py", 1) as env:
        env.reset(seed=2)
        for _ in range(4):  # Until the opponent has surely been asked.
            env.step(1)
        before, twin = set(psutil.Process().children()), copy.deepcopy(env)
        assert set(psutil.Process().children()) - before
        del twin
        assert not set(psutil.Process().children()) - before


def test_a_copy_can_be_given_other_luck():
    env, pots = make_env("pig", "hold-at:20", 0), set()
    env.reset(seed=1)
    for seed in range(12):
        twin = copy.deepcopy(env)
        twin.np_random = np.random.default_rng(seed)
        pots.add(twin.step(0)[0][2])
        assert played_out(copy.deepcopy(twin), 3) == played_out(twin, 3)
    assert len(pots) > 3


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("pig", {"target": 12}),
        ("pig", {"target": 12, "ending": "round"}),
        ("farkle", {"target": 300}),
        ("farkle", {"target": 300, "max_positions": 10}),
    ],
)
def test_a_race_ends_on_its_final_scores(game, rules):
    env, rewards = make_env(game, "random", **rules), set()
    for seed in range(30):
        env.reset(seed=seed)
        (score, opponent, pot, *_), reward, terminated, _ = played_out(env, 500)[-1]
        assert terminated and pot == 0 and max(score, opponent) >= rules["target"]
        assert reward == (np.sign(score - opponent) + 1) / 2
        rewards.add(reward)
    assert rewards >= {0, 1}


def test_the_last_observation_shows_the_last_move():
    odd_even = make_env("odd-even", "fixed:2", "odd", money=25)
    assert last_step(odd_even, 3)[0].tolist() == [0, 19, 4, 2]
    words = make_env("word-guess", words=["ab"])
    words.reset(seed=1)
    words.step(0)
    end = dict(zip(words.facts, words.step(1)[0].tolist(), strict=True))
    assert [end[k] for k in ("place_1", "place_2", "guessed_b", "guessed_c")] == [2, 3, 1, 0]


class Circles(TurnGame):
    def start(self):
        return 0

    def moves(self, position):
        return ["on", "stop"]

    def outcomes(self, position, move):
        yield 1, WIN if move == "stop" else NextPlayer((position + 1) % 7)


class Tolls(Circles):
    players = 1

    def outcomes(self, position, move):
        yield 1, Points(0) if move == "stop" else Points(-1, then=(position + 1) % 7)


@pytest.mark.parametrize(
    ("game", "opponent", "last", "reward"),
    [(Circles, "always:on", [3], 0), (Tolls, None, [3], -1), (Hands, "always:rock", [0, 0, 0], 0)],
)
def test_a_truncated_step_pays_nothing_of_its_own(monkeypatch, game, opponent, last, reward):
    monkeypatch.setattr("greedy_sim.kinds.turn.game.MOST_ROUNDS", 10)
    observation, *rest, _ = last_step(make_env(game, opponent, 0), 0)
    assert (observation.tolist(), rest) == (last, [reward, False, True])


def test_true_is_the_action_1():
    env = make_env("pig", "hold-at:20", target=20)
    ends = [last_step(env, one)[0].tolist() for one in (1, True, np.True_, np.array(1))]
    assert ends == ends[:1] * 4
    env.reset()
    for wrong in 2, -1, 2**70, 1.0, "hold", None, np.array([1]):
        with pytest.raises(BadInput, match="An action is from 0 to 1"):
            env.step(wrong)


def test_an_illegal_action_changes_nothing_but_uses_up_the_game():
    env = make_env("word-guess", words=["abc"])
    env.reset(seed=1)
    first = env.step(0)[0].tolist()
    steps = [env.step(0) for _ in range(25)]
    assert all(seen.tolist() == first and not reward and not won for seen, reward, won, *_ in steps)
    assert [truncated for *_, truncated, _ in steps] == [False] * 24 + [True]


@pytest.mark.parametrize("seat", [0, 1])
def test_the_seat_is_seen_when_the_round_is_played_out(seat):
    env = make_env("pig", "random", seat, target=30, ending="round")
    assert env.reset(seed=1)[0][env.facts.index("seat")] == seat
