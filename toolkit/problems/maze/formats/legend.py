"""What each mark of a maze means: a character, a tile's id or a colour."""

from collections.abc import Collection
from typing import Any

from toolkit.files.source import Source
from toolkit.problems.legends import legend_entries
from toolkit.problems.maze.tiles import Role, Tile, tile_of

USUAL = {
    "0#█": Role.WALL,
    "-.": Role.FLOOR,
    "Pp": Role.PERMEABLE,
    "Ss": Role.START,
    "GgEe": Role.GOAL,
}

Symbols = dict[str, Tile]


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


def by_character(legend: Symbols, present: Collection[str] = ()) -> Symbols:
    """Return the usual characters and the legend's, where `+-|` stands for three.

    A letter that the maze has only in the other case is meant in that case.
    """
    usual = {mark: Tile(role) for marks, role in USUAL.items() for mark in marks}
    own = {mark: tile for marks, tile in legend.items() for mark in marks}
    other_case = {mark.swapcase(): tile for mark, tile in own.items() if mark not in present}
    return other_case | usual | own
