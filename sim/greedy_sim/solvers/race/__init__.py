"""Races for two, whatever the shape of their turn. Scores and pots are counted in units."""
