"""How game tiles look."""

import numpy as np

from toolkit.model.looks import Marker, Markers, Shape, colour_numbers
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.search.costs import as_length
from toolkit.wording import readable

ARROWS = {"N": "^", "S": "v", "E": ">", "W": "<"}
SHAPES = {Role.KEY: Shape.DIAMOND, Role.DOOR: Shape.SQUARE, Role.PORTAL: Shape.RING}
MOST_COSTS_NAMED = 6


def markers_of(grid: Grid) -> Markers:
    tiling = grid.tiling_or_plain
    colours = colour_numbers(sorted({tile.name for tile in tiling.tiles if tile.role in SHAPES}))
    costs = sorted({tile.cost for tile in tiling.tiles if not tile.is_plain} - {1})

    def marker(tile: Tile, mark: str) -> Marker | None:
        def symbol(otherwise: str) -> str:
            """Return the maze's own character, unless a sketch means something else by it."""
            return mark if len(mark) == 1 and mark not in "SG*@#.P " else otherwise

        label = f"{tile.role} {tile.name}".strip()
        if tile.role in SHAPES:
            letter = {Role.KEY: "k", Role.DOOR: "D", Role.PORTAL: "O"}[tile.role]
            return Marker(symbol(letter), label, SHAPES[tile.role], colours[tile.name])
        if tile.role == Role.COIN:
            return Marker(symbol("$"), label, Shape.DISC)
        if tile.role == Role.ONE_WAY:
            return Marker(ARROWS[tile.name], label, Shape.ARROW)
        if tile.role == Role.ICE:
            return Marker(symbol("_"), label, Shape.GLAZE)
        if tile.is_plain:
            return None
        cost = readable(as_length(tile.cost))
        label = (
            f"cost {cost}" if len(costs) <= MOST_COSTS_NAMED else "a cost: the darker, the higher"
        )
        depth = (costs.index(tile.cost) + 1) / len(costs)
        return Marker(symbol("~"), label, Shape.SHADE, text=cost, depth=depth)

    return Markers(np.asarray(tiling.numbers), [*map(marker, tiling.tiles, tiling.marks)])
