"""The limits of a strategy's parameters, and the ranges in which `tune` looks."""

from greedy_sim import BadInput

_MOST_STEPS = 100


def within(name: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {value}.")


def span(low: float, high: float) -> str:
    """A range of at least two whole numbers from 1 up, with longer steps if it is wide."""
    first = max(1, round(low))
    last = max(first + 1, round(high))
    return f"{first}..{last}..{-(-(last - first) // _MOST_STEPS)}"
