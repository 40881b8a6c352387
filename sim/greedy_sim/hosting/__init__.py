"""Running a user's code in a process of its own, and the worker processes of a run."""
