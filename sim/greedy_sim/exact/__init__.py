"""Exact evaluation, optimal play and best responses, for stationary strategies."""
