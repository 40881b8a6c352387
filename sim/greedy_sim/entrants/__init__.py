"""Entries made ready to play: loaded, tabulated where that is safe, and tried out."""
