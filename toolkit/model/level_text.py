"""A level as rows of characters, which can be changed and loaded again."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

from toolkit.errors import InputError
from toolkit.files.source import Source

RowColumn = tuple[int, int]  # a row and a column, from 0
Changes = Mapping[RowColumn, str]
WORDS = re.compile(r"\s[A-Za-z][a-z]{2}|^[A-Za-z][a-z]{2,}[ :]")  # as a title or a comment has


@dataclass(frozen=True)
class LevelText:
    """`rows` are the level itself, and `before` and `after` the rest of its text, such as a title.

    `load` makes a problem of a file's name and text under some options. It fills in the last two.
    """

    name: str
    rows: Sequence[str]
    save: Callable[[Changes, str], bytes]  # gives its own file with those cells, for a new name
    walls: str = "#"  # the characters, of which the first is the one to write
    floors: str = "."
    before: str = ""
    after: str = "\n"
    is_rewritten: bool = False  # in the usual characters, and out of its collection
    doubt: str | None = None  # why its walls or floors are not known, and what would settle them
    options: Mapping[str, Any] = field(default_factory=dict)
    load: Callable[[str, str, Mapping[str, Any]], Any] | None = None

    @classmethod
    def found_in(cls, file: Source, walls: str, floors: str) -> "LevelText":
        """Find the level among the other lines of its file."""
        lines = file.text.split("\n")
        rows = _with_alike(lines, _plain_rows(lines, walls, floors), may_be_trimmed=" " in floors)
        return cls.of_lines(file, rows, walls, floors)

    @classmethod
    def of_lines(cls, file: Source, rows: range, walls: str, floors: str) -> "LevelText":
        lines = file.text.split("\n")
        before = "".join(line + "\n" for line in lines[: rows.start])
        after = "".join("\n" + line for line in lines[rows.stop :])
        save = partial(_saved, file, rows.start)
        return cls(file.name, lines[rows.start : rows.stop], save, walls, floors, before, after)

    @cached_property
    def cells(self) -> dict[RowColumn, str]:
        """The character on each square, apart from the blanks that lie outside the level.

        A level is a rectangle, so a short line ends in spaces.
        """
        width = max(map(len, self.rows), default=0)
        rows = (row.ljust(width) for row in self.rows)
        cells = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        blanks = self.floors if self.is_rewritten else "" if " " in self.floors else " "
        outside = [near for cell in cells for near in _around(cell) if near not in cells]
        for cell in outside:
            if cell not in cells or cells[cell] in blanks:
                cells.pop(cell, None)
                outside += (near for near in _around(cell) if cells.get(near, "\n") in blanks)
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
        rows = list(self.rows)
        for (y, x), mark in changes.items():
            if mark != " " or x < len(rows[y]):
                rows[y] = rows[y][:x].ljust(x) + mark + rows[y][x + 1 :]
        return self.before + "\n".join(rows) + self.after

    def require_known_marks(self) -> None:
        if self.doubt:
            raise InputError(f"{self.name}: {self.doubt}")

    def problem_with(self, changes: Changes) -> Any:
        assert self.load
        return self.load(self.name, self.text_with(changes), self.options)


def _saved(file: Source, top: int, changes: Changes, name: str) -> bytes:
    return file.with_characters({(top + y, x): mark for (y, x), mark in changes.items()})


def _plain_rows(lines: list[str], walls: str, floors: str) -> range:
    """Return the lines from the first that looks like a row, and like no title, to the last."""
    text = "\n".join(lines)
    widths = [0, *map(len, lines), 0]
    rows = [
        at
        for at, line in enumerate(lines)
        if line.strip()
        and not WORDS.search(line)
        and _is_row(line, walls + floors, widths[at : at + 3])
    ]
    for end, inwards in ((0, 1), (-1, -1)):
        while len(rows) > 2 and _is_title(
            lines[rows[end]], lines[rows[end] + inwards], text, walls
        ):
            del rows[end]
    return range(rows[0], rows[-1] + 1) if rows else range(len(lines))


def _with_alike(lines: list[str], rows: range, may_be_trimmed: bool) -> range:
    """Take in each further line that is as wide as the row beside it, or is made only of the
    rows' marks, whatever it spells. Where floor `may_be_trimmed` from the end of a line, take in
    any with no word or number too."""
    marks = set("".join(lines[rows.start : rows.stop]))

    def is_alike(line: str, beside: str) -> bool:
        is_trimmed = may_be_trimmed and not re.search(r"[0-9]|[^\W_]{2}|[-=;]{3}", line)
        fits = is_trimmed or len(line) == len(beside) or marks.issuperset(line)
        return bool(line.strip()) and fits

    first, last = rows[0], rows[-1]
    while first > 0 and is_alike(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and is_alike(lines[last + 1], lines[last]):
        last += 1
    return range(first, last + 1)


def _is_row(line: str, marks: str, widths: list[int]) -> bool:
    """Return whether a line has a wall or floor in it, or is as wide as one beside it."""
    return widths.count(len(line)) > 1 or sum(map(line.count, marks)) > 1


def _is_title(line: str, beside: str, text: str, walls: str) -> bool:
    """Return whether an outermost line has a word of letters of its own, and does not fit on it."""
    own = {mark for mark in line if mark.isalnum() and text.count(mark) == line.count(mark)}
    is_walled_off = bool(beside.strip()) and not beside.strip().strip(walls)
    has_word = len(own) > 2 and any({*pair} <= own for pair in pairwise(line))
    return has_word and (is_walled_off or len(line) != len(beside))


def _around(cell: RowColumn) -> list[RowColumn]:
    y, x = cell
    return [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
