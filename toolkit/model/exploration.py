"""The graph of any rules, found by trying every move."""

from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

from toolkit import progress
from toolkit.errors import TooLargeError, too_many_states
from toolkit.model.graph import MAX_STATES, ProblemGraph

State = TypeVar("State", bound=Hashable)

EDGES_PER_STATE = 10


def explore_states(
    start: State,
    moves: Callable[[State], Iterable[tuple[str, State]]],
    is_goal: Callable[[State], bool],
    limit: int,
    *,
    stop_at_goal: bool = False,
) -> ProblemGraph:
    """Search breadth first; with `stop_at_goal`, up to the first layer that holds a goal."""
    states, vertices = [start], {start: 0}
    labels: dict[str, int] = {}
    tails, heads, named = array("q"), array("q"), array("q")
    goals: list[int] = []
    most_edges = EDGES_PER_STATE * max(limit, MAX_STATES)
    layer = range(1)
    while layer:
        goals += (vertex for vertex in layer if is_goal(states[vertex]))
        if goals and stop_at_goal:
            break
        for tail in layer:
            if tail % 64 == 0:
                progress.report("Exploring states", len(states))
            for label, state in moves(states[tail]):
                head = vertices.setdefault(state, len(states))
                if head == len(states):
                    if head >= limit:
                        raise too_many_states(limit)
                    states.append(state)
                elif len(tails) >= most_edges:
                    raise TooLargeError(
                        f"the graph has more than {most_edges:,} moves. "
                        "Raise --max-states, or try a smaller problem."
                    )
                tails.append(tail)
                heads.append(head)
                named.append(labels.setdefault(label, len(labels)))
        layer = range(layer.stop, len(states))
    return ProblemGraph(
        size=len(states),
        tails=np.asarray(tails),
        heads=np.asarray(heads),
        moves=np.asarray(named),
        labels=list(labels),
        state=states.__getitem__,
        start=0,
        goals=np.array(goals, np.int64),
    )
