"""Reading files as people really save them, and writing safely to files and the terminal."""
