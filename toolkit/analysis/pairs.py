"""Many origins and destinations on one problem.

On a map, one search from each origin answers for all its destinations. Any other problem is given
each pair as its ends, and solved.

A *place* is what a state stands on, such as a cell or a node, whatever is held or spent. A place's
*share* of a pair is the fraction of that pair's shortest paths that cross it, and a pair's *volume*
is how much travels between its ends.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from toolkit import progress
from toolkit.analysis.dag import largest_zero_cost_component
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.single_source import Arrival, SingleSourcePaths
from toolkit.analysis.tracing import Route, can_trace, traced_routes
from toolkit.errors import InputError, TooLargeError, too_many_pairs
from toolkit.model import Array, Problem, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, MapProblem, may_spend
from toolkit.model.variants import with_ends

End = Any  # a place's number on a map, and otherwise a start or a goal as the user gave it
Pair = tuple[End, End]
Volumes = dict[End, float]  # from one origin, by destination
Place = tuple[object, ...]
# igraph ties costs within a tolerance, which is below 1 while all costs add up to less than this.
SAFE_FOR_IGRAPH = 10**9
TIED_BY_IGRAPH = 3e-10  # of a length, with room to spare
SUMS_AT_ONCE = 250_000
# Moves followed for all pairs, for each state that the limit allows: by igraph, and otherwise.
WORK_BY_IGRAPH, WORK_IN_PYTHON = 400, 40
WORK_OF_A_SOLVE = 2000
MOST_GOALS_TRACED = 8  # of one origin. More of them share so much that one DAG is quicker


def problem_for_pair(problem: Problem, origin: End, destination: End) -> Problem:
    if isinstance(problem, MapProblem):
        return problem.with_places(origin, [destination])
    return with_ends(problem, origin, [destination])


def graph_from(problem: Problem, origin: End) -> ProblemGraph | None:
    """Return a graph that holds the shortest paths from one place of a map to all the others.
    Return None if the problem has no such graph."""
    if not isinstance(problem, MapProblem) or problem.carries_items:
        return None
    vertex = problem.first_vertex(origin)
    if isinstance(problem, BudgetedProblem) and problem.budget is not None:
        return problem.budget_search.from_vertex(vertex, problem.budget, problem.max_states)
    return problem.map_graph.with_ends(vertex, [])


def routes(problem: Problem, pairs: Sequence[Pair]) -> dict[Pair, Route]:
    """Return the length, the count and the first of the shortest paths of each pair."""
    by_origin = _by_origin((pair, 1) for pair in pairs)
    by_pair: dict[Pair, Route] = {}
    # Origins with few goals are traced back from each goal. The others get a search below.
    graph = graph_from(problem, pairs[0][0]) if pairs and not may_spend(problem) else None
    if graph and _has_one_vertex_per_place(graph) and can_trace(graph):
        to_trace = {
            start: by_origin.pop(start)
            for start in [*by_origin]
            if len(by_origin[start]) <= MOST_GOALS_TRACED
        }
        by_pair.update(traced_routes(graph, to_trace) if to_trace else ())
    for origin, goals, search in _search_each_origin(problem, by_origin):
        for goal in goals:
            if search is None:
                paths = shortest_paths(problem_for_pair(problem, origin, goal))
                route = Route(paths.length, paths.count, paths[0].moves if paths else None)
            else:
                route = search.paths.route(search.to(goal))
            by_pair[origin, goal] = route
    return by_pair


def place_shares(problem: Problem, volumes: Iterable[tuple[Pair, float]]) -> Counter[Place]:
    """Add up each place's share of each pair's paths, times its volume. Ends are left out."""
    return _shares_by_origin(problem, _by_origin(volumes))


def betweenness(problem: Problem) -> Counter[Place]:
    """Return each place's shares, added up over all pairs of a map. Where every move can be made
    both ways alike, A to B and B to A count as one pair."""
    if not isinstance(problem, MapProblem):
        raise InputError(
            f"{problem.name}: all pairs are those of a map or a network. Give a table as `pairs=`."
        )
    ends = problem.end_places()
    totals: Counter[Place] = Counter()
    graph = graph_from(problem, ends[0])
    # Estimate the work, and refuse if it is too much.
    work = len(ends) * (len(graph.tails) if graph else len(ends) * WORK_OF_A_SOLVE)
    if graph and _has_free_cycle(graph):  # around which each pair takes a search of its own
        work = len(ends) ** 2 * max(len(graph.tails), WORK_OF_A_SOLVE)
        if work > problem.max_states * WORK_IN_PYTHON:
            raise TooLargeError(
                f"links of zero cost form a cycle, so each of {len(ends) ** 2:,} pairs needs a "
                "search of its own. Merge the nodes that they join, give them a cost, or give a "
                "sample as `pairs=`."
            )
    by_igraph = graph is not None and _suits_igraph(graph)
    if work > problem.max_states * (WORK_BY_IGRAPH if by_igraph else WORK_IN_PYTHON):
        raise too_many_pairs(len(ends))
    origins = [*ends]  # those that are left to search from
    # igraph takes every origin for which it is exact. The others are searched here afterwards.
    if graph and by_igraph:
        weights = None
        if graph.costs is not None:  # igraph warns of costs near 0, whatever their unit
            weights = (graph.costs.astype(float) / min(1, graph.costs.min(initial=1))).data
        near_ties = _origins_with_near_ties(graph, origins) if graph.unit.is_computed else []
        sources = sorted({*ends} - {*near_ties})
        scores = graph.igraph.betweenness(weights=weights, sources=sources, targets=ends)
        if np.isfinite(scores).all():  # its counts are doubles
            totals.update({problem.place_row(end): scores[end] for end in ends})
            origins = near_ties
    every_end: Volumes = dict.fromkeys(ends, 1)
    totals.update(_shares_by_origin(problem, dict.fromkeys(origins, every_end)))
    # List the places that no path crosses too.
    totals.update(dict.fromkeys(map(problem.place_row, ends), 0))
    return Counter(
        {place: total / (2 if problem.is_symmetric else 1) for place, total in totals.items()}
    )


def _has_free_cycle(graph: ProblemGraph) -> bool:
    """Return whether some edges of zero cost form a cycle."""
    (free,) = (graph.edge_costs == 0).nonzero()
    return len(free) > 0 and largest_zero_cost_component(graph, free) > 1


def _suits_igraph(graph: ProblemGraph) -> bool:
    """Return whether igraph's betweenness can be used: each vertex is one place, no move is
    free, and exact costs are small enough that its tolerance ties no two different sums."""
    if not _has_one_vertex_per_place(graph):
        return False
    if graph.unit.is_computed:
        return can_trace(graph)
    return bool(graph.edge_costs.all() and graph.edge_costs.sum() < SAFE_FOR_IGRAPH)


def _origins_with_near_ties(graph: ProblemGraph, origins: list[int]) -> list[int]:
    """Return the origins from which igraph would tie two paths that really differ in length."""
    affected = []
    costs = graph.edge_costs
    batch_size = max(1, SUMS_AT_ONCE // max(len(costs), 1))
    for first in range(0, len(origins), batch_size):
        batch = origins[first : first + batch_size]
        distances = graph.distance_finder.matrix(batch, [*range(graph.size)], costs).T.copy()
        # For edge e and the r-th origin, `[e, r]` is the cost to the head of e: by way of e, and by
        # the best way. Find those that igraph would tie, and then those that are more than rounding
        # apart.
        arrivals, least = distances[graph.tails] + costs[:, None], distances[graph.heads]
        edges, rows = ((arrivals > least) & (arrivals <= least * (1 + TIED_BY_IGRAPH))).nonzero()
        is_unexplained = arrivals[edges, rows] > graph.unit.highest_tie(least[edges, rows])
        affected += [batch[row] for row in np.unique(rows[is_unexplained]).tolist()]
    return affected


def _has_one_vertex_per_place(graph: ProblemGraph) -> bool:
    """Return whether each vertex has the number of its place."""
    return graph.spent is None and np.array_equal(np.asarray(graph.places), range(graph.size))


class _PathsFromOrigin:
    """The shortest paths from one origin to some places. `places[v]` is the place of vertex v,
    and `targets` are the vertices on the places that are wanted."""

    def __init__(self, paths: SingleSourcePaths, places: Array, targets: Array) -> None:
        self.paths, self.places = paths, places
        self._vertices: dict[int, list[int]] = {}
        for vertex, place in zip(targets.tolist(), places[targets].tolist(), strict=True):
            self._vertices.setdefault(place, []).append(vertex)

    def to(self, goal: int) -> Arrival:
        """Return the cost and the number of the shortest paths to the place `goal`."""
        return self.paths.to_nearest(self._vertices.get(goal, []))

    def shares(self, goals: Volumes) -> dict[int, float]:
        """Return, by place, the volume that passes through it on the way to these goals.

        As in Brandes' algorithm, each vertex hands back what ends at it or passes it, to the
        vertices before it in proportion to their numbers of paths.
        """
        paths, counts = self.paths, self.paths.counts
        ending, passing = [0.0] * len(counts), [0.0] * len(counts)
        for goal, volume in goals.items():
            arrival = self.to(goal)
            for vertex in arrival.vertices:
                ending[vertex] = volume * (counts[vertex] / arrival.paths)
        for tail, head in zip(paths.tails[::-1].tolist(), paths.heads[::-1].tolist(), strict=True):
            passing[tail] += counts[tail] / counts[head] * (ending[head] + passing[head])
        passing[paths.graph.start or 0] = 0
        totals = np.bincount(self.places, passing)
        return dict(zip(np.flatnonzero(totals).tolist(), totals[totals > 0].tolist(), strict=True))


def _by_origin(volumes: Iterable[tuple[Pair, float]]) -> dict[End, Volumes]:
    """Group volumes by origin and then by destination. Those of a repeated pair are added up."""
    goals: dict[End, Volumes] = {}
    for (origin, goal), volume in volumes:
        known = goals.setdefault(origin, {})
        known[goal] = known.get(goal, 0) + volume
    return goals


def _search_each_origin(
    problem: Problem, by_origin: Mapping[End, Volumes]
) -> Iterator[tuple[End, Volumes, _PathsFromOrigin | None]]:
    """Yield each origin with its goals, and with its paths where one search can find them all."""
    for done, (origin, goals) in enumerate(by_origin.items()):
        progress.report("Searching from each origin", done, len(by_origin))
        search = None
        if (graph := graph_from(problem, origin)) and graph.places is not None:
            targets = np.flatnonzero(np.isin(graph.places, list(goals)))
            if paths := SingleSourcePaths.find(graph, targets):
                search = _PathsFromOrigin(paths, graph.places, targets)
        yield origin, goals, search


def _shares_by_origin(problem: Problem, by_origin: Mapping[End, Volumes]) -> Counter[Place]:
    """Add up each place's share of each pair, times its volume, leaving out the pair's own ends.
    The result is keyed by the cells that name a place in a table."""
    by_place: Counter[int] = Counter()
    totals: Counter[Place] = Counter()
    for origin, goals, search in _search_each_origin(problem, by_origin):
        if search:
            by_place.update(search.shares(goals))
        else:  # no one search serves this origin, so solve each pair
            for goal, volume in goals.items():
                paths = shortest_paths(problem_for_pair(problem, origin, goal))
                cells = paths.problem.place_cells
                ends = {cells(paths.problem.start), *(cells(path.end) for path in paths[:1])}
                for state, through in paths.through_places:
                    if cells(state) not in ends:
                        totals.update({cells(state): volume * (through / paths.count)})
    if isinstance(problem, MapProblem):
        totals.update({problem.place_row(place): total for place, total in by_place.items()})
    return totals
