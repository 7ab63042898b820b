"""From a graph with cycles to the DAG of its paths that repeat no state.

An edge's *excess* is how much longer than the shortest it makes a path. A vertex of the DAG is a
vertex of the graph, the slack that is left, and those passed that could still come again:

    a - b - c      from a to f with a slack of 2, the move from a to b leads to (b, 2, {a}).
    |   |   |      At c, the way back to a has an excess of 4, so a is forgotten: (c, 2, {b}).
    d - e - f

Little is remembered, so paths that came different ways soon share their vertices again.

A *slack* is how much longer than the shortest a path may be. A state's *base* is that state without
the budget that it has spent, and a path may not come to one base twice.
"""

from array import array
from functools import cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.counting import Dag
from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array, ProblemGraph
from toolkit.search.arrays import directed_graph
from toolkit.search.costs import as_python_numbers, least_of_ties


class Unrolled(NamedTuple):
    """The DAG of the paths within a slack. Each of its goals is reached with just one excess."""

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
    excesses = np.where(
        lengths <= graph.unit.highest_tie(graph.least_cost), 0, lengths - graph.least_cost
    )
    return np.where(is_used, excesses, inf)


def on_simple_paths(graph: ProblemGraph, edges: Array) -> Array:
    """Return those of the edges that a path from the start to a goal might take without repeating
    a state. That drops side branches, which a path could leave only where it came in.

    With the start and the goals joined to one more vertex, they are those on a cycle through it.
    """
    bases, outside = graph.base_numbers, graph.size
    ends = bases[np.concatenate([graph.goals, [graph.start or 0]])]
    tails, heads = bases[graph.tails[edges]], bases[graph.heads[edges]]
    joined = directed_graph(
        outside + 1, np.append(tails, ends), np.append(heads, np.full(len(ends), outside))
    )
    inside = np.zeros(outside + 1, bool)
    for block in joined.biconnected_components():
        # `ends[-1]` is the start.
        if outside in block and ends[-1] in block:
            inside[block] = True
    return edges.compress(inside[tails] & inside[heads] & (tails != heads))


def unrolled(graph: ProblemGraph, slack: float, limit: int) -> Unrolled:
    """Return the paths that are at most `slack` longer than the shortest, of a solvable graph."""
    longest = (graph.least_cost or 0) + slack
    # Lengths that differ by no more than this rounding error count as equal.
    margin = graph.unit.highest_tie(longest) - longest
    slack += margin
    excesses = excess_over_shortest(graph)
    edges = np.flatnonzero(excesses <= slack)
    # Where a detour arrives, the vertex has a second copy, and its moves are followed twice.
    has_copy = np.zeros(graph.size, bool)
    has_copy[graph.heads[edges[excesses[edges] > 0]]] = True
    if len(edges) + has_copy[graph.tails[edges]].sum() > max(limit, MAX_STATES):
        raise too_many_states(limit)
    result = _Unrolling(graph, on_simple_paths(graph, edges), slack, margin, limit).run()
    next_excess = min(result.next_excess, excesses[excesses > slack].min(initial=inf))
    # Give excesses that differ only by rounding one value, the least of them.
    least = least_of_ties([0, *result.excesses], lambda low, high: high - low <= margin)
    return Unrolled(result.dag, [least[excess] for excess in result.excesses], next_excess)


class _Unrolling:
    """The search that builds the DAG. Each of its states is (vertex, slack left, bases passed).

    `components` has each base's strongly connected component. A *junction* is the start, or a
    base with more than two neighbours.
    """

    def __init__(
        self, graph: ProblemGraph, edges: Array, slack: float, margin: float, limit: int
    ) -> None:
        self.graph, self.slack, self.limit = graph, slack, limit
        self.work_left = max(limit, MAX_STATES)  # what is remembered takes time and memory too
        edges = edges[np.argsort(graph.tails[edges], kind="stable")]
        tails, heads = graph.tails[edges], graph.heads[edges]
        bases = graph.base_numbers
        self.to_goal = as_python_numbers(graph.remaining, graph.unit)
        excess = graph.edge_costs[edges] + graph.remaining[heads] - graph.remaining[tails]
        self.offsets = np.searchsorted(tails, np.arange(graph.size + 1)).tolist()
        excess[excess <= margin] = 0
        is_whole = excess.dtype != object and not graph.unit.holds_floats
        # What `_exits` returns, for all edges. Those of v are at `offsets[v] : offsets[v + 1]`.
        self.columns = edges, heads, bases[heads], excess.astype(np.int64) if is_whole else excess
        links = directed_graph(graph.size, bases[tails], bases[heads])
        self.components = links.connected_components("strong").membership
        # A chain of vertices is entered again only through a junction, so those are remembered.
        self.is_junction = [degree > 2 for degree in links.as_undirected().degree()]
        self.is_junction[bases[graph.start]] = True
        self.bases, self.excess_to_return = bases.tolist(), cache(self._excess_to_return)
        self.exits = cache(self._exits)

    def run(self) -> Unrolled:
        """Search breadth first from the start. Each state becomes a vertex of the DAG, and each
        move that repeats no base and stays within the slack becomes an edge."""
        assert self.graph.start is not None
        states: list[tuple[int, float, tuple[int, ...]]] = [(self.graph.start, self.slack, ())]
        numbers = {states[0]: 0}
        nearest_miss = -inf  # the highest slack below 0 that a refused move would have left
        tails, heads, edges = array("q"), array("q"), array("q")
        is_junction, components = self.is_junction, self.components
        for number, (tail, slack_left, passed) in enumerate(states):  # which grows meanwhile
            tail_base, exits = self.bases[tail], self.exits(tail)
            # The path must not step straight back, nor come again to a junction that it passed.
            remembered = sorted([tail_base, *(base for base in passed if is_junction[base])])
            for edge, head, head_base, excess in exits:
                if head_base in passed:
                    continue
                slack_after = slack_left - excess
                if slack_after < 0:
                    nearest_miss = max(slack_after, nearest_miss)
                    continue
                # Forget the bases that the path cannot return to: all if it leaves their component,
                # and at a junction those that the slack no longer reaches.
                kept = remembered if components[head_base] == components[tail_base] else []
                if kept and is_junction[head_base]:
                    returns = self.excess_to_return(head)
                    kept = [
                        base
                        for base in remembered
                        if base in returns and returns[base] <= slack_after
                    ]
                state = head, slack_after, tuple(kept)
                if (head_number := numbers.setdefault(state, len(states))) == len(states):
                    states.append(state)  # it is new
                tails.append(number)
                heads.append(head_number)
                edges.append(edge)
            self._count_work(len(exits) * (1 + len(remembered) // 8), len(states))
        vertices = np.array([state[0] for state in states])
        goals = np.flatnonzero(np.isin(vertices, self.graph.goals))
        dag = Dag(0, goals, np.asarray(tails), np.asarray(heads), vertices, np.asarray(edges))
        return Unrolled(
            dag=dag.in_order(),
            excesses=[self.slack - states[goal][1] for goal in goals],
            next_excess=self.slack - nearest_miss,
        )

    def _exits(self, tail: int) -> list[tuple[int, int, int, float]]:
        """Return the number, head, head's base and excess of each edge from a vertex."""
        span = slice(self.offsets[tail], self.offsets[tail + 1])
        return [*zip(*[column[span].tolist() for column in self.columns], strict=True)]

    def _excess_to_return(self, start: int) -> dict[int, float]:
        """Return, by base, the least excess with which a path can get there from the vertex
        `start`.

        This is Dijkstra's search within the slack and the component. It skips vertices that lie
        so much nearer a goal that no path could have passed them before it came to `start`.
        """
        least: dict[int, float] = {start: 0}
        returns: dict[int, float] = {}
        heap: list[tuple[float, int]] = [(0, start)]
        slack, to_goal, components, bases = self.slack, self.to_goal, self.components, self.bases
        lowest, cycle = to_goal[start] - slack, components[bases[start]]
        while heap:
            spent, tail = heappop(heap)
            if spent > least[tail]:
                continue
            returns.setdefault(bases[tail], spent)
            for _, head, head_base, excess in self.exits(tail):
                if (
                    (total := spent + excess) <= slack
                    and to_goal[head] - total >= lowest
                    and (head not in least or total < least[head])
                    and components[head_base] == cycle
                ):
                    least[head] = total
                    heappush(heap, (total, head))
        self._count_work(len(least), 0)
        return returns

    def _count_work(self, work: int, states: int) -> None:
        """Take some work off the allowance. Raise if that is used up, or if there are too many
        states."""
        self.work_left -= work
        if self.work_left < 0 or states > self.limit:
            raise too_many_states(self.limit)
        if states % 4096 == 1:
            progress.report("Following paths", states)
