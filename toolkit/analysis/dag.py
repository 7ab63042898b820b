"""The acyclic graph whose paths from the start to a goal are the shortest paths."""

import numpy as np

from toolkit.analysis.counting import Dag
from toolkit.analysis.unrolling import unrolled
from toolkit.errors import TooLargeError
from toolkit.model import Array, ProblemGraph
from toolkit.search.arrays import directed_graph


def shortest_dag(graph: ProblemGraph, limit: int) -> Dag:
    """Return the DAG of the graph's tight edges, up to its nearest goals.

    Where edges of zero cost form a cycle, it is unrolled into at most `limit` vertices.
    """
    assert graph.start is not None
    vertices, distances, least = (
        np.arange(graph.size, dtype=graph.tails.dtype),
        graph.distances,
        graph.least_cost,
    )
    if least is None:
        none = vertices[:0]
        return Dag(graph.start, none, none, none, vertices, none)
    goals = graph.goals[distances[graph.goals] == least]
    edges = graph.tight_edges(up_to=least)
    if graph.costs is None or graph.costs[edges].all():
        return Dag(graph.start, goals, *graph.ends_of(edges), vertices, edges, is_outward=True)
    edges = edges[~np.isin(graph.tails[edges], goals)]
    if (cluster := largest_free_cluster(graph, edges)) == 1:
        return Dag(
            graph.start, goals, graph.tails[edges], graph.heads[edges], vertices, edges
        ).in_order()
    try:
        return unrolled(graph, 0, limit).dag
    except TooLargeError:
        raise TooLargeError(
            f"the ways through a cluster of {cluster:,} nodes joined at zero cost "
            f"pass the limit of {limit:,} states. Merge those nodes, give their edges a cost, "
            "or raise `max_states=`."
        ) from None


def largest_free_cluster(graph: ProblemGraph, edges: Array) -> int:
    """Return the size of the largest group of states that reach each other along these edges at no
    cost. It is 1 where they have no cycle of zero cost."""
    free = edges[graph.edge_costs[edges] == 0]
    tails, heads = graph.base_numbers[graph.tails[free]], graph.base_numbers[graph.heads[free]]
    clusters = directed_graph(graph.size, tails, heads).connected_components("strong").sizes()
    return int(max(*clusters, 2 if (tails == heads).any() else 1))
