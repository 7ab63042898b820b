"""The readers of graphs: tables, graph files and objects. `any_graph.py` is the way in."""
