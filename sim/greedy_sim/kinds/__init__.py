"""The kinds of game that a user can write in one file, and their engines."""
