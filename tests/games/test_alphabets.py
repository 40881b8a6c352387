import re
from string import ascii_lowercase

import pytest

from greedy_sim import BadInput, WordGuessRules, tournament
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words

RUSSIAN = "абвгдежзийклмнопрстуфхцчшщъыьэюяё"
IN_RUSSIAN = str.maketrans(ascii_lowercase, RUSSIAN[:26])


def rules_of(words, keep_accents=False):
    return WordGuessRules(read_words(words, keep_accents).words, keep_accents=keep_accents)


@pytest.mark.parametrize(
    ("words", "keep_accents", "played", "alphabet"),
    [
        (["café", "π-meson"], False, ("cafe", "π-meson"), ascii_lowercase),
        (["año", "ano"], False, ("ano",), ascii_lowercase),
        (["AN\u0303O", "ano"], True, ("ano", "año"), ascii_lowercase + "ñ"),
        (["Мой", "мои"], False, ("мои", "мой"), RUSSIAN),
        (["їжак"], False, ("їжак",), RUSSIAN + "ї"),
        (["οδός", "ΟΔΟΣ"], False, ("οδοσ",), "αβγδεζηθικλμνξοπρστυφχψω"),
        (["кот", "cat"], False, ("cat", "кот"), ascii_lowercase + RUSSIAN),
        (["ねこ", "いぬ"], False, ("いぬ", "ねこ"), "いこぬね"),
    ],
)
def test_a_lists_words_and_alphabet(words, keep_accents, played, alphabet):
    rules = rules_of(words, keep_accents)
    assert (rules.words, rules.alphabet) == (played, alphabet)


def test_a_stray_foreign_word_leaves_a_long_list_english():
    words, note = read_words([*BUILT_IN, "кот"])
    assert words == tuple(BUILT_IN) and "skipped: 1, such as 'кот'" in note


def test_guessers_play_a_respelled_list_as_they_play_the_english_one():
    def misses(words):
        field = ["candidates", "entropy", "lookahead:2"]
        results = tournament("word-guess", field, words=words, lives=3, per_game=True, jobs=1)
        return results.games.misses.tolist()

    words = [*BUILT_IN, "ice cream", "x-ray"]
    assert misses([word.translate(IN_RUSSIAN) for word in words]) == misses(words)


def test_every_guesser_can_reach_every_letter(write):
    write(
        "mine.py",
        """
        def guess(guessed, alphabet):
            return next(letter.upper() for letter in alphabet if letter not in guessed)
        """,
    )
    field = ["mine.py", "random", "frequency"]
    results = tournament("word-guess", field, words=["ёж", "яма"], lives=33, per_game=True, jobs=1)
    assert results.standings.wins.tolist() == [2, 2, 2] and RUSSIAN in results.notes[0]
    misses = results.games.query("first_strategy == 'frequency'").misses
    assert misses.tolist() == [3, 1]  # It tries the five letters of the list first.


def test_keep_accents_is_in_the_rules_only_when_set(cli, write):
    command = f"tournament word-guess -s candidates --jobs 1 --words {write('w.txt', 'año;ano')}"
    assert re.search(r"\(words=1 list=\w+ lives=6\)", cli(command).out)
    assert re.search(r"\(words=2 .* keep_accents=True\)", cli(command, "--keep-accents").out)
    rules = rules_of(["año", "ano"], keep_accents=True)
    assert tournament(rules, "candidates", jobs=1).standings.rules[0] == str(rules)


def test_people_play_in_the_alphabet_of_the_list_or_the_secret(cli, write):
    def patterns(options, typed):
        return re.findall(r"Word: (\S+)", cli(f"play word-guess {options}", typed=typed).out)

    russian = f"--words {write('w.txt', 'кот')}"
    assert patterns(f"{russian} --setter computer", "k\nК\nя\n") == ["***", "к**", "к**"]
    assert patterns(f"{russian} --guesser computer", "cat\nток\n")[-1] == "ток"
    assert patterns("", "Дом\nо\n") == ["***", "*о*"]
    assert patterns("", "año\nn\n") == ["***", "*ñ*"]
    assert patterns("--keep-accents", "año\nn\nñ\n") == ["***", "***", "*ñ*"]


def test_lists_that_cannot_be_played_say_why(write):
    with pytest.raises(BadInput, match="It may be Windows-1251"):
        tournament("word-guess", words=write("w.txt", "кот\nдом\n", "cp1251"))
    with pytest.raises(BadInput, match="at most 200 letters, not 201"):
        rules_of(chr(0x4E00 + n) for n in range(201))
