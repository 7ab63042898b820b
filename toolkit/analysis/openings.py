"""The shortest paths through each new place, such as a wall that is opened.

Each is a path from the start to that place, joined to a path from there to a goal.

One search from the start and one back from the goals serve for all the new places at once.
"""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.errors import too_many_states
from toolkit.model import ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.editing import Openings
from toolkit.search.arrays import Array
from toolkit.search.layers import Ranges, layered_graph


class Reach(NamedTuple):
    """The least cost of reaching each state, and the number of paths that have it."""

    costs: Array
    counts: Array

    @classmethod
    def of(cls, graph: ProblemGraph) -> "Reach":
        return cls(graph.distances, np.array(counts_from_start(graph), object))


def through_openings(
    problem: MapProblem, openings: Openings, max_cost: float | None, limit: int
) -> dict[int, tuple[int, int]]:
    """Return the cost and count of the paths through each part, if they cost at most `max_cost`."""
    graph, new, size = problem.map_graph, openings.edges, problem.map_graph.size
    spends, layers = _binding_budget(problem, max_cost)
    if layers * size > limit:
        raise too_many_states(limit, "the graph for all openings")
    # With every amount at every vertex, the state (vertex, spent) is `vertex * layers + spent`.
    every_amount = Ranges(np.zeros(size, int), np.full(size, layers - 1))
    playable = graph.ending_at_goals()
    states = layered_graph(playable, playable.amount(spends), every_amount, limit)
    before, after = Reach.of(states), Reach.of(_reversed(states))
    into, out_of = np.flatnonzero(new.heads >= size), np.flatnonzero(new.tails >= size)
    vertices = len(openings.parts)
    found: dict[int, tuple[int, int]] = {}
    for spent in range(layers):
        after_toll = spent + new.amount(spends).values[out_of].astype(int)
        out, after_toll = out_of[after_toll < layers], after_toll[after_toll < layers]
        from_states = new.tails[into] * layers + spent
        to_states = new.heads[out] * layers + after_toll
        ways_in = _Side(before, from_states, new.edge_costs[into], new.heads[into] - size, vertices)
        ways_out = _Side(after, to_states, new.edge_costs[out], new.tails[out] - size, vertices)
        costs = ways_in.least + ways_out.least - 1  # less the move from the sink
        useful = costs < (inf if max_cost is None else max_cost + 1)
        counts = ways_in.counts(useful) * ways_out.counts(useful)
        parts = openings.parts[useful].tolist()
        for part, cost, count in zip(parts, costs[useful].tolist(), counts, strict=True):
            known = found.setdefault(part, (int(cost), 0))
            if cost <= known[0]:
                found[part] = int(cost), count + (known[1] if cost == known[0] else 0)
    return found


def _binding_budget(problem: MapProblem, max_cost: float | None) -> tuple[str, int]:
    """Return the name of what is spent, and the budget plus 1. Tolls must be 0 or 1.

    Where no path within this cost could use up the budget, return no name and 1.
    """
    graph = problem.map_graph
    if not isinstance(problem, BudgetedProblem) or problem.budget is None:
        return "", 1
    cheapest = 1 if max_cost is None else int(graph.edge_costs.min(initial=max_cost + 1) or 1)
    most_moves = graph.size if max_cost is None else max_cost // cheapest
    tolled = len(np.unique(graph.heads[graph.amount(problem.spends).values > 0]))
    binds = problem.budget < min(most_moves, tolled)
    return (problem.spends, int(problem.budget) + 1) if binds else ("", 1)


class _Side:
    """The edges on one side of the new vertices, with the states at their far ends."""

    def __init__(self, reach: Reach, states: Array, costs: Array, new: Array, size: int) -> None:
        self.reach, self.states, self.new = reach, states, new
        self.costs, self.least = reach.costs[states] + costs, np.full(size, inf)
        np.minimum.at(self.least, new, self.costs)

    def counts(self, wanted: Array) -> Array:
        """Return the number of cheapest ways on this side, for the new vertices of a mask."""
        best = wanted[self.new] & (self.costs == self.least[self.new])
        totals = np.zeros(len(wanted), object)
        np.add.at(totals, self.new[best], self.reach.counts[self.states[best]])
        counts: Array = totals[wanted]
        return counts


def _reversed(graph: ProblemGraph) -> ProblemGraph:
    """Return the graph backwards, starting from a sink that lies one move beyond every goal."""
    sinks = np.full(len(graph.goals), graph.size)
    return replace(
        graph,
        size=graph.size + 1,
        tails=np.append(graph.heads, sinks),
        heads=np.append(graph.tails, graph.goals),
        costs=None if graph.costs is None else np.append(graph.costs, np.ones_like(sinks)),
        start=graph.size,
    )
