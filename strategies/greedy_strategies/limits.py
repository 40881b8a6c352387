"""Checking a strategy's parameters."""

from greedy_sim import BadInput


def within(name: str, value: float, low: int, high: int) -> None:
    if not low <= value <= high:
        raise BadInput(f"{name} must be from {low:,} to {high:,}, not {value}.")
