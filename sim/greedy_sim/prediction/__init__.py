"""People's recorded choices: recording them, replaying them, and finding their habits."""
