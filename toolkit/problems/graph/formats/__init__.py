"""The readers of graphs: tables, graph files and objects. `reading.py` is the way in."""
