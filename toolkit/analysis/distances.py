"""How far each place is from the nearest of some starts, and from each of them."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.pairs import graph_from
from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.single_source import SingleSourcePaths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Exact, Problem, ProblemGraph
from toolkit.model.capabilities import MapProblem
from toolkit.model.stops import Via
from toolkit.search.arrays import Groups
from toolkit.search.best_first import explore_states
from toolkit.search.costs import Unit
from toolkit.search.nearby import around

LENGTHS_PER_STATE = 10  # in a matrix, for each state of the limit


class Arrivals(NamedTuple):
    """The shortest ways to some places: their cost, their number, and the index of the first start
    that has one."""

    places: Array
    costs: Array
    counts: Array
    starts: Array
    unit: Unit

    def nearest(self) -> tuple["Arrivals", Array]:
        """Return one for each place, the nearest first. Also return, for each of these, the index
        of the one that it is a part of, or -1 if it comes too late."""
        order = np.argsort(self.costs, kind="stable")
        kept = order[np.sort(np.unique(self.places[order], return_index=True)[1])]
        by_place = np.argsort(self.places[kept])
        parts = by_place[self.places[kept[by_place]].searchsorted(self.places)]
        parts[self.costs > self.unit.tie(self.costs[kept])[parts]] = -1
        is_further = parts >= 0
        is_further[kept] = False
        counts, starts = self.counts[kept], self.starts[kept]
        np.add.at(counts, parts[is_further], self.counts[is_further])
        np.minimum.at(starts, parts[is_further], self.starts[is_further])
        return Arrivals(self.places[kept], self.costs[kept], counts, starts, self.unit), parts


def on_map(problem: MapProblem, starts: Sequence[int], radius: Exact | None) -> Arrivals:
    """Return the ways from some distinct places. One search serves all, unless states hold more
    than the map shows."""
    graph = graph_from(problem, starts[0])
    if graph is not None and graph.spent is None:
        part = around(graph, [*map(problem.first_vertex, starts)], radius)
        return _arrivals(problem, part, _places_of(part), radius, len(starts))
    found = []
    for index, start in enumerate(starts):
        progress.report("Searching from each origin", index, len(starts))
        part = _graph_from(problem, start) if index or graph is None else graph
        own = _arrivals(problem, part, _places_of(part), radius)
        found.append(own._replace(starts=own.starts + index))
    places, costs, counts, origins = map(np.concatenate, [*zip(*found, strict=True)][:4])
    return Arrivals(places, costs, counts, origins, found[0].unit).nearest()[0]


def by_rules(problem: Problem, radius: Exact | None) -> tuple[Arrivals, list[Any]]:
    """Return the ways from the start of any problem, and a state on each of the places."""
    if radius is None or isinstance(problem, Via):
        graph = problem.roaming_graph()
    else:
        space = replace(problem.state_space, is_goal=lambda _: False, lower_bound=None)
        graph = explore_states(space, problem.max_states, slack=0, radius=radius)
    numbers: dict[Hashable, int] = {}
    states: list[Any] = []
    places = np.full(graph.size, -1)
    for vertex, state in enumerate(map(graph.state, range(graph.size))):
        if not isinstance(problem, Via) or problem.is_past_stops(state):
            places[vertex] = numbers.setdefault(problem.place(state), len(numbers))
            states += [state] * (len(numbers) - len(states))
    return _arrivals(problem, graph, places, radius), states


def matrix(problem: MapProblem, starts: Sequence[int], goals: Sequence[int]) -> tuple[Array, Unit]:
    """Return the least cost from each of some places to each of some others, and its unit."""
    if (size := len(starts) * len(goals)) > (most := LENGTHS_PER_STATE * problem.max_states):
        raise TooLargeError(
            f"{problem.name}: a matrix of {size:,} lengths is over {most:,}. Give fewer starts or "
            "goals, or raise `max_states=`."
        )
    wanted, columns = np.unique(goals, return_inverse=True)

    def least_on_each(places: Array, costs: Array) -> Array:
        """Turn costs by vertex, in the last axis, into costs by goal."""
        if np.array_equal(places, goals):
            return costs
        least = np.full((len(wanted), *costs.shape[:-1]), inf, costs.dtype)
        np.minimum.at(least, wanted.searchsorted(places), costs.T)
        by_goal: Array = least[columns].T
        return by_goal

    graph = graph_from(problem, starts[0])
    if graph is not None and graph.spent is None and graph.edge_costs.dtype != object:
        places = _places_of(graph)
        (targets,) = np.isin(places, wanted).nonzero()
        sources = [*map(problem.first_vertex, starts)]
        costs = graph.searcher.matrix(sources, targets.tolist(), graph.costs)
        return least_on_each(places[targets], costs), graph.unit
    rows: list[Array] = []
    for start in starts:
        progress.report("Searching from each origin", len(rows), len(starts))
        graph = _graph_from(problem, start)
        is_wanted = np.isin(places := _places_of(graph), wanted)
        rows.append(least_on_each(places[is_wanted], graph.distances[is_wanted]))
    return np.array(rows), problem.map_graph.unit


def _graph_from(problem: MapProblem, start: int) -> ProblemGraph:
    return graph_from(problem, start) or problem.with_places(start, []).roaming_graph()


def _places_of(graph: ProblemGraph) -> Array:
    assert graph.places is not None
    return graph.places


def _arrivals(
    problem: Problem, graph: ProblemGraph, places: Array, radius: Exact | None, starts: int = 1
) -> Arrivals:
    """`places` has each vertex's, or -1 for one that does not count."""
    is_near = graph.distances != inf
    if radius is not None:
        is_near &= graph.distances <= graph.unit.tie(graph.unit.cost(radius))
    (vertices,) = (is_near & (places >= 0)).nonzero()
    counts = np.fromiter(_counts_by_vertex(problem, graph), object, graph.size)
    origins = _first_starts(graph, starts) if starts > 1 else np.zeros(graph.size, int)
    costs = graph.distances[vertices]
    each = Arrivals(places[vertices], costs, counts[vertices], origins[vertices], graph.unit)
    found, parts = each.nearest()
    # A path ends where it first comes to a place, though it could go on for free to a tie.
    is_left_for_free = np.zeros(graph.size, bool)
    is_left_for_free[graph.tails[graph.edge_costs == 0]] = True
    are_several = np.bincount(parts[parts >= 0]) > 1
    for index in np.unique(parts[is_left_for_free[vertices] & (parts >= 0)]).tolist():
        if are_several[index]:
            ends = graph.with_ends(graph.start, vertices[parts == index])
            found.counts[index] = ShortestPaths(problem, ends).count
    return found


def _first_starts(graph: ProblemGraph, starts: int) -> Array:
    """Return, for each vertex, the first of the start's moves with which a shortest way begins."""
    tight = np.flatnonzero(graph.tight)
    leaving = Groups(graph.tails[tight], graph.size)
    firsts, heads = leaving.firsts.tolist(), graph.heads[tight[leaving.indexes]].tolist()
    found = [-1] * graph.size
    for index, source in enumerate(graph.heads[:starts].tolist()):
        waiting = [source]
        for vertex in waiting:
            if found[vertex] < 0:
                found[vertex] = index
                waiting += heads[firsts[vertex] : firsts[vertex + 1]]
    return np.array(found)


def _counts_by_vertex(problem: Problem, graph: ProblemGraph) -> Sequence[int]:
    """Count the shortest paths to every vertex.

    Cycles of zero cost must be unrolled, which takes a goal. So every vertex gets an edge to a new
    one, at the cost that makes all of them tie. The paths along it are those to its tail.
    """
    if paths := SingleSourcePaths.at(graph):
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
        bases=np.append(graph.base_numbers, size),
        amounts={},
        links=None,
    )
    along = ShortestPaths(problem, to_sink).through_edges
    counts = [0] * size
    for edge, vertex in enumerate(reached.tolist()):
        counts[vertex] = along.get(edge, 0)
    return counts
