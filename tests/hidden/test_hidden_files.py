"""Hidden games through every command, what they keep hidden, and what is refused."""

import pandas as pd
import pytest

import greedy_sim
from greedy_sim import BadInput, Winners, solve, tournament
from greedy_sim.kinds.hidden.game import Hidden
from greedy_sim.kinds.hidden.starter import KuhnPoker
from hidden_games import Dare


@pytest.fixture
def kuhn(cli):
    assert cli("new game kuhn.py --form hidden").status == 0
    return "kuhn.py"


@pytest.mark.slow
def test_every_command_takes_it(cli, write, kuhn):
    write(
        "class/ann.py",
        "def move(card, moves, bluff=0.25):\n"
        "    return {moves[0]: (card < 3) * (1 - bluff), moves[1]: 1 if card == 3 else bluff}\n",
    )
    write("class/bob.py", "import random\ndef move(moves):\n    return random.choice(moves)\n")
    for line in [
        "new strategy kuhn.py mine.py",
        "check kuhn.py class",
        "check kuhn.py mine.py",
        "watch kuhn.py class/ann.py optimal",
        "tournament kuhn.py -s class --games 400 --per-game --per-move --out run",
        "report run",
        "feedback run",
        "tune kuhn.py class/ann.py:bluff=0..0.5..0.25",
        "balance kuhn.py --cards 3..4",
    ]:
        ran = cli(line)
        assert ran.status == 0, (line, ran.err)
    moves = pd.read_csv("run/moves.csv", keep_default_na=False)
    assert (moves["round"] == moves.bets.str.split().str.len() + 1).all()
    assert (moves.seat == moves["round"].map({1: "first", 2: "second", 3: "first"})).all()


def test_solve_shows_how_to_answer_a_bet_that_it_would_never_make():
    assert "card=2 bets='bet': 66.7% fold, 33.3% call" in solve(KuhnPoker).summary


def test_a_leader_that_loses_on_points_is_explained(cli, kuhn):
    out = cli("tournament kuhn.py -s always:bet -s always:fold -s optimal --exact").out
    assert "yet scores -0.11 against optimal, which scores 0.11 in those games." in out


def test_an_entry_in_its_own_process_gets_the_game_and_its_seat(write, kuhn):
    write(
        "a.py",
        "import random\ndef move(game, seat, bets, moves):\n"
        "    assert game.cards == 4 and seat == len(bets.split()) % 2\n"
        "    return random.choice(moves)\n",
    )
    assert greedy_sim.check(kuhn, "a.py", cards=4).status.tolist() == ["ok"]


@pytest.mark.slow
def test_a_game_without_tables_has_a_smaller_sample_of_line_ups(monkeypatch):
    field = {f"s{n}": "random" for n in range(12)}
    options = {"players": 3, "target": 4, "max_positions": 1, "seed": 1, "jobs": 1}
    results = tournament("greedy-pig", field, **options)
    assert set(results.standings.games) == {12 * 102}
    assert "a sample of about 12" in " ".join(results.notes)
    set_up = Hidden._set_up
    monkeypatch.setattr(Hidden, "_set_up", lambda *given: set_up(*given)._replace(games=3))
    assert set(tournament("greedy-pig", field, games=3, **options).standings.games) == {55 * 3}


def test_a_strategy_is_never_given_the_position(write, kuhn):
    write("peek.py", "def move(position, moves):\n    return moves[0]\n")
    [row] = greedy_sim.check(kuhn, "peek.py").itertuples()
    assert row.status != "ok" and "position" in row.reason
    with pytest.raises(BadInput, match="peek"):
        tournament(kuhn, ["search", "random"])


def test_a_person_is_shown_only_their_sight(cli, kuhn):
    out = cli("play kuhn.py --coach --seed 3", typed="1\n1\nn\nn\n").out
    assert "card=" in out and "hands" not in out and "Coach: luck" in out
    assert out.count("card=") == out.count("Your move?")
    assert "At the showdown" in out or "not called" in out


def test_an_agent_sees_only_its_sight():
    from gymnasium.utils.env_checker import check_env

    env = greedy_sim.make_env(Dare, "random")
    check_env(env, skip_render_check=True)
    assert env.facts == ["card", "seat"]
    assert len({tuple(env.reset(seed=seed)[0]) for seed in range(60)}) == 6


@pytest.mark.slow
def test_a_class_plays_at_one_die(write):
    for n in range(4):
        write(f"class/s{n}.py", f"def move(pot):\n    return ['stay', 'bank'][pot > {5 * n}]\n")
    rows = tournament("greedy-pig", "class", players=3, target=15, games=60, seed=1).standings
    assert rows.strategy.iloc[-1] == "s0.py" and rows.score.mean() == pytest.approx(1 / 3, abs=0.02)


class Forgetful(KuhnPoker):
    def sees(self, position, seat):
        sight = super().sees(position, seat)
        return sight._replace(card=0) if position.bets == "pass bet" else sight


class Endless(Dare):
    def outcomes(self, cards, first, second):
        yield 1, cards if first == second else Winners(cards[0] < cards[1])


@pytest.mark.parametrize(
    ("game", "cause"),
    [(Forgetful, r"forget.*both after \[.*hands=\(1.*and after \[.*hands=\(2"), (Endless, "ever")],
)
def test_some_games_play_but_have_no_equilibrium(game, cause):
    for against in None, "random":
        with pytest.raises(BadInput, match=cause):
            solve(game, against=against)
    assert "optimal" not in tournament(game, exact=True).standings.strategy.tolist()


def test_the_coach_is_refused_before_the_game_begins(cli, write):
    write(
        "game.py", "import hidden_games\nclass Game(hidden_games.Hands):\n    sees = lambda *_: 0\n"
    )
    ran = cli("play game.py --wins 2 --coach", typed="1\n")
    assert ran.status == 2 and "for ever" in ran.err and "Your move?" not in ran.out


def test_a_game_past_the_stated_size_is_refused(monkeypatch):
    monkeypatch.setattr("greedy_sim.kinds.hidden.solver.MOST_OPTIONS", 10)
    with pytest.raises(BadInput, match="24 moves in all, and the limit is 10"):
        solve(KuhnPoker)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ("def movers(self, wins): return []", "gave no seat"),
        ("def movers(self, wins): return [0, 2]", "from 0, the first, to 1"),
        ("def movers(self, wins): return 0", "a list of seats"),
        ("def outcomes(self, wins, hand): yield 1, wins", "outcomes"),
        ("def outcomes(self, wins, a, b): yield 1, NextPlayer(wins)", "NextPlayer"),
        ("def sees(self, wins, seat): return list(wins)", "hashed"),
    ],
)
@pytest.mark.parametrize("command", ["solve", "watch"])
def test_a_slip_gets_its_file_line_and_position(cli, write, method, cause, command):
    head = "import hidden_games\nfrom greedy_sim import NextPlayer\n"
    write("game.py", f"{head}class Game(hidden_games.Hands):\n    {method}\n")
    ran = cli(f"{command} game.py" + " random random" * (command == "watch"))
    assert ran.status == 2 and cause in ran.err
    assert "game.py" in ran.err and "line 4" in ran.err and "(0, 0)" in ran.err


def test_the_coach_names_a_move_that_optimal_makes_and_never_faults_optimal(cli):
    out = cli("play liars-dice --seed 1 --coach", typed="9\n2\nn\n").out
    assert 'better to choose "claim one 5"' in out and "the computer's 0.00%" in out
    assert "the better move is (1, 1)" not in out
