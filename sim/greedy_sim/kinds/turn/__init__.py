"""Games that are written as a `TurnGame`: plain Python, about one position at a time."""
