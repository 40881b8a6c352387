"""Windows's ways."""
