"""The readers of mazes, one for each format, and the writer. `any_maze.py` is the way in."""
