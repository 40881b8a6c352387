"""Hidden hands, and moves made at once. It is explored and played as the turn kind is."""
