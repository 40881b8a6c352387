"""The `greedy-sim` command: its options, and what it prints."""
