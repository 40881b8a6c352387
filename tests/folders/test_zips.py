"""Zips from other systems, and damaged ones."""

import io
import json
import random
import shutil
import warnings
import zipfile
from pathlib import Path

import pytest

from greedy_sim import BadInput, check, tournament
from greedy_sim.entries.folder_options import FolderOptions
from greedy_sim.entries.specs import entries
from greedy_sim.games.registry import find_game
from support import ROOT, hold_at, slow_after

NAMES = {
    "cp850": ["José", "Søren", "Björn Müller", "Zoë", "François"],
    "cp852": ["Łukasz", "Michał Wójcik", "Jiří Dvořák"],
    "cp866": ["Иван", "Анна Петрова", "стратегия"],
    "cp932": ["能登", "田中", "さくら", "ソフト", "佐藤"],
    "cp949": ["김민수", "이서연", "박지훈"],
    "gbk": ["张伟", "王芳", "李娜", "策略"],
    "cp950": ["陳志明", "許功", "林"],
}


def zipped(names, method=zipfile.ZIP_STORED):
    """With these very bytes as its names, which zipfile would mark as UTF-8."""
    stand_ins = [chr(ord("A") + n) * len(name) for n, name in enumerate(names)]
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name in stand_ins:
            archive.writestr(zipfile.ZipInfo(name + ".py"), hold_at(3), method)
    data = data.getvalue()
    for stand_in, name in zip(stand_ins, names, strict=True):
        data = data.replace(stand_in.encode() + b".py", name + b".py")
    return data


def labels(names, **options):
    Path("class.zip").write_bytes(zipped(names))
    found = entries(find_game("coins"), ("", "class.zip"), folder_options=FolderOptions(**options))
    return {entry.label.removesuffix(".py") for entry in found}


@pytest.mark.parametrize("page", NAMES)
def test_a_code_page_is_guessed_aloud_or_given(page):
    names = [name.encode(page) for name in NAMES[page]]
    with pytest.warns(UserWarning, match=f"the guess is {page} .*--zip-encoding"):
        assert labels(names) == set(NAMES[page])
    with warnings.catch_warnings(action="error"):
        assert labels(names, zip_encoding=page) == set(NAMES[page])
        assert labels([name.encode() for name in NAMES[page]]) == set(NAMES[page])


@pytest.mark.filterwarnings("ignore:Some zipped names")
def test_several_code_pages_in_one_zip():
    mixed = {names[0]: names[0].encode(page) for page, names in NAMES.items() if page != "cp950"}
    assert labels(list(mixed.values())) == set(mixed)
    assert "能登" in labels(list(mixed.values()), zip_encoding="cp866")


@pytest.mark.filterwarnings("ignore:Some zipped names")
@pytest.mark.parametrize("form", ["{}", "{}bot", "homework{}", "kadai_{}"])
def test_a_japanese_backslash_makes_no_folder(form):
    for character in "ソ噂浬欺圭構蚕十申曾箪貼能表暴予禄":
        [label] = labels([form.format(character).encode("cp932")])
        assert "/" not in label


@pytest.mark.filterwarnings("ignore:Some zipped names")
@pytest.mark.parametrize(("folder", "page"), [("Zoë", "cp850"), ("Артур", "cp866")])
def test_a_backslash_between_words_is_a_folder(folder, page):
    assert labels([f"{folder}\\bot".encode(page), b"other"]) == {f"{folder}/bot", "other"}


@pytest.mark.filterwarnings("ignore:Some zipped names")
def test_a_name_that_is_utf_8_by_chance():
    names = {"郑伟", "王芳", "李娜"}
    assert labels([name.encode("gbk") for name in names]) == names
    assert labels(["郑伟".encode("gbk")], zip_encoding="gbk") == {"郑伟"}


@pytest.mark.parametrize("name", ["klingon", "utf-16", "hex", ""])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(BadInput, match="--zip-encoding takes a code page"):
        check("coins", "random", zip_encoding=name)


@pytest.mark.filterwarnings("ignore:Some zipped names")
@pytest.mark.parametrize(
    "method", slow_after(1, [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
)
def test_a_zip_with_any_damage_falls_alone(write, method):
    write("class/good.py", hold_at(3))
    whole, rng, reasons = zipped(["José".encode("cp850")], method), random.Random(1), set()
    for place in range(len(whole)):
        for byte in 8, rng.randrange(256):  # 8 in the flags says that the name is UTF-8.
            Path("class/z.zip").write_bytes(whole[:place] + bytes([byte]) + whole[place + 1 :])
            good, *rest = entries(find_game("coins"), ("", "class"))
            assert good.source and len(rest) == 1
            reasons.add(rest[0].reason)
    assert "z.zip cannot be opened; zip it again" in reasons
    assert "José.py is damaged or locked in z.zip" in reasons


@pytest.mark.filterwarnings("ignore:This run was begun")
def test_a_run_of_format_1_keeps_the_names_that_it_read():
    shutil.copytree(ROOT / "tests/formats/1", ".", dirs_exist_ok=True)
    code = Path("entries/careful.py").read_bytes()
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("SOren.py", code)
    Path("entries/z.zip").write_bytes(data.getvalue().replace(b"SOren", b"S\x9bren"))
    stored = Path("interrupted/run.json")
    stored.write_text(stored.read_text().replace("careful.py", json.dumps("z.zip/S¢ren.py")[1:-1]))
    assert "z.zip/S¢ren.py" in set(tournament(resume="interrupted", jobs=1).standings.strategy)
