"""A folder for each game, and the registry that finds them by name."""
