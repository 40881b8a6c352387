"""Games too large to explore: what is left unexplored, exact pairings, and `search`."""

import pytest

import greedy_sim
from greedy_sim import BadInput, analyse, solve, tournament
from greedy_sim.kinds.turn.exploring import Walk
from support import slow_after
from turn_games import CONNECT_FOUR, InARow, Race


@pytest.fixture
def walked(monkeypatch):
    """The positions whose outcomes have been listed, in every walk."""
    positions, stride = [], Walk._stride
    monkeypatch.setattr(
        Walk, "_stride", lambda walk, some: [positions.extend(some), stride(walk, some)]
    )
    return positions


@pytest.mark.parametrize(
    "command",
    [
        "tournament hog -s optimal -s nobody --exact",
        "tournament hog -s optimal -s broken.py",
        "tournament hog -s optimal --against broken.py",
        "analyse hog optimal --against nobody",
        "solve hog --against broken.py",
        "check hog broken.py",
        "tune hog nobody",
        "balance hog -s nobody",
    ],
)
def test_specs_and_entries_are_checked_before_exploring(cli, write, walked, command):
    write("broken.py", "def move(:\n")
    assert cli(command).status != 0 and len(walked) < 1_000


def test_a_few_games_explore_little(walked):
    results = tournament(CONNECT_FOUR, ["random", "always:3"], games=10, jobs=1)
    assert results.standings.games.tolist() == [10, 10] and len(walked) < 1_000


@pytest.mark.parametrize("jobs", slow_after(1, [1, 2]))
def test_an_exact_pairing_follows_only_its_own_positions(write, jobs):
    write("last.py", "def move(moves):\n    return moves[-1]\n")
    write(
        "opens.py",
        "def move(moves, position):\n    return moves[0] if position[0] else {0: 1, 6: 3}\n",
    )
    write("dice.py", "import random\ndef move(moves):\n    return random.choice(moves)\n")
    field = ["always:3", "last.py", "opens.py", "dice.py"]
    rows = tournament(CONNECT_FOUR, field, exact=True, games=20, jobs=jobs).matchups
    assert (
        (rows.method == "simulated") == (rows.strategy + rows.opponent).str.contains("dice")
    ).all()
    scores = rows.query("opponent == 'always:3' and seat == 'first'").set_index("strategy").score
    assert (scores["last.py"], scores["opens.py"]) == (1, 0.25)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_following_agrees_with_the_whole_graph(players, monkeypatch):
    def mixes(position):
        return {("walk", 1): 1 + position[0], ("jump", 2): 2}

    field, options = [mixes, "always:(jump,2)", "random"], {"players": players, "jobs": 1}
    whole = tournament(Race, field, exact=True, **options).matchups
    monkeypatch.setattr("greedy_sim.kinds.turn.game.Turns._usual_outcomes", 0)
    followed = tournament(Race, field, exact=True, **options)
    assert "only its own positions" in followed.notes[-1]
    for column in "score", "mean_rounds":
        assert followed.matchups[column].tolist() == pytest.approx(whole[column].tolist())


def test_a_refusal_names_the_limit_and_what_still_works():
    with pytest.raises(BadInput, match=r"more than 100 positions.*--max-positions.*search"):
        solve(InARow, max_positions=100)
    with pytest.raises(BadInput, match="more than 5,000,000 positions"):
        analyse(CONNECT_FOUR, "always:3")
    with pytest.raises(BadInput, match="random v random, as it reaches more than 500 positions"):
        tournament(CONNECT_FOUR, "random", against="random", exact=True, max_positions=500, jobs=1)


@pytest.mark.slow
def test_search_never_loses_noughts_and_crosses():
    for opponent in "random", "optimal":
        rows = tournament(InARow, "search", against=opponent, games=100, seed=1).standings
        assert rows.losses[0] == 0 and rows.games[0] == 100


def test_search_beats_random_at_connect_four_and_repeats():
    runs = [
        tournament(CONNECT_FOUR, ["search:60", "random"], games=20, seed=1, jobs=n) for n in (1, 2)
    ]
    assert runs[0].standings.score[0] >= 0.95 and runs[0].matchups.equals(runs[1].matchups)


@pytest.mark.slow
def test_search_plays_for_points_and_for_any_number_of_seats():
    rows = tournament(
        "shut-the-box", ["search:100", "random"], games=150, seed=1, exact=True
    ).standings
    assert rows.strategy[0] == "search:100" and rows.ci_high[0] < rows.score[1] - 3
    rows = tournament(Race, "search:60", against="always:(jump,2)", games=150, seed=1).standings
    assert rows.ci_low[0] > 1 / 3
    rows = tournament("pig", "search:40", against="random", games=120, target=20, seed=1).standings
    assert rows.ci_low[0] > 0.5


@pytest.mark.slow
def test_search_stands_in_where_optimal_is_out_of_reach(cli):
    table = greedy_sim.balance(Race, players=[2, 3], length=3, games=12)
    assert table.attrs["strategy"] == "optimal or search"
    assert table.method.tolist() == ["exact", "simulated"]
    assert greedy_sim.games.registry.find_game(CONNECT_FOUR).strategies.opponent() == "search"


def test_a_folder_called_search_needs_its_slash(write):
    write("search/a.py", "def move(moves):\n    return moves[0]\n")
    assert greedy_sim.check(InARow, "search:2").strategy.tolist() == ["search:2"]
    assert greedy_sim.check(InARow, "search/").strategy.tolist() == ["a.py"]


def test_a_few_games_of_a_small_game_are_against_optimal_play_and_not_search():
    entered = set(tournament("hog", target=10, games=2, jobs=1).standings.strategy)
    assert "optimal" in entered and "search" not in entered


@pytest.mark.parametrize(
    "game, rules",
    [
        *(
            ("hog", {"target": 60, "most_dice": n, "pig_out": out})
            for n in (1, 3)
            for out in (0, 1, 9)
        ),
        ("liars-dice", {"sides": 3}),
        *(("greedy-pig", {"target": t, "players": n}) for t, n in [(60, 1), (36, 2), (14, 3)]),
    ],
)
def test_a_built_in_game_is_no_smaller_than_it_says(game, rules):
    found = greedy_sim.games.registry.open_game(game, rules)
    (positions, outcomes, *options), graph = found.rules.least_size(), found.explored.graph
    assert all(count == found.explored.menus.choices for count in options)
    assert 0 < positions <= len(graph) and outcomes <= len(graph.leads_to)


@pytest.mark.parametrize(
    "line", ["liars-dice --sides 10", "hog --target 2300", "greedy-pig --target 200"]
)
def test_built_in_rules_that_are_too_large_are_refused_with_no_walk(cli, monkeypatch, line):
    monkeypatch.setattr("greedy_sim.kinds.turn.exploring.Walk.go_on", None)
    assert "Exact answers are not available" in cli(f"solve {line}").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve liars-dice", "1,048,560 moves in all"),
        ("analyse liars-dice honest", "1,048,560 moves in all"),
        ("tournament liars-dice -s optimal -s honest", "1,048,560 moves in all"),
        ("play liars-dice --coach", "1,048,560 moves in all"),
        ("tune liars-dice bluffer", "name an opponent"),
    ],
)
def test_an_equilibrium_that_is_out_of_reach_is_refused_with_no_walk(cli, monkeypatch, line, cause):
    monkeypatch.setattr("greedy_sim.kinds.turn.exploring.Walk.go_on", None)
    assert cause in cli(f"{line} --sides 8").err
