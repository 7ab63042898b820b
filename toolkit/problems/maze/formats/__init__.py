"""The readers of mazes, one for each format, and the writer. `reading.py` is the way in."""
