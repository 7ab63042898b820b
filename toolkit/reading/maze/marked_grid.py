"""A maze as any format gives it: a mark in each cell, which the legend gives a meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array
from toolkit.model.looks import Cell
from toolkit.model.origin import Choices
from toolkit.problems.maze.grid import Grid, Tiling
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.legend import Symbols
from toolkit.reading.source import Source
from toolkit.wording import counted, listed

MAX_KEYS = 62


@dataclass(frozen=True, eq=False)
class MarkedGrid:
    """A maze's cells as marks, which are characters, tile ids, colours or costs.

    `names` lists the distinct marks, and `symbols` gives their meanings. `numbers` holds each
    cell's index in `names`, by slice, row and column.
    """

    source: Source
    numbers: Array
    names: Sequence[str]
    symbols: Symbols
    noun: str = "mark"  # what messages call a mark, such as "character" or "colour"
    lines: Sequence[int] = ()  # each row's line number, if the input is text
    choices: Choices = field(default_factory=Choices)
    corner: tuple[int, int] = (0, 0)  # where the first cell lies in an editor's map or a picture
    fences: Array | None = None  # where walls lie between the cells
    openings: Sequence[Cell] = ()  # the start and the goal, where no mark gives either

    @classmethod
    def of(cls, source: Source, cells: Array, symbols: Symbols, noun: str) -> "MarkedGrid":
        """Make one from an array that holds each cell's mark itself. A 2-D array becomes one
        slice."""
        names, numbers = np.unique(cells, return_inverse=True)
        shape = -1, *cells.shape[-2:]
        return cls(source, numbers.reshape(shape), [*map(str, names.tolist())], symbols, noun)

    def grid(self, start_given: bool) -> Grid:
        """Apply the legend, and return the `Grid`. Every mark must have a meaning. A second
        start is an error, unless the user has chosen the start (`start_given`)."""
        if not self.symbols.keys() >= set(self.names):
            unknown = sorted(set(self.names) - self.symbols.keys(), key=lambda n: (len(n), n))
            noun = f"{self.noun}s" if len(unknown) > 1 else self.noun
            raise self.source.error(
                f"no meaning is known for the {noun} "
                f"{listed(unknown, 20)}. Give each one, as in `legend='{unknown[0]}=wall'`."
            )
        tiles = [self.symbols[name] for name in self.names]
        starts, goals = self._cells_with_role(Role.START), self._cells_with_role(Role.GOAL)
        if self.openings and not (starts or goals):
            starts, goals = [self.openings[0]], [self.openings[1]]
        if len(starts) > 1 and not start_given:
            raise self.error(starts[1], "this is a second start. Keep one.")
        # `tiles[i]` is the meaning of mark i, so indexing by `numbers` gives each cell its terrain.
        terrain = np.array([tile.ground for tile in tiles], np.uint8)[self.numbers]
        tiling = None
        if not all(tile.is_plain for tile in tiles):
            self._check_doors_and_portals()
            tiling = Tiling(self.numbers, tiles, self.names, self.noun == "cost")
        marks = {tile.role: name for name, tile in zip(self.names, tiles, strict=True)}
        start = starts[0] if starts else None
        return Grid(terrain, start, goals, self.fences, tiling=tiling, marks=marks)

    def openings_in_border(self) -> list[Cell]:
        """Return the two open cells in a flat maze's border, in reading order. Return none
        unless there are exactly two, and they are not neighbours."""
        is_open = np.array([self.symbols.get(name) != Tile(Role.WALL) for name in self.names])
        is_open = is_open[self.numbers]
        is_open[:, 1:-1, 1:-1] = False
        cells = [
            (slice_index, row, column)
            for slice_index, row, column in np.argwhere(is_open)[:3].tolist()
        ]
        are_apart = len(cells) == 2 and np.abs(np.diff(cells, axis=0)).sum() > 1
        return cells if are_apart and len(is_open) == 1 and min(is_open.shape[1:]) > 2 else []

    def _check_doors_and_portals(self) -> None:
        """Refuse too many keys, a door that has no key, and a portal that has not exactly two
        cells."""
        tiles = {name: self.symbols[name] for name in self.names}
        keys = {tile.name for tile in tiles.values() if tile.role == Role.KEY}
        if len(keys) > MAX_KEYS:
            raise self.source.error(f"the maze has over {MAX_KEYS} keys, which is the limit.")
        for mark, tile in tiles.items():
            if tile.role == Role.DOOR and tile.name not in keys:
                raise self.error(
                    self._cells_with_role(Role.DOOR, tile.name)[0],
                    f"the door {mark!r} has no key. Put a `key {tile.name}` in the maze.",
                )
            if (
                tile.role == Role.PORTAL
                and len(ends := self._cells_with_role(Role.PORTAL, tile.name)) != 2
            ):
                raise self.error(
                    ends[-1],
                    f"the portal {mark!r} has {counted(len(ends), 'cell')}, and needs two: "
                    "one and its twin.",
                )

    def _cells_with_role(self, role: Role, name: str = "") -> list[Cell]:
        """Return the (slice, row, column) of each cell whose tile has this role and this name,
        as in the door "red". They are in reading order."""
        # A tile's first two fields are its role and its name.
        is_match = [self.symbols[mark][:2] == (role, name) for mark in self.names]
        indices = (
            np.flatnonzero(np.array(is_match)[self.numbers]) if any(is_match) else np.empty(0, int)
        )
        slices, rows, columns = np.unravel_index(indices, self.numbers.shape)
        return list(zip(slices.tolist(), rows.tolist(), columns.tolist(), strict=True))

    def error(self, cell: Cell, message: str) -> InputError:
        """Return an error that points to a cell: by its line in a text, or else by its row and
        column."""
        if self.lines:
            return self.source.error(message, self.lines[cell[0] * self.numbers.shape[1] + cell[1]])
        return self.source.error(f"row {cell[1] + 1}, column {cell[2] + 1}: {message}")
