"""The card table: change, cards and dream hands. Nothing here prompts or prints."""
