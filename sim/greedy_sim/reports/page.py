"""`greedy_sim.report`: one self-contained page for a results folder."""

import base64
import os
from pathlib import Path

import jinja2

from greedy_sim import progress
from greedy_sim.files.text import replacing, write_bytes
from greedy_sim.reports.plots import plots
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.tables import counts_caveat

PAGE = "report.html"


def report(folder: str | os.PathLike[str]) -> Path:
    """Write report.html and its plots into a finished results folder; return the page's path."""
    with progress.task("Writing the report"):
        return _report(Finished(Path(folder)))


def _report(finished: Finished) -> Path:
    standings, matchups = finished.standings(), finished.matchups()
    verdicts, lengths = finished.verdicts(), finished.lengths()
    sections = []
    for described in finished.described():
        game, rules = described.name, described.rules
        ranked = [row for row in standings if row.game == game]
        met = [row for row in matchups if row.game == game]
        drawn = plots(ranked, met, described, lengths.get(game))
        for plot in drawn:
            write_bytes(finished.folder / f"{game}-{plot.name}.png", plot.png)
        out = [row for row in verdicts if row.game == game and row.status != "ok"]
        sections.append(
            {"game": game, "rules": rules, "standings": ranked, "plots": drawn, "out": out}
            | {"seats": len(described.seats), "caveat": counts_caveat(met)}
        )
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "base64": lambda data: base64.b64encode(data).decode(),
        "percent": "{:.2%}".format,
        "count": "{:,}".format,
    }
    with replacing(finished.folder / PAGE) as file:
        file.write(
            environment.get_template("page.html").render(run=finished.run, sections=sections)
        )
    return finished.folder / PAGE
