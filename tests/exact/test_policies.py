from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, analyse, solve, tournament

RULES = {"pig": {"target": 24}, "odd-even": {"money": 20, "max_bet": 3}}


@pytest.fixture(params=RULES)
def game(request):
    solve(request.param, **RULES[request.param]).policy.to_csv("policy.csv", index=False)
    return request.param


def strength(game, path):
    result = analyse(game, path, against="random", **RULES[game])
    return result.first_seat_win, result.second_seat_win


def test_solve_writes_a_policy_that_plays_as_optimal(game):
    solution = solve(game, out="best", **RULES[game])
    pd.testing.assert_frame_equal(pd.read_csv("best/policy.csv"), solution.policy)
    assert Path("best/policy.png").read_bytes().startswith(b"\x89PNG")
    results = tournament(game, ["best/policy.csv", "optimal"], exact=True, jobs=1, **RULES[game])
    assert results.standings.place.tolist() == [1, 1] and "identically" in results.notes[0]
    with pytest.raises(BadInput, match="already"):
        solve(game, out="best", **RULES[game])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spreadsheets_copy_reads_the_same(game, encoding):
    policy = pd.read_csv("policy.csv").sort_values("win_chance").iloc[:, ::-1]
    text = policy.rename(columns=str.upper).to_csv(
        sep=";", decimal=",", index=False, lineterminator="\r\n"
    )
    text = (
        "My policy;;;;;\r\n" + text.replace("True", "TRUE").replace("False", "FALSE") + ";;;;;\r\n"
    )
    Path("saved.csv").write_bytes(text.encode(encoding))
    assert strength(game, "saved.csv") == pytest.approx(strength(game, "policy.csv"), abs=1e-12)


def test_an_edited_policy_plays_as_edited(game):
    policy = pd.read_csv("policy.csv")
    if game == "pig":
        policy.assign(hold=policy.pot >= 9).to_csv("edited.csv", index=False)
    else:
        policy[policy.bet == 2].assign(probability=1).to_csv("edited.csv", index=False)
    assert strength(game, "edited.csv") == strength(
        game, "hold-at:9" if game == "pig" else "fixed:2"
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rows, _: rows.drop(index=4), r"line [56]: .*missing"),
        (lambda rows, _: pd.concat([rows[:5], rows[3:]]), "line 7: .* repeats line 5"),
        (
            lambda rows, c: rows.assign(**{c[3]: rows[c[3]].mask(rows.index == 2, 99)}),
            "line 4: .* remove the row",
        ),
        (lambda rows, c: rows.assign(**{c[4]: "maybe"}), "line 2, column .* not 'maybe'"),
        (lambda rows, c: rows.drop(columns=c[4]), "needs a header row with the column"),
        (lambda rows, _: rows[:0], "line 1: .*missing"),
        (lambda rows, _: rows.assign(format_version=2), "upgrade greedy-sim"),
    ],
)
def test_a_bad_policy_names_the_line(game, edit, message):
    policy = pd.read_csv("policy.csv")
    edit(policy, policy.columns).to_csv("bad.csv", index=False)
    with pytest.raises(BadInput, match=message):
        strength(game, "bad.csv")


def test_a_policy_is_refused_under_other_rules(game):
    with pytest.raises(BadInput, match="line 2 is for the rules"):
        analyse(game, "policy.csv")
    with pytest.raises(BadInput, match="another game"):
        analyse("odd-even" if game == "pig" else "pig", "policy.csv")


def test_a_policy_for_rules_without_choices_is_empty_and_plays():
    solve("pig", target=2, out="best")
    result = analyse("pig", "best/policy.csv", target=2)
    assert result.first_seat_win == pytest.approx(6 / 7)
