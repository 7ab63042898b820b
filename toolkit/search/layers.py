"""The product graph, whose states are a vertex of another graph and an amount spent so far.

    a --toll 1--> b --toll 0--> c        (a, 0) --> (b, 1) --> (c, 1)
    a --toll 0--> c                      (a, 0) --> (c, 0)

Most such pairs are on no shortest path, so a search first chooses those to keep. It gives them as
`Ranges` where amounts are small whole numbers, and otherwise one by one, as `Labels`.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from toolkit.errors import too_many_states
from toolkit.search.amounts import Amount
from toolkit.search.arrays import Array, concatenated_ranges
from toolkit.search.graph import ProblemGraph, Reindex

MOST_STATES = 2**28  # so that states and moves have numbers of 32 bits


class _Product(NamedTuple):
    """The kept states, numbered, and the edges between them."""

    tails: Array
    heads: Array
    spent: Array
    start: int
    goals: Array
    vertex_of: Callable[[int], int]  # maps a state to its vertex in the original graph
    per_state: Reindex
    per_edge: Reindex


class Ranges(NamedTuple):
    """The states to keep: each vertex with every amount from its `low` to its `high`.

    A vertex is left out if `low` is greater than `high`.
    """

    low: Array
    high: Array

    @property
    def size(self) -> float:
        """The number of states to keep, as a float, since it may be too large for an int64."""
        return float(np.maximum(self.high - self.low + 1, 0).sum(dtype=float))

    def build_product(self, graph: ProblemGraph, tolls: Array) -> _Product:
        """Number the states, and copy each edge once for every amount at which both its ends are
        kept. Edge `e` of `graph` adds `tolls[e]` to the amount.

        A vertex's states get consecutive numbers, so the copies of an edge have consecutive
        tails and heads.
        """
        is_kept = self.low <= self.high
        low = np.where(is_kept, self.low, 0).astype(np.int32)
        high = np.where(is_kept, self.high, -1).astype(np.int32)
        widths = high - low + 1
        ends = np.cumsum(widths, dtype=np.int32)
        offset = ends - widths - low  # the state (vertex, spent) is number offset[vertex] + spent
        edges = np.flatnonzero(is_kept[graph.tails] & is_kept[graph.heads])
        (tails, heads), tolls = graph.ends_of(edges), tolls[edges]
        # For each edge: the least amount spent at its tail, and how many amounts fit both ends.
        least_spent = np.maximum(low[tails], low[heads] - tolls)
        copies = np.maximum(np.minimum(high[tails], high[heads] - tolls) - least_spent + 1, 0)
        new_tails = concatenated_ranges(offset[tails] + least_spent, copies)
        new_heads = np.repeat(offset[heads] + tolls - offset[tails], copies)
        new_heads += new_tails
        return _Product(
            new_tails,
            new_heads,
            spent=concatenated_ranges(low, widths),
            start=int(offset[graph.start]),
            goals=concatenated_ranges((offset + low)[graph.goals], widths[graph.goals]),
            # Given any other type than int32, searchsorted would copy all of `ends`.
            vertex_of=lambda state: int(ends.searchsorted(np.int32(state), "right")),
            per_state=lambda values: np.repeat(values, widths),
            per_edge=lambda values: np.repeat(values[edges], copies),
        )


class Labels(NamedTuple):
    """The states to keep, as pairs `(vertices[i], spent[i])`. The first is the start."""

    vertices: Array
    spent: Array

    @property
    def size(self) -> float:
        return len(self.vertices)

    def build_product(self, graph: ProblemGraph, tolls: Array) -> _Product:
        """Follow every edge from every kept state, and keep those that arrive at a kept state.

        State i is `(vertices[i], spent[i])`. Edge `e` of `graph` adds `tolls[e]` to the amount.
        """
        vertices, spent = self
        degrees = np.bincount(graph.tails, minlength=graph.size)
        edges = graph.leaving.concatenated(vertices)
        tails = np.repeat(np.arange(len(vertices)), degrees[vertices])
        # Encode each kept state, and then each edge's arrival, as one integer key:
        # vertex * len(amounts) + the rank of its amount. The amount itself may be too large.
        every_amount = np.append(spent, spent[tails] + tolls[edges])
        amounts, ranks = np.unique(every_amount, return_inverse=True)
        keys = np.append(vertices, graph.heads[edges]) * np.int64(len(amounts)) + ranks
        state_keys, head_keys = np.split(keys, [len(vertices)])
        # Find each arrival's key among those of the kept states, by binary search.
        order = np.argsort(state_keys)
        heads = order[np.searchsorted(state_keys[order], head_keys).clip(max=len(state_keys) - 1)]
        is_kept = state_keys[heads] == head_keys
        edges = edges[is_kept]
        return _Product(
            tails[is_kept],
            heads[is_kept],
            spent,
            start=0,
            goals=np.flatnonzero(np.isin(vertices, graph.goals)),
            vertex_of=vertices.item,
            per_state=lambda values: values[vertices],
            per_edge=lambda values: values[edges],
        )


def layered_graph(
    graph: ProblemGraph, tolls: Amount, kept: Ranges | Labels, limit: int
) -> ProblemGraph:
    """Return the graph of the kept states, in which each edge adds its toll to what is spent.

    In the result, `state(v)` is still a state of `graph`, and `spent[v]` is the amount. The states
    that come from one vertex of `graph` share a number in `bases`.
    """
    require_few_states(kept.size, limit)
    product, state = kept.build_product(graph, tolls.values), graph.state
    vertex_of, per_state = product.vertex_of, product.per_state
    bases = per_state(np.arange(graph.size, dtype=np.int32) if graph.bases is None else graph.bases)
    places = None
    if graph.places is not None:
        places = bases if graph.places is graph.bases else per_state(graph.places)
    return replace(
        graph.with_copied_edges(product.tails, product.heads, product.per_edge),
        size=len(product.spent),
        state=lambda vertex: state(vertex_of(vertex)),
        start=product.start,
        goals=product.goals,
        places=places,
        bases=bases,
        spent=product.spent,
        spent_unit=tolls.unit,
    )


def require_few_states(states: float, limit: int) -> None:
    if states > min(limit, MOST_STATES):
        raise too_many_states(min(limit, MOST_STATES), "the graph at this budget")
