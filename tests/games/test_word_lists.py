import json
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from greedy_sim import BadInput, WordGuessRules, check, tournament
from greedy_sim.core.rules import ListFile
from greedy_sim.games.word_guess.word_list import BUILT_IN, read_words

RHYMES = [f"{first}at" for first in "bcfhmprsv"]
WORDS = ("ice cream", "bat", "catch 22", "cat", "hat")
UNDERSCORES = '''
    def guess(pattern, guessed, words):
        """Takes "_" for a hidden letter, as most hangman code does."""
        fits = [w for w in words if len(w) == len(pattern)
                and all(c not in guessed if p == "_" else p == c for p, c in zip(pattern, w))]
        left = [c for c in "etaoinshrdlucmfwypvbgkqjxz" if c not in guessed]
        return max(left, key=lambda c: sum(c in w for w in fits))
'''


def read(text, name="f"):
    return read_words(ListFile(name, text.encode()))


@pytest.mark.parametrize(
    ("header", "line", "columns"),
    [
        ("", "{word} {count}", 1),
        ("", "  {count:7} {word}", 1),
        ("", "{rank}. {word}", 1),
        ("", "{word} {count:,}", 1),
        ("", "{word}: {count:e}", 1),
        ("", "{rank}) {word}\t{count}", 2),
        ("word count", "{word} {count}", 1),
        ("Top 5\nRank Word Count", "{rank} {word} {count}", 2),
        ("word,count", "{word},{count}", 1),
        ("word,count", '"{word}","{count:,}",', 1),
        (",word,count", "{rank},{word},{count}", 2),
        ("rank, word, count", "{rank}, {word}, {count}", 2),
        ("Wort;Anteil", "{word};0,{count}", 1),
        ("A title\n\nword\tcount\tshare", "{word}\t{count:,}\t{rank}.5%", 2),
        ("word|count", "{word}|{count}", 1),
    ],
)
def test_columns_of_numbers_are_dropped_with_their_header(header, line, columns):
    rows = [line.format(word=w, rank=n, count=9000 // n**2) for n, w in enumerate(WORDS, 1)]
    words, note = read("\n".join([header, *rows]))
    assert words == WORDS
    assert ("a column" if columns == 1 else "2 columns") in note or "only the words" in note
    assert ("header" in note) == bool(header)


@pytest.mark.parametrize(
    "words",
    [
        WORDS,
        ("word", "bat", "cat"),
        ("word play", "ice cream"),
        ("catch 22",),
        ("bat", "area 51", "route 66"),
        ("bat", "cat", "ice cream", "area 51", "route 66"),
        ("r2d2", "b52", "mp3"),
    ],
)
def test_a_list_without_such_a_column_is_left_alone(words):
    assert read("\n".join(words)) == (words, "")


def test_several_words_on_a_line_stay_several():
    assert read("bat,cat,9\nhat,8\nice cream,mat,rat,7").words == (
        *("bat", "cat", "hat"),
        *("ice cream", "mat", "rat"),
    )


def test_quotes_keep_a_number_in_its_phrase():
    assert read('"apollo 11"\n"apollo 13"') == (("apollo 11", "apollo 13"), "")


def test_counted_punctuation_is_skipped_and_said():
    words, note = read('the 90\n, 80\n" 70\n1999 60\nof 50')
    assert words == ("the", "of") and "no letter were skipped: 3, from line 2" in note


def test_a_missing_count_never_passes_in_silence():
    text = "bat 9\ncat 8\nfat 7\nhat\nmat 5"
    assert "line 4 has no number" in read(text).note
    with pytest.raises(BadInput, match="line 4 has no number"):
        read(text.replace(" ", ","))
    with pytest.raises(BadInput, match="line 2 has no number"):
        read("rank,name,count\n1,bat,NA\n2,cat,8\n3,fat,7\n4,hat,6")
    with pytest.raises(BadInput, match="line 1 has no number"):
        read("bat,\ncat,8\nfat,7")


def test_a_column_of_tags_never_passes_in_silence():
    assert "such as 'the det'" in read("the det 90\nof prep 80\nand conj 70").note
    for text in (
        "the,det,90\nof,prep,80",
        "English,Spanish\napple,manzana",
        "cat;noun\nrun;verb\ndog;noun\nsit;verb",
    ):
        with pytest.raises(BadInput, match="tags beside its words"):
            read(text)


@pytest.mark.parametrize(
    "text",
    [
        "word\napple\nrun",
        "word,pos\napple,noun\nrun,verb",
        "word pos\napple noun\nrun verb",
        "word,count\napple,\nrun,950",
        'My list,,\nTag;"Word";Count\nnoun;apple;9\nverb;"run";',
        "\tlemma\n0\tapple\n1\trun",
    ],
)
def test_a_header_says_where_the_words_are(text):
    words, note = read(text, "f.csv")
    assert words == ("apple", "run") and "only the words under the header" in note


def test_a_capital_shows_a_header_in_any_file():
    assert read("Word\napple\nrun", "f.txt").words == ("apple", "run")


def test_a_grid_of_words_is_all_played():
    assert read("bat,cat\nhat,mat", "f.csv") == (("bat", "cat", "hat", "mat"), "")


@pytest.mark.parametrize(
    ("text", "encoding", "guess"),
    [
        ("piñata", "cp1252", ""),
        ("żółw łódź książka źrebię mąka gęś pies kot", "cp1250", "Windows-1250"),
        ("ağaç ışık kuş şeker dağ kapı yıldız çiçek", "cp1254", "Windows-1254"),
        ("café école élève forêt garçon hôtel été chat chien", "mac-roman", "MacRoman"),
    ],
)
def test_a_few_words_in_a_code_page_need_it_named(cli, text, encoding, guess):
    Path("w.txt").write_bytes(text.replace(" ", "\r\n").encode(encoding))
    ran = cli("check word-guess frequency --keep-accents --words w.txt")
    assert ran.status == 2 and f"It may be {guess}" in ran.err and "--encoding" in ran.err
    named = check("word-guess", "frequency", words="w.txt", encoding=encoding, keep_accents=True)
    assert named.rules[0] == str(WordGuessRules(text.split(), keep_accents=True))


def test_a_list_of_ordinary_size_is_read_and_its_code_page_announced():
    data = "\n".join([*BUILT_IN[:60], "piñata", "café"]).encode("cp1252")
    words, note = read_words(ListFile("f", data), keep_accents=True)
    assert words[-2:] == ("piñata", "café") and "is read as Windows-1252" in note


@pytest.mark.parametrize(
    ("encoding", "cause"), [("klingon", "takes a name"), ("utf-8", "is not in")]
)
def test_a_wrong_encoding_is_refused(encoding, cause):
    with pytest.raises(BadInput, match=cause):
        read_words(ListFile("f", b"caf\xe9"), encoding=encoding)


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("collect", [list, Counter])
def test_a_list_in_json(collect, indent):
    assert read(json.dumps(collect([*WORDS, "Café"]), indent=indent)) == ((*WORDS, "cafe"), "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"words": ["bat", "cat"]}', "looks like JSON"),
        ('[{"word": "bat"}]', "looks like JSON"),
        ("['bat', 'cat']", "looks like JSON"),
        ("bat/S\ncat/M\nfat", "Hunspell dictionary, with flags as in 'bat/S'"),
        ("3\nbat\ncat/12,7\nfat", "Hunspell"),
        (" ".join(RHYMES * 2), "line 1: .* Spaces do not separate words"),
    ],
)
def test_another_layout_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_a_slash_may_be_in_a_word():
    assert read("and/or\nAC/DC\nkm/h") == (("and/or", "ac/dc", "km/h"), "")


def test_a_few_words_on_one_line_are_said_to_be_a_phrase():
    assert "is read as one phrase" in read("bat cat fat").note


def test_every_command_says_that_a_column_was_dropped(cli, write):
    write("w.txt", "".join(f"{word} {90 - 10 * n}\n" for n, word in enumerate(RHYMES)))
    said = "In w.txt, a column of numbers was dropped."
    with pytest.warns(UserWarning, match=said):
        results = tournament("word-guess", "candidates", words="w.txt", jobs=1)
    assert results.notes == [said] and results.standings.wins[0] == 6
    for command in (
        "check word-guess entropy",
        "watch word-guess entropy",
        "play word-guess --setter computer",
    ):
        assert said in cli(command, "--words", "w.txt").err


@pytest.mark.parametrize(
    "collect",
    [
        set,
        np.array,
        iter,
        lambda words: dict.fromkeys(words).keys(),
        lambda words: pd.Series([*words, None], index=range(10, 0, -1)),
        lambda words: pd.DataFrame({"word": words}),
        lambda words: np.array(words, "S"),
        lambda words: Counter(words).most_common(),
    ],
)
def test_words_may_be_any_collection(collect):
    rules = str(WordGuessRules(word for word in RHYMES))
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        results = tournament("word-guess", "candidates", words=collect(RHYMES), jobs=1, out="run")
        assert check("word-guess", "candidates", words=collect(RHYMES)).rules[0] == rules
    assert results.standings[["rules", "wins"]].values.tolist() == [[rules, 6]]
    assert json.loads(Path("run/run.json").read_text())["options"]["rules"]["words"][0][:3] == "bat"


def test_words_must_be_a_collection():
    with pytest.raises(BadInput, match="a collection of words, not 5"):
        tournament("word-guess", words=5)


@pytest.mark.parametrize(
    ("code", "warned"),
    [
        (UNDERSCORES, True),
        (UNDERSCORES + '    BANNER = "*" * 20', True),
        (UNDERSCORES.replace('p == "_"', 'p == "*"'), False),
        (UNDERSCORES.replace('p == "_"', "not p.isalpha()"), False),
        (UNDERSCORES.replace('p == "_"', 'p in "_*"'), False),
        (UNDERSCORES.replace('p == "_"', "p == chr(42)"), False),
        (UNDERSCORES.replace("zip(pattern,", 'zip(pattern.replace("*", "_"),'), False),
        (
            """
            import random
            def guess(guessed, alphabet, gap="_"):
                return random.choice([c for c in alphabet if c not in guessed])
            """,
            False,
        ),
    ],
    ids=range(8),
)
def test_check_warns_only_of_a_guesser_that_needs_underscores(write, code, warned):
    [row] = check("word-guess", write("mine.py", code)).itertuples()
    assert row.status == "ok"
    assert row.warnings == "It looks for '_', but a hidden letter in `pattern` is '*'." * warned
