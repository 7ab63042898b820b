"""Measure 4 litres with jugs of 3 and 5."""

import toolkit

SMALL, LARGE = 3, 5


def moves(jugs):
    small, large = jugs
    into_large, into_small = min(small, LARGE - large), min(large, SMALL - small)
    yield "fill small", (SMALL, large)
    yield "fill large", (small, LARGE)
    yield "empty small", (0, large)
    yield "empty large", (small, 0)
    yield "pour into large", (small - into_large, large + into_large)
    yield "pour into small", (small + into_small, large - into_small)


paths = toolkit.shortest_paths(toolkit.explore((0, 0), moves, lambda jugs: 4 in jugs))
print(paths.length, "moves:", paths[0])
