"""The odd/even betting game."""
