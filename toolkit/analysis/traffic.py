"""The load on each link, when every pair's volume takes its shortest paths at fixed costs.

This is Brandes' accumulation, for many origins at once. igraph gives their distances, and one
comparison their tight edges. Paths are then counted forwards, and volumes carried backwards, in
*waves*: the edges whose tails have been reached by all their own tight edges.

    A =1= B -1- D      From A to D there are two paths, so 90 trips put 45 on each. The two
    A -1- C -1- D      parallel links from A to B then share theirs. Hop by hop, A splits the 90
                       among its three links, so B gets 60.

An edge is *tight* if it lies on a shortest path from the start to its head. A *root* is a vertex
that a search starts from, and a *leaf* is the other end of a trip.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.errors import InputError, TooLargeError
from toolkit.model import ProblemGraph
from toolkit.model.networks import LinkGraph
from toolkit.search.arrays import Array, IndexesByKey, concatenated_ranges, directed_graph
from toolkit.search.costs import is_negligible_cost

SPLITS = ("paths", "hops")
CELLS_AT_ONCE = 1_500_000  # origins times edges, in one batch


class Demand(NamedTuple):
    """For each i, `volumes[i]` travels from `origins[i]` to `destinations[i]`, which are numbers
    of places."""

    origins: Array
    destinations: Array
    volumes: Array


class Flows(NamedTuple):
    """The result of routing the trips of some roots. Each array has a row for each root."""

    loads: Array  # for each root and edge; empty if they were not asked for
    costs: Array  # volume times cost, added up, in the graph's unit
    stranded: Array  # the volume that has no route
    distances: Array  # for each root and vertex


class Assignment:
    """Routes a demand over a network, any of whose edges may be closed.

    A *root* is a vertex that a search starts from. Shared by paths, the roots are the origins. Hop
    by hop they are the destinations, and the graph is searched backwards.
    """

    def __init__(self, network: LinkGraph, demand: Demand | Sequence[int], split: str) -> None:
        """`demand` may instead be a list of places, between every two of which 1 is sent."""
        if split not in SPLITS:
            raise InputError(f"`split=` is {split!r}. Give paths or hops.")
        graph, self.by_hops = network.graph, split == "hops"
        if self.by_hops:
            graph = graph.with_copied_edges(graph.heads, graph.tails, lambda values: values)
        # With the edges in the order of their tails, those of one vertex are a run.
        self.order = np.argsort(graph.tails, kind="stable")
        self.network, self.graph = network, graph.with_edges(self.order)
        self._parallel_group = _parallel_groups(self.graph)
        if not isinstance(demand, Demand):
            demand = Demand(np.array(demand), np.array(demand), np.empty(0))
        # Only a list of places has no volumes.
        self._is_all_pairs = len(demand.volumes) < len(demand.origins)
        root_places, leaf_places = (
            (demand.destinations, demand.origins)
            if self.by_hops
            else (demand.origins, demand.destinations)
        )
        self.roots, rows = np.unique(
            network.vertices(root_places, self.by_hops), return_inverse=True
        )
        self._leaves, self._volumes = (
            network.vertices(leaf_places, not self.by_hops),
            demand.volumes,
        )
        self._trips_of = IndexesByKey(rows, len(self.roots))

    def batches(self, roots: Array) -> Iterator[Array]:
        """Split some indexes of roots into as many at a time as fit in memory."""
        size = max(1, CELLS_AT_ONCE // max(self.graph.size, len(self.graph.tails)))
        return (roots[first : first + size] for first in range(0, len(roots), size))

    def flows(self, batch: Array, is_open: Array, with_loads: bool = True) -> Flows:
        """Route the trips of the roots at the indexes `batch`. The mask `is_open` and the loads
        are in the order of the network's edges, and not in that of `self.graph`."""
        is_open, roots = is_open[self.order], self.roots[batch]
        distances, volumes = self._distances(roots, is_open), self._demand(batch)
        is_reached = distances != inf
        stranded = (volumes * ~is_reached).sum(axis=1)
        volumes *= is_reached
        costs = (volumes * np.where(is_reached, distances, 0).astype(float)).sum(axis=1)
        loads = self._loads(roots, distances, volumes, is_open) if with_loads else np.empty(0)
        return Flows(loads, costs, stranded, distances)

    def _distances(self, roots: Array, is_open: Array) -> Array:
        """Return the least cost along open edges, with a row for each root and a column for each
        vertex. It is `inf` where there is no way."""
        graph = self.graph
        if graph.edge_costs.dtype == object:  # too large for igraph's doubles
            open_graph = graph.with_edges(is_open)
            return np.array([replace(open_graph, start=root).distances for root in roots.tolist()])
        weights = None
        if len(is_open) and (graph.costs is not None or not is_open.all()):
            weights = np.where(is_open, graph.edge_costs, inf).data
        return np.array(
            graph.igraph.distances(roots.tolist(), weights=weights, algorithm="dijkstra"), float
        )

    def _demand(self, batch: Array) -> Array:
        """Return the volume of the trips, with a row for each index of a root in `batch`, and a
        column for each vertex."""
        volumes = np.zeros((len(batch), self.graph.size))
        for row, root in enumerate(batch.tolist()):
            if self._is_all_pairs:
                volumes[row, self._leaves] = 1
            else:
                trips = np.asarray(self._trips_of(root))
                volumes[row] = np.bincount(
                    self._leaves[trips], self._volumes[trips], self.graph.size
                )
        places = self.network.places
        volumes[places == places[self.roots[batch], None]] = 0  # a trip that stays loads nothing
        return volumes

    def _loads(self, roots: Array, distances: Array, volumes: Array, is_open: Array) -> Array:
        """Return the volume that each root's trips put on each edge, by Brandes' accumulation."""
        graph, size = self.graph, self.graph.size
        is_reached = distances != inf
        finite = np.where(is_reached, distances, 0)
        # `is_tight[r, e]` says whether edge e is on a shortest path from the r-th root.
        arrivals = finite.take(graph.tails, 1) + graph.edge_costs
        is_tight = arrivals <= graph.unit.highest_tie(finite).take(graph.heads, 1)
        is_tight &= is_reached.take(graph.tails, 1)
        is_tight &= is_open & (graph.tails != graph.heads)
        self._break_free_cycles(roots, finite, is_tight)
        rows, edges = np.divmod(np.flatnonzero(is_tight), len(is_open) or 1)
        # Treat the DAGs of all roots as one graph, in which vertex v of root r is `r * size + v`.
        tails, heads = rows * size + graph.tails[edges], rows * size + graph.heads[edges]
        starts = np.arange(len(roots)) * size + roots
        waves = _waves(starts, tails, heads, volumes.size)
        if self.by_hops:
            # An edge's share is its fraction of all the volume that comes to its head.
            shares = 1 / np.bincount(heads)[heads]
        else:
            parallel_counts = np.bincount(self._parallel_group, is_open)[
                self._parallel_group[edges]
            ]
            shares = _shares_of_paths(
                starts, tails, heads, 1 / parallel_counts, waves, volumes.size
            )
        # From the far end back, each edge carries its share of what ends at or passes its head.
        passing, carried = volumes.ravel(), np.zeros(len(edges))
        for wave in reversed(waves):
            carried[wave] = passing[heads[wave]] * shares[wave]
            np.add.at(passing, tails[wave], carried[wave])
        loads = np.zeros(is_tight.shape)
        loads.put(rows * len(is_open) + self.order[edges], carried)
        return loads

    def _break_free_cycles(self, roots: Array, distances: Array, is_tight: Array) -> None:
        """Clear entries of `is_tight` so that no cycle of zero cost is left. An edge of such a
        cycle stays only if a breadth-first search from where the shortest paths enter the cycle
        takes it. So of a free two-way link to a dead end, only the edge that leads in stays."""
        graph = self.graph
        cyclic = _edges_on_free_cycles(graph, distances.max(initial=0))
        if not len(cyclic):
            return
        tails, heads = graph.tails[cyclic], graph.heads[cyclic]
        costs_nothing = is_negligible_cost(
            graph.unit, graph.edge_costs[cyclic], distances[:, heads]
        )
        # Clear all such edges, and then put back those that reach a new vertex, round by round.
        # Each mask has a row for each root.
        is_candidate = is_tight[:, cyclic] & costs_nothing
        is_tight[:, cyclic] &= ~costs_nothing
        entering = np.flatnonzero(np.isin(graph.heads, heads))
        is_reached = np.zeros((len(roots), graph.size), bool)
        is_reached[np.arange(len(roots)), roots] = True
        rows, edges = np.nonzero(is_tight[:, entering])
        is_reached[rows, graph.heads[entering[edges]]] = True
        while True:
            rows, edges = np.nonzero(is_candidate & is_reached[:, tails] & ~is_reached[:, heads])
            if not len(rows):
                return
            is_tight[rows, cyclic[edges]] = is_reached[rows, heads[edges]] = True


def _waves(starts: Array, tails: Array, heads: Array, size: int) -> list[Array]:
    """Return the indexes of the edges in each wave, by Kahn's algorithm. The first wave leaves
    `starts`, and an edge comes after all those into its tail. The edges must be sorted by tail."""
    out_degrees, in_degrees = np.bincount(tails, minlength=size), np.bincount(heads, minlength=size)
    offsets = out_degrees.cumsum() - out_degrees
    ready = starts
    waves = []
    while len(wave := concatenated_ranges(offsets[ready], out_degrees[ready])):
        waves.append(wave)
        entered = heads[wave]
        np.subtract.at(in_degrees, entered, 1)
        entered = entered[in_degrees[entered] == 0]
        # Drop repeats without sorting: each entry writes its own mark, and one mark survives.
        in_degrees[entered] = marks = -1 - np.arange(len(entered))
        ready = entered[in_degrees[entered] == marks]
    return waves


def _shares_of_paths(
    starts: Array, tails: Array, heads: Array, weights: Array, waves: list[Array], size: int
) -> Array:
    """Return, for each edge, its share of the paths to its head. Parallel edges have weights that
    add up to 1, so that together they are one path."""
    for number_type in (np.float64, np.longdouble):  # a large grid has over 10**308 paths
        counts = np.zeros(size, number_type)
        counts[starts] = 1
        with np.errstate(over="ignore"):
            for wave in waves:
                np.add.at(counts, heads[wave], counts[tails[wave]] * weights[wave])
        if np.isfinite(counts).all():
            shares: Array = (counts[tails] * weights / counts[heads]).astype(float)
            return shares
    raise TooLargeError("there are too many tied paths to share among. Give `split='hops'`.")


def _parallel_groups(graph: ProblemGraph) -> Array:
    """Return a group number for each edge. Edges with the same tail, head and cost share one."""
    # Sort by (tail, head), encoded as one number, and then by cost. Each group is then a run.
    pairs = graph.tails.astype(np.int64) * graph.size + graph.heads
    order = np.argsort(graph.edge_costs, kind="stable")
    order = order[np.argsort(pairs[order], kind="stable")]
    pairs, costs = pairs[order], graph.edge_costs[order]
    begins_group = (pairs[1:] != pairs[:-1]) | (costs[1:] > graph.unit.highest_tie(costs[:-1]))
    groups = np.zeros(len(order), int)
    groups[order[1:]] = begins_group.cumsum()
    return groups


def _edges_on_free_cycles(graph: ProblemGraph, farthest: float) -> Array:
    """Return the edges that lie on a cycle of zero cost. A cost also counts as zero if it would
    be lost in rounding when added to the distance `farthest`."""
    costs_nothing = is_negligible_cost(graph.unit, graph.edge_costs, farthest)
    free = np.flatnonzero(costs_nothing & (graph.tails != graph.heads))
    tails, heads = graph.tails[free], graph.heads[free]
    if not len(free):
        return free
    groups = np.array(directed_graph(graph.size, tails, heads).connected_components().membership)
    return free.compress(groups[tails] == groups[heads])


def flows_by_batch(assignment: Assignment, is_open: Array) -> Iterator[tuple[Array, Flows]]:
    """Route all trips along the open edges. Yield the indexes of each batch of roots with its
    flows."""
    for batch in assignment.batches(np.arange(len(assignment.roots))):
        progress.report("Routing the trips", int(batch[0]), len(assignment.roots))
        yield batch, assignment.flows(batch, is_open)


def route_all(assignment: Assignment) -> tuple[Array, float, float]:
    """Return the load on each edge, the cost of all trips, and the volume that has no route."""
    edges = len(assignment.order)
    loads = np.zeros(edges)
    cost = stranded = 0.0
    for _, flows in flows_by_batch(assignment, np.ones(edges, bool)):
        loads += flows.loads.sum(axis=0)
        cost, stranded = cost + flows.costs.sum(), stranded + flows.stranded.sum()
    return loads, float(cost) / assignment.graph.unit.denominator, float(stranded)
