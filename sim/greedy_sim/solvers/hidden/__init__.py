"""Games in which players choose at their sights, and may not know the position."""
