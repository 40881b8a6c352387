import re
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

from greedy_sim import report, tournament
from greedy_sim.files import canvas
from greedy_sim.files.names import WIDEST_NAME, file_names, short_names, width
from support import ROOT, hold_at

LONG = "The great spring contest_{}_attempt_2026-03-01-10-00-00_strategy.py"


@pytest.fixture
def plotted(monkeypatch):
    """Every text of every plot."""
    texts = []

    def note(figure):
        texts.extend(text.get_text() for text in figure.findobj(Text))

    monkeypatch.setattr(canvas, "add_fallbacks", note)
    return texts


def test_an_anonymous_report_has_no_name(write, plotted):
    write("seminar/zelda.py", hold_at(9))
    write("seminar/quincy, xavier and co.py", hold_at(9))
    write("seminar/yorick.py", "class OpheliaError(Exception): ...\nraise OpheliaError('ophelia')")
    write("seminar/wilma.py", "def hold(pot):\n    return ursula")
    field = ["seminar", "hold-at:5..6"]
    tournament("coins", field, target=20, exact=True, seed=1, jobs=1, out="run")
    names = "zelda|quincy|xavier|yorick|ophelia|wilma|ursula|seminar|hold-at"

    def shown(**options):
        plotted.clear()
        page = re.sub(r'"data:[^"]*"', "", report("run", **options).read_text("utf-8"))
        return page, {*re.findall(names, page.lower())}, {*re.findall(names, str(plotted))}

    page, in_page, in_plots = shown()
    assert in_page == {*names.split("|")} and "zelda" in in_plots
    assert page.index("behave identically") < page.index("Repeat this run")
    assert Path("run/coins-parameter-1.png").exists()
    rated = pd.read_csv("run/ratings.csv", index_col="strategy").sort_index()

    page, in_page, in_plots = shown(anonymous=True)
    assert not in_page and not in_plots and not Path("run/coins-parameter-1.png").exists()
    alias = pd.read_csv("run/aliases.csv", index_col="strategy").alias
    twins = " and ".join(sorted(alias[["zelda.py", "quincy, xavier and co.py"]]))
    assert f"{twins} behave identically" in page and "stopped with NameError" in page
    assert alias.is_unique and not alias.is_monotonic_increasing and alias["zelda.py"] in plotted
    assert rated.equals(pd.read_csv("run/ratings.csv", index_col="strategy").sort_index())


def test_an_anonymous_report_of_format_1_and_of_three_seats(cli):
    shutil.copytree(ROOT / "tests/formats/1/finished", "old")
    tournament("coins", "hold-at:5..7", players=3, target=20, games=30, seed=1, jobs=1, out="three")
    for folder in "old", "three":
        assert cli(f"report {folder} --anonymous").status == 0
        assert not re.search(r"\.py|\.csv|hold-at", Path(folder, "report.html").read_text("utf-8"))


def test_long_names_are_cut_where_they_are_alike(cli, plotted):
    specs = [f"-s{LONG.format(name)}=hold-at:{n}" for n, name in enumerate(["ann", "bea"], 5)]
    ran = cli("tournament coins --target 20 --exact --jobs 1 --out run", *specs)
    page = report("run").read_text("utf-8")
    assert max(map(len, ran.out.splitlines())) < 90 and max(map(len, plotted)) < 50
    for name in "_ann_", "_bea_":
        assert name in ran.out and name in str(plotted)
    assert f'title="{LONG.format("ann")}"' in page


@given(st.sets(st.text("ab日", max_size=4), max_size=12), st.integers(0, 40), st.integers(0, 40))
def test_short_names_fit_and_differ(middles, before, after):
    names = {f"{'x' * before}{one[:2]}{'y' * after}{one[2:]}{'z' * 20}" for one in middles}
    short = short_names(names)
    assert len({*short.values()}) == len(names)
    for name, shown in short.items():
        assert width(shown) <= WIDEST_NAME and (shown == name or width(name) > WIDEST_NAME)


def test_file_names_are_safe_everywhere():
    names = ["../x", "x", "CON", "con.py", "nul.txt", "COM¹", "Kim", "kim", "..", "a:b?", "-rf"]
    names += ["é", "e\u0301", "山" * 300, "山" * 301, "Ada Byron", "ada.py"]
    stems = file_names(names)
    assert len({stem.casefold() for stem in stems.values()}) == len(names)
    for stem in stems.values():
        assert re.fullmatch(r"\w[\w-]*", stem) and len(stem.encode()) < 220
        assert stem.upper() not in ("CON", "NUL", "COM1")
    assert (stems["Ada Byron"], stems["ada.py"]) == ("Ada-Byron", "ada")


def test_chinese_japanese_and_korean_are_not_boxes():
    name = "王さ김"
    if not all(canvas._families(frozenset(char)) for char in name):
        pytest.skip("this machine has no font for them")
    with canvas.drawing():
        warnings.filterwarnings("error", "Glyph")
        axes = canvas.new_axes(name, 2)
        axes.set_yticks([0], [name])
        canvas.png(axes)
