"""The graph of pictures: an edge costs about the bytes of its head, given its tail."""

from collections.abc import Sequence
from itertools import combinations

import igraph
import numpy as np

from toolkit import progress
from toolkit.contests.compression.aligning import Thumbnail
from toolkit.model import Array

MOST_REFERENCES = 2
FURTHER_SAVING = 0.06  # of the bytes left, that a second reference must promise

Link = tuple[int, Array]  # a reference's number, and the homography to it


def best_references(picture: Thumbnail, others: Sequence[Thumbnail]) -> list[Link]:
    """Choose references one at a time, by what each saves on the blocks where it beats those before
    it."""
    own = len(others)
    costs = picture.costs
    chosen: list[Link] = []
    graph = _graph([*others, picture], [(each, own) for each in range(own)], both_ways=False)
    while graph.ecount() and len(chosen) < MOST_REFERENCES:
        totals = [np.minimum(costs, edge["blocks"]).sum() for edge in graph.es]
        if min(totals) >= costs.sum() * (1 - FURTHER_SAVING * len(chosen)):
            break
        best = graph.es[int(np.argmin(totals))]
        costs = np.minimum(costs, best["blocks"])
        chosen.append((best.source, best["homography"]))
    return chosen


def cheapest_arborescence(pictures: Sequence[Thumbnail]) -> dict[int, list[Link]]:
    """Return each picture's reference, if it has one, in an order in which that comes first."""
    import networkx

    root = len(pictures)  # stands for no reference
    graph = _graph(pictures, list(combinations(range(root), 2)), both_ways=True)
    graph.add_vertex()
    for at, picture in enumerate(pictures):
        graph.add_edge(root, at, cost=float(picture.costs.sum()))
    tree = networkx.minimum_spanning_arborescence(graph.to_networkx(), "cost")
    return {
        head: [] if tail == root else [(tail, graph.es[graph.get_eid(tail, head)]["homography"])]
        for tail, head in networkx.dfs_edges(tree, root)
    }


def _graph(
    pictures: Sequence[Thumbnail], pairs: list[tuple[int, int]], both_ways: bool
) -> igraph.Graph:
    graph = igraph.Graph(len(pictures), directed=True)
    for done, (tail, head) in enumerate(pairs):
        progress.report("Comparing pictures", done, len(pairs))
        homography = pictures[head].homography_to(pictures[tail])
        if homography is None:
            continue
        ways = [(tail, head, homography)]
        if both_ways:
            ways.append((head, tail, np.linalg.pinv(homography)))
        for known, coded, way in ways:
            blocks = pictures[coded].costs_given(pictures[known], way)
            graph.add_edge(known, coded, cost=float(blocks.sum()), blocks=blocks, homography=way)
    return graph
