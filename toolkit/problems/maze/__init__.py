"""Mazes with permeable walls, and game levels on a grid.

A state is a cell and the permeability used so far. `rules.py` has the moves, and
`toolkit/search/layers.py` builds the graph, which has a layer of cells for each amount used.
"""
