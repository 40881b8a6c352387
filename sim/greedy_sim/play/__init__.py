"""A person at the table: the dialogues, the coach, the card table and recordings."""
