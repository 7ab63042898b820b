"""Figures about a graph as a whole."""

from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.model import ProblemGraph


class Remoteness(NamedTuple):
    """How far from a goal the states of a graph lie."""

    moves: int | None  # the most that any state needs to reach a goal
    farthest: list[int]  # the states that need that many
    stranded: int  # how many states reach no goal


def states_by_distance(graph: ProblemGraph) -> list[int]:
    """Return how many states lie 0, 1, 2... moves from the start."""
    counts: list[int] = np.bincount(graph.depths[graph.depths != inf].astype(int)).tolist()
    return counts


def remoteness(graph: ProblemGraph) -> Remoteness:
    if not len(graph.goals):
        return Remoteness(None, [], graph.size)
    moves = graph.to_goals(None)
    most = moves[moves != inf].max()
    return Remoteness(int(most), np.flatnonzero(moves == most).tolist(), int((moves == inf).sum()))
