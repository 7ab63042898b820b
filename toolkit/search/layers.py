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
from toolkit.search.arrays import Array, runs
from toolkit.search.graph import Pick, ProblemGraph

MOST_STATES = 2**28  # so that states and moves have numbers of 32 bits


class _Joined(NamedTuple):
    """The kept states, numbered, and the edges between them."""

    tails: Array
    heads: Array
    spent: Array
    start: int
    goals: Array
    vertex_of: Callable[[int], int]
    per_state: Pick
    per_edge: Pick


class Ranges(NamedTuple):
    """Keeps each vertex with every amount from its `low` to its `high`, if there is any."""

    low: Array
    high: Array

    @property
    def size(self) -> float:
        return float(np.maximum(self.high - self.low + 1, 0).sum(dtype=float))

    def joined(self, graph: ProblemGraph, tolls: Array) -> _Joined:
        """Number the states and join them. A vertex's states are numbered in a run, so each edge
        gives a run of edges."""
        is_kept = self.low <= self.high
        low = np.where(is_kept, self.low, 0).astype(np.int32)
        high = np.where(is_kept, self.high, -1).astype(np.int32)
        widths = high - low + 1
        ends = np.cumsum(widths, dtype=np.int32)
        offset = ends - widths - low  # the state (vertex, spent) is number offset[vertex] + spent
        edges = np.flatnonzero(is_kept[graph.tails] & is_kept[graph.heads])
        (tails, heads), tolls = graph.ends_of(edges), tolls[edges]
        first = np.maximum(low[tails], low[heads] - tolls)
        copies = np.maximum(np.minimum(high[tails], high[heads] - tolls) - first + 1, 0)
        new_tails = runs(offset[tails] + first, copies)
        new_heads = np.repeat(offset[heads] + tolls - offset[tails], copies)
        new_heads += new_tails
        return _Joined(
            new_tails,
            new_heads,
            spent=runs(low, widths),
            start=int(offset[graph.start]),
            goals=runs((offset + low)[graph.goals], widths[graph.goals]),
            # Given any other type than int32, searchsorted would copy all of `ends`.
            vertex_of=lambda state: int(ends.searchsorted(np.int32(state), "right")),
            per_state=lambda values: np.repeat(values, widths),
            per_edge=lambda values: np.repeat(values[edges], copies),
        )


class Labels(NamedTuple):
    """Keeps each of `vertices` with the amount beside it in `spent`. The first is the start."""

    vertices: Array
    spent: Array

    @property
    def size(self) -> float:
        return len(self.vertices)

    def joined(self, graph: ProblemGraph, tolls: Array) -> _Joined:
        """Follow every edge from every state, and look up the state at which it arrives."""
        vertices, spent = self
        by_tail = np.argsort(graph.tails, kind="stable")
        degrees = np.bincount(graph.tails, minlength=graph.size)
        edges = by_tail[runs((degrees.cumsum() - degrees)[vertices], degrees[vertices])]
        tails = np.repeat(np.arange(len(vertices)), degrees[vertices])
        # An amount may be too large to go into a key, but its rank among the amounts is not.
        every_amount = np.append(spent, spent[tails] + tolls[edges])
        amounts, ranks = np.unique(every_amount, return_inverse=True)
        keys = np.append(vertices, graph.heads[edges]) * np.int64(len(amounts)) + ranks
        known, arriving = np.split(keys, [len(vertices)])
        order = np.argsort(known)
        heads = order[np.searchsorted(known[order], arriving).clip(max=len(known) - 1)]
        is_kept = known[heads] == arriving
        edges = edges[is_kept]
        return _Joined(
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
    joined, state = kept.joined(graph, tolls.values), graph.state
    vertex_of, per_state = joined.vertex_of, joined.per_state
    bases = per_state(np.arange(graph.size, dtype=np.int32) if graph.bases is None else graph.bases)
    places = None
    if graph.places is not None:
        places = bases if graph.places is graph.bases else per_state(graph.places)
    return replace(
        graph.rewired(joined.tails, joined.heads, joined.per_edge),
        size=len(joined.spent),
        state=lambda vertex: state(vertex_of(vertex)),
        start=joined.start,
        goals=joined.goals,
        places=places,
        bases=bases,
        spent=joined.spent,
        spent_unit=tolls.unit,
    )


def require_few_states(states: float, limit: int) -> None:
    if states > min(limit, MOST_STATES):
        raise too_many_states(min(limit, MOST_STATES), "the graph at this budget")
