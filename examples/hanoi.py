"""The Tower of Hanoi with four pegs, where many solutions tie. A state is each disc's peg."""

from itertools import permutations

import toolkit

DISCS, PEGS = 5, "ABCD"


def moves(pegs):
    for source, target in permutations(PEGS, 2):
        disc = pegs.find(source)  # the smallest disc comes first
        if disc >= 0 and target not in pegs[:disc]:
            yield source + target, pegs[:disc] + target + pegs[disc + 1 :]


tower = toolkit.explore("A" * DISCS, moves, lambda pegs: pegs == "D" * DISCS)
paths = toolkit.shortest_paths(tower)
print(paths.length, "moves, in", paths.count, "ways")
