"""Answers about strategies and rules."""
