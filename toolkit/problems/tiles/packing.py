"""Boards as integers, so that a whole frontier slides in a few numpy calls.

Each cell is a field of `bits` bits, cell 0 lowest, that holds its tile's number; the blank is 0:

    .RB/RBB  ->  01 01 10 | 01 10 00      with B = 01 and R = 10

Boards of over 64 bits are Python integers in object arrays, and the same code serves them.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from toolkit.model import Array, ProblemGraph
from toolkit.problems.boards import BLANK

Cells = tuple[str, ...]

SLIDES = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}  # the tile's rows and columns


class Packing:
    def __init__(self, board: Cells, width: int) -> None:
        self.tiles = [BLANK, *sorted(set(board) - {BLANK})]
        self.size = len(board)
        self.height = len(board) // width
        self.width = width
        self.bits = max(1, (len(self.tiles) - 1).bit_length())
        self.field = (1 << self.bits) - 1
        self.dtype = np.dtype(np.uint64 if self.bits * self.size <= 64 else object)
        # For each slide: the low bit of every cell where the blank allows it, and the shift.
        self._slides = [
            (self._low_bits(down, right), (down * width + right) * self.bits)
            for down, right in SLIDES.values()
        ]

    def pack(self, board: Cells) -> Array:
        fields = (self.tiles.index(tile) << at * self.bits for at, tile in enumerate(board))
        return np.array([sum(fields)], self.dtype)

    def unpack(self, packed: int) -> Cells:
        return tuple(self.tiles[packed >> at * self.bits & self.field] for at in range(self.size))

    def slide(self, boards: Array) -> Iterator[tuple[Array, Array]]:
        """Give, for each of SLIDES, the indexes of the boards that allow it and what they
        become."""
        filled = boards
        for bit in range(1, self.bits):
            filled = filled | boards >> bit
        for allowed, shift in self._slides:
            blanks = ~filled & allowed
            able = np.flatnonzero(blanks)
            before = boards[able]
            tiles = before & _shifted(blanks[able], -shift) * self.field
            yield able, before ^ tiles ^ _shifted(tiles, shift)

    def neighbours(self, boards: Array) -> Array:
        return np.concatenate([after for _, after in self.slide(boards)])

    def graph(self, boards: Array, start: Cells, goals: Sequence[Cells]) -> ProblemGraph:
        """Return the graph of these boards, which must be sorted, with every move between two of
        them."""
        tails, heads = [], []
        for able, after in self.slide(boards):
            places, present = find(boards, after)
            tails.append(able[present])
            heads.append(places[present])
        ends, reached = find(boards, np.concatenate([*map(self.pack, goals)]))
        return ProblemGraph(
            size=len(boards),
            tails=np.concatenate(tails),
            heads=np.concatenate(heads),
            moves=np.repeat(np.arange(len(SLIDES), dtype=np.int8), list(map(len, tails))),
            labels=list(SLIDES),
            state=lambda vertex: self.unpack(int(boards[vertex])),
            start=int(boards.searchsorted(self.pack(start))[0]),
            goals=ends[reached],
        )

    def _low_bits(self, down: int, right: int) -> int:
        return sum(
            1 << (row * self.width + column) * self.bits
            for row, column in product(range(self.height), range(self.width))
            if 0 <= row - down < self.height and 0 <= column - right < self.width
        )


def find(boards: Array, wanted: Array) -> tuple[Array, Array]:
    """Return where each wanted board stands among sorted boards, and whether it is there at all."""
    places = np.minimum(boards.searchsorted(wanted), len(boards) - 1)
    return places, boards[places] == wanted


def _shifted(values: Array, shift: int) -> Array:
    return values << shift if shift >= 0 else values >> -shift
