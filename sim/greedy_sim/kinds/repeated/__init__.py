"""Games in which every seat chooses at once, round after round."""
