"""The graph of packed rules, breadth first from the start."""

from math import inf

import numpy as np

from toolkit import progress
from toolkit.errors import too_many_states
from toolkit.search.graph import ProblemGraph
from toolkit.search.memory import MemoryWatch
from toolkit.search.numbering import numbering_for
from toolkit.search.packed.graphs import graph_of
from toolkit.search.packed.reversibility import require_promise
from toolkit.search.packed.rules import Edges, PackedRules
from toolkit.search.state_space import require_few_moves


def explore_packed(
    rules: PackedRules, limit: int, slack: float = inf, ends_at_goals: bool = False
) -> ProblemGraph:
    """Return the graph of the states that the start reaches, up to `slack` moves past the nearest
    goal. More than `limit` states are refused."""
    vertices, memory = numbering_for(rules.start), MemoryWatch(limit)
    vertices.add(rules.start)
    edges: list[Edges] = []
    goals = []
    sizes: list[int] = []  # of the frontiers
    frontier = np.arange(1, dtype=np.int32)
    last_depth = inf
    edge_count = 0
    while len(frontier):
        states, size = vertices.keys.take(frontier, axis=0), vertices.size
        is_goal = rules.is_goal(states)
        goals.append(frontier[is_goal])
        if len(goals[-1]):
            last_depth = min(last_depth, len(sizes) + slack)
        sizes.append(len(frontier))
        if len(sizes) > last_depth:
            break
        if ends_at_goals:
            frontier, states = frontier[~is_goal], states[~is_goal]
        for first, chunk in rules.chunks(states):
            tails, moves, heads = rules.edges(chunk)
            heads = vertices.add(heads).astype(np.int32)
            edges.append(Edges(frontier.take(first + tails), moves, heads))
            edge_count += len(moves)
            if vertices.size > limit:
                raise too_many_states(limit)
            require_few_moves(edge_count, limit)
            memory.check(vertices.size)
            progress.report("Exploring states", vertices.size)
        # States are numbered as they are found, so the new ones are the next frontier.
        frontier = np.arange(size, vertices.size, dtype=np.int32)
    distances = np.repeat(np.arange(len(sizes), dtype=float), sizes)
    graph = graph_of(rules, vertices.keys, edges, 0, np.concatenate(goals), distances)
    if slack == inf:
        require_promise(rules, graph, vertices.keys, ends_at_goals)
    return graph
