"""The `greedy-sim` command: all prompting and printing."""
