"""How a maze's cells look: its own characters in a sketch, and its game tiles."""

from string import ascii_letters
from unicodedata import east_asian_width

import numpy as np

from toolkit.model.looks import Characters, Marker, Markers, Shape, Terrain, colour_numbers
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.search.costs import as_length
from toolkit.wording import readable

ARROWS = {"N": "^", "S": "v", "E": ">", "W": "<"}
SHAPES = {Role.KEY: Shape.DIAMOND, Role.DOOR: Shape.SQUARE, Role.PORTAL: Shape.RING}
MOST_COSTS_NAMED = 6
# The range is the Greek lower case.
SPARE_CHARACTERS = "*o+%&@!?" + ascii_letters + "".join(map(chr, range(0x3B1, 0x3CA)))


def _is_one_column(mark: str) -> bool:
    """Return whether a mark is a single character that is not double width in a terminal."""
    return len(mark) == 1 and east_asian_width(mark) not in "WF"


def _marks_in_file(grid: Grid) -> set[str]:
    return {*grid.marks.values(), *(grid.tiling.marks if grid.tiling else ())}


def _claim_character(preferred: str, taken: set[str]) -> str:
    """Return the preferred character, or a spare one if that is taken, and add it to `taken`."""
    character = next(
        (option for option in preferred + SPARE_CHARACTERS if option not in taken), "?"
    )
    taken.add(character)
    return character


def characters_of(grid: Grid) -> Characters:
    """Return the characters for a text sketch: those of the maze's file where it has them, and
    otherwise ones that the file does not use."""
    taken = _marks_in_file(grid)
    characters = {}
    are_characters = all(len(mark) == 1 for mark in grid.marks.values())  # and no ids or colours
    marks = {str(role): mark for role, mark in grid.marks.items() if are_characters}
    for name, default in Characters()._asdict().items():
        mark = marks.get(name, "")
        if name == "water" and Terrain.WATER.value not in grid.terrain:
            continue
        characters[name] = mark if _is_one_column(mark) else _claim_character(default, taken)
    return Characters(**characters)


def markers_of(grid: Grid) -> Markers:
    """Return how to draw a maze's game tiles: each cell's tile number, and each tile's marker."""
    tiling = grid.tiling_or_plain
    colours = colour_numbers(sorted({tile.name for tile in tiling.tiles if tile.role in SHAPES}))
    costs = sorted({tile.cost for tile in tiling.tiles if not tile.is_plain} - {1})
    taken = _marks_in_file(grid) | set(characters_of(grid)) - {"~"}
    substitutes: dict[Tile, str] = {}

    def marker(tile: Tile, mark: str) -> Marker | None:
        """Return the marker of a tile that the file wrote as `mark`, or None for a plain one."""

        def symbol(default: str) -> str:
            """Return the maze's own character or, for an id or a colour, one for this tile."""
            if _is_one_column(mark):
                return mark
            if tile.role != Role.COST and tile not in substitutes:
                substitutes[tile] = _claim_character(default, taken)
            return substitutes.get(tile, default)

        label = f"{tile.role} {tile.name}".strip()
        if tile.role in SHAPES:
            letter = {Role.KEY: "k", Role.DOOR: "D", Role.PORTAL: "O"}[tile.role]
            return Marker(symbol(letter), label, SHAPES[tile.role], colours[tile.name])
        if tile.role == Role.COIN:
            return Marker(symbol("$"), label, Shape.DISC)
        if tile.role == Role.ONE_WAY:
            return Marker(symbol(ARROWS[tile.name]), label, Shape.ARROW)
        if tile.role == Role.ICE:
            return Marker(symbol("_"), label, Shape.GLAZE)
        if tile.is_plain:
            return None
        cost = readable(as_length(tile.cost))
        label = (
            f"cost {cost}" if len(costs) <= MOST_COSTS_NAMED else "a cost: the darker, the higher"
        )
        # How dark the shade is, from the cost's rank: the highest cost gets 1.
        depth = (costs.index(tile.cost) + 1) / len(costs)
        return Marker(symbol("~"), label, Shape.SHADE, text=cost, depth=depth)

    return Markers(np.asarray(tiling.numbers), [*map(marker, tiling.tiles, tiling.marks)])
