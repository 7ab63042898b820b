"""The readers of graphs: tables, graph files and objects. `any_source.py` is the way in."""
