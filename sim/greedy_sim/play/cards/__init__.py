"""The card table: change, hands and dream hands."""
