"""From packed states and their edges to a `ProblemGraph`."""

from collections.abc import Sequence

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.graph import ProblemGraph
from toolkit.search.numbering import index_lookup
from toolkit.search.packed.rules import Edges, PackedRules


def graph_between(
    rules: PackedRules, states: Array, distances: Array | None = None
) -> ProblemGraph:
    """Return the graph of some distinct states, with every move from one of them to another."""
    vertex_of = index_lookup(states)
    edges = []
    for first, chunk in rules.chunks(states):
        tails, moves, heads = rules.edges(chunk)
        heads = vertex_of(heads)
        (kept,) = (heads >= 0).nonzero()
        edges.append(Edges(first + tails.take(kept), moves.take(kept), heads.take(kept)))
    start = int(vertex_of(rules.start)[0])
    goals = np.flatnonzero(rules.is_goal(states))
    return graph_of(rules, states, edges, start if start >= 0 else None, goals, distances)


def graph_of(
    rules: PackedRules,
    states: Array,
    edges: Sequence[Edges],
    start: int | None,
    goals: Array,
    distances: Array | None,
) -> ProblemGraph:
    """Return the graph whose vertex i is `states[i]`. The edges' ends are such indexes."""
    none = np.empty(0, np.int32)
    tails, moves, heads = (
        np.concatenate([none, *(each[column] for each in edges)], dtype=np.int32)
        for column in range(3)
    )
    # Keep the labels of only the moves that occur, and renumber those from 0.
    is_used = np.zeros(moves.max(initial=0) + 1, bool)
    is_used[moves] = True
    return ProblemGraph(
        size=len(states),
        tails=tails,
        heads=heads,
        moves=(np.cumsum(is_used, dtype=np.int32) - 1).take(moves),
        labels=[*map(rules.label, np.flatnonzero(is_used).tolist())],
        state=lambda vertex: rules.unpack(states, vertex),
        start=start,
        goals=goals,
        known_distances=distances,
    )
