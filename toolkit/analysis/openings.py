"""The shortest paths through each new place, such as a wall that is opened.

Each is a path from the start to that place, joined to a path from there to a goal.

One search from the start and one back from the goals serve for all the new places at once.

A *part* is what one edit changes, such as a cell or a link, and is known by its number. A *toll* is
how much of the budget a move spends.
"""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.analysis.counting import counts_from_start
from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.editing import Openings
from toolkit.search.layers import Ranges, layered_graph


class _CostsAndCounts(NamedTuple):
    """The least cost of reaching each state, and the number of paths that have it."""

    costs: Array
    counts: Array

    @classmethod
    def of(cls, graph: ProblemGraph) -> "_CostsAndCounts":
        return cls(graph.distances, np.array(counts_from_start(graph), object))


def paths_through_openings(
    problem: MapProblem, openings: Openings, max_cost: float | None, limit: int
) -> dict[int, tuple[int, int]]:
    """Return, by part, the cost and the number of the cheapest paths through it once it is
    opened.

    Parts whose paths cost more than `max_cost` are left out. `limit` is the most states to
    build.
    """
    graph, new_edges, size = problem.map_graph, openings.edges, problem.map_graph.size
    spends, layers = _binding_budget(problem, max_cost)
    if layers * size > limit:
        raise too_many_states(limit, "the graph for all openings")
    # With every amount at every vertex, the state (vertex, spent) is `vertex * layers + spent`.
    every_amount = Ranges(np.zeros(size, int), np.full(size, layers - 1))
    playable = graph.ending_at_goals()
    states = layered_graph(playable, playable.amount(spends), every_amount, limit)
    # The cheapest paths from the start to each state, and from each state to a goal.
    before, after = _CostsAndCounts.of(states), _CostsAndCounts.of(_reversed(states))
    # The indexes of the edges into and out of the new vertices, which are numbered from `size` on.
    into, out_of = np.flatnonzero(new_edges.heads >= size), np.flatnonzero(new_edges.tails >= size)
    new_count = len(openings.parts)
    by_part: dict[int, tuple[int, int]] = {}
    # Try each amount that a path may have spent when it enters a new vertex.
    for spent in range(layers):
        spent_after = spent + new_edges.amount(spends).values[out_of].astype(int)
        affordable, spent_after = out_of[spent_after < layers], spent_after[spent_after < layers]
        from_states = new_edges.tails[into] * layers + spent
        to_states = new_edges.heads[affordable] * layers + spent_after
        entries = _HalfPaths(
            reach=before,
            states=from_states,
            costs=new_edges.edge_costs[into],
            new=new_edges.heads[into] - size,
            size=new_count,
        )
        exits = _HalfPaths(
            reach=after,
            states=to_states,
            costs=new_edges.edge_costs[affordable],
            new=new_edges.tails[affordable] - size,
            size=new_count,
        )
        # For each new vertex, join its cheapest ways in to its cheapest ways out.
        costs = entries.least + exits.least - 1  # less the move that `_reversed` adds
        is_useful = costs < (inf if max_cost is None else max_cost + 1)
        counts = entries.counts(is_useful) * exits.counts(is_useful)
        parts = openings.parts[is_useful].tolist()
        # Keep each part's least cost so far, and add up the counts that tie with it.
        for part, cost, count in zip(parts, costs[is_useful].tolist(), counts, strict=True):
            known = by_part.setdefault(part, (int(cost), 0))
            if cost <= known[0]:
                by_part[part] = int(cost), count + (known[1] if cost == known[0] else 0)
    return by_part


def _binding_budget(problem: MapProblem, max_cost: float | None) -> tuple[str, int]:
    """Return the name of what is spent, and how many amounts of it a path may have used: 3 for a
    budget of 2. Tolls must be 0 or 1.

    Where no path within `max_cost` could go over the budget, it can be ignored: return "" and 1.
    """
    graph = problem.map_graph
    if not isinstance(problem, BudgetedProblem) or problem.budget is None:
        return "", 1
    cheapest = 1 if max_cost is None else int(graph.edge_costs.min(initial=max_cost + 1) or 1)
    most_moves = graph.size if max_cost is None else max_cost // cheapest
    toll_vertices = len(np.unique(graph.heads[graph.amount(problem.spends).values > 0]))
    binds = problem.budget < min(most_moves, toll_vertices)
    return (problem.spends, int(problem.budget) + 1) if binds else ("", 1)


class _HalfPaths:
    """The edges into the new vertices, or those out of them. Edge `i` joins the new vertex `new[i]`
    to the old state `states[i]`. `least` is the least cost for each new vertex on this side."""

    def __init__(
        self, reach: _CostsAndCounts, states: Array, costs: Array, new: Array, size: int
    ) -> None:
        self.reach, self.states, self.new = reach, states, new
        self.costs, self.least = reach.costs[states] + costs, np.full(size, inf)
        np.minimum.at(self.least, new, self.costs)

    def counts(self, mask: Array) -> Array:
        """Return the number of cheapest ways on this side, for the new vertices of a mask."""
        is_cheapest = mask[self.new] & (self.costs == self.least[self.new])
        totals = np.zeros(len(mask), object)
        np.add.at(totals, self.new[is_cheapest], self.reach.counts[self.states[is_cheapest]])
        return totals.compress(mask)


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
