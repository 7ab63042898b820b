"""The rules and the graphs of each kind of problem. Nothing here reads a file."""
