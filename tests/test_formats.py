"""Files that format 1 wrote. Every later release must open them, so they are never edited."""

import json
import shutil
from pathlib import Path

import pytest

import greedy_sim
from greedy_sim.tournaments.versions import versions


@pytest.fixture(autouse=True)
def stored(empty_folder):
    shutil.copytree(Path(__file__).parent / "formats/1", ".", dirs_exist_ok=True)


def test_a_finished_folder():
    results = greedy_sim.read_results("finished")
    assert results.standings[["strategy", "wins"]].values.tolist() == [
        ["careful.py", 23],
        ["policy.csv", 19],
        ["counting.py", 18],
    ]
    assert (results.seed, len(results.matchups), len(results.games)) == (1, 12, 60)
    assert results.entrants.status.tolist() == ["disqualified", "ok", "ok", "ok"]
    assert "careful.py" in greedy_sim.report("finished").read_text(encoding="utf-8")


def test_an_interrupted_folder():
    with pytest.raises(greedy_sim.BadInput, match="unfinished"):
        greedy_sim.read_results("interrupted")
    record = Path("interrupted/run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"versions": versions()}))
    games = greedy_sim.tournament(resume="interrupted", jobs=1).games
    assert len(games) == 60 and games[:30].equals(greedy_sim.read_results("finished").games[:30])


def test_policies():
    piglet = greedy_sim.analyse("coins", "entries/policy.csv", coins=1, target=4)
    assert piglet.worst_case_score == pytest.approx(0.5)
    bets = greedy_sim.analyse("odd-even", "odd-even-policy.csv", money=6, max_bet=2)
    assert bets.worst_case_score == pytest.approx(0.5, abs=1e-6)


def test_a_recorded_game(cli):
    assert greedy_sim.predict("recorded.csv", "frequency").iloc[0][
        ["accuracy", "rounds"]
    ].tolist() == [0.625, 4]
    cli("play odd-even --opponent fixed --record recorded.csv", typed="odd\n1\n")
    assert greedy_sim.predict("recorded.csv", "frequency").people[0] == 2


def test_a_dream_hand():
    assert greedy_sim.load_hand("dream-hand.txt").names == ("Ace", "Ten", "Jack", "Queen", "King")
