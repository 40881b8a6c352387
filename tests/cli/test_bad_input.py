from pathlib import Path

import pytest

from support import csv_bytes


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tornament", "did you mean tournament"),
        ("tournament coin", "did you mean coins"),
        ("tournament coins -s holdat:8", "did you mean hold-at"),
        ("tournament -s habbit", "did you mean habit"),
        ("tournament coins -s habit", "for odd-even, not for coins"),
        ("tournament odd-even -s habit:sty=1", "did you mean stay (choose from odd, stay)"),
        ("tournament odd-even -s habit:odd=2", "odd must be from 0 to 1"),
        ("tournament odd-even -s habit:odd=nan", "must be a number"),
        ("tournament odd-even -s fixed:11 -s random", "fixed:11: N must be from 1 to 10"),
        ("tournament coins -s hold-at", "hold-at:N"),
        ("tournament coins -s hold-at:x", "whole number"),
        ("tournament coins -s hold-at:-1", "from 1 to"),
        ("tournament coins -s hold-at:9..5", "backwards"),
        ("tournament coins -s hold-at:1..99999999999999999999", "limit of 2,000"),
        ("tournament coins -s never-hold:3", "no parameters"),
        ("tournament coins -s hold-at:8", "Too few"),
        ("tournament coins -s missing.py", "no file or folder missing.py"),
        ("tournament coins --against hold-at:1..2", "one strategy"),
        ("tournament coins --faces 0:1", "no points"),
        ("tournament coins --faces 1:1", "no bust"),
        ("tournament coins --faces 0,1 --coins 2", "only one"),
        ("tournament coins --coins 999", "from 1 to 20"),
        ("tournament coins --target 0", "from 1 to 10,000"),
        ("tournament coins --head-start 0,20", "from 0 to 19, not 20"),
        ("tournament coins --head-start 4", "each of the 2 seats"),
        ("tournament coins --head-start 0,x", "whole numbers such as"),
        ("tournament coins --players 9", "from 2 to 8"),
        ("tournament coins --players 3 -s hold-at:1..2", "it needs 3"),
        ("tournament coins --players 3 --exact", "for two seats, not 3"),
        ("solve pig --players 3", "for two seats, not 3"),
        ("play pig --players 3 --coach", "for two seats, not 3"),
        ("play pig --players 4 --opponent random --opponent flips:2", "room for 3"),
        ("tournament coins --time-budget 0", "--time-budget must be"),
        ("tournament pig --per-move", "at most 1,000,000 games"),
        ("watch pig random", "each seat of pig"),
        ("tournament coins --money 50", "not a rule of coins"),
        ("tournament odd-even --money 19", "twice the maximum bet"),
        ("tournament --games -5", "--games must be"),
        ("tournament --games 1000000000000000", "10,000,000,000"),
        ("tournament --games many", "not a valid integer"),
        ("tournament --jobs 0", "--jobs must be"),
        ("tournament --seed -1", "--seed must be"),
        ("tournament --max-rounds 0", "--max-rounds must be"),
        ("tournament --time-limit nan", "--time-limit must be"),
        ("tournament --resume nowhere", "not a results folder"),
        ("tournament pig --exact --target 5000", "the limit is 400"),
        ("tournament word-guess --words none.txt", "no file none.txt"),
        ("tournament word-guess --lives 0", "--lives must be"),
        ("tournament word-guess --against random", "played alone"),
        ("play chess", "no game called"),
        ("play coins --flips HHH,HX", "3 letters H or T"),
        ("play coins --record x.csv", "not an option of play coins"),
        ("play coins --opponent nobody", "no strategy called"),
        ("play coins --coach --target 999", "too large to solve"),
        ("play odd-even --opponent fixed:11", "from 1 to 10"),
        ("play odd-even --computer-money 3", "--computer-money 3 is less"),
        ("strategies chess", "no game called"),
        ("hand save h.txt 1 2 3", "5 cards, not 3"),
        ("hand save no/h.txt 1 2 3 4 5", "no folder"),
        ("hand show .", "is a folder"),
        ("predict none.csv", "no file"),
        ("report .", "not a results folder"),
    ],
)
def test_one_sentence_status_2_and_nothing_written(cli, line, cause):
    ran = cli(line)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1) and cause in ran.err
    assert not list(Path().iterdir())


def test_a_run_never_overwrites_another(cli, write):
    run = "tournament coins --games 10 --jobs 1"
    cli(run, "--out", "run")
    before = csv_bytes("run")
    assert "holds a run already" in cli(run, "--out", "run").err and csv_bytes("run") == before
    assert "is a file" in cli(run, "--out", write("file", "") + "/below").err
    assert [cli(run).status for _ in range(3)] == [0] * 3 and len(
        list(Path("results").iterdir())
    ) == 3
