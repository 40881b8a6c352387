"""Folders, zips and course exports, as entries with the files that they need."""
