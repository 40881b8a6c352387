"""Greedy Coins, and Pig on the same engine."""
