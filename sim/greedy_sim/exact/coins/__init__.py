"""Exact answers for Greedy Coins and Pig."""
