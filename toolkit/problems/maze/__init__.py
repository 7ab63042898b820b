"""Mazes with permeable walls, and game levels on a grid.

A state is a cell and the permeability used so far. To see how their graph is built, read:

    rules.py                    the moves, one state at a time
    graphs/cell_graph.py        the graph of the cells, in which a permeable wall has a toll of 1
    graphs/plain_search.py      chooses the amounts used that are worth keeping at each cell
    toolkit/search/layers.py    `layered_graph` makes a vertex of each (cell, permeability used)

`game.py` adds keys, doors, ice and the other tiles of a game level.
"""
