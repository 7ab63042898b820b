"""A label-setting search under a budget, on a graph that is known in advance.

A *label* is a path to a vertex, known by its cost and by what it has spent. One label *dominates*
another at the same vertex if it is cheaper and has spent no more, since the other can then be on
no shortest path. The labels that are not dominated are the vertex's Pareto front.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from heapq import heappop, heappush
from math import inf

import numpy as np

from toolkit import progress
from toolkit.search.arrays import directed_graph
from toolkit.search.budgets import Budget, BudgetSearch
from toolkit.search.costs import Exact, Unit, as_python_numbers
from toolkit.search.graph import ProblemGraph
from toolkit.search.lagrangian import PriceLimit, price_limits
from toolkit.search.layers import Labels, layered_graph, require_few_states
from toolkit.search.nearby import subgraph_up_to_goals
from toolkit.type_names import Distance

ANY_GOAL = -1  # stands for a vertex, so that all goals share one front

Label = tuple[int, int]  # a vertex, and what is spent. Only the cheapest such path is kept


class ParetoSearch(BudgetSearch):
    """Searches a known graph under a budget on the amount called `name`."""

    def __init__(self, graph: ProblemGraph, name: str) -> None:
        self.base_graph, self.tolls = graph, graph.amount(name)

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        """Return the graph of (vertex, amount spent), or a plain one if nothing can be spent."""
        # With no budget all edges are open, and with one of 0 those without a toll.
        if not budget or not self.tolls.values.any():
            require_few_states(self.base_graph.size, limit)
            graph = self.base_graph if budget is None else self._toll_free
            if slack is not None:
                return subgraph_up_to_goals(graph, slack)
            return graph if budget is None else graph.reachable()
        if slack is None:
            return self._graph_of_labels(self.base_graph, self._all_labels(budget, limit), limit)
        return self._searched(self.base_graph, budget, self.base_graph.unit.cost(slack), limit)

    def least_budget(self, limit: int) -> Budget:
        least = self.base_graph.distances_to_goals(self.tolls.values)[self.base_graph.start]
        return inf if least == inf else Fraction(int(least), self.tolls.unit.denominator)

    def pareto_front(self, budget: Budget, limit: int) -> ProblemGraph:
        return self._searched(self.base_graph, budget, slack=None, limit=limit)

    def from_vertex(self, vertex: int, budget: Budget | None, limit: int) -> ProblemGraph:
        if not budget or not self.tolls.values.any():
            return (self.base_graph if budget is None else self._toll_free).with_ends(vertex, [])
        return self._searched(
            self.base_graph.with_ends(vertex, []), budget, slack=None, limit=limit
        )

    def _all_labels(self, budget: Budget, limit: int) -> list[Label]:
        """Return every label that the start reaches within a finite budget, breadth first."""
        max_spent = self._budget_in_units(budget)
        labels = [(self.base_graph.start or 0, 0)]
        seen = set(labels)
        for tail, spent in labels:
            for head, _, toll in self._out_edges[tail]:
                label = head, spent + toll
                if spent + toll <= max_spent and label not in seen:
                    seen.add(label)
                    labels.append(label)
                    _check_label_count(len(labels), limit)
        return labels

    def _searched(
        self, graph: ProblemGraph, budget: Budget, slack: float | None, limit: int
    ) -> ProblemGraph:
        """Return the graph of the labels that are not dominated.

        With a slack, the search ends that far beyond the first goal. With None it goes on to the
        longer paths that spend less, and to every vertex if the graph has no goals.
        """
        max_spent = self._budget_in_units(budget)
        tolls = self.tolls.values
        zeros = [0] * graph.size
        cost_to_goal = toll_to_goal = zeros
        if len(graph.goals):
            cost_to_goal = as_python_numbers(graph.remaining, graph.unit)
            toll_to_goal = as_python_numbers(graph.distances_to_goals(tolls))
        # Each guess at the best path's cost prunes labels, and the first that proves high enough
        # ends the loop. The default prunes nothing.
        guesses: Iterable[PriceLimit] = [
            PriceLimit(length=inf, per_cost=0, per_toll=0, max_prices=zeros)
        ]
        if slack is not None and toll_to_goal[graph.start or 0] <= max_spent < inf:
            guesses = price_limits(graph, tolls, int(max_spent), slack)
        for guess in guesses:
            labels, length = self._undominated_labels(
                graph, max_spent, slack, cost_to_goal, toll_to_goal, guess, limit
            )
            if length <= guess.length:
                break
        return self._graph_of_labels(graph, labels, limit)

    def _undominated_labels(
        self,
        graph: ProblemGraph,
        max_spent: float,
        slack: float | None,
        cost_to_goal: list[Distance],
        toll_to_goal: list[Distance],
        guess: PriceLimit,
        limit: int,
    ) -> tuple[list[Label], float]:
        """Return the labels that are not dominated, and the cost of the first that is at a goal.

        Labels are taken in the order of their cost plus the least that remains, as in A*.
        `cost_to_goal[v]` and `toll_to_goal[v]` are the least cost and the least toll from vertex
        v to a goal. A label is dropped if it cannot get there within `max_spent`, or `guess`
        prunes it.
        """
        goals, out_edges = set(graph.goals.tolist()), self._out_edges
        _, per_cost, per_toll, max_prices = guess
        length = cutoff = inf
        labels: dict[Label, int] = {}  # to the number of moves of cost 0 that led up to it
        fronts = _Fronts(graph.size, slack or 0, graph.unit)
        least_spent = fronts.least_spent
        heap: list[tuple[Distance, Distance, int, int, int]] = [
            (cost_to_goal[graph.start or 0], 0, 0, graph.start or 0, 0)
        ]
        while heap and heap[0][0] <= cutoff:
            estimate, tail_cost, zero_cost_moves, tail, spent = heappop(heap)
            # A costlier path to a known label counts only if it has more moves of cost 0 left.
            if labels.get((tail, spent), inf) <= zero_cost_moves:
                continue
            if fronts.is_dominated(tail, estimate, spent):
                continue
            if labels and fronts.is_dominated(ANY_GOAL, estimate, spent + toll_to_goal[tail]):
                continue
            labels[tail, spent] = zero_cost_moves
            fronts.add(tail, estimate, spent)
            _check_label_count(len(labels), limit)
            if tail in goals:
                fronts.add(ANY_GOAL, estimate, spent)
                length = min(length, estimate)
                cutoff = inf if slack is None else graph.unit.highest_tie(length + slack)
                continue
            for head, cost, toll in out_edges[tail]:
                streak = 0 if cost else zero_cost_moves + 1
                cost, toll = tail_cost + cost, spent + toll
                if (
                    toll < least_spent[head]
                    and cost_to_goal[head] < inf
                    and toll + toll_to_goal[head] <= max_spent
                    and per_cost * cost + per_toll * toll <= max_prices[head]
                    and (not streak or streak <= self._most_zero_cost_moves)
                ):
                    heappush(heap, (cost + cost_to_goal[head], cost, streak, head, toll))
        return [*labels], length

    def _graph_of_labels(
        self, graph: ProblemGraph, labels: list[Label], limit: int
    ) -> ProblemGraph:
        """Return the graph with a vertex for each label, joined as the edges of `graph` allow."""
        vertices, spent = zip(*labels, strict=True)
        dtype = object if self.tolls.values.dtype == object else np.int64
        return layered_graph(
            graph, self.tolls, Labels(np.array(vertices), np.array(spent, dtype)), limit
        )

    def _budget_in_units(self, budget: Budget) -> float:
        """Return a budget on the scale of the integer tolls: 2.5 is 250 if they count cents."""
        # The only float that a budget can be is infinity.
        return inf if isinstance(budget, float) else self.tolls.unit.cost(budget)

    @cached_property
    def _toll_free(self) -> ProblemGraph:
        return self.base_graph.with_edges(self.tolls.values == 0)

    @cached_property
    def _out_edges(self) -> list[list[tuple[int, float, int]]]:
        """For each vertex: the head, the cost and the toll of each edge that leaves it."""
        graph = self.base_graph
        columns = graph.heads.tolist(), graph.edge_costs.tolist(), self.tolls.values.tolist()
        edges = [*zip(*columns, strict=True)]
        leaving = graph.leaving
        return [[edges[edge] for edge in leaving(tail)] for tail in range(graph.size)]

    @cached_property
    def _most_zero_cost_moves(self) -> int:
        """An upper bound on how many moves of cost 0 can follow each other without a cycle: one
        less than the size of the largest component that such moves join."""
        graph = self.base_graph
        is_free, bases = graph.edge_costs == 0, graph.base_numbers
        free = directed_graph(graph.size, bases[graph.tails[is_free]], bases[graph.heads[is_free]])
        return int(max(free.connected_components("weak").sizes())) - 1


class _Fronts:
    """The Pareto front of each vertex. Its labels must be added in order of their cost.

    Under a slack, a label dominates only those whose cost passes its own by over the slack.
    """

    def __init__(self, vertices: int, slack: float, unit: Unit) -> None:
        self._slack, self._tie = slack, unit.highest_tie
        # For each vertex, and last for ANY_GOAL: the least spent by a label that is cheap enough to
        # dominate all later ones. A label waits in `_recent` until it is that cheap.
        self.least_spent: list[float] = [inf] * (vertices + 1)
        self._recent: dict[int, deque[tuple[float, int]]] = defaultdict(deque)

    def add(self, vertex: int, cost: float, spent: int) -> None:
        self._recent[vertex].append((cost, spent))

    def is_dominated(self, vertex: int, cost: float, spent: int) -> bool:
        """Return whether an earlier label dominates this one. Costs must come in order.

        An A* estimate serves as the cost, since it adds the same to all labels of a vertex.
        """
        recent, least = self._recent[vertex], self.least_spent
        while recent and cost > self._tie(recent[0][0] + self._slack):
            least[vertex] = min(least[vertex], recent.popleft()[1])
        return least[vertex] <= spent


def _check_label_count(labels: int, limit: int) -> None:
    """Refuse more labels than `limit`, and report progress now and then."""
    require_few_states(labels, limit)
    if not labels % 4096:
        progress.report("Exploring states", labels)
