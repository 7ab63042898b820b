"""Trees given by each member's parent, where a top's is -1."""

import igraph
import numpy as np

from toolkit.search.arrays import Array, directed_graph


def forest(parents: Array) -> igraph.Graph:
    """Return the trees as one, whose edges lead down. The tops hang from an extra, last vertex."""
    size = len(parents)
    return directed_graph(size + 1, np.where(parents < 0, size, parents), np.arange(size))


def by_layer(parents: Array, root: int | None = None) -> tuple[Array, Array]:
    """Return the members in breadth-first order, and the layer of each, counted from 1."""
    order, starts, _ = forest(parents).bfs(len(parents) if root is None else root)
    layers = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return (np.array(order[1:]), layers[1:]) if root is None else (np.array(order), layers + 1)


def cycles(graph: igraph.Graph) -> list[list[int]]:
    """Return the groups of vertices that lead to one another."""
    if graph.is_dag():
        return []
    clusters = np.array(graph.connected_components("strong").membership)
    groups: dict[int, list[int]] = {}
    for vertex in np.flatnonzero(np.bincount(clusters)[clusters] > 1).tolist():
        groups.setdefault(clusters[vertex], []).append(vertex)
    return list(groups.values())
