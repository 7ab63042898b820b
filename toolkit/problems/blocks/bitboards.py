"""The moves of every piece in a whole frontier at once, with a bit for each cell of the box."""

from collections.abc import Iterable

import numpy as np

from toolkit.model import Array
from toolkit.problems.blocks.layout import Anchors, Layout
from toolkit.search.packed.rules import Edges, PackedRules

CHUNK = 1 << 15  # words of bitboards that are expanded at once


class PackedBlocks(PackedRules):
    """A state is a row of words, with a byte or two for each piece's anchor.

    A bitboard takes as many 64-bit words as the box needs. Arrays of them have an axis for the
    word, one for the state and one for the piece.
    """

    is_reversible = True

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.width = layout.width
        self.metric = layout.metric
        self.cells = layout.height * layout.width
        self.words, self.count = -(-self.cells // 64), len(layout.pieces)
        self.anchor_type = np.dtype(np.uint8 if self.cells <= 256 else np.uint16)
        self.key_words = -(-self.count * self.anchor_type.itemsize // 8)
        self.families = np.array(layout.families, np.int32)
        self.ranks = self.families << 16
        cells, firsts = range(self.cells), np.unique(self.families, return_index=True)[1].tolist()
        offsets = [[y * self.width + x for y, x in piece.shape] for piece in layout.pieces]
        shapes = [sum(1 << offset for offset in offsets[piece]) for piece in firsts]
        self.covers = self._words(shape << cell for shape in shapes for cell in cells)
        self.singles = self._words(1 << cell for cell in cells)
        # For each offset from an anchor: all bits, for the pieces that have no square there.
        self.spared = {
            offset: np.array([0 if offset in own else 2**64 - 1 for own in offsets], np.uint64)
            for offset in set().union(*offsets) - {0}
        }
        self.open = self._marks([set(cells) - layout.walls])
        self.fits = self._marks(map(layout.anchors, range(self.count)))
        self.not_first = self._marks([(cell for cell in cells if cell % self.width)])
        self.across = np.array([(0, 1) in steps for steps in layout.steps], np.uint64)
        self.upright = np.array([(1, 0) in steps for steps in layout.steps], np.uint64)
        self.start = self._packed(np.array([[piece.start for piece in layout.pieces]]))
        self.chunk_size = 1 + CHUNK // self.fits.size

    def label(self, move: int) -> str:
        return self.layout.move_name(*divmod(move, self.cells))

    def unpack(self, states: Array, index: int) -> Anchors:
        return tuple(self._anchors(states)[index].tolist())

    def is_goal(self, states: Array) -> Array:
        anchors = self._anchors(states)
        met = [(anchors[:, [*goal]] == [*goal.values()]).all(axis=1) for goal in self.layout.goals]
        is_any_met: Array = np.any(met, axis=0)
        return is_any_met

    def edges(self, states: Array) -> Edges:
        tails, moves, heads = self._moves(self._anchors(states))
        return Edges(tails, moves, self._packed(heads))

    def _packed(self, anchors: Array) -> Array:
        states = np.zeros((len(anchors), self.key_words), np.uint64)
        self._anchors(states)[:] = anchors
        return states

    def _anchors(self, states: Array) -> Array:
        return states.view(self.anchor_type)[:, : self.count]

    def _moves(self, states: Array) -> tuple[Array, Array, Array]:
        """Return, for every move from some rows of anchors: the row that it leaves, its number, and
        the anchors that it reaches."""
        covered = self.covers.take(states + self.families * self.cells, axis=1)
        free = covered | (self.open & ~np.bitwise_or.reduce(covered, axis=2, keepdims=True))
        fits: Array = self.fits & free
        for offset, spared in self.spared.items():
            fits &= _down(free, offset) | spared
        here = self.singles.take(states, axis=1)
        if self.metric == "slide":
            reach = self._spread(here, fits, self.across, 0) | self._spread(
                here, fits, 0, self.upright
            )
        else:
            reach = self._spread(here, fits, self.across, self.upright)
        filled = np.flatnonzero(reach != here)
        moved = (reach.take(filled) ^ here.take(filled)).astype("<u8")
        bits = np.flatnonzero(np.unpackbits(moved.view(np.uint8), bitorder="little").view(bool))
        words, parents, pieces = (at.take(bits >> 6) for at in np.unravel_index(filled, here.shape))
        reaches = 64 * words + (bits & 63)
        leaves, children = states[parents, pieces].astype(np.int32), states.take(parents, axis=0)
        children[np.arange(len(children)), pieces] = reaches
        if self.families[-1] < self.count - 1:  # some pieces are alike
            children = np.sort(children + self.ranks, axis=1).astype(self.anchor_type)
        return parents, leaves * self.cells + reaches.astype(np.int32), children

    def _spread(
        self, reach: Array, fits: Array, across: Array | int, upright: Array | int
    ) -> Array:
        """Return the anchors within reach; `across` and `upright` are 1 for pieces that go that
        way."""
        while True:
            sideways = _up(reach, 1) & self.not_first | _down(reach & self.not_first, 1)
            vertical = _up(reach, self.width) | _down(reach, self.width)
            wider: Array = reach | (sideways * across | vertical * upright) & fits
            if self.metric == "step" or np.array_equal(wider, reach):
                return wider
            reach = wider

    def _words(self, bitboards: Iterable[int]) -> Array:
        mask, size = (1 << 64 * self.words) - 1, 8 * self.words
        data = b"".join((each & mask).to_bytes(size, "little") for each in bitboards)
        return np.frombuffer(data, "<u8").reshape(-1, self.words).T.copy()

    def _marks(self, sets: Iterable[Iterable[int]]) -> Array:
        return self._words(sum(1 << cell for cell in cells) for cells in sets)[:, None]


def _up(bits: Array, shift: int) -> Array:
    if len(bits) == 1:
        return bits << shift
    (whole, part), moved = divmod(shift, 64), np.zeros_like(bits)
    moved[whole:] = bits[: len(bits) - whole] << part
    moved[whole + 1 :] |= bits[: max(0, len(bits) - whole - 1)] >> 64 - part
    return moved


def _down(bits: Array, shift: int) -> Array:
    if len(bits) == 1:
        return bits >> shift
    (whole, part), moved = divmod(shift, 64), np.zeros_like(bits)
    moved[: len(bits) - whole] = bits[whole:] >> part
    moved[: max(0, len(bits) - whole - 1)] |= bits[whole + 1 :] << 64 - part
    return moved
