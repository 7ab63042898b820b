"""Small helpers for the arrays in which graphs are held."""

from typing import Any

import igraph
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def directed_graph(size: int, tails: Array, heads: Array) -> igraph.Graph:
    """Return an igraph graph of `size` vertices, whose edge i is `tails[i]` -> `heads[i]`."""
    # igraph reads an iterator of pairs four times as fast as an array.
    return igraph.Graph(size, zip(tails.data, heads.data, strict=True), directed=True)


def concatenated_ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for each start and length.

    >>> concatenated_ranges(np.array([5, 20]), np.array([3, 2])).tolist()
    [5, 6, 7, 20, 21]
    """
    # Within one range, each value is its index in the result plus the same shift.
    values = np.repeat(
        starts - np.cumsum(lengths, dtype=np.result_type(starts, lengths)) + lengths, lengths
    )
    values += np.arange(len(values), dtype=values.dtype)
    return values


def stable_argsort(keys: Array) -> Array:
    """Return the indexes that sort some integers of 0 or more, with equal ones left in their order.

    >>> stable_argsort(np.array([7, 3, 7, 0])).tolist()
    [3, 1, 0, 2]
    """
    index_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + index_bits > 63:
        return np.argsort(keys, kind="stable")
    # numpy sorts values four times as fast as it sorts indexes, so each key carries its index.
    packed = np.sort(keys.astype(np.int64) << index_bits | np.arange(len(keys)))
    indexes: Array = packed & (2**index_bits - 1)
    return indexes


class IndexesByKey:
    """Maps each key below `size` to the indexes at which it occurs in `keys`.

    The layout is that of a CSR matrix: key `k` has `indexes[offsets[k] : offsets[k + 1]]`.

    >>> list(IndexesByKey(np.array([1, 0, 1]), 2)(1))
    [0, 2]
    """

    def __init__(self, keys: Array, size: int) -> None:
        is_sorted = (keys[:-1] <= keys[1:]).all()
        self.indexes = (np.arange(len(keys)) if is_sorted else stable_argsort(keys)).astype(
            np.int32
        )
        self.offsets = np.zeros(size + 1, np.int32)
        np.add.at(self.offsets[1:], keys, np.int32(1))
        self.offsets.cumsum(out=self.offsets)
        self._indexes, self._offsets = self.indexes.data, self.offsets.data

    def __call__(self, key: int) -> memoryview:
        return self._indexes[self._offsets[key] : self._offsets[key + 1]]

    def concatenated(self, keys: Array) -> Array:
        """Return the indexes of all these keys, concatenated in the order of the keys."""
        firsts = self.offsets[keys]
        return self.indexes.take(concatenated_ranges(firsts, self.offsets[keys + 1] - firsts))


def sorted_unique(values: Array, are_sorted_runs: bool = False) -> Array:
    """Return what `np.unique` does, several times as fast. This sorts `values` in place.

    `are_sorted_runs` says that they are a few sorted arrays joined, which sort faster.
    """
    values.sort(kind="stable" if are_sorted_runs else None)  # a stable sort merges the runs
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return values.compress(is_first)
