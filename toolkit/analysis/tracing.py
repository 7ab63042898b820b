"""Routes for scattered trips, each traced back from its destination.

Such a route touches few vertices, so only the search from its origin visits the whole graph.

An edge is *tight* if it lies on a shortest path from the start to its head.
"""

from collections.abc import Collection, Iterator, Mapping
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

from toolkit import progress
from toolkit.analysis.counting import Moves
from toolkit.model import Cost, ProblemGraph
from toolkit.search.arrays import IndexesByKey
from toolkit.search.costs import is_negligible_cost
from toolkit.search.distances import DISTANCES_AT_ONCE


class Route(NamedTuple):
    """The shortest paths of one pair. `moves` are those of the first."""

    length: Cost | None
    path_count: int
    moves: Moves | None


NO_ROUTE = Route(None, 0, None)


def can_trace(graph: ProblemGraph) -> bool:
    """Return whether igraph can add the costs, and none is so small that it could close a cycle."""
    if graph.costs is None or graph.costs.dtype == object:
        return False
    farthest = graph.distances[graph.distances != inf].max()
    return not is_negligible_cost(graph.unit, graph.costs, farthest).any()


def traced_routes(
    graph: ProblemGraph, goals_by_origin: Mapping[int, Collection[int]]
) -> Iterator[tuple[tuple[int, int], Route]]:
    """Yield each pair of vertices (origin, goal) with its route. One search serves each origin."""
    entering, weights = IndexesByKey(graph.heads, graph.size), graph.edge_costs.astype(float).data
    origins = [*goals_by_origin]
    batch_size = max(1, DISTANCES_AT_ONCE // graph.size)
    for done in range(0, len(origins), batch_size):
        progress.report("Searching from each origin", done, len(origins))
        batch = origins[done : done + batch_size]
        for origin, distances in zip(
            batch, graph.igraph.distances(batch, None, weights), strict=True
        ):
            for goal in goals_by_origin[origin]:
                yield (origin, goal), _trace_back(graph, entering, distances, origin, goal)


def _trace_back(
    graph: ProblemGraph,
    entering: IndexesByKey,
    distances: list[float],
    origin: int,
    goal: int,
) -> Route:
    """Return the route from `origin` to `goal`, given each vertex's distance from `origin`.

    Go back from the goal along the tight edges, the farthest vertex first. `entering(vertex)`
    gives the edges into a vertex.
    """
    if distances[goal] == inf:
        return NO_ROUTE
    tails, costs, moves = graph.tails.data, graph.edge_costs.data, graph.moves.data
    counts = {goal: 1}  # of the shortest paths from each vertex to the goal
    # For each vertex, the (label, head) of its first move towards the goal in label order.
    first_steps: dict[int, tuple[str, int]] = {}
    heap = [(0.0, goal)]
    while heap:
        _, head = heappop(heap)
        tie_limit = graph.unit.highest_tie(distances[head])
        for edge in entering(head):
            tail = tails[edge]
            if distances[tail] + costs[edge] <= tie_limit and distances[tail] < distances[head]:
                step = graph.labels[moves[edge]], head
                if tail in counts:
                    counts[tail] += counts[head]
                    first_steps[tail] = min(first_steps[tail], step)
                else:
                    counts[tail], first_steps[tail] = counts[head], step
                    heappush(heap, (-distances[tail], tail))
    vertex = origin
    labels = []
    while vertex != goal:
        label, vertex = first_steps[vertex]
        labels.append(label)
    return Route(graph.unit.length(distances[goal]), counts[origin], tuple(labels))
