"""Forests given as an array of each vertex's parent, which is -1 for a root."""

import igraph
import numpy as np

from toolkit.search.arrays import Array, directed_graph


def forest(parents: Array) -> igraph.Graph:
    """Return one tree with edges from parent to child. An extra, last vertex joins the roots."""
    size = len(parents)
    return directed_graph(size + 1, np.where(parents < 0, size, parents), np.arange(size))


def breadth_first_layers(parents: Array, root: int | None = None) -> tuple[Array, Array]:
    """Return the vertices in breadth-first order, and an array with the depth of each in that
    order. A root has depth 1. With a `root`, only its subtree is visited."""
    order, starts, _ = forest(parents).bfs(len(parents) if root is None else root)
    layers = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # With no `root`, the search began at the extra vertex, which is left out.
    return (np.array(order[1:]), layers[1:]) if root is None else (np.array(order), layers + 1)


def cyclic_components(graph: igraph.Graph) -> list[list[int]]:
    """Return the strongly connected components that have more than one vertex."""
    if graph.is_dag():
        return []
    membership = np.array(graph.connected_components("strong").membership)
    components: dict[int, list[int]] = {}
    for vertex in np.flatnonzero(np.bincount(membership)[membership] > 1).tolist():
        components.setdefault(membership[vertex], []).append(vertex)
    return list(components.values())
