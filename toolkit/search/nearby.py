"""Dijkstra's search in Python, for the questions that touch little of a large graph.

igraph converts every cost and every distance, whatever is asked. This search takes time only for
the vertices that it settles, and gives up once they are so many that igraph would be quicker.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from math import inf

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.costs import Exact
from toolkit.search.graph import ProblemGraph
from toolkit.type_names import Distance

# The share of the vertices after which the search gives up. A goal may well be far away, so little
# time is risked on it. A user who gives a radius most likely wants a small area.
SHARE_FOR_A_TRIP, SHARE_FOR_A_RADIUS = 0.015, 0.25


def subgraph_up_to_goals(graph: ProblemGraph, slack: Exact) -> ProblemGraph:
    """Return a subgraph that holds every path to a goal that is at most `slack` longer than the
    shortest. If the goals are far away, that is the whole graph."""
    assert graph.start is not None
    max_settled = SHARE_FOR_A_TRIP * graph.size
    settled = _bounded_dijkstra(graph, [graph.start], inf, graph.unit.cost(slack), max_settled)
    return graph if settled is None else _settled_subgraph(graph, settled)


def subgraph_within_radius(
    graph: ProblemGraph, sources: Sequence[int], radius: Exact | None
) -> ProblemGraph:
    """Return a subgraph that holds every vertex within a radius of some distinct sources.

    One source becomes its start. Several get a new start, with an edge to each of them in order.
    """
    graph = graph.with_ends(sources[0], [])
    settled = None
    if radius is not None:
        cutoff = graph.unit.highest_tie(graph.unit.cost(radius))
        # For several sources igraph would need a new graph, which takes as long as this search.
        max_settled = inf if len(sources) > 1 else SHARE_FOR_A_RADIUS * graph.size
        settled = _bounded_dijkstra(graph, sources, cutoff, 0, max_settled)
    if settled is None:
        return graph.with_super_source(np.array(sources)) if len(sources) > 1 else graph
    subgraph = _settled_subgraph(graph, settled)
    if len(sources) == 1:
        return subgraph
    # The subgraph numbers its vertices in sorted order.
    new_sources = np.sort(np.fromiter(settled, int)).searchsorted(sources)
    return subgraph.with_super_source(new_sources, subgraph.distances)


def _bounded_dijkstra(
    graph: ProblemGraph, sources: Sequence[int], cutoff: float, slack: float, max_settled: float
) -> dict[int, Distance] | None:
    """Return the distance of each vertex up to `cutoff`, or None after `max_settled` vertices.

    Reaching a goal lowers the cutoff to that goal's distance plus `slack`.
    """
    leaving, firsts = graph.leaving.indexes.data, graph.leaving.offsets.data
    heads, goals = graph.heads.data, set(graph.goals.tolist())
    costs: Array | memoryview = (
        graph.edge_costs if graph.edge_costs.dtype == object else graph.edge_costs.data
    )
    best_costs: dict[int, Distance] = dict.fromkeys(sources, 0)
    settled: dict[int, Distance] = {}
    heap = [(0, source) for source in sorted(sources)]
    while heap:
        distance, tail = heappop(heap)
        if distance > cutoff:
            break
        if distance > best_costs[tail]:
            continue
        settled[tail] = distance
        if len(settled) > max_settled:
            return None
        if tail in goals:
            cutoff = min(cutoff, graph.unit.highest_tie(distance + slack))
        for edge in leaving[firsts[tail] : firsts[tail + 1]]:
            head, total = heads[edge], distance + costs[edge]
            if total <= cutoff and (head not in best_costs or total < best_costs[head]):
                best_costs[head] = total
                heappush(heap, (total, head))
    return settled


def _settled_subgraph(graph: ProblemGraph, settled: dict[int, Distance]) -> ProblemGraph:
    """Return the subgraph of the vertices in `settled`, which maps each to its distance."""
    vertices = np.fromiter(settled, int, len(settled))
    dtype = object if graph.edge_costs.dtype == object else float
    order = vertices.argsort()
    vertices, distances = vertices[order], np.fromiter(settled.values(), dtype)[order]

    def are_settled(others: Array) -> Array:
        """For each of some vertices: whether binary search finds it in the sorted `vertices`."""
        return np.asarray(vertices.take(vertices.searchsorted(others), mode="clip") == others)

    edges = graph.leaving.concatenated(vertices)
    edges = edges[are_settled(graph.heads[edges])]
    return graph.subgraph(
        vertices, edges, vertices.searchsorted, are_settled(graph.goals), distances
    )
