"""The four ways that a state can look. Kinds say which; renderers do the drawing."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from toolkit.model.graph import Array

Cell = tuple[int, int, int]  # slice, row, column, each from 0


class Terrain(IntEnum):
    WALL = 0
    FLOOR = 1
    PERMEABLE = 2
    WATER = 3  # can be left for land, but not entered from it


class Fence(IntEnum):
    """Bits for the walls that lie between cells."""

    EAST = 1
    SOUTH = 2


class Spot(NamedTuple):
    """A cell on a map of `Terrain`."""

    cell: Cell
    terrain: Array
    fences: Array | None
    goals: Sequence[Cell]


class Square(NamedTuple):
    """One square of a board: a wall (`#`), empty (no text), or text in a numbered colour.

    Neighbours with the same `piece` are drawn as one.
    """

    text: str = ""
    colour: int | None = None
    piece: int | None = None


class Board(NamedTuple):
    rows: Sequence[Sequence[Square]]

    @classmethod
    def of(cls, squares: Sequence[Square], width: int) -> "Board":
        return cls([squares[top : top + width] for top in range(0, len(squares), width)])

    @classmethod
    def of_text(cls, rows: Sequence[Sequence[str]]) -> "Board":
        """Dots and spaces are empty, and `#` is a wall. Other text has a colour of its own."""

        def square(text: str) -> Square:
            if not text.strip(". "):
                return Square()
            return Square(text, None if text == "#" else sum(map(ord, text)))

        width = max(map(len, rows))
        return cls([[*map(square, row), *[Square()] * (width - len(row))] for row in rows])


class Member(NamedTuple):
    """One of a tree's members. A top's parent is -1."""

    number: int
    parents: Array
    names: Sequence[str]


class Named(NamedTuple):
    """A state that has a name and nothing else to show."""

    name: str


Look = Spot | Board | Member | Named
