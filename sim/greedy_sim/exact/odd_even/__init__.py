"""Exact answers for odd/even."""
