import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, needs_posix

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
AT_FULL_SIZE = {"exact", "tuning", "tutorial"}
BLOCK = re.compile(r"(<!-- not run -->\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def examples(page):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(kind, code) for skipped, kind, code in found if not skipped and kind != "toml"]


def case(page):
    marks = [pytest.mark.slow] if page.stem in AT_FULL_SIZE else []
    return pytest.param(page, marks=marks, id=page.name)


@pytest.mark.parametrize("page", [*map(case, filter(examples, PAGES))])
@needs_posix("bash")
def test_the_examples_run(page, cli, write, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names, printed = {"__name__": "__main__"}, ""
    for kind, code in examples(page):
        if kind == "sh":
            printed = "".join(run(line, cli) for line in code.replace("\\\n", "").splitlines())
        elif kind == "text":
            assert code in printed
        elif named := re.match(r"# (\S+\.py)\n", code):
            write(named[1], code)
        else:
            exec(code, names)


def run(line, cli):
    """Our own commands run in this process, which has its libraries loaded already."""
    before, _, command = line.rpartition(" | ")
    name, *arguments = shlex.split(command, comments=True) or [""]
    if name != "greedy-sim":
        return subprocess.check_output(["bash", "-ec", line], input="", text=True)
    ran = cli("", *arguments, typed=run(before, cli) if before else "")
    assert ran.status == 0, ran.err
    return ran.out


def test_the_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
