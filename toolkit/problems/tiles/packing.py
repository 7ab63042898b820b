"""Boards as integers, so that a whole frontier slides in a few numpy calls.

Each cell is a field of `bits` bits, cell 0 lowest, that holds its tile's number; the blank is 0:

    .RB/RBB  ->  01 01 10 | 01 10 00      with B = 01 and R = 10

Boards of over 64 bits are Python integers in object arrays, and the same code serves them.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from toolkit.model import Array
from toolkit.search.packed.rules import Edges, PackedRules

Cells = tuple[str, ...]

SLIDES = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}  # (down, right) of the tile
BLANK = "."


class PackedTiles(PackedRules):
    is_reversible = True
    is_bipartite = True  # since the blank changes colour on a chessboard with each slide
    chunk_size = 1 << 15
    goals: Array

    def __init__(self, board: Cells, goals: Sequence[Cells], width: int) -> None:
        self.tiles = [BLANK, *sorted(set(board) - {BLANK})]
        self.size = len(board)
        self.height = len(board) // width
        self.width = width
        self.bits = max(1, (len(self.tiles) - 1).bit_length())
        self.cell_mask = (1 << self.bits) - 1
        self.dtype = np.dtype(np.uint64 if self.bits * self.size <= 64 else object)
        # For each slide: the low bit of every cell where the blank allows it, and the shift.
        self._slides = [
            (self._blank_cells_for(down, right), (down * width + right) * self.bits)
            for down, right in SLIDES.values()
        ]
        self.start, self.goals = self.pack([board]), self.pack(goals)
        if self.dtype == object:
            self.chunk_size = 1 + (1 << 20) // self.size

    def pack(self, boards: Sequence[Cells]) -> Array:
        """Return an integer for each board, with each cell's tile number in that cell's bits."""
        numbers = {tile: number for number, tile in enumerate(self.tiles)}
        packed = [
            sum(numbers[tile] << cell * self.bits for cell, tile in enumerate(board))
            for board in boards
        ]
        return np.array(packed, self.dtype)

    def unpack(self, states: Array, index: int) -> Cells:
        packed = states.item(index)
        return tuple(
            self.tiles[packed >> cell * self.bits & self.cell_mask] for cell in range(self.size)
        )

    def label(self, move: int) -> str:
        return [*SLIDES][move]

    def edges(self, states: Array) -> Edges:
        tails, heads = zip(*self._slide(states), strict=True)
        moves = np.repeat(np.arange(len(SLIDES), dtype=np.int8), [*map(len, tails)])
        return Edges(np.concatenate(tails), moves, np.concatenate(heads))

    def successors(self, states: Array) -> Array:
        return np.concatenate([after for _, after in self._slide(states)])

    def _slide(self, boards: Array) -> Iterator[tuple[Array, Array]]:
        """Yield, for each of SLIDES, the indexes of the boards that allow it, and the new
        boards."""
        occupied = boards  # the low bit of each cell becomes 1 unless it is the blank
        for bit in range(1, self.bits):
            occupied = occupied | boards >> bit
        empty = ~occupied
        for allowed, shift in self._slides:
            blanks = empty & allowed
            (movable,) = (blanks != 0).nonzero()
            before = boards.take(movable)
            # Mask out the tile beside each blank, and move it there.
            tiles = before & _shifted(blanks.take(movable), -shift) * self.cell_mask
            yield movable, before ^ tiles ^ _shifted(tiles, shift)

    def _blank_cells_for(self, down: int, right: int) -> int:
        """Return a mask with the low bit of each cell that a tile can enter by sliding this way.
        For a slide down, those are all but the top row."""
        return sum(
            1 << (row * self.width + column) * self.bits
            for row, column in product(range(self.height), range(self.width))
            if 0 <= row - down < self.height and 0 <= column - right < self.width
        )


def _shifted(values: Array, shift: int) -> Array:
    return values << shift if shift >= 0 else values >> -shift
