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
    values = np.repeat(firsts - np.cumsum(lengths) + lengths, lengths)
    values += np.arange(len(values))
    return values


def grouped(keys: Array, size: int) -> Callable[[int], memoryview]:
    """For each key below `size`: the places that it has among `keys`, in order."""
    places = np.argsort(keys, kind="stable").data
    first = np.append(0, np.cumsum(np.bincount(keys, minlength=size))).data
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
        fits: Array = np.where(reached, before, 0) + self.edge_costs == self.distances[self.heads]
        return fits & reached  # type: ignore[no-any-return]

    def tight_edges(self, up_to: float = inf) -> Array:
        """Those that end within a distance, from the start outwards."""
        edges = np.flatnonzero(self.tight)
        edges = edges[self.distances[self.heads[edges]] <= up_to]
        return edges[np.argsort(self.distances[self.tails[edges]], kind="stable")]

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

    def with_edges(self, kept: Array) -> "ProblemGraph":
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
