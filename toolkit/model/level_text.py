"""A level as rows of characters, which can be changed and loaded again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from toolkit.errors import InputError

RowColumn = tuple[int, int]  # a row and a column, from 0
Changes = Mapping[RowColumn, str]


@dataclass(frozen=True)
class LevelText:
    """The text of a level, from which edited copies are loaded and saved.

    `rows` are the level itself, and `before` and `after` the rest of its text, such as a title.
    `load(name, text, options)` makes a problem. `toolkit.load` fills in `options` and `load`.
    """

    name: str
    rows: Sequence[str]
    save: Callable[[Changes, str], bytes]  # returns the edited file, given its new name
    walls: str = "#"  # the characters, of which the first is the one to write
    floors: str = "."
    before: str = ""
    after: str = "\n"
    is_rewritten: bool = False  # in the usual characters, and out of its collection
    ambiguity: str | None = (
        None  # why its walls or floors are not known, and what would settle them
    )
    options: Mapping[str, Any] = field(default_factory=dict)
    load: Callable[[str, str, Mapping[str, Any]], Any] | None = None

    @cached_property
    def cells(self) -> dict[RowColumn, str]:
        """The character on each square, apart from the blanks that lie outside the level.

        A level is a rectangle, so a short line ends in spaces.
        """
        width = max(map(len, self.rows), default=0)
        rows = (row.ljust(width) for row in self.rows)
        cells = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        padding = "" if " " in self.floors else " "
        blanks = self.floors if self.is_rewritten else padding
        # Flood fill from beyond the edge, and remove each blank that it reaches.
        outside = [
            neighbour for cell in cells for neighbour in _neighbours(cell) if neighbour not in cells
        ]
        for cell in outside:
            if cell not in cells or cells[cell] in blanks:
                cells.pop(cell, None)
                outside += (
                    neighbour
                    for neighbour in _neighbours(cell)
                    if neighbour in cells and cells[neighbour] in blanks
                )
        return cells

    @cached_property
    def movable_cells(self) -> list[RowColumn]:
        """The squares within the level's outer wall, or all of them if its edge is mostly open."""
        cells = self.cells
        inner = [
            (y, x)
            for y, x in cells
            if all((y + dy, x + dx) in cells for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        ]
        edge = [cells[cell] for cell in cells.keys() - set(inner)]
        has_outer_wall = 2 * sum(mark in self.walls for mark in edge) > len(edge)
        return inner if has_outer_wall else [*cells]

    def text_with(self, changes: Changes) -> str:
        """Return the whole text, with the character at each (row, column) of `changes` replaced.

        A short row is padded to reach its change, unless that is itself a space.
        """
        rows = list(self.rows)
        for (y, x), mark in changes.items():
            if mark != " " or x < len(rows[y]):
                rows[y] = rows[y][:x].ljust(x) + mark + rows[y][x + 1 :]
        return self.before + "\n".join(rows) + self.after

    def require_known_marks(self) -> None:
        """Refuse to go on if it is not known which characters are walls and which are floors."""
        if self.ambiguity:
            raise InputError(f"{self.name}: {self.ambiguity}")

    def problem_with(self, changes: Changes) -> Any:
        """Load the level again, with the same options, and with these characters changed."""
        assert self.load
        return self.load(self.name, self.text_with(changes), self.options)


def _neighbours(cell: RowColumn) -> list[RowColumn]:
    y, x = cell
    return [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
