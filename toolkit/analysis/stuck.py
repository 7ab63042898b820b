"""Whether play can come to a state from which no goal can be reached."""

from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from toolkit.analysis.paths import ShortestPaths, ready, shortest_paths
from toolkit.model import Path, Problem, Unit


@dataclass(frozen=True)
class Traps:
    """The states that play can come to, and from which no goal can be reached.

    `way` leads to one of them in the fewest moves. `entries` are those that are entered from a
    state that is not stuck.
    """

    stuck_states: int
    way: Path | None
    entries: list[Any]


def find_traps(problem: Problem) -> Traps:
    """Play ends at the first goal, so what lies only beyond one does not count."""
    if ready(problem).can_always_return and shortest_paths(problem):
        return Traps(0, None, [])
    graph = replace(problem.whole_graph().ending_at_goals(), costs=None, unit=Unit())
    in_play = graph.distances != inf
    stuck = in_play & (graph.to_goals(None) == inf)
    if not stuck.any():
        return Traps(0, None, [])
    entries = np.unique(graph.heads[stuck[graph.heads] & (in_play & ~stuck)[graph.tails]])
    ways = ShortestPaths(problem, replace(graph, goals=np.flatnonzero(stuck)))
    return Traps(int(stuck.sum()), ways[0], [*map(graph.state, entries.tolist())])
