"""From a graph with cycles to the DAG of its paths that repeat no state.

An edge's *excess* is how much longer than the shortest it makes a path. A vertex of the DAG is a
vertex of the graph, the slack that is left, and those passed that could still come again:

    a - b - c      from a to f with a slack of 2, the move from a to b leads to (b, 2, {a}).
    |   |   |      At c, the way back to a has an excess of 4, so a is forgotten: (c, 2, {b}).
    d - e - f

Little is remembered, so paths that came different ways soon share their vertices again.
"""

from array import array
from functools import cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import igraph
import numpy as np

from toolkit import progress
from toolkit.analysis.counting import Dag
from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array, ProblemGraph
from toolkit.search.arrays import directed_graph
from toolkit.search.costs import as_python_numbers, least_of_ties


class Unrolled(NamedTuple):
    dag: Dag
    excesses: list[float]  # of the paths to each of the DAG's goals
    next_excess: float  # no path that was left out has less; `inf` where none was


def excess_over_shortest(graph: ProblemGraph) -> Array:
    """Return, for each edge, how much longer than the shortest path is the shortest way along
    it."""
    assert graph.least_cost is not None
    before, after = graph.distances[graph.tails], graph.remaining[graph.heads]
    is_used = (before != inf) & (after != inf) & ~np.isin(graph.tails, graph.goals)
    lengths = np.where(is_used, before, 0) + graph.edge_costs + np.where(is_used, after, 0)
    excesses = np.where(lengths <= graph.unit.tie(graph.least_cost), 0, lengths - graph.least_cost)
    return np.where(is_used, excesses, inf)


def on_simple_paths(graph: ProblemGraph, edges: Array) -> Array:
    """Return those of the edges that are in no side room, which a path would leave as it came in.

    With the start and the goals joined to one more vertex, they are those on a cycle through it.
    """
    bases, outside = graph.base_numbers, graph.size
    ends = bases[np.concatenate([graph.goals, [graph.start or 0]])]
    tails, heads = bases[graph.tails[edges]], bases[graph.heads[edges]]
    links = (
        np.append(tails, ends),
        np.concatenate([heads, np.full(len(ends), outside)]),
    )
    blocks = directed_graph(outside + 1, *links).biconnected_components()
    inside = np.zeros(outside + 1, bool)
    for block in blocks:
        if outside in block and ends[-1] in block:
            inside[block] = True
    kept: Array = edges[inside[tails] & inside[heads] & (tails != heads)]
    return kept


def unrolled(graph: ProblemGraph, slack: float, limit: int) -> Unrolled:
    """Return the paths that are at most `slack` longer than the shortest, of a solvable graph."""
    longest = (graph.least_cost or 0) + slack
    margin = graph.unit.tie(longest) - longest
    slack += margin
    totals = excess_over_shortest(graph)
    edges = np.flatnonzero(totals <= slack)
    # Where a detour arrives, the vertex has a second copy, and its moves are followed twice.
    has_copy = np.zeros(graph.size, bool)
    has_copy[graph.heads[edges[totals[edges] > 0]]] = True
    if len(edges) + has_copy[graph.tails[edges]].sum() > max(limit, MAX_STATES):
        raise too_many_states(limit)
    found = _Unrolling(graph, on_simple_paths(graph, edges), slack, margin, limit).run()
    next_excess = min(found.next_excess, totals[totals > slack].min(initial=inf))
    least = least_of_ties([0, *found.excesses], lambda low, high: high - low <= margin)
    return Unrolled(found.dag, [least[excess] for excess in found.excesses], next_excess)


class _Unrolling:
    def __init__(
        self, graph: ProblemGraph, edges: Array, slack: float, margin: float, limit: int
    ) -> None:
        self.graph, self.slack, self.limit = graph, slack, limit
        self.work = max(limit, MAX_STATES)  # what is remembered takes time and memory too
        edges = edges[np.argsort(graph.tails[edges], kind="stable")]
        tails = graph.tails[edges]
        heads = graph.heads[edges]
        bases = graph.base_numbers
        self.levels = as_python_numbers(graph.remaining, graph.unit)
        excess = graph.edge_costs[edges] + graph.remaining[heads] - graph.remaining[tails]
        self.first = np.searchsorted(tails, np.arange(graph.size + 1)).tolist()
        excess[excess <= margin] = 0
        is_whole = excess.dtype != object and not graph.unit.holds_floats
        self.columns = edges, heads, bases[heads], excess.astype(np.int64) if is_whole else excess
        links = directed_graph(graph.size, bases[tails], bases[heads])
        self.cycles = links.connected_components("strong").membership
        # A corridor is entered again only past one of its ends, so it needs no remembering.
        self.is_junction = [ways > 2 for ways in _neighbour_counts(links)]
        self.is_junction[bases[graph.start]] = True
        self.bases, self.returns = bases.tolist(), cache(self._returns)
        self.exits = cache(self._exits)

    def run(self) -> Unrolled:
        assert self.graph.start is not None
        states: list[tuple[int, float, tuple[int, ...]]] = [(self.graph.start, self.slack, ())]
        numbers = {states[0]: 0}
        nearest_miss = -inf
        tails, heads, edges = array("q"), array("q"), array("q")
        is_junction, cycles = self.is_junction, self.cycles
        for number, (tail, left, passed) in enumerate(states):
            here, exits = self.bases[tail], self.exits(tail)
            behind = sorted([here, *(base for base in passed if is_junction[base])])
            for edge, head, there, excess in exits:
                if there in passed:
                    continue
                rest = left - excess
                if rest < 0:
                    nearest_miss = max(rest, nearest_miss)
                    continue
                kept = behind if cycles[there] == cycles[here] else []
                if kept and is_junction[there]:
                    returns = self.returns(head)
                    kept = [base for base in behind if base in returns and returns[base] <= rest]
                state = head, rest, tuple(kept)
                if (after := numbers.setdefault(state, len(states))) == len(states):
                    states.append(state)
                tails.append(number)
                heads.append(after)
                edges.append(edge)
            self._spend(len(exits) * (1 + len(behind) // 8), len(states))
        vertices = np.array([state[0] for state in states])
        goals = np.flatnonzero(np.isin(vertices, self.graph.goals))
        dag = Dag(0, goals, np.asarray(tails), np.asarray(heads), vertices, np.asarray(edges))
        return Unrolled(
            dag.in_order(), [self.slack - states[at][1] for at in goals], self.slack - nearest_miss
        )

    def _exits(self, tail: int) -> list[tuple[int, int, int, float]]:
        """Return the number, head, head's base and excess of each edge from a vertex."""
        own = slice(self.first[tail], self.first[tail + 1])
        return [*zip(*[column[own].tolist() for column in self.columns], strict=True)]

    def _returns(self, start: int) -> dict[int, float]:
        """Return the least excess with which each state nearby is reached from a vertex.

        What was passed lies no nearer a goal than this vertex does, less the excess spent since.
        """
        least: dict[int, float] = {start: 0}
        returns: dict[int, float] = {}
        waiting: list[tuple[float, int]] = [(0, start)]
        slack, levels, cycles, bases = self.slack, self.levels, self.cycles, self.bases
        lowest, cycle = levels[start] - slack, cycles[bases[start]]
        while waiting:
            spent, tail = heappop(waiting)
            if spent > least[tail]:
                continue
            returns.setdefault(bases[tail], spent)
            for _, head, there, excess in self.exits(tail):
                if (
                    (total := spent + excess) <= slack
                    and levels[head] - total >= lowest
                    and (head not in least or total < least[head])
                    and cycles[there] == cycle
                ):
                    least[head] = total
                    heappush(waiting, (total, head))
        self._spend(len(least), 0)
        return returns

    def _spend(self, work: int, states: int) -> None:
        self.work -= work
        if self.work < 0 or states > self.limit:
            raise too_many_states(self.limit)
        if states % 4096 == 1:
            progress.report("Following paths", states)


def _neighbour_counts(links: igraph.Graph) -> list[int]:
    counts: list[int] = links.as_undirected().degree()
    return counts
