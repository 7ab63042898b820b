"""The shortest paths from one start to many states, for the price of one search.

The *first path* to a vertex is the first of its shortest paths, in the order of the move labels.
"""

from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import Dag, count_paths
from toolkit.analysis.dag import largest_zero_cost_component
from toolkit.analysis.layered_counting import LayeredDag
from toolkit.analysis.tracing import NO_ROUTE, Route
from toolkit.model import Array, ProblemGraph


class Arrival(NamedTuple):
    """The cost and the number of the shortest paths to a target."""

    cost: float | None
    paths: int
    vertices: list[int]  # at which those paths end


class SingleSourcePaths:
    """The DAG of the shortest paths from the start to each of some targets, with their counts.

    `edges` has the graph's edges that are in that DAG, in topological order.
    """

    def __init__(self, graph: ProblemGraph, edges: Array, targets: Array | None = None) -> None:
        tails, heads = graph.ends_of(edges)
        # Where the DAG has wide layers, numpy counts them. Otherwise, drop what leads to no target
        # first.
        self._layered = None if targets is None else LayeredDag.if_worthwhile(graph, tails, heads)
        if targets is not None and not self._layered:
            kept = _edges_leading_to(graph.size, tails, heads, targets)
            edges, tails, heads = edges[kept], tails[kept], heads[kept]
        self.graph, self.edges, self.tails, self.heads = graph, edges, tails, heads
        self._target_counts: list[int] | dict[int, int]
        if self._layered and targets is not None:
            exact, _, _ = self._layered.counts(np.array([graph.start]), targets)
            self._target_counts = dict(zip(targets.tolist(), exact, strict=True))
        else:
            self._target_counts = self.counts

    @cached_property
    def counts(self) -> list[int]:
        """The number of shortest paths to each vertex."""
        return count_paths(self.graph.size, np.array([self.graph.start]), self.tails, self.heads)[0]

    @classmethod
    def find(cls, graph: ProblemGraph, targets: Array | None = None) -> "SingleSourcePaths | None":
        """Find the paths to some targets, or to every vertex. Return None if there is a cycle of
        zero cost, since the targets then share no DAG."""
        edges = graph.tight_edges()
        # Edges that come first and leave the start may be free, as those to several starts are.
        tails, heads = graph.ends_of(edges)
        leaves_start = (tails == graph.start) & (heads != graph.start)
        # The index of the first False, with one appended in case there is none.
        leading_count = int(np.append(leaves_start, False).argmin())
        if not graph.all_increase_distance(edges[leading_count:]):
            if largest_zero_cost_component(graph, edges) > 1:
                return None
            edges = Dag(0, edges[:0], tails, heads, np.arange(graph.size), edges).in_order().edges
        return cls(graph, edges, targets)

    def to_nearest(self, vertices: list[int]) -> Arrival:
        """Return the shortest paths to the nearest of these vertices."""
        distances = self.graph.distances
        least = min((distances.item(vertex) for vertex in vertices), default=inf)
        if least == inf:
            return Arrival(None, 0, [])
        unit = self.graph.unit
        nearest = [
            vertex for vertex in vertices if distances.item(vertex) <= unit.highest_tie(least)
        ]
        return Arrival(
            unit.as_addable(least), sum(self._target_counts[vertex] for vertex in nearest), nearest
        )

    def route(self, arrival: Arrival) -> Route:
        """Return the length and the count of the paths to a target, and the moves of the first."""
        if arrival.cost is None:
            return NO_ROUTE
        ranks, parent_edges = self._first_path_tree
        graph = self.graph
        moves = []
        vertex = min(arrival.vertices, key=ranks.__getitem__)
        while vertex != graph.start:
            moves.append(graph.labels[graph.moves.item(parent_edges[vertex])])
            vertex = graph.tails.item(parent_edges[vertex])
        return Route(graph.unit.length(arrival.cost), arrival.paths, tuple(reversed(moves)))

    @cached_property
    def _first_path_tree(self) -> tuple[memoryview, memoryview]:
        """Two arrays by vertex: a rank that puts their first paths in order, and the edge of the
        graph by which each first path ends.

        A depth-first search that takes the moves in order meets each vertex by its first path.
        """
        graph, labels = self.graph, list(self.graph.labels)
        move_ranks = np.argsort(sorted(range(len(labels)), key=labels.__getitem__))
        move_ranks = move_ranks[graph.moves[self.edges]]
        if self._layered:
            by_layer, ends = self._layered.first_paths(move_ranks)
            return by_layer.data, self.edges[ends].data
        # By tail, and then by falling label, so that the first label is on top of the stack.
        order = np.argsort(self.tails * np.int64(len(labels)) - move_ranks, kind="stable")
        edges, heads = self.edges[order].data, graph.heads.data
        offsets = np.append([0], np.cumsum(np.bincount(self.tails, minlength=graph.size))).data
        ranks, parent_edges = (np.zeros(graph.size, np.int64).data for _ in range(2))
        start = graph.start or 0
        rank = 0
        stack = [*edges[offsets[start] : offsets[start + 1]]]
        while stack:
            edge = stack.pop()
            vertex = heads[edge]
            if not ranks[vertex]:
                rank += 1
                ranks[vertex] = rank
                parent_edges[vertex] = edge
                stack += edges[offsets[vertex] : offsets[vertex + 1]]
        return ranks, parent_edges


def _edges_leading_to(size: int, tails: Array, heads: Array, targets: Array) -> Array:
    """Return a mask of the edges that lead on to a target. They come in topological order."""
    is_target = np.zeros(size, bool)
    is_target[targets] = True
    leads_there = is_target.tolist()
    for tail, head in zip(tails[::-1].data, heads[::-1].data, strict=True):
        if leads_there[head]:
            leads_there[tail] = True
    return np.frombuffer(bytes(leads_there), bool).take(heads)
