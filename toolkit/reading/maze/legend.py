"""What each mark of a maze means: a character, a tile's id or a colour."""

import re
from collections.abc import Collection
from decimal import Decimal

from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.legends import RANGE, characters_in
from toolkit.reading.source import Source
from toolkit.search.costs import exact

Symbols = dict[str, Tile]

WALL, FLOOR = Tile(Role.WALL), Tile(Role.FLOOR)
USUAL_WALLS, USUAL_FLOORS = "0#█", "-."
DEFAULT_SYMBOLS: Symbols = {
    **dict.fromkeys(USUAL_WALLS, Tile(Role.WALL)),
    **dict.fromkeys(USUAL_FLOORS, Tile(Role.FLOOR)),
    **dict.fromkeys("Pp", Tile(Role.PERMEABLE)),
    **dict.fromkeys("Ss", Tile(Role.START)),
    **dict.fromkeys("GgEe", Tile(Role.GOAL)),
}
NAMED_ROLES = (Role.KEY, Role.DOOR, Role.PORTAL)
COMPASS = {"north": "N", "south": "S", "east": "E", "west": "W"}


def read_legend(source: Source, entries: dict[str, str], line: int | None = None) -> Symbols:
    """Return the tile that each of a legend's entries stands for."""
    symbols: Symbols = {}
    for marks, meaning in entries.items():
        try:
            symbols[marks] = parse_tile(meaning)
        except ValueError as fault:
            raise source.error(
                f"the legend gives {marks!r} the meaning {meaning!r}. {fault}.", line
            ) from None
    return symbols


def tiles_by_character(
    source: Source, legend: Symbols, present: Collection[str] = (), usual: Symbols = DEFAULT_SYMBOLS
) -> Symbols:
    """Return the tile of each single character: the `usual` ones, overridden by the legend.

    An entry for `+-|` gives three characters. `a-c=key` gives the keys a, b and c. A letter that is
    not `present` in the maze also gives its meaning to the other case.
    """
    from_legend: Symbols = {}
    for marks, tile in legend.items():
        characters = characters_in(source, marks)
        if tile.role not in NAMED_ROLES or tile.name or len(characters) == 1:
            from_legend |= dict.fromkeys(characters, tile)
        elif re.search(RANGE, marks):
            # Each letter of a range names a key, door or portal of its own.
            named = {mark: tile._replace(name=mark.lower()) for mark in characters}
            # S is still the start, where there is no key `s` for a door of that name.
            without_key = {mark for mark in usual if mark.swapcase() not in present}
            from_legend |= {
                mark: new
                for mark, new in named.items()
                if new.role != Role.DOOR or mark not in without_key
            }
        elif tile.role == Role.PORTAL:  # the characters are the two ends of one portal
            from_legend |= dict.fromkeys(characters, tile)
        else:
            separate_entries = ",".join(f"{mark}={tile.role} {mark.lower()}" for mark in characters)
            raise source.error(
                f"the legend's {marks!r} could be one {tile.role}, or {len(characters)}. "
                f"Write {marks}={tile.role} NAME for one, or {separate_entries}."
            )
    other_case = {
        mark.swapcase(): tile for mark, tile in from_legend.items() if mark not in present
    }
    return other_case | usual | from_legend


def parse_tile(meaning: object) -> Tile:
    """Read a meaning from a legend, such as `door red`, or raise ValueError with a remedy."""
    words = str(meaning).lower().replace("oneway", "one-way").replace("one way", "one-way").split()
    role, name = "".join(words[:1]).replace("_", "-"), " ".join(words[1:])
    if role in NAMED_ROLES:
        return Tile(Role(role), name)
    if role == Role.ONE_WAY:
        if (direction := compass_point(name)) is None:
            raise ValueError("Give it a way: N, S, E or W")
        return Tile(Role.ONE_WAY, direction)
    if role == Role.COST:
        try:  # a comma is a decimal mark, unless three digits follow it
            cost = exact(Decimal(name.replace(",", ".") if len(name.split(",")[-1]) != 3 else name))
        except (ArithmeticError, TypeError):
            cost = None
        if cost is None:
            raise ValueError(
                "A cost cannot be negative" if name.startswith("-") else "Give it a number"
            )
        return Tile(Role.COST, cost=cost)
    if name or role not in list(Role):
        raise ValueError(
            "The meanings are wall, floor, permeable, start, goal, key NAME, door NAME, coin, "
            "one-way N, ice, portal NAME, cost N and decoration"
        )
    return Tile(Role(role))


def compass_point(written: object) -> str | None:
    """Return N, S, E or W for a direction such as `north` or `n`, and None for anything else."""
    letter = COMPASS.get(str(written).lower(), str(written).upper())
    return letter if letter in COMPASS.values() else None
