"""Which boards belong in a graph. Each search keeps its layers as sorted arrays.

Slides can be undone, and the blank changes colour on a chessboard with each one. So the
neighbours of a layer lie only in the layers just before and after it.
"""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from toolkit import progress
from toolkit.errors import TooLargeError, too_many_states
from toolkit.model import Array
from toolkit.problems.tiles.packing import Cells, Packing, find

LowerBound = Callable[[Array], Array]

MAX_SEARCHED_BOARDS = 150_000_000  # 8 bytes each, and under 4 GB with the working arrays
CHUNK = 1 << 15  # boards whose working arrays fit the processor's cache


def everything(packing: Packing, start: Cells) -> Array:
    layers = [packing.pack(start)]
    while len(layers[-1]):
        progress.report("Exploring boards", sum(map(len, layers)))
        layers.append(_fresh(packing.neighbours(layers[-1]), layers))
    return np.sort(np.concatenate(layers))


def meeting(packing: Packing, start: Cells, goal: Cells, limit: int) -> Array:
    """The boards on shortest paths, by searching from both ends until they meet."""
    sides = [packing.pack(start)], [packing.pack(goal)]
    searched = 1
    while not (met := find(sides[0][-1], sides[1][-1])[1]).any():
        layers = min(sides, key=lambda side: len(side[-1]))
        layers.append(_fresh(packing.neighbours(layers[-1]), layers))
        if not len(layers[-1]):
            return sides[0][0]
        searched += len(layers[-1])
        progress.report("Exploring boards", searched)
        if searched > limit:
            raise too_many_states(limit, "the search from both ends")
    middle = sides[1][-1][met]
    halves = (_leading_to(packing, middle, layers[:-1]) for layers in sides)
    return distinct(np.concatenate(list(halves)))


def bounded(packing: Packing, start: Cells, goal: Cells, bounds: Sequence[LowerBound]) -> Array:
    """The boards on shortest paths of a solvable puzzle, by ever longer pruned searches.

    Each bound is consistent and has the parity of the true distance, so lengths go up by two.
    """
    first, last = packing.pack(start), packing.pack(goal)
    for length in count(max(int(bound(first)[0]) for bound in bounds), 2):
        layers = [first]
        while len(layers) <= length and len(layers[-1]):
            progress.report(f"Looking for paths of {length} moves", len(layers), length)
            if sum(map(len, layers)) + 2 * len(layers[-1]) > MAX_SEARCHED_BOARDS:
                raise TooLargeError(
                    f"this board needs at least {length} moves, and the search for them passes "
                    f"its memory bound of {MAX_SEARCHED_BOARDS:,} boards. Try an easier board."
                )
            hopeful = _hopeful(packing, layers[-1], bounds, length - len(layers))
            layers.append(_fresh(hopeful, layers))
        if len(layers[-1]):
            break
    return distinct(_leading_to(packing, last, layers[:-1]))


def _hopeful(packing: Packing, layer: Array, bounds: Sequence[LowerBound], left: int) -> Array:
    """The layer's neighbours that could still reach the goal in `left` moves."""
    kept = []
    for first in range(0, len(layer), CHUNK):
        boards = packing.neighbours(layer[first : first + CHUNK])
        for bound in bounds:
            boards = boards[bound(boards) <= left]
        kept.append(boards)
    return np.concatenate(kept)


def _leading_to(packing: Packing, ends: Array, layers: list[Array]) -> Array:
    """The ends, and every board of the layers before them that leads to one."""
    found = [ends]
    for layer in reversed(layers):
        near = distinct(packing.neighbours(found[-1]))
        found.append(near[find(layer, near)[1]])
    return np.concatenate(found)


def _fresh(boards: Array, layers: list[Array]) -> Array:
    boards = distinct(boards)
    return boards[~find(layers[-2], boards)[1]] if len(layers) > 1 else boards


def distinct(boards: Array) -> Array:
    """Sorts in place; `np.unique` hashes first, which takes several times as long."""
    boards.sort()
    first = np.ones(len(boards), bool)
    first[1:] = boards[1:] != boards[:-1]
    return boards[first]
