"""Paths, shells, streams and files, on whichever system this is."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from greedy_sim import BadInput, check, system, tournament
from greedy_sim.files.text import check_folder, replacing
from greedy_sim.tournaments.folder import locked
from support import COMMAND, WINDOWS, hold_at

only_on_windows = pytest.mark.skipif(not WINDOWS, reason="It needs Windows's ways with files.")
WORDS = ["hold-at:8..14", "a b", "0:1,2:5", "it's", "a&b|c>d", "(x)^", "$HOME", "Zoë", "50%", ""]


def test_the_shell_reads_a_printed_command_as_it_was_meant(write, monkeypatch):
    monkeypatch.setenv("PROMPT", "$P$G")  # As Command Prompt sets it.
    write("words.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    words = [*WORDS, "C:\\my class\\", "C:\\class\\", "%PATH%", 'say "a & b"']
    command = system.shell_command([sys.executable, "words.py", *words])
    assert json.loads(subprocess.run(command, shell=True, capture_output=True).stdout) == words


@pytest.mark.skipif(not WINDOWS, reason="It needs Windows's quoting.")
def test_quoting_for_powershell(monkeypatch):
    monkeypatch.delenv("PROMPT", raising=False)
    command = system.shell_command([r"C:\run", "a b", "0:1,2:5", "it's $5", "%PATH%"])
    assert command == r"""C:\run "a b" "0:1,2:5" 'it''s $5' "%PATH%" """.strip()


def test_pipes_keep_every_name(write, monkeypatch):
    for name in "PYTHONUTF8", "PYTHONIOENCODING":
        monkeypatch.delenv(name, raising=False)
    name = "Zoë 王 Łukasz"
    ran = subprocess.run(
        [*COMMAND, "play", "high-card"], input=f"{name}\nB\n".encode(), capture_output=True
    )
    assert f"{name} draws" in ran.stdout.decode()


def test_a_spec_may_have_a_whole_path(write):
    write("C/a.py", "def hold(pot, limit=5):\n    return pot >= limit\n")  # Named like a drive.
    write("C/b=c.py", hold_at(7))
    here = Path("C").absolute()
    specs = [f"{here / 'a.py'}:limit=9", f"me={here / 'b=c.py'}", here / "a.py"]
    labels = {"me", f"{here.as_posix()}/a.py", f"{here.as_posix()}/a.py:9"}
    assert set(tournament("coins", specs, target=9, games=2, jobs=1).standings.strategy) == labels
    with pytest.raises(BadInput, match=r"There is no file or folder .+none\.py; check"):
        check("coins", f"{here / 'none.py'}:5")


def test_a_folder_has_one_run_at_a_time():
    with locked(Path()), pytest.raises(BadInput, match="Another run is using"), locked(Path()):
        pass
    with locked(Path()):
        pass


@only_on_windows
def test_a_file_that_excel_holds_gets_a_sentence_and_is_kept(cli, write):
    with open(write("hand.csv", "old")):
        ran = cli("hand save hand.csv 1 2 3 4 5 --force")
    assert ran.status == 2 and "hand.csv is open in another program, such as Excel" in ran.err
    with pytest.raises(BadInput, match="Excel"), replacing(Path("hand.csv")):
        opened_meanwhile = open("hand.csv")  # noqa: SIM115
    with opened_meanwhile:
        assert opened_meanwhile.read() == "old" and os.listdir() == ["hand.csv"]


@only_on_windows
def test_a_drive_that_is_not_there(monkeypatch):
    monkeypatch.setattr(os.path, "lexists", lambda path: False)
    with pytest.raises(BadInput, match="There is no drive Q:"):
        check_folder(Path("Q:/run"))


@only_on_windows
def test_a_file_that_windows_cannot_name_fails_only_its_entry():
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("a.py", "open('why?.txt')\n" + hold_at(5))
        archive.writestr("why?.txt", "")
        archive.writestr("b.py", hold_at(6))
    assert check("coins", "class.zip", target=9).status.tolist() == ["disqualified", "ok"]
    assert not any(map(system.can_name_a_file, ["aux.py", "data/Con.txt", "com1/a.txt"]))
    assert all(map(system.can_name_a_file, ["config.py", "data/null.txt"]))
