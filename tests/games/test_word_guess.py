from pathlib import Path

import pandas as pd
import pytest

from greedy_sim import BadInput, WordGuessStrategy, tournament
from greedy_sim.games.word_guess.letters import fold

WORDS = ["bat", "cat", "hat", "ice cream", "mat", "null", "x-ray"]


def test_the_losing_miss_and_the_rows_of_games_csv():
    tournament("word-guess", "candidates", words=WORDS, lives=3, per_game=True, out="run", jobs=1)
    games = pd.read_csv("run/games.csv").set_index("word")
    assert games.misses.to_dict() == {
        "bat": 0,
        "cat": 1,
        "hat": 2,
        "mat": 3,
        "Null": 0,
        "x-ray": 0,
        "ice cream": 0,
    }
    assert games.winner[games.winner != "solo"].to_dict() == {"mat": "house"}


def test_a_sample_is_seeded_and_the_same_for_every_strategy():
    def sample(seed):
        games = tournament(
            "word-guess", ["random", "entropy"], games=20, seed=seed, per_game=True, jobs=1
        ).games
        one, other = (set(rows.word) for _, rows in games.groupby("first_strategy"))
        assert one == other and len(one) == 20
        return one

    assert sample(1) == sample(1) != sample(2)


@pytest.mark.parametrize(
    "saved",
    [
        "\r\n".join(WORDS).upper().encode("utf-16"),
        "\n\n ".join([*reversed(WORDS), "Cat"]).encode("utf-8-sig"),
        ";".join(f'"{word}"' for word in WORDS).replace("cream", "crèam").encode(),
    ],
)
def test_a_list_as_people_save_it(saved):
    Path("words.txt").write_bytes(saved)
    read, clean = (
        tournament("word-guess", "candidates", words=w, jobs=1) for w in ("words.txt", WORDS)
    )
    assert read.standings.equals(clean.standings)


def test_a_bad_word_names_its_line(write):
    with pytest.raises(BadInput, match=r"words\.txt line 2: A word needs"):
        tournament("word-guess", words=write("words.txt", "cat\n1234\n"))


def test_folding():
    assert fold("Straße Æon İz ﬁn cafe\u0301*") == "strase aon iz fin cafe?"


def test_a_plain_function_plays_as_its_built_in_twin(write):
    write(
        "mine.py",
        """
        def guess(pattern, guessed, words):
            assert "cat" in words
            return next(c for c in "ETAOINSHRDLUCMFWYPVBGKJQXZ" if c.lower() not in guessed)
    """,
    )
    write("stuck.py", "def guess(pattern):\n    return 'e'\n")
    results = tournament("word-guess", ["mine.py", "stuck.py", "frequency"], jobs=1)
    assert results.standings.wins.nunique() == 1 and len(results.standings) == 2
    assert (
        "guessed='e', but that letter has been guessed already" in results.entrants.reason.iloc[-1]
    )


def test_a_class_may_answer_with_an_array_of_objects():
    class Alphabetical(WordGuessStrategy):
        def guess(self, view):
            return pd.Series([*"abcdefghijklmnopqrstuvwxyz"])[view.guessed.argmin(axis=1)]

    standings = tournament("word-guess", Alphabetical, words=WORDS, lives=26, jobs=1).standings
    assert standings.wins[0] == len(WORDS)
