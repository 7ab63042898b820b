"""Descriptions of how a state is drawn. A kind returns one, and a renderer draws it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, IntEnum
from itertools import chain, count
from typing import NamedTuple, Protocol

from toolkit.search.arrays import Array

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


class Shape(Enum):
    DIAMOND, SQUARE, RING, DISC, ARROW = range(5)
    GLAZE, SHADE = 5, 6

    @property
    def is_ground(self) -> bool:
        """Whether it tints the ground, and does not stand on it."""
        return self in (Shape.GLAZE, Shape.SHADE)


# The first colours of pieces and markers. One that is named after a colour has that colour.
COLOUR_NAMES = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "brown")


_INITIALS = {"r": "red", "b": "blue", "g": "green", "y": "yellow", "o": "orange"}
_COLOUR_BY_NAME = {
    name: COLOUR_NAMES.index(_INITIALS.get(name, name)) for name in (*COLOUR_NAMES, *_INITIALS)
}


def is_colour(name: str) -> bool:
    """Return whether a name is a colour or its initial, as `red` and `R` are."""
    return name.lower() in _COLOUR_BY_NAME


def colour_numbers(names: Iterable[str]) -> dict[str, int]:
    """Give each name a colour's number: that of the colour it names, or else the next free one.

    For example, "blue", "A" and "C" get 1, 0 and 2, since blue is `COLOUR_NAMES[1]`.
    """
    names = list(names)
    named = {name: _COLOUR_BY_NAME[name.lower()] for name in names if is_colour(name)}
    # Colours repeat, so the named ones are skipped in every round, unless that leaves too few.
    free = (
        number
        for number in count()
        if number % len(COLOUR_NAMES) not in named.values() or len(named) > 6
    )
    return {name: named[name] if name in named else next(free) for name in names}


class Marker(NamedTuple):
    """A special cell. `symbol` is for a terminal, and `label` for the legend."""

    symbol: str
    label: str
    shape: Shape
    colour: int = 0
    text: str = ""
    depth: float = 0  # of a shade, up to 1


class Markers(NamedTuple):
    numbers: Array  # for each cell, an index into `kinds`
    kinds: Sequence[Marker | None]


class Characters(NamedTuple):
    """What a sketch in a terminal draws a map with. The first four follow `Terrain`."""

    wall: str = "#"
    floor: str = "."
    permeable: str = "P"
    water: str = "~"
    start: str = "S"
    goal: str = "G"
    path: str = "*"
    through_wall: str = "@"


class Spot(NamedTuple):
    """The look of a state that stands on one cell of a map, with the map itself."""

    cell: Cell
    terrain: Array
    fences: Array | None
    goals: Sequence[Cell]
    markers: Markers | None = None
    taken: Sequence[Cell] = ()  # the cells whose keys or coins have been picked up
    characters: Characters = Characters()


class Square(NamedTuple):
    """One square of a board: a wall, empty (no text), or text in a numbered colour.

    Neighbours with the same `piece` are drawn as one.
    """

    text: str = ""
    colour: int | None = None
    piece: int | None = None
    meaning: str = ""  # for the legend, where the text does not say it
    corner: str = ""  # small print, such as a clue's number
    moves: bool = True  # False for a mark on the floor, which a piece may uncover
    is_wall: bool = False


class Board(NamedTuple):
    rows: Sequence[Sequence[Square]]
    exits: Sequence[int] = ()  # the rows that are open to the right
    player: tuple[int, int] | None = None  # the row and column at which a route is drawn

    @classmethod
    def of(cls, squares: Sequence[Square], width: int) -> "Board":
        """Make a board from its squares in reading order, `width` to a row."""
        return cls([squares[top : top + width] for top in range(0, len(squares), width)])

    def holds(self, row: int, column: int) -> bool:
        """Return whether a row and a column lie on the board."""
        return 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])


class Palette:
    """Makes boards of text. Each new character gets a colour of its own, and its legend's name."""

    def __init__(self, legend: Mapping[str, str]) -> None:
        self.legend = legend
        self._squares: dict[str, Square] = {}
        if legend:  # Colour its characters first, so that they match in every level of a game.
            self.board([[*legend]])

    def board(self, rows: Sequence[Sequence[str]]) -> Board:
        """Return the board for rows of characters. Short rows are padded with empty squares.

        New characters that name a colour, as `R` does, choose their colours first.
        """
        new = {text for row in rows for text in row} - self._squares.keys()
        for text in sorted(new, key=lambda text: (not is_colour(text), text)):
            self._squares[text] = self._square(text)
        width, square = max(map(len, rows)), self._squares.__getitem__
        return Board([[*map(square, row), *[Square()] * (width - len(row))] for row in rows])

    def _square(self, text: str) -> Square:
        """Return a character's square. Dots and spaces are empty, and `#` is a wall, unless the
        legend says otherwise."""
        default = "" if text.strip(". ") else "floor"
        meaning = self.legend.get(text, "wall" if text == "#" else default)
        if meaning in ("wall", "floor"):
            return Square(text, is_wall=True) if meaning == "wall" else Square()
        taken = {square.colour for square in self._squares.values()}
        preferred = [_COLOUR_BY_NAME[text.lower()]] if is_colour(text) else []
        colour = next(colour for colour in chain(preferred, count()) if colour not in taken)
        return Square(text, colour, meaning=f"{text} {meaning}" if meaning else "")


class Tree(NamedTuple):
    """The members of a chart. A root's parent is -1, and `lines[i][member]` is line `i` of that
    member's label."""

    parents: Array
    ids: Sequence[str]
    lines: Sequence[Sequence[str]]
    vacant: Array


MIN_GROUP = 3  # by default, a picture tells no sum over fewer members than this
WITHHELD = "withheld"


class Totals(NamedTuple):
    """A column's sums as a picture writes them: the sum below each member, and over everyone.
    A sum that would tell of too few members is `WITHHELD`."""

    name: str
    below: Callable[[int], str]
    in_all: str
    blanks: Callable[[int | None], int]  # counts empty cells below a member, or in all for None


class Named(NamedTuple):
    """A state that has a name and nothing else to show."""

    name: str


class Hierarchy(Protocol):
    """A tree of people or things, with columns of values for its members."""

    @property
    def tree(self) -> Tree: ...

    def find(self, name: object) -> int:
        """Return the number of the member that the user names."""

    def column(self, name: str, option: str) -> Sequence[str]:
        """Return each member's value in a column, which the user gave as this option."""

    def totals(
        self, names: str | Sequence[str] | None, min_group: int, shown: str | None
    ) -> list[Totals]:
        """Return the sums of the columns in `names`, withheld where they cover fewer than
        `min_group` members. `shown` is a column whose single values the picture also has."""


class Member(NamedTuple):
    """A state that is one member of a hierarchy, which is drawn as a chart."""

    number: int
    hierarchy: Hierarchy


Look = Spot | Board | Named | Member


def write_board(cells: list[str], columns: int) -> str:
    """Return a board as one line, with `/` between its rows, as in `12/3.`."""
    gap = " " if any(len(cell) > 1 for cell in cells) else ""
    return "/".join(gap.join(cells[top : top + columns]) for top in range(0, len(cells), columns))
