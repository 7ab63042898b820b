"""Dijkstra's search in Python, for the questions that touch little of a large graph.

igraph converts every cost and every distance, whatever is asked. This search takes no step that is
as long as the graph, and gives up once it has touched so much that igraph would be quicker.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf
from typing import Any

import numpy as np

from toolkit.search.costs import Exact
from toolkit.search.graph import ProblemGraph

# Of the vertices. A trip may well be far, and should lose little. A radius says that it is near.
SHARE_FOR_A_TRIP, SHARE_FOR_A_RADIUS = 0.015, 0.25


def up_to_goals(graph: ProblemGraph, slack: Exact) -> ProblemGraph:
    """Return a part of a graph that holds every way to a goal within a slack of the shortest."""
    assert graph.start is not None
    most = SHARE_FOR_A_TRIP * graph.size
    settled = _settled(graph, [graph.start], inf, graph.unit.cost(slack), most)
    return graph if settled is None else _part(graph, settled)


def around(graph: ProblemGraph, sources: Sequence[int], radius: Exact | None) -> ProblemGraph:
    """Return a part of a graph that holds all within a radius of some distinct sources, which are
    its start or else the moves from its start, in order."""
    graph = graph.with_ends(sources[0], [])
    settled = None
    if radius is not None:
        ceiling = graph.unit.tie(graph.unit.cost(radius))
        # For several sources igraph would need a new graph, which takes as long as this search.
        most = inf if sources[1:] else SHARE_FOR_A_RADIUS * graph.size
        settled = _settled(graph, sources, ceiling, 0, most)
    if settled is None:
        return graph.starting_before(np.array(sources)) if sources[1:] else graph
    part = _part(graph, settled)
    if not sources[1:]:
        return part
    vertices = np.sort(np.fromiter(settled, int))
    return part.starting_before(vertices.searchsorted(sources), part.distances)


def _settled(
    graph: ProblemGraph, sources: Sequence[int], ceiling: float, slack: float, most: float
) -> dict[int, Any] | None:
    """Return the distance of each vertex up to a ceiling, which a goal lowers. Return None if they
    are too many."""
    leaving, firsts = graph.leaving.indexes.data, graph.leaving.firsts.data
    heads, goals = graph.heads.data, set(graph.goals.tolist())
    costs: Any = graph.edge_costs if graph.edge_costs.dtype == object else graph.edge_costs.data
    least: dict[int, Any] = dict.fromkeys(sources, 0)
    settled: dict[int, Any] = {}
    waiting = [(0, source) for source in sorted(sources)]
    while waiting:
        distance, tail = heappop(waiting)
        if distance > ceiling:
            break
        if distance > least[tail]:
            continue
        settled[tail] = distance
        if (most := most - 1) < 0:
            return None
        if tail in goals:
            ceiling = min(ceiling, graph.unit.tie(distance + slack))
        for edge in leaving[firsts[tail] : firsts[tail + 1]]:
            head, total = heads[edge], distance + costs[edge]
            if total <= ceiling and (head not in least or total < least[head]):
                least[head] = total
                heappush(waiting, (total, head))
    return settled


def _part(graph: ProblemGraph, settled: dict[int, Any]) -> ProblemGraph:
    vertices = np.fromiter(settled, int, len(settled))
    exact_type = object if graph.edge_costs.dtype == object else float
    order = vertices.argsort()
    vertices, distances = vertices[order], np.fromiter(settled.values(), exact_type)[order]

    def are_settled(others: Any) -> Any:
        return vertices.take(vertices.searchsorted(others), mode="clip") == others

    edges = graph.leaving.of_all(vertices)
    edges = edges[are_settled(graph.heads[edges])]
    return graph.part(vertices, edges, vertices.searchsorted, are_settled(graph.goals), distances)
