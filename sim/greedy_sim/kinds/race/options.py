"""The options that every race has."""

from typing import Any

from greedy_sim.core.rules import Option
from greedy_sim.errors import BadInput, choices, quote, whole_number
from greedy_sim.solvers.race.course import ENDINGS

OPTIONS = {
    "target": Option("the score that wins"),
    "players": Option("the number of seats, up to 8", quiet=True),
    "head_start": Option("each seat's starting score, such as 0,4", str, "LIST", quiet=True),
    "opening": Option("while a score is 0, a smaller pot than this scores nothing", quiet=True),
    "ending": Option("how the race ends", str, choices=ENDINGS, quiet=True),
}


def opening_and_ending(opening: Any, ending: Any, target: int) -> tuple[int, str]:
    if ending not in ENDINGS:
        raise BadInput(f"There is no --ending {quote(ending)}; {choices(str(ending), ENDINGS)}")
    return whole_number(f"--opening, in a game to {target:,},", opening, 0, target), ending
