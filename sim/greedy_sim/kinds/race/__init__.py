"""A `RaceGame`: its one turn explored, spelled out as a `TurnGame`, and played by whole turns."""
