"""From what `-s` says to entries: names, parameters, files and folders. No code is run."""
