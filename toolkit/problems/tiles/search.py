"""Which boards belong in a graph. Each search keeps its layers as sorted arrays.

Slides can be undone, and the blank changes colour on a chessboard with each one. So the
neighbours of a layer lie only in the layers just before and after it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from toolkit import progress
from toolkit.errors import TooLargeError, too_many_states
from toolkit.model import Array
from toolkit.problems.tiles.packing import Cells, Packing, find
from toolkit.search.arrays import distinct

LowerBound = Callable[[Array], Array]

MAX_SEARCHED_BOARDS = 150_000_000  # 8 bytes each, and under 4 GB with the working arrays
CHUNK = 1 << 15  # boards whose working arrays fit the processor's cache


def everything(packing: Packing, start: Cells) -> Array:
    layers = [packing.pack(start)]
    while len(layers[-1]):
        progress.report("Exploring boards", sum(map(len, layers)))
        layers.append(_fresh(packing.neighbours(layers[-1]), layers))
    return np.sort(np.concatenate(layers))


def meeting(packing: Packing, start: Cells, goal: Cells, slack: int, limit: int) -> Array:
    """Return the boards on paths within a slack, by searching from both ends until they meet, and
    then that much further."""
    sides = [packing.pack(start)], [packing.pack(goal)]
    searched = 1
    has_met = np.array_equal(sides[0][0], sides[1][0])
    to_go = slack
    while not has_met or to_go:
        layers = min(sides, key=lambda side: len(side[-1]))
        layers.append(_fresh(packing.neighbours(layers[-1]), layers))
        if not len(layers[-1]):
            return np.concatenate(layers) if has_met else sides[0][0]
        if has_met:
            to_go -= 1
        else:
            has_met = len(_among(sides[1][-1], sides[0][-1:])) > 0
        searched += len(layers[-1])
        progress.report("Exploring boards", searched)
        if searched > limit:
            raise too_many_states(limit, "the search from both ends")
    middle = _among(np.concatenate(sides[1][-slack - 1 :]), sides[0][-slack - 1 :])
    halves = (_leading_to(packing, middle, layers, slack) for layers in sides)
    return distinct(np.concatenate(list(halves)))


def bounded(
    packing: Packing, start: Cells, goal: Cells, slack: int, bounds: Sequence[LowerBound]
) -> Array:
    """Return the boards on paths within a slack, of a solvable puzzle, by ever longer pruned
    searches.

    Each bound has the parity of the true distance, so lengths go up by two.
    """
    first, last = packing.pack(start), packing.pack(goal)
    length = max(int(bound(first)[0]) for bound in bounds)
    layers = _layers_within(packing, first, bounds, length)
    while not len(layers[-1]):
        length += 2
        layers = _layers_within(packing, first, bounds, length)
    if slack:
        layers = _layers_within(packing, first, bounds, length + slack)
    return distinct(_leading_to(packing, last, layers, slack))


def _layers_within(
    packing: Packing, first: Array, bounds: Sequence[LowerBound], length: int
) -> list[Array]:
    """Give the boards that could lie on a path of that length, by their distance from the start."""
    layers = [first]
    while len(layers) <= length:
        progress.report(f"Looking for paths of {length} moves", len(layers), length)
        if sum(map(len, layers)) + 2 * len(layers[-1]) > MAX_SEARCHED_BOARDS:
            raise TooLargeError(
                f"this board needs at least {length} moves, and the search for them passes "
                f"its memory bound of {MAX_SEARCHED_BOARDS:,} boards. Try an easier board."
            )
        layers.append(_fresh(_hopeful(packing, layers[-1], bounds, length - len(layers)), layers))
    return layers


def _hopeful(packing: Packing, layer: Array, bounds: Sequence[LowerBound], left: int) -> Array:
    """Return the layer's neighbours that could still reach the goal in `left` moves."""
    kept = [layer[:0]]
    for first in range(0, len(layer), CHUNK):
        boards = packing.neighbours(layer[first : first + CHUNK])
        for bound in bounds:
            boards = boards[bound(boards) <= left]
        kept.append(boards)
    return np.concatenate(kept)


def _leading_to(packing: Packing, ends: Array, layers: list[Array], slack: int) -> Array:
    """Return the ends, and each board from which one is reached by the time of the last layer."""
    found = [ends]
    for last in reversed(range(len(layers) - 1)):
        near = distinct(packing.neighbours(found[-1]))
        found.append(_among(near, layers[max(0, last - slack) : last + 1]))
    return np.concatenate(found)


def _among(boards: Array, layers: list[Array]) -> Array:
    return np.concatenate(
        [boards[:0], *(boards[find(layer, boards)[1]] for layer in layers if len(layer))]
    )


def _fresh(boards: Array, layers: list[Array]) -> Array:
    boards = distinct(boards)
    return boards[~find(layers[-2], boards)[1]] if len(layers) > 1 and len(boards) else boards
