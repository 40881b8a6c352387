"""`greedy_sim.report`: one self-contained page for a results folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from greedy_sim.errors import beside
from greedy_sim.files import progress
from greedy_sim.files.names import short_names
from greedy_sim.files.text import write_bytes
from greedy_sim.reports.aliases import ALIASES, Aliases
from greedy_sim.reports.leaderboard import history_plot, movements
from greedy_sim.reports.plots import Plot, plots
from greedy_sim.reports.rating import RATINGS, Rating, Unrated, rate
from greedy_sim.reports.rating_section import RatingSection, rating_section
from greedy_sim.reports.share_plot import share_plot
from greedy_sim.reports.templates import write_page
from greedy_sim.tournaments.folder import write_table
from greedy_sim.tournaments.notes import IDENTICAL
from greedy_sim.tournaments.results import Finished
from greedy_sim.tournaments.series import history
from greedy_sim.tournaments.summaries import counts_caveat, upset, why_optimal_trails

PAGE = "report.html"


def report(folder: str | os.PathLike[str], *, anonymous: bool = False) -> Path:
    """Write report.html, its plots and ratings.csv into a finished results folder.

    Returns the page's path. With `anonymous`, the page and its plots show aliases and no name, and
    aliases.csv says who is who.
    """
    with progress.task("Writing the report"):
        finished = Finished(Path(folder))
        run, home = finished.run, finished.folder
        aliases = Aliases(finished) if anonymous else None
        sections = list(_sections(finished, aliases))
        for section in sections:
            drawn = [*section["plots"], *filter(None, [section["ratings"].plot])]
            _write_plots(home, section["game"], drawn)
        if rated := [row for section in sections for row in section["rated"]]:
            write_table(home / RATINGS, Rating._fields, rated)
        twins = [note for note in run["notes"] if note.endswith(IDENTICAL)]
        notes = [note for note in run["notes"] if not note.endswith(IDENTICAL)]
        if aliases:
            write_table(home / ALIASES, ["strategy", "alias"], sorted(aliases.of.items()))
            twins = list(aliases.twins(twins))
            notes = (
                ["The run's notes may hold names, so they are only in run.json."] if notes else []
            )
        write_page(
            home / PAGE,
            "reports/page.html",
            sections=sections,
            twins=twins,
            notes=notes,
            anonymous=anonymous,
            number=run.get("series", {}).get("run"),
            by_pairings=finished.rank_by == "pairings",
            **{key: run[key] for key in ("seed", "command", "versions")},
        )
    return home / PAGE


def _sections(finished: Finished, aliases: Aliases | None) -> Iterator[dict[str, Any]]:
    standings, matchups = finished.standings(), finished.matchups()
    verdicts, lengths = finished.verdicts(), finished.lengths()
    real = {alias: label for label, alias in aliases.of.items()} if aliases else {}
    past = history(finished.folder, finished.run, standings) if "series" in finished.run else []
    past = [row._replace(strategy=aliases.of[row.strategy]) for row in past] if aliases else past
    for described in finished.described():
        game, seats = described.name, len(described.seats)
        ranked = [row for row in standings if row.game == game]
        met = [row for row in matchups if row.game == game]
        out = [row for row in verdicts if row.game == game and row.status != "ok"]
        if aliases:
            ranked, met = aliases.standings(ranked), aliases.matchups(met, seats)
            out = aliases.verdicts(out)
        short = short_names([row.strategy for row in ranked] + [row.strategy for row in out])
        try:
            rated = rate(game, [row.strategy for row in ranked], met, seats)
            ratings, rows = rating_section(rated, short), list(rated.rows())
        except Unrated as why:
            ratings, rows = RatingSection([str(why)]), []
        own = [row for row in past if row.game == game]
        drawn = plots(ranked, met, described, lengths.get(game))
        if shares := [row for row in finished.move_shares() if row.game == game]:
            drawn.insert(2, share_plot(ranked, aliases.shares(shares) if aliases else shares))
        yield {
            "game": game,
            "rules": described.rules,
            "seats": seats,
            "standings": ranked,
            "is_exact": all(row.is_exact for row in ranked),
            "out": [row._replace(reason=beside(row.strategy, row.reason)) for row in out],
            "short": short,
            "caveat": counts_caveat(met),
            "remarks": [upset(ranked, met, seats), why_optimal_trails(ranked, seats)],
            "plots": [history_plot(own, short), *drawn] if own else drawn,
            "moved": movements(own) if own else {},
            "elo": {row.strategy: round(row.elo) for row in rows},
            "ratings": ratings,
            "rated": [row._replace(strategy=real.get(row.strategy, row.strategy)) for row in rows],
        }


def _write_plots(folder: Path, game: str, drawn: list[Plot]) -> None:
    """Aliases have no parameters, so an earlier report's plots of those would keep their names."""
    for path in list(folder.iterdir()):
        if re.fullmatch(rf"{re.escape(game)}-parameter-\d\.png", path.name):
            path.unlink()
    for plot in drawn:
        write_bytes(folder / f"{game}-{plot.name}.png", plot.png)
