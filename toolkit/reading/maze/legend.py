"""What each mark of a maze means: a character, a tile's id or a colour."""

import re
from collections.abc import Collection
from decimal import Decimal
from typing import Any

from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.legends import RANGE, characters_in, legend_entries
from toolkit.reading.source import Source
from toolkit.search.costs import exact

Symbols = dict[str, Tile]

USUAL_WALLS, USUAL_FLOORS = "0#█", "-."
USUAL: Symbols = {
    **dict.fromkeys(USUAL_WALLS, Tile(Role.WALL)),
    **dict.fromkeys(USUAL_FLOORS, Tile(Role.FLOOR)),
    **dict.fromkeys("Pp", Tile(Role.PERMEABLE)),
    **dict.fromkeys("Ss", Tile(Role.START)),
    **dict.fromkeys("GgEe", Tile(Role.GOAL)),
}
NAMED = (Role.KEY, Role.DOOR, Role.PORTAL)
COMPASS = {"north": "N", "south": "S", "east": "E", "west": "W"}
MEANINGS = (
    "wall, floor, permeable, start, goal, key NAME, door NAME, coin, one-way N, ice, portal NAME, "
    "cost N and decoration"
)


def read_legend(source: Source, legend: Any, line: int | None = None) -> Symbols:
    """Return the legend's own entries."""
    symbols: Symbols = {}
    for marks, meaning in legend_entries(source, legend).items():
        try:
            symbols[marks] = tile_of(meaning)
        except ValueError as fault:
            raise source.error(
                f"the legend gives {marks!r} the meaning {meaning!r}. {fault}.", line
            ) from None
    return symbols


def by_character(
    source: Source, legend: Symbols, present: Collection[str] = (), usual: Symbols = USUAL
) -> Symbols:
    """Return the usual characters and the legend's, where `+-|` stands for three.

    A letter that the maze has only in the other case is meant in that case.
    """
    own: Symbols = {}
    for marks, tile in legend.items():
        characters = characters_in(source, marks)
        if tile.role not in NAMED or tile.name or len(characters) == 1:
            own |= dict.fromkeys(characters, tile)
        elif re.search(RANGE, marks):
            named = {mark: tile._replace(name=mark.lower()) for mark in characters}
            # S is still the start, where there is no key `s` for a door of that name.
            is_lone_door = {mark for mark in usual if mark.swapcase() not in present}
            own |= {m: t for m, t in named.items() if t.role != Role.DOOR or m not in is_lone_door}
        elif tile.role == Role.PORTAL:  # whose two ends they are
            own |= dict.fromkeys(characters, tile)
        else:
            apart = ",".join(f"{mark}={tile.role} {mark.lower()}" for mark in characters)
            raise source.error(
                f"the legend's {marks!r} could be one {tile.role}, or {len(characters)}. "
                f"Write {marks}={tile.role} NAME for one, or {apart}."
            )
    other_case = {mark.swapcase(): tile for mark, tile in own.items() if mark not in present}
    return other_case | usual | own


def tile_of(meaning: object) -> Tile:
    """Read a meaning from a legend, such as `door red`, or raise ValueError with a remedy."""
    words = str(meaning).lower().replace("oneway", "one-way").replace("one way", "one-way").split()
    role, name = "".join(words[:1]).replace("_", "-"), " ".join(words[1:])
    if role in (Role.KEY, Role.DOOR, Role.PORTAL):
        return Tile(Role(role), name)
    if role == Role.ONE_WAY:
        if (way := compass_point(name)) is None:
            raise ValueError("Give it a way: N, S, E or W")
        return Tile(Role.ONE_WAY, way)
    if role == Role.COST:
        try:
            cost = exact(Decimal(name.replace(",", ".") if len(name.split(",")[-1]) != 3 else name))
        except (ArithmeticError, TypeError):
            cost = None
        if cost is None:
            raise ValueError("A cost cannot be negative" if "-" in name[:1] else "Give it a number")
        return Tile(Role.COST, cost=cost)
    if name or role not in list(Role):
        raise ValueError(f"The meanings are {MEANINGS}")
    return Tile(Role(role))


def compass_point(written: object) -> str | None:
    letter = COMPASS.get(str(written).lower(), str(written).upper())
    return letter if letter in COMPASS.values() else None
