from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greedy_sim import BadInput, CoinsRules, CoinsStrategy, tournament
from greedy_sim.core.lottery import Lottery
from greedy_sim.core.match import Conditions, Deal, Seat
from greedy_sim.core.seeds import generator
from greedy_sim.games.coins.rules import coin_faces, race_of, read_faces
from greedy_sim.kinds.race.engine import RaceMatch
from greedy_sim.solvers.race import turn
from reference import PAIRINGS
from support import load, play, winners, within_sampling_error


def scalar_twin(target, limits, starts, flips, max_turns):
    """The winner's seat (-1 if unfinished), the turns, and the totals. A flip of -1 is a wipe."""
    scores = list(starts)
    for number in range(max_turns):
        mover, pot = number % len(scores), 0
        leader = max(score for seat, score in enumerate(scores) if seat != mover)
        while (points := next(flips)) > 0:
            pot += points
            if scores[mover] + pot >= target or pot + leader % 3 >= limits[mover]:
                scores[mover] += pot
                break
        if points < 0:
            scores[mover] = 0
        if scores[mover] >= target:
            return mover, number + 1, scores
    return -1, max_turns, scores


@given(
    target=st.integers(1, 30),
    limits=st.lists(st.integers(1, 35), min_size=2, max_size=8),
    wipe=st.integers(0, 1),
    seed=st.integers(0, 1000),
    max_turns=st.integers(1, 30),
)
def test_the_engine_agrees_with_a_scalar_twin(target, limits, wipe, seed, max_turns):
    rng = np.random.default_rng(seed)
    script, starts = rng.integers(-wipe, 4, 1000).tolist(), rng.integers(0, target, len(limits))
    rules, flips = (
        CoinsRules(target, wipe=wipe, players=len(limits), head_start=starts),
        iter(script),
    )
    edges = race_of(rules).track.course.turn

    def throw(choice):
        if edges.only_banks[choice[0]]:
            return edges.first_edge[choice]
        points = next(flips)
        ending = turn.WIPE if points else turn.BUST
        return np.flatnonzero(edges.gains == points if points > 0 else edges.leads_to == ending)

    seats, terms = [Seat(generator())] * len(limits), Conditions(max_turns, per_game=True)
    match = RaceMatch(race_of(rules), generator(), Deal(1), seats, terms, throw=throw)
    while question := match.question:
        match.step(question.view.pot + question.view.opponent % 3 >= limits[question.seat])
    board = match.board
    played = winners(board)[0], board.rounds[0], board.totals[:, 0].tolist()
    assert played == scalar_twin(target, limits, starts, iter(script), max_turns)


@pytest.mark.parametrize("tabulate", [True, False], ids=["whole turns", "flip by flip"])
@pytest.mark.parametrize(("game", "target", "one", "other", "first", "second"), PAIRINGS)
def test_simulated_rates(game, target, one, other, first, second, tabulate):
    games = 200_000 if tabulate else 30_000
    pair = [load(game, spec, tabulate, target=target) for spec in (one, other)]
    starting = play(game, pair, games, target=target).tally
    following = play(game, pair[::-1], games, seed=1, target=target).tally
    assert within_sampling_error(starting.wins(0), games, float(first))
    assert within_sampling_error(following.wins(1), games, float(second))


@pytest.mark.parametrize("tabulate", [True, False])
def test_rows_of_finished_games_stand_still(tabulate):
    pair = [load("coins", spec, tabulate) for spec in ("keep-pace", "random")]
    board = play("coins", pair, 20_000, max_rounds=9)
    won = board.totals >= 20
    assert (np.where(won[0], 0, np.where(won[1], 1, -1)) == winners(board)).all()
    assert not won.all(axis=0).any() and board.totals.max() == 22
    assert board.tally[:2] == (Counter(board.ending.tolist()), board.rounds.sum())
    assert board.tally.unfinished and (board.rounds[board.ending == 0] == 9).all()


def test_the_published_outcomes_of_a_hold_at_20_turn():
    _, firsts, totals, chances = load("pig", "hold-at:20").plans.ends.of_seat(0)
    chances = dict(zip(totals[: firsts[1]].tolist(), chances[: firsts[1]], strict=True))
    published = [0.099713, 0.094991, 0.074189, 0.054196, 0.035198, 0.017173]
    assert chances == pytest.approx(dict(enumerate(published, 20)), abs=5e-7)
    assert round(1 - sum(chances.values()), 6) == 0.624541


@pytest.mark.parametrize("draw", [Lottery.draw, Lottery.draw_in_numpy])
def test_a_lottery_keeps_chances_smaller_than_its_cells(draw):
    chances = np.array([[0.0001, 0, 0.3, 0.6999], [0, 1, 0, 0]])
    lottery = Lottery(np.array([[5, 6, 7, 8]] * 2), chances)
    drawn = Counter(draw(lottery, np.zeros(4_000_000, np.int16), generator()).tolist())
    assert set(drawn) == {5, 7, 8}
    assert all(within_sampling_error(drawn[v], 4_000_000, chances[0, v - 5]) for v in drawn)
    assert set(draw(lottery, np.ones(10_000, np.int16), generator())) == {6}


def test_equal_rules_have_one_spelling():
    assert CoinsRules(20, *read_faces("3:2, 0:2, 1:6, 2:3, 2:3, 9:0")) == CoinsRules(
        20, coin_faces(3)
    )
    assert read_faces("0:0.21,wipe:.004,5:0.786") == (((0, 105), (5, 393)), 2)
    assert str(CoinsRules()) == "target=20 coins=3"
    assert str(CoinsRules(9, *read_faces("0,2:4"))) == "target=9 faces=0:1,2:4"


@pytest.mark.parametrize(
    "faces", ["0:1", "1:1,2:1", "0:0,1:1", "0:1,-1:1", "0:1,1:nan", "0:1,1.5:1", "", "0,5000"]
)
def test_impossible_faces_are_refused(faces):
    with pytest.raises(BadInput):
        CoinsRules(20, *read_faces(faces))


def test_a_view_is_read_only_and_holds_only_its_facts():
    seen = []

    class Spy(CoinsStrategy):
        def hold(self, view):
            seen.append(view)
            return True

    play("coins", [Spy(), Spy()], 5)
    facts = {"games", "rng", "rules", "score", "opponent", "opponents", "pot", "flips"}
    assert set(vars(seen[0])) == facts | {"seat", "last_turn", "menu"}
    with pytest.raises(ValueError, match="read-only"):
        seen[0].pot[0] = 99


@pytest.mark.parametrize(
    "rules",
    [
        {"target": 1},
        {"target": 127, "faces": "0,1000"},
        {"target": 2_000, "coins": 20},
        {"target": 10_000, "faces": "0:1,1000:1048575", "players": 8},
        {"target": 10_000, "faces": "wipe:1048575,1:1", "head_start": "9999,9999"},
        {"target": 300, "faces": ",".join(map(str, range(0, 1000, 10)))},
    ],
)
def test_the_corners_of_the_limits(rules):
    results = tournament(
        "coins",
        "hold-at:900",
        against="random",
        games=16,
        max_rounds=99,
        per_game=True,
        jobs=1,
        **rules,
    )
    finished = results.games[results.games.winner != "unfinished"].filter(like="_total")
    assert len(results.games) == 16 and (finished.max(axis=1) >= rules["target"]).all()
