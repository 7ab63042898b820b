"""The same question put to networkx, as a cross-check."""

from itertools import islice, pairwise
from math import inf, prod
from typing import NamedTuple

import networkx as nx

from toolkit.model import ProblemGraph
from toolkit.type_names import Node

SOURCE, SINK = -1, -2


class Tally(NamedTuple):
    """The cost and the number of the shortest paths, as networkx finds them."""

    cost: float | None
    paths: int
    partial: bool  # the listing stopped at the cap, so there may be more


def convert(graph: ProblemGraph) -> "nx.DiGraph[int]":
    """Return the graph for networkx, between a source and a sink of its own.

    The sink makes several goals one target, and the source keeps networkx from listing a path
    twice over a zero cost at the start. Parallel moves become one edge, whose `multiplicity` is
    their number.
    """
    result: nx.DiGraph[Node] = nx.DiGraph()
    result.add_node(SINK)
    result.add_edge(SOURCE, graph.start, weight=1, multiplicity=1)
    result.add_edges_from(((goal, SINK) for goal in graph.goals.tolist()), weight=1, multiplicity=1)
    goals = set(graph.goals.tolist())
    costs = graph.edge_costs.tolist()
    if graph.unit.is_computed:
        costs, result.graph["least"] = _costs_for_exact_ties(graph, goals)
    for tail, head, cost in zip(graph.tails.tolist(), graph.heads.tolist(), costs, strict=True):
        existing = result.get_edge_data(tail, head)
        if tail in goals or (existing and existing["weight"] < cost):
            continue  # a path ends at its first goal, and takes the cheapest of parallel moves
        parallel = existing["multiplicity"] if existing and existing["weight"] == cost else 0
        result.add_edge(tail, head, weight=cost, multiplicity=parallel + 1)
    if graph.bases is not None and 0 in costs:
        result.graph["bases"] = graph.bases.tolist()
    return result


def tally(graph: "nx.DiGraph[int]", weighted: bool, cap: int) -> Tally:
    """List up to `cap` shortest paths, which is networkx's way to count them."""
    if not nx.has_path(graph, SOURCE, SINK):
        return Tally(None, 0, False)
    listing = nx.all_shortest_paths(graph, SOURCE, SINK, weight="weight" if weighted else None)
    # States that differ only in the budget spent share a base. Drop the paths that repeat one.
    if bases := graph.graph.get("bases"):
        listing = (
            path for path in listing if len({bases[node] for node in path[1:-1]}) == len(path) - 2
        )
    parallel = {
        edge: count
        for edge, count in nx.get_edge_attributes(graph, "multiplicity").items()
        if count > 1
    }
    paths = 0
    for path in islice(listing, cap):
        # A path counts once for each choice among its parallel moves.
        paths += prod(parallel.get(edge, 1) for edge in pairwise(path)) if parallel else 1
    cost = nx.path_weight(graph, path, "weight") - 2  # less the edges at the source and the sink
    return Tally(graph.graph.get("least", int(cost)), paths, next(listing, None) is not None)


def _costs_for_exact_ties(graph: ProblemGraph, goals: set[int]) -> tuple[list[int], float]:
    """Return new costs, 0 for each edge on a shortest path and 1 for any other, and the true
    length of those paths.

    networkx compares floats exactly, and so would miss paths that tie except for rounding.
    """
    edges = [
        *zip(graph.tails.tolist(), graph.heads.tolist(), graph.edge_costs.tolist(), strict=True)
    ]
    plain: nx.MultiDiGraph[Node] = nx.MultiDiGraph()
    plain.add_node(graph.start)
    plain.add_weighted_edges_from(edge for edge in edges if edge[0] not in goals)
    before = nx.single_source_dijkstra_path_length(plain, graph.start)
    reached = goals & before.keys()
    after = nx.multi_source_dijkstra_path_length(plain.reverse(), reached) if reached else {}
    least = min((before[goal] for goal in reached), default=inf)
    totals = (before.get(tail, inf) + cost + after.get(head, inf) for tail, head, cost in edges)
    return [int(total > graph.unit.highest_tie(least)) for total in totals], least
