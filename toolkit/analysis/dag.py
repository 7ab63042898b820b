"""The acyclic graph whose paths from the start to a goal are the shortest paths."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from toolkit.errors import TooLargeError
from toolkit.model import Array, ProblemGraph, explore_states
from toolkit.model.graph import directed_graph


class Dag(NamedTuple):
    """Edges come in topological order. Dead ends may remain; their counts are 0.

    `vertices` and `edges` give each one's number in the problem's graph.
    """

    start: int
    goals: Array
    tails: Array
    heads: Array
    vertices: Array
    edges: Array


def shortest_dag(graph: ProblemGraph, limit: int) -> Dag:
    assert graph.start is not None
    vertices, distances, least = np.arange(graph.size), graph.distances, graph.least_cost
    if least is None:
        none = vertices[:0]
        return Dag(graph.start, none, none, none, vertices, none)
    goals = graph.goals[distances[graph.goals] == least]
    edges = graph.tight_edges(up_to=least)
    dag = Dag(graph.start, goals, graph.tails[edges], graph.heads[edges], vertices, edges)
    if graph.costs is not None and not graph.costs[edges].all():
        return _unroll_free_cycles(dag, limit)
    return dag


def _unroll_free_cycles(dag: Dag, limit: int) -> Dag:
    """Zero costs can leave cycles. A path may not repeat a node, so within a cluster of them a
    state becomes (node, a bit for each of the cluster's nodes that the path has visited)."""
    size, goals = len(dag.vertices), set(dag.goals.tolist())
    onward = ~np.isin(dag.tails, dag.goals)
    tails, heads, edges = dag.tails[onward], dag.heads[onward], dag.edges[onward]
    graph = directed_graph(size, tails, heads)
    useful = set().union(*(graph.subcomponent(goal, mode="in") for goal in goals))
    cluster = graph.connected_components("strong").membership
    seats: dict[int, int] = {}
    seat = {}
    for vertex in useful:
        seat[vertex] = seats[cluster[vertex]] = seats.get(cluster[vertex], -1) + 1
    exits: dict[int, list[tuple[str, int]]] = {vertex: [] for vertex in useful}
    for tail, head, edge in zip(tails.tolist(), heads.tolist(), edges.tolist(), strict=True):
        if head in useful:
            exits[tail].append((str(edge), head))

    def moves(state: tuple[int, int]) -> Iterator[tuple[str, tuple[int, int]]]:
        tail, visited = state
        for edge, head in exits[tail]:
            if cluster[head] != cluster[tail]:
                yield edge, (head, 1 << seat[head])
            elif not visited >> seat[head] & 1:
                yield edge, (head, visited | 1 << seat[head])

    try:
        start = (dag.start, 1 << seat[dag.start])
        unrolled = explore_states(start, moves, lambda state: state[0] in goals, limit)
    except TooLargeError:
        raise TooLargeError(
            f"the ways through a cluster of {max(seats.values()) + 1:,} nodes joined at zero cost "
            f"pass the limit of {limit:,} states. Merge those nodes, give their edges a cost, "
            "or raise `max_states=`."
        ) from None
    rank = np.argsort(unrolled.igraph.topological_sorting())
    order = np.argsort(rank[unrolled.tails], kind="stable")
    return Dag(
        start=0,
        goals=unrolled.goals,
        tails=unrolled.tails[order],
        heads=unrolled.heads[order],
        vertices=np.array([unrolled.state(vertex)[0] for vertex in range(unrolled.size)]),
        edges=np.array(unrolled.labels, np.int64)[unrolled.moves[order]],
    )
