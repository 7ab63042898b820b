"""What stays the same through a game of blocks: the box, and the shapes of the pieces."""

from itertools import groupby
from typing import NamedTuple

Anchors = tuple[int, ...]  # a state: each piece's first cell, in reading order

STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Piece(NamedTuple):
    name: str
    shape: tuple[tuple[int, int], ...]  # rows and columns from its first cell
    start: int
    is_named: bool  # by a goal


class Layout:
    """The box, the pieces and the goals of a puzzle. A piece's *anchor* is its first cell.

    Pieces of one shape form a family, unless the goal names them. Within a family the anchors are
    kept sorted, which is what makes its pieces interchangeable.
    """

    def __init__(
        self,
        height: int,
        width: int,
        walls: frozenset[int],
        pieces: list[Piece],
        goals: list[dict[str, int]],
        lengthwise: bool,
        metric: str,
    ) -> None:
        self.height, self.width, self.walls, self.metric = height, width, walls, metric
        self.pieces = sorted(pieces, key=lambda piece: (_family(piece), piece.start))
        numbers = {piece.name: number for number, piece in enumerate(self.pieces)}
        self.goals = [{numbers[name]: anchor for name, anchor in goal.items()} for goal in goals]
        self.families = [
            family
            for family, (_, members) in enumerate(groupby(self.pieces, _family))
            for _ in members
        ]
        # With `lengthwise`, a piece moves only along the line of its first two cells.
        self.steps = [
            [step for step in STEPS if not lengthwise or abs(step[0]) == piece.shape[1][0]]
            for piece in self.pieces
        ]

    def cover(self, piece: int, row: int, column: int) -> set[int] | None:
        """Return the cells under a piece anchored there, or None if it would leave the box."""
        squares = [(row + down, column + right) for down, right in self.pieces[piece].shape]
        if all(0 <= y < self.height and 0 <= x < self.width for y, x in squares):
            return {y * self.width + x for y, x in squares}
        return None

    def anchors(self, piece: int) -> list[int]:
        """Return every anchor at which a piece lies within the box."""
        downs, rights = zip(*self.pieces[piece].shape, strict=True)
        columns = range(-min(rights), self.width - max(rights))
        return [y * self.width + x for y in range(self.height - max(downs)) for x in columns]

    def move_name(self, source: int, target: int) -> str:
        return "-".join(
            f"r{cell // self.width + 1}c{cell % self.width + 1}" for cell in (source, target)
        )


def _family(piece: Piece) -> tuple[object, ...]:
    """Return a sort key that interchangeable pieces share. A piece that a goal names has a key
    of its own, and comes first."""
    return not piece.is_named, piece.name if piece.is_named else "", piece.shape
