"""Chooses references on a graph of pictures. The cost of an edge estimates the bytes that its head
takes when it is predicted from its tail."""

from collections.abc import Sequence
from itertools import combinations

import igraph
import numpy as np

from toolkit import progress
from toolkit.contests.compression.registration import Thumbnail
from toolkit.model import Array

MAX_REFERENCES = 2
MIN_FURTHER_SAVING = 0.06  # of the bytes left, that a second reference must promise

Link = tuple[int, Array]  # a reference's number, and the homography to it


def best_references(picture: Thumbnail, others: Sequence[Thumbnail]) -> list[Link]:
    """Choose references greedily. Each block counts at its cost under the best reference so far,
    and the next reference is the one that lowers the total most."""
    target = len(others)
    costs = picture.costs
    chosen: list[Link] = []
    graph = _cost_graph(
        [*others, picture], [(other, target) for other in range(target)], both_directions=False
    )
    while graph.ecount() and len(chosen) < MAX_REFERENCES:
        totals = [np.minimum(costs, edge["blocks"]).sum() for edge in graph.es]
        if min(totals) >= costs.sum() * (1 - MIN_FURTHER_SAVING * len(chosen)):
            break
        best = graph.es[int(np.argmin(totals))]
        costs = np.minimum(costs, best["blocks"])
        chosen.append((best.source, best["homography"]))
    return chosen


def cheapest_arborescence(pictures: Sequence[Thumbnail]) -> dict[int, list[Link]]:
    """Return each picture's reference, if it has one, by a minimum spanning arborescence. A
    reference comes before the pictures that use it."""
    import networkx

    root = len(pictures)  # stands for no reference
    graph = _cost_graph(pictures, list(combinations(range(root), 2)), both_directions=True)
    graph.add_vertex()
    for index, picture in enumerate(pictures):
        graph.add_edge(root, index, cost=float(picture.costs.sum()))
    tree = networkx.minimum_spanning_arborescence(graph.to_networkx(), "cost")
    return {
        head: [] if tail == root else [(tail, graph.es[graph.get_eid(tail, head)]["homography"])]
        for tail, head in networkx.dfs_edges(tree, root)
    }


def _cost_graph(
    pictures: Sequence[Thumbnail], pairs: list[tuple[int, int]], both_directions: bool
) -> igraph.Graph:
    """Return a graph with an edge from tail to head for each pair of pictures that can be
    aligned.

    An edge has the head's estimated bytes in all (`cost`) and for each block (`blocks`), and the
    `homography` from the head's pixels to the tail's.
    """
    graph = igraph.Graph(len(pictures), directed=True)
    for done, (tail, head) in enumerate(pairs):
        progress.report("Comparing pictures", done, len(pairs))
        homography = pictures[head].homography_to(pictures[tail])
        if homography is None:
            continue
        edges = [(tail, head, homography)]
        if both_directions:
            edges.append((head, tail, np.linalg.pinv(homography)))
        for reference, target, edge_homography in edges:
            block_costs = pictures[target].costs_given(pictures[reference], edge_homography)
            graph.add_edge(
                reference,
                target,
                cost=float(block_costs.sum()),
                blocks=block_costs,
                homography=edge_homography,
            )
    return graph
