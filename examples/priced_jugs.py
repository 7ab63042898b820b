"""Measure 4 litres with jugs of 3 and 5, where a litre from the tap costs 0.10 and all else is
free."""

from decimal import Decimal

import toolkit

SMALL, LARGE, PRICE = 3, 5, Decimal("0.10")


def moves(jugs):
    small, large = jugs
    into_large, into_small = min(small, LARGE - large), min(large, SMALL - small)
    yield "fill small", (SMALL, large), (SMALL - small) * PRICE
    yield "fill large", (small, LARGE), (LARGE - large) * PRICE
    yield "empty small", (0, large), 0
    yield "empty large", (small, 0), 0
    yield "pour into large", (small - into_large, large + into_large), 0
    yield "pour into small", (small + into_small, large - into_small), 0


paths = toolkit.shortest_paths(toolkit.explore((0, 0), moves, lambda jugs: 4 in jugs))
print(paths.length, "for the water:", paths[0])
