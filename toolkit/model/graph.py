"""A problem's explicit graph, and distances on it."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

import igraph
import numpy as np
from numpy.typing import NDArray

from toolkit.model.costs import WHOLE, Unit

Array = NDArray[Any]

MAX_STATES = 5_000_000


def directed_graph(size: int, tails: Array, heads: Array) -> igraph.Graph:
    # igraph reads an iterator of pairs four times as fast as an array.
    return igraph.Graph(size, zip(tails.data, heads.data, strict=True), directed=True)


def runs(firsts: Array, lengths: Array) -> Array:
    """range(first, first + length) for each pair, end to end."""
    values = np.repeat(
        firsts - np.cumsum(lengths, dtype=np.result_type(firsts, lengths)) + lengths, lengths
    )
    values += np.arange(len(values), dtype=values.dtype)
    return values


def grouped(keys: Array, size: int) -> Callable[[int], memoryview]:
    """For each key below `size`: the places that it has among `keys`, in order."""
    places = np.argsort(keys, kind="stable").astype(np.int32).data
    sizes = np.zeros(size + 1, np.int32)
    np.add.at(sizes[1:], keys, np.int32(1))
    first = sizes.cumsum(out=sizes).data
    return lambda key: places[first[key] : first[key + 1]]


@dataclass(frozen=True, eq=False)
class ProblemGraph:
    """States numbered from 0, and one directed edge for each legal move.

    Edge `e` leads from `tails[e]` to `heads[e]` and is called `labels[moves[e]]`. `costs` is None
    where every move costs 1. It holds Python integers where a sum could pass 2**53, beyond which
    igraph's doubles are not exact. Distances are `inf` where there is no way.
    """

    size: int
    tails: Array
    heads: Array
    moves: Array
    labels: Sequence[str]
    state: Callable[[int], Any]
    start: int | None
    goals: Array
    costs: Array | None = None
    unit: Unit = WHOLE
    spent: Array | None = None  # how much of a budget each state has used, if there is one
    bases: Array | None = None  # the same for states that differ only in how they stand to it

    @classmethod
    def dead_end(cls, start: object) -> "ProblemGraph":
        """The corridor of a problem that is known to have no solution."""
        none = np.empty(0, np.int64)
        return cls(1, none, none, none, (), lambda _: start, 0, none)

    @cached_property
    def igraph(self) -> igraph.Graph:
        return directed_graph(self.size, self.tails, self.heads)

    @cached_property
    def distances(self) -> Array:
        """The least cost from the start to each state."""
        return self.from_start(self.costs)

    @cached_property
    def remaining(self) -> Array:
        """The least cost from each state to a goal."""
        return self.to_goals(self.costs)

    @property
    def edge_costs(self) -> Array:
        return np.broadcast_to(1, len(self.tails)) if self.costs is None else self.costs

    @cached_property
    def base_numbers(self) -> Array:
        """Numbers below `size`. A path that has one twice has come back."""
        if self.bases is None:
            return np.arange(self.size)
        return np.unique(self.bases, return_inverse=True)[1]

    @cached_property
    def depths(self) -> Array:
        """The fewest moves from the start to each state."""
        return self.distances if self.costs is None else self.from_start(None)

    @cached_property
    def least_cost(self) -> int | None:
        """The cost of a shortest path to a goal, if there is one."""
        least = self.distances[self.goals].min(initial=inf)
        return None if least == inf else int(least)

    @cached_property
    def tight(self) -> Array:
        """Whether each edge ends some cheapest way from the start to its head."""
        before = self.distances[self.tails]
        reached = before != inf
        before[~reached] = 0
        before += 1 if self.costs is None else self.costs
        fits: Array = before == self.distances[self.heads]
        return fits & reached  # type: ignore[no-any-return]

    def tight_edges(self, up_to: float = inf) -> Array:
        """Those that end within a distance, from the start outwards."""
        is_wanted = self.tight & (self.distances <= up_to)[self.heads]
        edges = np.arange(len(self.tails), dtype=self.tails.dtype)[is_wanted]
        before = self.distances[self.tails[edges]]
        is_in_order = (before[:-1] <= before[1:]).all()
        return edges if is_in_order else edges[np.argsort(before, kind="stable")]

    def ends_of(self, edges: Array) -> tuple[Array, Array]:
        """Their tails and heads, with no copy where they are all, in order."""
        if len(edges) == len(self.tails) and (edges[:-1] < edges[1:]).all():
            return self.tails, self.heads
        return self.tails[edges], self.heads[edges]

    def least_costs(self, pairs: Iterable[Sequence[int]]) -> Iterator[int | None]:
        """The least cost between each pair of vertices. Each search stops at its target."""
        costs = self.edge_costs
        # igraph's unweighted search is several times as fast, and a path is quicker than
        # `distances`.
        weights = costs.astype(float).data if len(np.unique(costs)) > 1 else None
        for source, target in pairs:
            with warnings.catch_warnings(action="ignore"):  # that the target is out of reach
                edges = self.igraph.get_shortest_path(source, target, weights, output="epath")
            yield int(costs[edges].sum()) if edges or source == target else None

    def from_start(self, weights: Array | None) -> Array:
        if weights is not None and weights.dtype == object:
            return _search_exactly(self.size, self.tails, self.heads, weights, [self.start])
        return _search(self.igraph, self.start, weights, "out")

    def to_goals(self, weights: Array | None) -> Array:
        if weights is not None and weights.dtype == object:
            return _search_exactly(self.size, self.heads, self.tails, weights, self.goals.tolist())
        if len(self.goals) == 1:
            return _search(self.igraph, int(self.goals[0]), weights, "in")
        if weights is not None:
            weights = np.append(weights, np.ones(len(self.goals)))
        return _search(self._with_sink, self.size, weights, "in")[:-1] - 1

    def starting_at(self, start: int) -> "ProblemGraph":
        other = replace(self, start=start)
        vars(other)["igraph"] = self.igraph  # which takes longer to build than to search
        return other

    def knowing(self, distances: Array) -> "ProblemGraph":
        """For a builder whose own search has found them."""
        vars(self)["distances"] = distances
        return self

    def with_edges(self, kept: Array) -> "ProblemGraph":
        """By their marks, or by their numbers."""
        if kept.dtype == bool and kept.all():
            return self
        costs = None if self.costs is None else self.costs[kept]
        return replace(
            self,
            tails=self.tails[kept],
            heads=self.heads[kept],
            moves=self.moves[kept],
            costs=costs,
        )

    def ending_at_goals(self) -> "ProblemGraph":
        return self.with_edges(~np.isin(self.tails, self.goals))

    def reachable(self) -> "ProblemGraph":
        """This graph without the states that the start does not reach."""
        return self.only(self.distances != inf)

    def only(self, marked: Array) -> "ProblemGraph":
        """The states that are marked, the start among them, and the moves between those."""
        if marked.all():
            return self
        old, new = np.flatnonzero(marked), np.cumsum(marked) - 1
        kept, state = marked[self.tails] & marked[self.heads], self.state
        return replace(
            self,
            size=len(old),
            tails=new[self.tails[kept]],
            heads=new[self.heads[kept]],
            moves=self.moves[kept],
            costs=None if self.costs is None else self.costs[kept],
            spent=None if self.spent is None else self.spent[old],
            bases=None if self.bases is None else self.bases[old],
            state=lambda vertex: state(int(old[vertex])),
            start=int(new[self.start]),
            goals=new[self.goals[marked[self.goals]]],
        )

    @cached_property
    def _with_sink(self) -> "igraph.Graph":  # type: ignore[name-defined]
        """One more vertex, a move beyond every goal, makes several goals one target."""
        sinks = np.full(len(self.goals), self.size)
        return directed_graph(
            self.size + 1, np.append(self.tails, self.goals), np.append(self.heads, sinks)
        )


def _search_exactly(size: int, tails: Array, heads: Array, weights: Array, sources: Any) -> Array:
    import networkx as nx

    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
    graph.add_nodes_from(sources)
    graph.add_weighted_edges_from(zip(tails.tolist(), heads.tolist(), weights, strict=True))
    found = nx.multi_source_dijkstra_path_length(graph, sources) if sources else {}
    return np.array([found.get(vertex, inf) for vertex in range(size)], dtype=object)


def _search(graph: igraph.Graph, source: int | None, weights: Array | None, mode: str) -> Array:
    costs = None if weights is None or not len(weights) else weights.astype(float, copy=False).data
    (row,) = graph.distances(source, weights=costs, mode=mode)
    return np.fromiter(row, float, len(row))
