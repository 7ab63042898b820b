"""What each mark of a maze means: a character, a tile's id or a colour."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from toolkit.files.cells import cell_text
from toolkit.files.source import Source
from toolkit.problems.maze.tiles import Role, Tile, tile_of

USUAL = {
    "0#█": Role.WALL,
    "-.": Role.FLOOR,
    "Pp": Role.PERMEABLE,
    "Ss": Role.START,
    "GgEe": Role.GOAL,
}
ENTRY = r"(.+?)=\s*([A-Za-z][^,=]*)(?:,|$)"

Symbols = dict[str, Tile]


def read_legend(
    source: Source, legend: str | Mapping[Any, Any] | None, line: int | None = None
) -> Symbols:
    """The legend's own entries."""
    if isinstance(legend, str):
        if not re.fullmatch(f"(?>{ENTRY})+", legend):
            raise source.error(
                f"`legend={legend!r}` is not understood. Write it as X=wall,a=key red."
            )
        entries = [(marks.strip() or " ", meaning) for marks, meaning in re.findall(ENTRY, legend)]
    elif legend is None or isinstance(legend, Mapping):
        entries = [(cell_text(marks), meaning) for marks, meaning in (legend or {}).items()]
    else:
        raise source.error(
            "the legend is neither text nor a table. Write it as X=wall,a=key red.", line
        )
    symbols: Symbols = {}
    for marks, meaning in entries:
        try:
            tile = tile_of(meaning)
        except ValueError as fault:
            raise source.error(
                f"the legend gives {marks!r} the meaning {meaning!r}. {fault}.", line
            ) from None
        if symbols.setdefault(marks, tile) != tile:
            raise source.error(f"the legend gives {marks!r} two meanings. Keep one.", line)
    return symbols


def by_character(legend: Symbols, present: Collection[str] = ()) -> Symbols:
    """The usual characters and the legend's, where `+-|` stands for three.

    A letter that the maze has only in the other case is meant in that case.
    """
    usual = {mark: Tile(role) for marks, role in USUAL.items() for mark in marks}
    own = {mark: tile for marks, tile in legend.items() for mark in marks}
    other_case = {mark.swapcase(): tile for mark, tile in own.items() if mark not in present}
    return other_case | usual | own
