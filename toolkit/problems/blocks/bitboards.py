"""The moves of every piece in a whole frontier at once, with a bit for each cell of the box."""

from collections.abc import Iterable
from math import inf

import numpy as np

from toolkit import progress
from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.problems.blocks.layout import Layout

MAX_CELLS = 64
CHUNK = 4096  # states expanded at once
ONE = np.uint64(1)


def explore_blocks(layout: Layout, limit: int, slack: float = inf) -> ProblemGraph:
    """Breadth first over rows of anchors, each known by its bytes, until `slack` moves past the
    nearest goal."""
    mover, count = _Mover(layout), len(layout.pieces)
    keys = [bytes(piece.start for piece in layout.pieces)]
    vertices = {keys[0]: 0}
    none = np.empty(0, np.int64)
    tails, heads, moves, goals = [none], [none], [none], []
    layer, is_solved = range(1), False
    while layer:
        states = np.frombuffer(b"".join(keys[layer.start :]), np.uint8).reshape(-1, count)
        met = [(states[:, [*goal]] == [*goal.values()]).all(axis=1) for goal in layout.goals]
        goals.append(layer.start + np.flatnonzero(np.any(met, axis=0)))
        is_solved = is_solved or len(goals[-1]) > 0
        if is_solved and (slack := slack - 1) < 0:
            break
        for first in range(0, len(states), CHUNK):
            progress.report("Exploring boards", len(keys))
            parents, move, children = mover.expand(states[first : first + CHUNK])
            found = children.view(f"V{count}").ravel().tolist()
            fresh = [key for key in dict.fromkeys(found) if key not in vertices]
            vertices.update(zip(fresh, range(len(keys), len(keys) + len(fresh)), strict=True))
            keys += fresh
            if len(keys) > limit:
                raise too_many_states(limit)
            tails.append(layer.start + first + parents)
            heads.append(np.fromiter(map(vertices.__getitem__, found), np.int64, len(found)))
            moves.append(move)
        layer = range(layer.stop, len(keys))
    used, move_numbers = np.unique(np.concatenate(moves), return_inverse=True)
    return ProblemGraph(
        size=len(keys),
        tails=np.concatenate(tails),
        heads=np.concatenate(heads),
        moves=move_numbers,
        labels=[layout.move_name(*divmod(move, MAX_CELLS)) for move in used.tolist()],
        state=lambda vertex: tuple(keys[vertex]),
        start=0,
        goals=np.concatenate(goals),
    )


class _Mover:
    """Arrays here have a row for each state and a column for each piece."""

    def __init__(self, layout: Layout) -> None:
        self.width, self.metric = layout.width, layout.metric
        cells, pieces = range(layout.height * layout.width), range(len(layout.pieces))
        offsets = [[y * self.width + x for y, x in piece.shape] for piece in layout.pieces]
        most = max(map(len, offsets))
        self.offsets = np.array([row + [0] * (most - len(row)) for row in offsets], np.uint64).T
        self.shapes = np.array([_bits(row) for row in offsets], np.uint64)
        self.open = np.uint64(_bits(set(cells) - layout.walls))
        self.inside = np.array([_bits(layout.anchors(piece)) for piece in pieces], np.uint64)
        self.across = np.array([(0, 1) in steps for steps in layout.steps], np.uint64)
        self.upright = np.array([(1, 0) in steps for steps in layout.steps], np.uint64)
        self.not_first = np.uint64(_bits(cell for cell in cells if cell % self.width))
        self.family_keys = np.array(layout.families, np.uint16) << 8

    def expand(self, states: Array) -> tuple[Array, Array, Array]:
        """For every move: the state that it leaves, its number, and the state that it reaches."""
        anchors = states.astype(np.uint64)
        covered = self.shapes << anchors
        free = covered | (self.open & ~np.bitwise_or.reduce(covered, axis=1, keepdims=True))
        fits = self.inside & free
        for offset in self.offsets[1:]:
            fits &= free >> offset
        here = ONE << anchors
        if self.metric == "slide":
            reach = self._spread(here, fits, self.across, 0) | self._spread(
                here, fits, 0, self.upright
            )
        else:
            reach = self._spread(here, fits, self.across, self.upright)
        reach = np.bitwise_xor(reach, here)
        parents, pieces = np.nonzero(reach)
        bits = np.unpackbits(reach[parents, pieces].astype("<u8").view(np.uint8), bitorder="little")
        which, reaches = np.divmod(np.flatnonzero(bits.view(bool)), MAX_CELLS)
        parents, pieces = parents[which], pieces[which]
        children = states[parents]
        leaves = states[parents, pieces].astype(np.int64)
        children[np.arange(len(children)), pieces] = reaches
        children = np.sort(children + self.family_keys, axis=1).astype(np.uint8)
        return parents, leaves * MAX_CELLS + reaches, children

    def _spread(
        self, reach: Array, fits: Array, across: Array | int, upright: Array | int
    ) -> Array:
        """The anchors within reach; `across` and `upright` are 1 for pieces that go that way."""
        while True:
            sideways = reach << 1 & self.not_first | (reach & self.not_first) >> 1
            vertical = reach << self.width | reach >> self.width
            wider: Array = reach | (sideways * across | vertical * upright) & fits
            if self.metric == "step" or np.array_equal(wider, reach):
                return wider
            reach = wider


def _bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
