"""From a spec to a strategy that is ready to play: names, files, folders and checks."""
