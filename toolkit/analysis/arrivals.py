"""The shortest paths from one start to many states, for the price of one search."""

from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import Dag, Moves, count_paths
from toolkit.analysis.dag import largest_free_cluster
from toolkit.model import Array, ProblemGraph


class Arrival(NamedTuple):
    cost: int | None
    paths: int
    vertices: list[int]  # at which those paths end


class Arrivals:
    """`edges` are those on a shortest path to one of the targets, in topological order."""

    def __init__(self, graph: ProblemGraph, edges: Array) -> None:
        self.graph, self.edges = graph, edges
        self.tails, self.heads = graph.tails[edges], graph.heads[edges]
        self.counts = count_paths(graph.size, np.array([graph.start]), self.tails, self.heads)[0]

    @classmethod
    def at(cls, graph: ProblemGraph, targets: Array | None = None) -> "Arrivals | None":
        """For some targets, or for all. None where zero costs let a way come back on itself."""
        edges = graph.tight_edges()
        if not graph.edge_costs[edges].all():
            if largest_free_cluster(graph, edges) > 1:
                return None
            ends = graph.tails[edges], graph.heads[edges]
            edges = Dag(0, edges[:0], *ends, np.arange(graph.size), edges).in_order().edges
        if targets is None:
            return cls(graph, edges)
        wanted = np.zeros(graph.size, bool)
        wanted[targets] = True
        leads_there, backwards = wanted.tolist(), edges[::-1]
        for tail, head in zip(
            graph.tails[backwards].data, graph.heads[backwards].data, strict=True
        ):
            if leads_there[head]:
                leads_there[tail] = True
        return cls(graph, edges[np.frombuffer(bytes(leads_there), bool)[graph.heads[edges]]])

    def at_any(self, vertices: list[int]) -> Arrival:
        """With these vertices as one target."""
        distances = self.graph.distances
        least = min((distances.item(vertex) for vertex in vertices), default=inf)
        if least == inf:
            return Arrival(None, 0, [])
        nearest = [vertex for vertex in vertices if distances.item(vertex) == least]
        return Arrival(int(least), sum(self.counts[vertex] for vertex in nearest), nearest)

    def first_moves(self, arrival: Arrival) -> Moves:
        vertex = min(arrival.vertices, key=lambda vertex: self._tree[vertex][0])
        moves = []
        while vertex != self.graph.start:
            _, vertex, label = self._tree[vertex]
            moves.append(label)
        return tuple(reversed(moves))

    @cached_property
    def _tree(self) -> dict[int, tuple[int, int, str]]:
        """Depth first, with moves in order, each vertex is met by the first of its paths. This has
        its rank, and the vertex and the move before it."""
        exits: dict[int, list[tuple[str, int, int]]] = {}
        labels, moves = self.graph.labels, self.graph.moves[self.edges].tolist()
        for tail, head, move in zip(self.tails.tolist(), self.heads.tolist(), moves, strict=True):
            exits.setdefault(tail, []).append((labels[move], head, tail))
        tree: dict[int, tuple[int, int, str]] = {}
        waiting = [("", self.graph.start or 0, -1)]
        while waiting:
            label, vertex, before = waiting.pop()
            if vertex not in tree:
                tree[vertex] = len(tree), before, label
                waiting += sorted(exits.get(vertex, ()), reverse=True)
        return tree
