"""Small helpers for the arrays in which graphs are held."""

from collections.abc import Callable
from typing import Any

import igraph
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def directed_graph(size: int, tails: Array, heads: Array) -> igraph.Graph:
    """Return the igraph graph that has an edge from each tail to its head."""
    # igraph reads an iterator of pairs four times as fast as an array.
    return igraph.Graph(size, zip(tails.data, heads.data, strict=True), directed=True)


def runs(firsts: Array, lengths: Array) -> Array:
    """Join the ranges that begin at `firsts` and have these lengths.

    >>> runs(np.array([5, 20]), np.array([3, 2])).tolist()
    [5, 6, 7, 20, 21]
    """
    values = np.repeat(
        firsts - np.cumsum(lengths, dtype=np.result_type(firsts, lengths)) + lengths, lengths
    )
    values += np.arange(len(values), dtype=values.dtype)
    return values


def grouped(keys: Array, size: int) -> Callable[[int], memoryview]:
    """Return a function that gives the indexes at which a key below `size` stands in `keys`.

    >>> list(grouped(np.array([1, 0, 1]), 2)(1))
    [0, 2]
    """
    indexes = np.argsort(keys, kind="stable").astype(np.int32).data
    sizes = np.zeros(size + 1, np.int32)
    np.add.at(sizes[1:], keys, np.int32(1))
    first = sizes.cumsum(out=sizes).data
    return lambda key: indexes[first[key] : first[key + 1]]
