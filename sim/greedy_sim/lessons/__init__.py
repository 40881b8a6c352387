"""What a person can learn from a solved game: rules of thumb, advice and charts."""
