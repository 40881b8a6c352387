"""Files that format 1 wrote. Every later release must open them, so they are never edited."""

import shutil
from pathlib import Path

import pytest

import greedy_sim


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
    assert results.standings.pairings_won.tolist() == [0, 0, 0]  # 14 of 20 could be luck.
    assert results.standings.worst_score[0] == 0.45
    assert (results.seed, len(results.matchups), len(results.games)) == (1, 12, 60)
    assert results.entrants.status.tolist() == ["disqualified", "ok", "ok", "ok"]
    assert "careful.py" in greedy_sim.report("finished").read_text(encoding="utf-8")


def test_an_interrupted_folder():
    with pytest.raises(greedy_sim.BadInput, match="unfinished"):
        greedy_sim.read_results("interrupted")
    with pytest.warns(UserWarning, match="begun by greedy-sim 0.1.0.*afresh"):
        resumed = greedy_sim.tournament(resume="interrupted", jobs=1)
    options = {"coins": 1, "target": 4, "games": 20, "per_game": True, "seed": 1, "jobs": 1}
    assert resumed.games.equals(greedy_sim.tournament("coins", "entries", **options).games)
    assert len(resumed.games) == 60 and "afresh" in resumed.notes[0]
    assert not list(Path("interrupted").glob("journal*"))


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_the_old_journal_is_kept_until_the_job_is_done(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    old = {name: Path("interrupted", name).read_bytes() for name in ("journal.log", "games.part")}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("greedy_sim.tournaments.run.write_results", interrupt)
        greedy_sim.tournament(resume="interrupted", jobs=1)
    assert old == {name: Path("interrupted", name).read_bytes() for name in old}
    assert len(greedy_sim.tournament(resume="interrupted", jobs=1).games) == 60


def test_an_interrupted_folder_is_still_held_to_its_sources():
    Path("entries/careful.py").write_text("def hold():\n    return False\n")
    with pytest.raises(greedy_sim.BadInput, match=r"source of careful\.py has changed"):
        greedy_sim.tournament(resume="interrupted", jobs=1)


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
