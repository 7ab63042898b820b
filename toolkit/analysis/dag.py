"""The acyclic graph whose paths from the start to a goal are the shortest paths.

An edge is *tight* if it lies on a shortest path from the start to its head. To *unroll* a cycle is
to copy its vertices for each way through it that repeats no state.
"""

import numpy as np

from toolkit.analysis.counting import Dag
from toolkit.analysis.unrolling import unrolled
from toolkit.errors import TooLargeError
from toolkit.model import Array, ProblemGraph
from toolkit.search.arrays import directed_graph
from toolkit.search.costs import is_negligible_cost


def shortest_dag(graph: ProblemGraph, limit: int) -> Dag:
    """Return the DAG of the graph's tight edges, up to its nearest goals.

    Where edges of zero cost form a cycle, it is unrolled into at most `limit` vertices.
    """
    assert graph.start is not None
    vertices = np.arange(graph.size, dtype=graph.tails.dtype)
    if graph.least_cost is None:
        empty = vertices[:0]
        return Dag(graph.start, empty, empty, empty, vertices, empty)
    goals = graph.nearest_goals
    edges = graph.tight_edges(up_to=graph.least_cost)
    has_tiny_costs = _has_tiny_costs(graph, graph.least_cost)
    if graph.all_increase_distance(edges) and not has_tiny_costs:
        return Dag(graph.start, goals, *graph.ends_of(edges), vertices, edges, is_outward=True)
    # Some moves are free or nearly so, and may form cycles. A path ends at its first goal.
    edges = edges[~np.isin(graph.tails[edges], goals)]
    cluster_size = largest_zero_cost_component(graph, edges)
    if cluster_size == 1 and not has_tiny_costs:
        return Dag(graph.start, goals, *graph.ends_of(edges), vertices, edges).in_order()
    try:
        return unrolled(graph, slack=0, limit=limit).dag
    except TooLargeError:
        raise TooLargeError(
            f"the ways through a cluster of {cluster_size:,} nodes joined at zero cost "
            f"pass the limit of {limit:,} states. Merge those nodes, give their edges a cost, "
            "or raise `max_states=`."
        ) from None


def _has_tiny_costs(graph: ProblemGraph, least: float) -> bool:
    """Return whether some cost above 0 is within the rounding error of a path of length `least`.
    Near the start, the edges' own distances would not show that."""
    margin = graph.unit.highest_tie(least) - least
    return bool(margin and ((graph.edge_costs > 0) & (graph.edge_costs <= margin)).any())


def largest_zero_cost_component(graph: ProblemGraph, edges: Array) -> int:
    """Return the size of the largest group of states that reach each other along these edges at no
    cost. It is 1 where they have no cycle of zero cost."""
    free = edges[
        is_negligible_cost(graph.unit, graph.edge_costs[edges], graph.distances[graph.heads[edges]])
    ]
    # States that differ only in the budget spent have one base number, and count as one here.
    tails, heads = graph.base_numbers[graph.tails[free]], graph.base_numbers[graph.heads[free]]
    clusters = directed_graph(graph.size, tails, heads).connected_components("strong").sizes()
    # A loop from a state to itself is a cycle too, so it counts as 2.
    return int(max(*clusters, 2 if (tails == heads).any() else 1))
