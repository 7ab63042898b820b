"""How far each place is from the nearest of some starts, and from each of them.

A *place* is what a state stands on, such as a cell or a node, whatever is held or spent.
`graph.spent` is None where no budget is tracked. An edge is *tight* if it lies on a shortest path
from the start to its head.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.pairs import graph_from
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.single_source import SingleSourcePaths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Exact, Problem, ProblemGraph
from toolkit.model.capabilities import MapProblem
from toolkit.model.stops import Via
from toolkit.search.arrays import IndexesByKey
from toolkit.search.best_first import explore_states
from toolkit.search.costs import Unit
from toolkit.search.nearby import subgraph_within_radius
from toolkit.type_names import AnyState

LENGTHS_PER_STATE = 10  # in a matrix, for each state of the limit


class Arrivals(NamedTuple):
    """For each of some places: the cost and the number of the shortest paths to it, and the index
    of the first start that has such a path."""

    places: Array
    costs: Array
    counts: Array
    starts: Array
    unit: Unit

    def merged_by_place(self) -> tuple["Arrivals", Array]:
        """Merge the entries for each place into one, and sort those by cost. Also return, for each
        old entry, the index of the merged one, or -1 if it was longer than the shortest."""
        # `kept` has the index of one cheapest entry for each place, in order of cost.
        order = np.argsort(self.costs, kind="stable")
        kept = order[np.sort(np.unique(self.places[order], return_index=True)[1])]
        # `merged_into[i]` is the position in `kept` of the entry that has entry i's place.
        by_place = np.argsort(self.places[kept])
        merged_into = by_place[self.places[kept[by_place]].searchsorted(self.places)]
        merged_into[self.costs > self.unit.highest_tie(self.costs[kept])[merged_into]] = -1
        # Other entries that tie with a kept one add their counts to it, and may have an earlier
        # start.
        is_extra_tie = merged_into >= 0
        is_extra_tie[kept] = False
        counts, starts = self.counts[kept], self.starts[kept]
        np.add.at(counts, merged_into[is_extra_tie], self.counts[is_extra_tie])
        np.minimum.at(starts, merged_into[is_extra_tie], self.starts[is_extra_tie])
        return Arrivals(self.places[kept], self.costs[kept], counts, starts, self.unit), merged_into


def arrivals_on_map(problem: MapProblem, starts: Sequence[int], radius: Exact | None) -> Arrivals:
    """Return the shortest paths to each place from the nearest of some distinct starts. One search
    serves all, unless a state holds more than its place, such as keys or a budget."""
    graph = graph_from(problem, starts[0])
    if graph is not None and graph.spent is None:
        subgraph = subgraph_within_radius(graph, [*map(problem.first_vertex, starts)], radius)
        return _arrivals(problem, subgraph, _places_of(subgraph), radius, len(starts))
    by_start = []
    for index, start in enumerate(starts):
        progress.report("Searching from each origin", index, len(starts))
        subgraph = _search_graph_from(problem, start) if index or graph is None else graph
        arrivals = _arrivals(problem, subgraph, _places_of(subgraph), radius)
        by_start.append(arrivals._replace(starts=arrivals.starts + index))
    # Join the four arrays of all the starts, field by field, and keep the nearest for each place.
    places, costs, counts, origins = map(np.concatenate, [*zip(*by_start, strict=True)][:4])
    return Arrivals(places, costs, counts, origins, by_start[0].unit).merged_by_place()[0]


def arrivals_by_rules(problem: Problem, radius: Exact | None) -> tuple[Arrivals, list[AnyState]]:
    """Return the shortest paths from any problem's start to each place, and a state on each."""
    if radius is None or isinstance(problem, Via):
        graph = problem.roaming_graph()
    else:
        space = replace(problem.state_space, is_goal=lambda _: False, lower_bound=None)
        graph = explore_states(space, problem.max_states, slack=0, radius=radius)
    # Number the places as they are met. With stops (`Via`), a state counts only once it has made
    # them all, and the others keep -1.
    numbers: dict[Hashable, int] = {}
    states: list[AnyState] = []
    places = np.full(graph.size, -1)
    for vertex, state in enumerate(map(graph.state, range(graph.size))):
        if not isinstance(problem, Via) or problem.is_past_stops(state):
            places[vertex] = numbers.setdefault(problem.place(state), len(numbers))
            if len(states) < len(numbers):  # the place is new
                states.append(state)
    return _arrivals(problem, graph, places, radius), states


def cost_matrix(
    problem: MapProblem, starts: Sequence[int], goals: Sequence[int]
) -> tuple[Array, Unit]:
    """Return the least cost from each of some places to each of some others, and its unit."""
    if (size := len(starts) * len(goals)) > (limit := LENGTHS_PER_STATE * problem.max_states):
        raise TooLargeError(
            f"{problem.name}: a matrix of {size:,} lengths is over {limit:,}. Give fewer starts or "
            "goals, or raise `max_states=`."
        )
    distinct_goals, columns = np.unique(goals, return_inverse=True)

    def costs_by_goal(places: Array, costs: Array) -> Array:
        """Return the least cost for each of `goals`, where `costs[..., i]` is the cost to a
        vertex on the place `places[i]`. Several vertices may be on one place."""
        if np.array_equal(places, goals):
            return costs
        least = np.full((len(distinct_goals), *costs.shape[:-1]), inf, costs.dtype)
        np.minimum.at(least, distinct_goals.searchsorted(places), costs.T)
        by_goal: Array = least[columns].T
        return by_goal

    graph = graph_from(problem, starts[0])
    if graph is not None and graph.spent is None and graph.edge_costs.dtype != object:
        places = _places_of(graph)
        (targets,) = np.isin(places, distinct_goals).nonzero()
        sources = [*map(problem.first_vertex, starts)]
        costs = graph.distance_finder.matrix(sources, targets.tolist(), graph.costs)
        return costs_by_goal(places[targets], costs), graph.unit
    # No one graph serves all the starts, or its costs are too large for igraph.
    rows: list[Array] = []
    for start in starts:
        progress.report("Searching from each origin", len(rows), len(starts))
        graph = _search_graph_from(problem, start)
        is_goal = np.isin(places := _places_of(graph), distinct_goals)
        rows.append(costs_by_goal(places[is_goal], graph.distances[is_goal]))
    return np.array(rows), problem.map_graph.unit


def _search_graph_from(problem: MapProblem, start: int) -> ProblemGraph:
    """Return a graph that holds the shortest paths from the place `start` to every other."""
    return graph_from(problem, start) or problem.with_places(start, []).roaming_graph()


def _places_of(graph: ProblemGraph) -> Array:
    assert graph.places is not None
    return graph.places


def _arrivals(
    problem: Problem, graph: ProblemGraph, places: Array, radius: Exact | None, start_count: int = 1
) -> Arrivals:
    """Return the shortest paths to each place within the radius. `places` has each vertex's place,
    or -1 to leave the vertex out."""
    is_near = graph.distances != inf
    if radius is not None:
        is_near &= graph.distances <= graph.unit.highest_tie(graph.unit.cost(radius))
    (vertices,) = (is_near & (places >= 0)).nonzero()
    counts = np.fromiter(_counts_by_vertex(problem, graph), object, graph.size)
    origins = _first_starts(graph, start_count) if start_count > 1 else np.zeros(graph.size, int)
    costs = graph.distances[vertices]
    by_vertex = Arrivals(places[vertices], costs, counts[vertices], origins[vertices], graph.unit)
    by_place, merged_into = by_vertex.merged_by_place()
    # A path ends where it first comes to a place. If a free move could take it on to another vertex
    # of that place, the sum above has it twice, so count such a place by a search of its own.
    has_free_exit = np.zeros(graph.size, bool)
    has_free_exit[graph.tails[graph.edge_costs == 0]] = True
    has_tied_vertices = np.bincount(merged_into[merged_into >= 0]) > 1
    for index in np.unique(merged_into[has_free_exit[vertices] & (merged_into >= 0)]).tolist():
        if has_tied_vertices[index]:
            ends = graph.with_ends(graph.start, vertices[merged_into == index])
            by_place.counts[index] = ShortestPaths(problem, ends).count
    return by_place


def _first_starts(graph: ProblemGraph, start_count: int) -> Array:
    """Return, for each vertex, the index of the first start that has a shortest path to it. The
    graph's first edges lead from its own, added start to each of those starts."""
    tight = np.flatnonzero(graph.is_tight)
    leaving = IndexesByKey(graph.tails[tight], graph.size)
    offsets, heads = leaving.offsets.tolist(), graph.heads[tight[leaving.indexes]].tolist()
    first_start = [-1] * graph.size
    for index, source in enumerate(graph.heads[:start_count].tolist()):
        queue = [source]
        for vertex in queue:
            if first_start[vertex] < 0:
                first_start[vertex] = index
                queue += heads[offsets[vertex] : offsets[vertex + 1]]
    return np.array(first_start)


def _counts_by_vertex(problem: Problem, graph: ProblemGraph) -> Sequence[int]:
    """Count the shortest paths to every vertex.

    Cycles of zero cost must be unrolled, which takes a goal. So every vertex gets an edge to a new
    one, at the cost that makes all of them tie. The paths along it are those to its tail.
    """
    if paths := SingleSourcePaths.find(graph):
        return paths.counts
    tight, size = graph.tight_edges(), graph.size
    reached = np.flatnonzero(graph.distances != inf)
    costs = graph.distances[reached]
    to_sink = replace(
        graph,
        size=size + 1,
        tails=np.append(reached, graph.tails[tight]),
        heads=np.append(np.full(len(reached), size), graph.heads[tight]),
        moves=np.zeros(len(reached) + len(tight), int),
        costs=np.append(
            ((2 * costs.max() or 1) - costs).astype(graph.edge_costs.dtype), graph.edge_costs[tight]
        ),
        goals=np.array([size]),
        bases=np.append(graph.base_numbers, [size]),
        amounts={},
        links=None,
    )
    through_edges = ShortestPaths(problem, to_sink).through_edges
    counts = [0] * size
    for edge, vertex in enumerate(reached.tolist()):
        counts[vertex] = through_edges.get(edge, 0)
    return counts
