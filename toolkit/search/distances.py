"""Shortest distances in a graph of arrays: by igraph, or in Python where igraph would round."""

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import inf

import numpy as np
from igraph import Graph

from toolkit import progress
from toolkit.search.arrays import Array, IndexesByKey, directed_graph
from toolkit.type_names import Distance

# igraph is quicker with several sources in one call, but a call cannot be interrupted.
DISTANCES_AT_ONCE, EDGES_AT_ONCE = 200_000, 10_000_000


class DistanceFinder:
    """Finds distances with igraph, and caches its graph, which is slow to build."""

    def __init__(self, size: int, tails: Array, heads: Array) -> None:
        self.size, self.tails, self.heads = size, tails, heads

    @cached_property
    def directed(self) -> Graph:
        return directed_graph(self.size, self.tails, self.heads)

    @cached_property
    def leaving(self) -> IndexesByKey:
        """A function that gives the indexes of the edges that leave a vertex."""
        return IndexesByKey(self.tails, self.size)

    def distances(self, vertex: int | None, weights: Array | None, mode: str) -> Array:
        """Return the distances from a vertex if `mode` is "out", and to it if that is "in"."""
        graph, costs = self._graph_and_weights(weights)
        (row,) = graph.distances(vertex, weights=costs, mode=mode)
        return np.fromiter(row, float, len(row))

    def matrix(self, sources: list[int], targets: list[int], weights: Array | None) -> Array:
        """Return the distances from each source to each of some distinct targets."""
        graph, costs = self._graph_and_weights(weights)
        matrix = np.empty((len(sources), len(targets)))
        most_for_memory = DISTANCES_AT_ONCE // max(1, len(targets))
        batch_size = max(1, min(most_for_memory, EDGES_AT_ONCE // max(1, len(self.tails))))
        for first in range(0, len(sources), batch_size):
            progress.report("Searching from each origin", first, len(sources))
            rows = graph.distances(sources[first : first + batch_size], targets, costs)
            for index, row in enumerate(rows, first):
                matrix[index] = np.fromiter(row, float, len(row))
        return matrix

    def _graph_and_weights(self, weights: Array | None) -> tuple[Graph, memoryview | None]:
        """Return igraph's graph, undirected if that gives the same distances, and its weights."""
        half = len(self.tails) // 2
        is_same_both_ways = weights is None or np.array_equal(weights[:half], weights[half:])
        if is_same_both_ways and self._undirected:
            graph, weights = self._undirected, None if weights is None else weights[:half]
        else:
            graph = self.directed
        if weights is None or not len(weights):
            return graph, None
        return graph, weights.astype(float, copy=False).data

    @cached_property
    def _undirected(self) -> Graph | None:
        """The undirected graph, if the second half of the edges is the first half reversed."""
        half = len(self.tails) // 2
        tails, heads = self.tails[:half], self.heads[:half]
        if np.array_equal(tails, self.heads[half:]) and np.array_equal(heads, self.tails[half:]):
            return Graph(self.size, zip(tails.data, heads.data, strict=True))
        return None


def exact_distances(
    size: int, tails: Array, heads: Array, weights: Array, sources: Sequence[int]
) -> Array:
    """Return each vertex's distance from the nearest source, or `inf` if none reaches it.

    Edge i leads from `tails[i]` to `heads[i]`, and costs `weights[i]`. This is Dijkstra's search
    on Python integers, which add exactly where igraph would round.
    """
    leaving, head_list, costs = IndexesByKey(tails, size), heads.tolist(), weights.tolist()
    distances: list[Distance] = [inf] * size
    heap = [(0, source) for source in sorted(sources)]
    for source in sources:
        distances[source] = 0
    while heap:
        distance, tail = heappop(heap)
        if distance > distances[tail]:
            continue
        for edge in leaving(tail):
            head, total = head_list[edge], distance + costs[edge]
            if total < distances[head]:
                distances[head] = total
                heappush(heap, (total, head))
    return np.array(distances, dtype=object)
