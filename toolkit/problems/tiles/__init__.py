"""Sliding tiles, such as Euler 244 and the 15-puzzle: any rectangle, any tiles, one blank.

A vertex is a board, and an edge is a slide. To see where Euler 244's graph comes from, read:

    toolkit/reading/builtin/euler244.toml     the start and the goal
    rules.py                                  the slides of one board, in `Tiles.moves`
    packing.py                                the same slides, for an array of boards
    toolkit/search/packed/bidirectional.py    builds the graph, by searching from both ends

`patterns.py` serves only boards of 10 to 16 cells whose tiles all differ.
"""
