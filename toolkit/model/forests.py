"""Trees given by each member's parent, where a top's is -1."""

from collections.abc import Iterator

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


def sums_from_top(parents: Array, values: Array) -> Array:
    """Return the sum of each member's value and the values of all those above it."""
    sums = np.append(values, 0)
    for above in _ancestors(parents):
        sums += sums[above]
    return sums[:-1]


def team_sizes(parents: Array) -> Array:
    """Return how many members are at or below each one."""
    sizes = np.ones(len(parents) + 1)
    for above in _ancestors(parents):
        sizes += np.bincount(above, sizes)
    return sizes[:-1].astype(np.int64)


def _ancestors(parents: Array) -> Iterator[Array]:
    """Yield who is 1, 2, 4, 8... layers above each member. An extra, last member is above all."""
    outside = len(parents)
    above = np.append(np.where(parents < 0, outside, parents), outside)
    while above.min() < outside:
        yield above
        above = above[above]


def cycles(graph: igraph.Graph) -> list[list[int]]:
    """Return the groups of vertices that lead to one another."""
    if graph.is_dag():
        return []
    clusters = np.array(graph.connected_components("strong").membership)
    groups: dict[int, list[int]] = {}
    for vertex in np.flatnonzero(np.bincount(clusters)[clusters] > 1).tolist():
        groups.setdefault(clusters[vertex], []).append(vertex)
    return list(groups.values())
