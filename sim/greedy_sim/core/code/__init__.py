"""Running a user's file as plain `python` would, from its own folder, and noting what it uses."""
