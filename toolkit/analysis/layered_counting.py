"""Counts paths with one numpy call for each layer of a DAG.

Where every move costs 1, the vertices at one distance form a layer, and every edge leads to the
next. That is much quicker than a loop in Python, provided that the layers are wide.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from toolkit.model import Array, ProblemGraph

# Python's own integers are quicker for narrow layers, and for the long counts of a deep DAG.
MIN_MEAN_WIDTH, MAX_DEPTH = 200, 2500
CAP = 2**31 - 1


class LayeredDag(NamedTuple):
    """A DAG whose edges are sorted into layers, by the distance of their tails from the start."""

    size: int
    tails: Array
    heads: Array
    layers: list[slice]  # of the edges

    @classmethod
    def if_worthwhile(cls, graph: ProblemGraph, tails: Array, heads: Array) -> "LayeredDag | None":
        """Make the layers from tight edges that come in order from the start outwards. Return None
        if moves have costs, or if the layers are too narrow or too many."""
        if graph.costs is not None or not len(tails):
            return None
        depth = int(graph.distances[heads[-1]])
        if depth > min(MAX_DEPTH, len(tails) // MIN_MEAN_WIDTH):
            return None
        depths = graph.distances[tails]
        ends = depths.searchsorted(np.arange(depth + 1, dtype=depths.dtype)).tolist()
        return cls(graph.size, tails, heads, [slice(*each) for each in pairwise(ends)])

    def reversed(self) -> "LayeredDag":
        return LayeredDag(self.size, self.heads, self.tails, self.layers[::-1])

    def counts(self, sources: Array, targets: Array) -> tuple[list[int], Array, int | None]:
        """Count the paths from the sources. Return the targets' exact counts, even beyond 64 bits;
        every vertex's count, lowered to `CAP`; and `CAP`, or None if no count reached it.

        As in long addition, each pass gives one more digit of every count. A digit has as many
        bits as leave room for the sum over a layer's edges.
        """
        bits = 62 - max(edges.stop - edges.start for edges in self.layers).bit_length()
        sums, digit_mask = np.zeros(self.size, np.int64), (1 << bits) - 1
        sums[sources] = 1
        exact = np.zeros(len(targets), object)
        shift = 0
        capped = np.zeros(self.size, np.int32)
        while sums.any():
            for layer in self.layers:
                # Pass on only the low digit. The rest stays at its vertex as the carry for the next
                # pass.
                np.add.at(sums, self.heads[layer], sums.take(self.tails[layer]) & digit_mask)
            exact += (sums[targets] & digit_mask).astype(object) << shift
            if shift:  # a count with a second digit is above the cap
                capped[sums > 0] = CAP
            else:
                np.minimum(sums, CAP, out=capped, casting="unsafe")
            sums >>= bits
            shift += bits
        return exact.tolist(), capped, CAP if capped.max() == CAP else None

    def first_paths(self, move_ranks: Array) -> tuple[Array, Array]:
        """Return two arrays by vertex. A vertex's *first path* is the first of the paths to it
        in the order of the labels.

        The first array ranks the vertices of each layer by those paths, and the second has the
        index of the edge that ends each. `move_ranks[e]` is the rank of edge e's label among all
        the labels.
        """
        ranks, parent_edges = np.zeros((2, self.size), np.int64)
        label_count = int(move_ranks.max()) + 1
        for layer in self.layers:
            heads = self.heads[layer]
            # An edge's key encodes (rank of its tail, rank of its label). The least key into each
            # head wins, and the winners in order give the new ranks.
            keys = ranks.take(self.tails[layer]) * label_count + move_ranks[layer]
            ranks[heads] = keys
            np.minimum.at(ranks, heads, keys)
            (winners,) = (ranks.take(heads) == keys).nonzero()
            winners = winners.take(keys.take(winners).argsort())
            ranks[heads.take(winners)] = np.arange(len(winners))
            parent_edges[heads.take(winners)] = layer.start + winners
        return ranks, parent_edges
