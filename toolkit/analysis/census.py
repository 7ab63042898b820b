"""Figures about a graph as a whole."""

import warnings
from collections.abc import Iterable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.model import ProblemGraph


class Remoteness(NamedTuple):
    moves: int | None  # the most that any state needs to reach a goal
    farthest: list[int]  # the states that need that many
    stranded: int  # how many states reach no goal


def states_by_distance(graph: ProblemGraph) -> list[int]:
    """How many states lie 0, 1, 2... moves from the start."""
    counts: list[int] = np.bincount(graph.depths[graph.depths != inf].astype(int)).tolist()
    return counts


def remoteness(graph: ProblemGraph) -> Remoteness:
    if not len(graph.goals):
        return Remoteness(None, [], graph.size)
    moves = graph.to_goals(None)
    most = moves[moves != inf].max()
    return Remoteness(int(most), np.flatnonzero(moves == most).tolist(), int((moves == inf).sum()))


def least_costs(graph: ProblemGraph, pairs: Iterable[Sequence[int]]) -> Iterable[int | None]:
    """The least cost between each pair of vertices. Each search stops at its target."""
    costs = np.ones(len(graph.tails), int) if graph.costs is None else graph.costs
    # igraph's unweighted search is several times as fast, and asking for a path beats `distances`.
    weights = costs.astype(float).data if len(np.unique(costs)) > 1 else None
    for source, target in pairs:
        with warnings.catch_warnings(action="ignore"):  # that the target is out of reach
            edges = graph.igraph.get_shortest_path(source, target, weights, output="epath")
        yield int(costs[edges].sum()) if edges or source == target else None
