"""Arrays in, values out. No game is named here, and nothing is read or printed."""
