"""The moves of every piece in a whole frontier at once, with a bit for each cell of the box.

A *bitboard* is such a set of cells. A piece's *anchor* is its first cell in reading order. Pieces
that are interchangeable form a *family*, within which a state keeps the anchors sorted.
"""

from collections.abc import Iterable

import numpy as np

from toolkit.model import Array
from toolkit.problems.blocks.layout import Anchors, Layout
from toolkit.search.packed.rules import Edges, PackedRules

WORDS_AT_ONCE = 1 << 15  # words of bitboards that are expanded at once


class PackedBlocks(PackedRules):
    """The rules on packed states: rows of words, with a byte or two for each piece's anchor.

    A bitboard takes as many 64-bit words as the box needs. Arrays of them have an axis for the
    word, one for the state and one for the piece.
    """

    is_reversible = True

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.width = layout.width
        self.cells = layout.height * layout.width
        self.words, self.piece_count = -(-self.cells // 64), len(layout.pieces)
        self.anchor_type = np.dtype(np.uint8 if self.cells <= 256 else np.uint16)
        self.key_words = -(-self.piece_count * self.anchor_type.itemsize // 8)
        self.families = np.array(layout.families, np.int32)
        # Added to a state's anchors, these let one sort order each family apart from the others.
        self.family_offsets = self.families << 16
        cells, first_of_family = (
            range(self.cells),
            np.unique(self.families, return_index=True)[1].tolist(),
        )
        offsets = [[y * self.width + x for y, x in piece.shape] for piece in layout.pieces]
        shapes = [sum(1 << offset for offset in offsets[piece]) for piece in first_of_family]
        # Column `family * cells + anchor` has the cells under such a piece at that anchor.
        self.covers = self._to_words(shape << cell for shape in shapes for cell in cells)
        self.cell_bits = self._to_words(1 << cell for cell in cells)
        # For each offset from an anchor: all bits, for the pieces that have no square there.
        self.no_square_at = {
            offset: np.array(
                [0 if offset in used else 2**64 - 1 for used in offsets],
                np.uint64,
            )
            for offset in set().union(*offsets) - {0}
        }
        self.open = self._bitboards([set(cells) - layout.walls])
        self.fits = self._bitboards(map(layout.anchors, range(self.piece_count)))
        self.not_left_edge = self._bitboards([(cell for cell in cells if cell % self.width)])
        self.horizontal = np.array([(0, 1) in steps for steps in layout.steps], np.uint64)
        self.vertical = np.array([(1, 0) in steps for steps in layout.steps], np.uint64)
        self.start = self._pack(np.array([[piece.start for piece in layout.pieces]]))
        self.chunk_size = 1 + WORDS_AT_ONCE // self.fits.size

    def label(self, move: int) -> str:
        return self.layout.move_name(*divmod(move, self.cells))

    def unpack(self, states: Array, index: int) -> Anchors:
        return tuple(self._anchors(states)[index].tolist())

    def is_goal(self, states: Array) -> Array:
        """Return a mask of the states in which, for some goal, each piece that it names is at
        its anchor."""
        anchors = self._anchors(states)
        met = [(anchors[:, [*goal]] == [*goal.values()]).all(axis=1) for goal in self.layout.goals]
        is_any_met: Array = np.any(met, axis=0)
        return is_any_met

    def edges(self, states: Array) -> Edges:
        """Return every move of every piece from these states. A move's tail is an index into
        `states`, and its number is `old anchor * cells + new anchor`."""
        anchors = self._anchors(states)
        # Find the anchors at which each piece would fit, with the others where they are.
        covered = self.covers.take(anchors + self.families * self.cells, axis=1)
        free = covered | (self.open & ~np.bitwise_or.reduce(covered, axis=2, keepdims=True))
        fits: Array = self.fits & free
        for offset, no_square_at in self.no_square_at.items():
            fits &= _shift_right(free, offset) | no_square_at
        # Spread from its own anchor through those.
        here = self.cell_bits.take(anchors, axis=1)
        if self.layout.metric == "slide":
            reach = self._flood_fill(here, fits, self.horizontal, 0) | self._flood_fill(
                here, fits, 0, self.vertical
            )
        else:
            reach = self._flood_fill(here, fits, self.horizontal, self.vertical)
        # Each other anchor that it reaches is a move. Move i takes the piece pieces[i] of the state
        # tails[i] from the anchor sources[i] to targets[i].
        changed_words = np.flatnonzero(reach != here)
        moved = (reach.take(changed_words) ^ here.take(changed_words)).astype("<u8")
        bits = np.flatnonzero(np.unpackbits(moved.view(np.uint8), bitorder="little").view(bool))
        words, tails, pieces = (
            axis.take(bits >> 6) for axis in np.unravel_index(changed_words, here.shape)
        )
        targets = 64 * words + (bits & 63)
        sources, after = anchors[tails, pieces].astype(np.int32), anchors.take(tails, axis=0)
        after[np.arange(len(after)), pieces] = targets
        if self.families[-1] < self.piece_count - 1:  # sort the anchors within each family
            after = np.sort(after + self.family_offsets, axis=1).astype(self.anchor_type)
        return Edges(tails, sources * self.cells + targets.astype(np.int32), self._pack(after))

    def _pack(self, anchors: Array) -> Array:
        states = np.zeros((len(anchors), self.key_words), np.uint64)
        self._anchors(states)[:] = anchors
        return states

    def _anchors(self, states: Array) -> Array:
        """Return a writable view of the states, with a row for each and a column for each piece."""
        return states.view(self.anchor_type)[:, : self.piece_count]

    def _flood_fill(
        self, reach: Array, fits: Array, horizontal: Array | int, vertical: Array | int
    ) -> Array:
        """Return the anchors within reach. `horizontal` and `vertical` are 1 for the pieces that
        may move in that direction, and 0 for the others."""
        while True:
            sideways = _shift_left(reach, 1) & self.not_left_edge | _shift_right(
                reach & self.not_left_edge, 1
            )
            up_or_down = _shift_left(reach, self.width) | _shift_right(reach, self.width)
            wider: Array = reach | (sideways * horizontal | up_or_down * vertical) & fits
            if self.layout.metric == "step" or np.array_equal(wider, reach):
                return wider
            reach = wider

    def _to_words(self, bitboards: Iterable[int]) -> Array:
        """Split integers into 64-bit words, with a column for each integer and its lowest word
        first."""
        mask, size = (1 << 64 * self.words) - 1, 8 * self.words
        data = b"".join((board & mask).to_bytes(size, "little") for board in bitboards)
        return np.frombuffer(data, "<u8").reshape(-1, self.words).T.copy()

    def _bitboards(self, sets: Iterable[Iterable[int]]) -> Array:
        """Return a bitboard for each set of cells, shaped (words, 1, sets) to broadcast over
        states."""
        return self._to_words(sum(1 << cell for cell in cells) for cells in sets)[:, None]


def _shift_left(bits: Array, shift: int) -> Array:
    """Return `bits << shift` for bitboards whose words lie along the first axis, lowest first.
    Bits carry from each word into the next."""
    if len(bits) == 1:
        return bits << shift
    (whole, part), moved = divmod(shift, 64), np.zeros_like(bits)
    moved[whole:] = bits[: len(bits) - whole] << part
    moved[whole + 1 :] |= bits[: max(0, len(bits) - whole - 1)] >> 64 - part
    return moved


def _shift_right(bits: Array, shift: int) -> Array:
    """Return `bits >> shift` for bitboards whose words lie along the first axis, lowest first.
    Bits carry from each word into the one before."""
    if len(bits) == 1:
        return bits >> shift
    (whole, part), moved = divmod(shift, 64), np.zeros_like(bits)
    moved[: len(bits) - whole] = bits[whole:] >> part
    moved[: max(0, len(bits) - whole - 1)] |= bits[whole + 1 :] << 64 - part
    return moved
