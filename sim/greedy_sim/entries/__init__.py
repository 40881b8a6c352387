"""The way from what `-s` says to a player: specs, folders, adapters, loading and tabulating."""
