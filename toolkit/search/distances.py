"""The distances along some edges: by igraph, or in Python where igraph would round."""

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush
from math import inf
from typing import Any

import numpy as np
from igraph import Graph

from toolkit import progress
from toolkit.search.arrays import Array, Groups, directed_graph

# igraph is quicker with several sources in one call, but a call cannot be interrupted.
DISTANCES_AT_ONCE, EDGES_AT_ONCE = 200_000, 10_000_000


class Searcher:
    """Holds igraph's graph of the edges, and their index, which are slow to build."""

    def __init__(self, size: int, tails: Array, heads: Array) -> None:
        self.size, self.tails, self.heads = size, tails, heads

    @cached_property
    def directed(self) -> Graph:
        return directed_graph(self.size, self.tails, self.heads)

    @cached_property
    def leaving(self) -> Groups:
        return Groups(self.tails, self.size)

    def distances(self, vertex: int | None, weights: Array | None, mode: str) -> Array:
        """Return the distances from a vertex if `mode` is "out", and to it if that is "in"."""
        graph, costs = self._with_costs(weights)
        (row,) = graph.distances(vertex, weights=costs, mode=mode)
        return np.fromiter(row, float, len(row))

    def matrix(self, sources: list[int], targets: list[int], weights: Array | None) -> Array:
        """Return the distances from each source to each of some distinct targets."""
        graph, costs = self._with_costs(weights)
        found = np.empty((len(sources), len(targets)))
        at_once = max(
            1,
            min(
                DISTANCES_AT_ONCE // max(1, len(targets)), EDGES_AT_ONCE // max(1, len(self.tails))
            ),
        )
        for first in range(0, len(sources), at_once):
            progress.report("Searching from each origin", first, len(sources))
            rows = graph.distances(sources[first : first + at_once], targets, costs)
            for at, row in enumerate(rows, first):
                found[at] = np.fromiter(row, float, len(row))
        return found

    def _with_costs(self, weights: Array | None) -> tuple[Graph, memoryview | None]:
        """Return the smallest graph that serves, and these weights for its edges."""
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
        """A graph of half the size, if the later edges are the earlier ones turned round."""
        half = len(self.tails) // 2
        tails, heads = self.tails[:half], self.heads[:half]
        if np.array_equal(tails, self.heads[half:]) and np.array_equal(heads, self.tails[half:]):
            return Graph(self.size, zip(tails.data, heads.data, strict=True))
        return None


def exact_distances(
    size: int, tails: Array, heads: Array, weights: Array, sources: Sequence[Any]
) -> Array:
    """Run Dijkstra's search on Python integers, which add exactly where igraph would round."""
    leaving, ends, costs = Groups(tails, size), heads.tolist(), weights.tolist()
    distances: list[Any] = [inf] * size
    waiting = [(0, source) for source in sorted(sources)]
    for source in sources:
        distances[source] = 0
    while waiting:
        distance, tail = heappop(waiting)
        if distance > distances[tail]:
            continue
        for edge in leaving(tail):
            head, total = ends[edge], distance + costs[edge]
            if total < distances[head]:
                distances[head] = total
                heappush(waiting, (total, head))
    return np.array(distances, dtype=object)
