"""A problem's explicit graph, and distances on it."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np
from igraph import Graph

from toolkit.search.amounts import Amount
from toolkit.search.arrays import Array, IndexesByKey
from toolkit.search.costs import INTEGER_UNIT, Unit
from toolkit.search.distances import DistanceFinder, exact_distances
from toolkit.type_names import AnyState

MAX_STATES = 5_000_000

# Takes an array with a value for each edge (or vertex) of a graph, and returns the matching array
# for a graph that is derived from it.
Reindex = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class ProblemGraph:
    """A vertex for each state, numbered from 0, and a directed edge for each legal move.

    Edge `e` leads from `tails[e]` to `heads[e]`, and its move is called `labels[moves[e]]`.
    `state(v)` gives the state of vertex `v`. A distance is `inf` where there is no path.
    """

    size: int
    tails: Array
    heads: Array
    moves: Array
    labels: Sequence[str]
    state: Callable[[int], AnyState]
    start: int | None
    goals: Array

    # For each edge. Costs are whole numbers of `unit`, and None where every move costs 1. Where
    # their sum could pass what igraph's doubles hold exactly, they are Python integers. Computed
    # costs are floats.
    costs: Array | None = None
    unit: Unit = INTEGER_UNIT
    amounts: Mapping[str, Amount] = field(default_factory=dict)  # what moves use, by name
    links: Array | None = None  # in a network: the link that the move goes along

    # For each vertex. States that differ only in the budget spent share one number in `bases`.
    places: Array | None = None  # on a map: the number of the cell or node that it stands on
    bases: Array | None = None
    spent: Array | None = None  # how much of a budget it has used, in `spent_unit`
    spent_unit: Unit = INTEGER_UNIT

    # These fill the caches of `distances` and `distance_finder`. `dataclasses.replace` does not
    # copy them.
    known_distances: InitVar[Array | None] = None
    known_finder: InitVar[DistanceFinder | None] = None

    def __post_init__(
        self, known_distances: Array | None, known_finder: DistanceFinder | None
    ) -> None:
        for name, known in (("distances", known_distances), ("distance_finder", known_finder)):
            if known is not None:
                object.__setattr__(self, name, known)

    @classmethod
    def unsolvable(cls, start: object) -> "ProblemGraph":
        """Return a graph of the start alone, for a problem that is known to have no solution."""
        empty = np.empty(0, np.int64)
        return cls(
            size=1,
            tails=empty,
            heads=empty,
            moves=empty,
            labels=(),
            state=lambda vertex: start,
            start=0,
            goals=empty,
        )

    @cached_property
    def distance_finder(self) -> DistanceFinder:
        return DistanceFinder(self.size, self.tails, self.heads)

    @property
    def igraph(self) -> Graph:
        return self.distance_finder.directed

    @cached_property
    def edge_costs(self) -> Array:
        """The cost of each edge, even where all are 1."""
        return np.broadcast_to(1, len(self.tails)) if self.costs is None else self.costs

    @property
    def leaving(self) -> IndexesByKey:
        """A function that gives the edges that leave a vertex."""
        return self.distance_finder.leaving

    def amount(self, name: str) -> Amount:
        """Return how much each edge uses of a resource, such as "fuel". An unknown one gives 0s."""
        return self.amounts.get(name) or Amount(np.zeros(len(self.tails), np.int8))

    @cached_property
    def entered_places(self) -> Array:
        """For each edge of a graph on a map: the cell or node that its move enters."""
        assert self.places is not None
        places: Array = self.places[self.heads]
        return places

    @cached_property
    def base_numbers(self) -> Array:
        """For each vertex: a number below `size`, shared by the states that differ only in the
        budget spent. A path that repeats such a number has a cycle."""
        if self.bases is None:
            return np.arange(self.size)
        return np.unique(self.bases, return_inverse=True)[1]

    # Distances

    @cached_property
    def distances(self) -> Array:
        """The least cost from the start to each vertex."""
        return self.distances_from_start(self.costs)

    @cached_property
    def remaining(self) -> Array:
        """The least cost from each vertex to a goal."""
        return self.distances_to_goals(self.costs)

    @cached_property
    def depths(self) -> Array:
        """The fewest moves from the start to each vertex."""
        return self.distances if self.costs is None else self.distances_from_start(None)

    @cached_property
    def least_cost(self) -> float | None:
        """The cost of a shortest path to a goal, if there is one."""
        least = self.distances[self.goals].min(initial=inf)
        return None if least == inf else self.unit.as_addable(least)

    @property
    def nearest_goals(self) -> Array:
        """The goals at which shortest paths end."""
        if self.least_cost is None:
            return self.goals[:0]
        return self.goals.compress(
            self.distances[self.goals] <= self.unit.highest_tie(self.least_cost)
        )

    @cached_property
    def is_tight(self) -> Array:
        """For each edge: whether it is the last edge of a shortest path to its head."""
        before = self.distances[self.tails]
        is_reached = before != inf
        before[~is_reached] = 0
        before += 1 if self.costs is None else self.costs
        is_tight: Array = (before <= self.unit.highest_tie(self.distances)[self.heads]) & is_reached
        return is_tight

    def tight_edges(self, up_to: float = inf) -> Array:
        """Return the indexes of the edges that end a shortest path to their head, if that path
        costs at most `up_to`. They are sorted by their tail's distance from the start."""
        is_kept = self.is_tight & (self.distances <= self.unit.highest_tie(up_to))[self.heads]
        edges = np.arange(len(self.tails), dtype=self.tails.dtype)[is_kept]
        before = self.distances[self.tails[edges]]
        is_in_order = (before[:-1] <= before[1:]).all()
        return edges if is_in_order else edges[np.argsort(before, kind="stable")]

    def all_increase_distance(self, edges: Array) -> bool:
        """Return whether each of these edges leads strictly farther from the start.

        `edges` has indexes of edges on shortest paths. If so they form a DAG, which distance
        sorts topologically. An edge of cost 0 prevents it.
        """
        if self.costs is None:
            return True
        before, after = self.distances[self.tails[edges]], self.distances[self.heads[edges]]
        return bool((after > self.unit.highest_tie(before)).all())

    def ends_of(self, edges: Array) -> tuple[Array, Array]:
        """Return the tails and the heads of the edges at these indexes.

        If those are all the edges in order, the graph's own arrays are returned, with no copy.
        """
        if len(edges) == len(self.tails) and (edges[:-1] < edges[1:]).all():
            return self.tails, self.heads
        return self.tails[edges], self.heads[edges]

    def least_costs(self, pairs: Iterable[Sequence[int]]) -> Iterator[float | None]:
        """Yield the least cost between each pair of vertices. Each search stops at its target."""
        costs = self.edge_costs
        # igraph's unweighted search is several times as fast, and a path is quicker than
        # `distances`.
        weights = costs.astype(float).data if len(np.unique(costs)) > 1 else None
        for source, target in pairs:
            with warnings.catch_warnings(action="ignore"):  # that the target is out of reach
                edges = self.igraph.get_shortest_path(source, target, weights, output="epath")
            yield self.unit.as_addable(costs[edges].sum()) if edges or source == target else None

    def distances_from_start(self, weights: Array | None) -> Array:
        """Return the least sum of some weights from the start to each vertex. None counts moves."""
        if weights is not None and weights.dtype == object:
            assert self.start is not None
            return exact_distances(self.size, self.tails, self.heads, weights, [self.start])
        return self.distance_finder.distances(self.start, weights, "out")

    def distances_to_goals(self, weights: Array | None) -> Array:
        """Return the least sum of some weights from each vertex to a goal. None counts moves."""
        if weights is not None and weights.dtype == object:
            return exact_distances(self.size, self.heads, self.tails, weights, self.goals.tolist())
        if len(self.goals) == 1:
            return self.distance_finder.distances(int(self.goals[0]), weights, "in")
        # Search from the sink, and drop its own distance. Unweighted, its edges add 1 to the rest.
        if weights is None:
            return self._with_sink.distances(self.size, None, "in")[:-1] - 1
        weights = np.append(weights, np.zeros(len(self.goals)))
        return self._with_sink.distances(self.size, weights, "in")[:-1]

    @cached_property
    def _with_sink(self) -> DistanceFinder:
        """The graph with an extra, last vertex, to which an edge leads from every goal."""
        sinks = np.full(len(self.goals), self.size)
        return DistanceFinder(
            self.size + 1, np.append(self.tails, self.goals), np.append(self.heads, sinks)
        )

    # Graphs that are made from this one

    def with_ends(self, start: int | None, goals: Sequence[int] | Array) -> "ProblemGraph":
        """Return this graph with another start and other goals."""
        return replace(
            self, start=start, goals=np.array(goals, np.int64), known_finder=self.distance_finder
        )

    def with_states(self, state: Callable[[int], AnyState]) -> "ProblemGraph":
        """Return this graph with other states for its vertices. Its searches so far still hold."""
        other = copy(self)
        object.__setattr__(other, "state", state)
        return other

    def with_distances(self, distances: Array) -> "ProblemGraph":
        """Return this graph with its distances from the start already filled in."""
        return replace(self, known_distances=distances)

    def with_edges(self, kept: Array) -> "ProblemGraph":
        """Keep the edges selected by a boolean mask or an array of indexes."""
        if kept.dtype == bool and kept.all():
            return self
        return self.with_copied_edges(
            self.tails[kept], self.heads[kept], reindex=lambda values: values[kept]
        )

    def with_vertices(self, is_kept: Array) -> "ProblemGraph":
        """Keep the vertices of a mask, which includes the start, and the edges between them."""
        if is_kept.all():
            return self
        new_numbers = np.cumsum(is_kept) - 1
        edges = is_kept[self.tails] & is_kept[self.heads]
        return self.subgraph(np.flatnonzero(is_kept), edges, new_numbers.take, is_kept[self.goals])

    def subgraph(
        self,
        vertices: Array,
        edges: Array,
        renumbered: Callable[[Any], Any],
        are_goals_kept: Array,
        distances: Array | None = None,
    ) -> "ProblemGraph":
        """Return the graph of some vertices, and of some edges between them.

        New vertex i is the old `vertices[i]`, and `renumbered` maps old numbers to new ones.
        `edges` is a mask or indexes, and `are_goals_kept` a mask over `goals`. `distances` are
        those from the start to the new vertices, if they are known.
        """
        state = self.state
        tails, heads = renumbered(self.tails[edges]), renumbered(self.heads[edges])
        return replace(
            self.with_copied_edges(tails, heads, reindex=lambda values: values[edges]),
            size=len(vertices),
            state=lambda vertex: state(int(vertices[vertex])),
            start=int(renumbered(self.start)),
            goals=renumbered(self.goals[are_goals_kept]),
            known_distances=distances,
            places=_reindexed(self.places, lambda values: values[vertices]),
            bases=_reindexed(self.bases, lambda values: values[vertices]),
            spent=_reindexed(self.spent, lambda values: values[vertices]),
        )

    def with_copied_edges(self, tails: Array, heads: Array, reindex: Reindex) -> "ProblemGraph":
        """Return this graph with new edges, of which edge i is `tails[i]` -> `heads[i]`.

        Each copies the move, cost, link and amounts of an old edge. `reindex` says which: it
        turns an array with a value for each old edge into one with a value for each new edge.
        """
        return replace(
            self,
            tails=tails,
            heads=heads,
            moves=reindex(self.moves),
            costs=_reindexed(self.costs, reindex),
            links=_reindexed(self.links, reindex),
            amounts={
                name: Amount(reindex(used), unit) for name, (used, unit) in self.amounts.items()
            },
        )

    def with_super_source(self, sources: Array, distances: Array | None = None) -> "ProblemGraph":
        """Return this graph with a new start, which has an edge of cost 0 to each source.

        It is the last vertex, and its edges come first. In `places` and `bases` it has -1, for
        none. `distances` are those from the nearest source, if they are known.
        """
        zero_costs = np.zeros(len(sources), self.edge_costs.dtype)
        return ProblemGraph(
            size=self.size + 1,
            tails=np.append(np.full(len(sources), self.size), self.tails),
            heads=np.append(sources, self.heads),
            moves=np.append(np.zeros(len(sources), int), self.moves),
            labels=self.labels,
            state=self.state,
            start=self.size,
            goals=self.goals,
            costs=np.append(zero_costs, self.edge_costs),
            unit=self.unit,
            places=None if self.places is None else np.append(self.places, [-1]),
            bases=None if self.bases is None else np.append(self.bases, [-1]),
            known_distances=None if distances is None else np.append(distances, [0]),
        )

    def ending_at_goals(self) -> "ProblemGraph":
        """Return this graph without the edges that leave a goal, since play ends there."""
        return self.with_edges(~np.isin(self.tails, self.goals))

    def reachable(self) -> "ProblemGraph":
        """Return this graph without the vertices that the start does not reach."""
        return self.with_vertices(self.distances != inf)


def _reindexed(values: Array | None, reindex: Reindex) -> Array | None:
    return None if values is None else reindex(values)
