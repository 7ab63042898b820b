"""Whether play can come to a state from which no goal can be reached."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from toolkit.analysis.paths import ShortestPaths, ready, shortest_paths
from toolkit.model import Path, Problem, ProblemGraph, Unit


@dataclass(frozen=True)
class Traps:
    """The states that play can come to, and from which no goal can be reached.

    `way` leads to one of them in the fewest moves. `entries` are those that are entered from a
    state that is not stuck.
    """

    stuck_states: int
    way: Path | None
    entries: list[Any]


def graph_of_play(problem: Problem) -> ProblemGraph:
    """Return the states that play reaches. It ends at the first goal, so none lies beyond one."""
    return ready(problem).remembered(
        "play", None, lambda: problem.whole_graph().ending_at_goals().reachable()
    )


def find_traps(problem: Problem) -> Traps:
    if ready(problem).can_always_return and shortest_paths(problem):
        return Traps(0, None, [])
    graph = replace(graph_of_play(problem), costs=None, unit=Unit())
    stuck = graph.to_goals(None) == inf
    if not stuck.any():
        return Traps(0, None, [])
    entries = np.unique(graph.heads[stuck[graph.heads] & ~stuck[graph.tails]])
    ways = ShortestPaths(problem, replace(graph, goals=np.flatnonzero(stuck)))
    return Traps(int(stuck.sum()), ways[0], [*map(graph.state, entries.tolist())])
