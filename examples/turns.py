"""A race in which a step costs 1 and a quarter turn 1,000. Which tiles lie on a best path?"""

import toolkit

TRACK = ["......G", ".##.##.", ".......", ".#####.", "S##...."]
TILES = {complex(x, y): mark for y, row in enumerate(TRACK) for x, mark in enumerate(row)}


def moves(state):
    tile, facing = state
    if TILES.get(tile + facing, "#") != "#":
        yield "F", (tile + facing, facing)
    yield "L", (tile, facing * -1j), 1000
    yield "R", (tile, facing * 1j), 1000


race = toolkit.explore((4j, 1), moves, lambda state: TILES[state[0]] == "G", place=lambda s: s[0])
paths = toolkit.shortest_paths(race)
print(paths.length, "points, in", paths.count, "way, over", len(toolkit.chokepoints(race)), "tiles")
