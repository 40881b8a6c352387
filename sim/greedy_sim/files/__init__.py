"""Reading files as people really save them, and writing text and pictures safely."""
