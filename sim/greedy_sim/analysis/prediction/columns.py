"""Which of a file's columns holds what: as `--column` says, and where it could help."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import groupby, islice

from greedy_sim.errors import BadInput, choices, quote, some_of
from greedy_sim.files.sheets import NoHeader, Sheet, column_name, number
from greedy_sim.system import shell_command

COLUMNS = ("player", "round", "choice", "opponent_choice", "won")
Renames = Mapping[str, str] | Iterable[str] | str | None
"""Our name for a column and the file's, as a dict or as `choice=decision`."""

_ROWS_LOOKED_AT = 20_000
# The first that matches counts, as `player_payoff` is a payoff and `trial_id` a round.
_USUAL_NAMES = {
    "": r"time|\brt\b|date|\bage\b|sex|gender|block|cond|role|side|rules|money|sitting|^session"
    r"|\bid in ",  # oTree's id_in_group and id_in_session are shared by different people.
    "opponent_choice": r"opp|other|computer|partner",
    "won": r"pay|\bw[oi]n|reward|outcome|result|correct",
    "choice": r"choi|chos|decision|resp|action|answer|move|\bbet\b|key|pick|guess",
    "round": r"round|trial|period|\bturn\b",
    "player": r"particip|subj|\bsub\b|person|player|user|worker|student|name|\bpp?t?(id|n)?\b|id\b",
}


def open_sheet(name: str, text: str, renames: Renames) -> tuple[Sheet, dict[str, str]]:
    """The sheet, and its name for each of our columns that it has."""
    given = _renames(renames)
    wanted = {ours: ours for ours in COLUMNS if ours not in given.values()} | given
    if "choice" not in wanted:
        raise BadInput("The column choice is put to another use; add --column choice=NAME.")
    try:
        sheet = Sheet(name, text, [*dict.fromkeys([wanted["choice"], *given.values()])])
    except NoHeader as error:
        raise BadInput(_refusal(name, error, given)) from None
    sheet.require_once(*wanted.values())
    return sheet, {ours: theirs for ours, theirs in wanted.items() if theirs in sheet.columns}


def _renames(renames: Renames) -> dict[str, str]:
    if isinstance(renames, Mapping):
        renames = [f"{ours}={theirs}" for ours, theirs in renames.items()]
    found: dict[str, str] = {}
    for pair in [renames] if isinstance(renames, str) else renames or ():
        ours, _, theirs = map(column_name, str(pair).partition("="))
        if not theirs:
            raise BadInput(f"--column takes a pair such as choice=decision, not {quote(pair)}.")
        if ours not in COLUMNS:
            if theirs in COLUMNS:
                raise BadInput(f"The file's own name goes last: {_option(theirs, ours)}.")
            raise BadInput(f"--column cannot set {quote(ours)}; {choices(ours, COLUMNS)}")
        if ours in found or theirs in found.values():
            raise BadInput(f"--column names {ours if ours in found else theirs} twice; remove one.")
        found[ours] = theirs
    return found


def _refusal(name: str, error: NoHeader, given: dict[str, str]) -> str:
    header = [column for column in error.header if column]
    for theirs in given.values():
        if theirs not in header and header:
            return f"{name} has no column {quote(theirs)}; {choices(theirs, header[:30])}"
    problem = str(error).removesuffix(".")
    if wide := _wide(_named_like("choice", header) + _named_like("round", header), header):
        return f"{problem}. {wide} Otherwise, add {_option('choice', 'NAME')}."
    likely = {ours: _named_like(ours, header) for ours in COLUMNS if ours not in [*given, *header]}
    sure = {ours: theirs[0] for ours, theirs in likely.items() if len(theirs) == 1}
    if likely.get("player"):  # Left out, it would make everyone one person.
        sure.setdefault("player", "NAME")
    options = " ".join(_option(*pair) for pair in ({"choice": "NAME"} | sure).items())
    return f"{problem}; if it has another name, try {options}."


def _wide(columns: Iterable[str], header: list[str]) -> str:
    """Advice, if one of the columns has others whose names differ from it only in a number."""
    stems = {column: re.sub(r"\d+", "0", column) for column in header}
    for column in columns:
        if others := [one for one in stems if one != column and stems[one] == stems[column]]:
            return (
                f"If {column} and {others[0]} are different rounds, reshape the file to have "
                "a row for each person and round."
            )
    return ""


def _option(ours: str, theirs: str) -> str:
    return shell_command(["--column", f"{ours}={theirs}"])


def _named_like(ours: str, header: Iterable[str]) -> list[str]:
    return [column for column in header if _usual_meaning(column) == ours]


def _usual_meaning(column: str) -> str | None:
    words = re.sub(r"[_.]", " ", column)
    return next((ours for ours, usual in _USUAL_NAMES.items() if re.search(usual, words)), None)


def unread_column(sheet: Sheet, columns: dict[str, str]) -> str:
    """A column that is not being read, and looks as if it should be."""
    spare = [column for column in sheet.columns if column not in columns.values()]
    order = _named_like("round", spare) if "round" not in columns else []
    alone = f"{sheet.name} has no column player, so it is read as one person."
    if "player" not in columns and (wide := _wide([columns["choice"]], sheet.header)):
        return f"{alone} {wide}"
    if "player" not in columns and (players := _likely_players(sheet, spare)):
        option = _option("player", players[0] if len(players) == 1 else "NAME")
        return f"{alone} If {some_of(players, 5, 'or')} tells people apart, add {option}."
    if order and _is_shuffled(sheet, order[0], columns.get("player")):
        return (
            f"{sheet.name} has no column round, so its rows are taken as they come. "
            f"If {order[0]} gives their order, add {_option('round', order[0])}."
        )
    return ""


def _is_shuffled(sheet: Sheet, column: str, player: str | None) -> bool:
    """Whether a person's numbers ever fall, other than to start again."""
    last: dict[str, float] = {}
    for row in sheet:
        person = row.text(player) if player else ""
        with suppress(ValueError):
            if 1 < (place := number(row.text(column))) < last.get(person, 0):
                return True
            last[person] = place
    return False


def _likely_players(sheet: Sheet, spare: list[str]) -> list[str]:
    """The columns that may tell people apart: by their names, or as rows come in long runs."""
    spare = [column for column in spare if _usual_meaning(column) in ("player", None)]
    rows = [[row.text(column) for column in spare] for row in islice(sheet, _ROWS_LOOKED_AT)]
    found = []
    for column, cells in zip(spare, zip(*rows, strict=True), strict=True):
        people, runs = len({*cells} - {""}), [len([*run]) for _, run in groupby(cells)]
        named = _usual_meaning(column) == "player"
        if 1 < people < len(cells) and (named or (len(runs) == people and min(runs) > 2)):
            found.append(column)
    return found
