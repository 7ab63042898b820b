"""Finds where two neighbouring moves of a path can change places."""

from typing import NamedTuple

import numpy as np

from toolkit.search.arrays import Array, concatenated_ranges

PAIRS_AT_ONCE = 1 << 18


class Swaps(NamedTuple):
    """Squares of edges: `first` and then `second` lead to the same state as `other_first` and then
    `other_second` do, by the same two moves in the other order."""

    first: Array
    second: Array
    other_first: Array
    other_second: Array


def find_swaps(tails: Array, moves: Array, heads: Array, most_pairs: int) -> Swaps | None:
    """Return the swaps of a DAG whose edges are sorted by tail and then by move. Return None if
    too many pairs of moves would have to be tried."""
    move_count = int(moves.max(initial=0)) + 1
    # `keys[e]` encodes (tail, move) of edge e. The keys are sorted, so bisection finds an edge.
    keys = tails * move_count + moves
    # Each swap is found from the order that has the lower move first. So edge e is tried
    # with the `followers[e]` edges from `begins[e]` on, which leave its head by a higher move.
    begins = keys.searchsorted(heads * move_count + moves, side="right")
    ends = np.bincount(tails, minlength=heads.max(initial=0) + 1).cumsum().take(heads)
    followers = np.where(_has_several_heads(moves, heads), ends - begins, 0)
    if (pairs := int(followers.sum())) > most_pairs:
        return None

    def edges_with_same_move(edges: Array, vertices: Array) -> tuple[Array, Array]:
        """For each i, look for an edge that leaves `vertices[i]` by the same move as `edges[i]`.
        Return the indexes i for which there is one, and the edges that were found."""
        sought_keys = vertices * move_count + moves.take(edges)
        positions = keys.searchsorted(sought_keys)
        (matches,) = (keys.take(positions, mode="clip") == sought_keys).nonzero()
        return matches, positions.take(matches)

    squares = []
    for edges in np.array_split(np.arange(len(keys)), 1 + pairs // PAIRS_AT_ONCE):
        # For each i, `first[i]` and then `second[i]` is a path of two edges.
        first, second = (
            edges.repeat(followers[edges]),
            concatenated_ranges(begins[edges], followers[edges]),
        )
        # Keep the pairs whose moves can also be made in the other order, and end at the same state.
        kept, other_first = edges_with_same_move(second, tails.take(first))
        first, second = first.take(kept), second.take(kept)
        kept, other_second = edges_with_same_move(first, heads.take(other_first))
        square = np.array([first[kept], second[kept], other_first[kept], other_second], np.int32)
        squares.append(square.compress(heads.take(square[1]) == heads.take(square[3]), axis=1))
    return Swaps(*np.concatenate(squares, axis=1))


def _has_several_heads(moves: Array, heads: Array) -> Array:
    """Return a mask of the edges whose move also leads elsewhere. One that always ends at the same
    state, as on a network, cannot be both the first and the second of a swap."""
    # Note any one head for each move, and then see which moves have an edge with another.
    one_head = np.zeros(moves.max(initial=0) + 1, heads.dtype)
    one_head[moves] = heads
    varies = np.zeros(len(one_head), bool)
    varies[moves[one_head[moves] != heads]] = True
    return varies.take(moves)
