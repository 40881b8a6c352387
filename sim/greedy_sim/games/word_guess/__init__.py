"""Word guess: find a secret word letter by letter."""
