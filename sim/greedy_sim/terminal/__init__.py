"""Printing for a person, and asking them."""
