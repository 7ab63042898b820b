"""From a graph whose edges take tolls to the graph of its vertices at each amount spent."""

from collections import defaultdict, deque
from dataclasses import replace
from heapq import heappop, heappush
from math import inf
from typing import Any

import numpy as np

from toolkit import progress
from toolkit.errors import too_many_states
from toolkit.model.graph import Array, ProblemGraph, directed_graph, grouped

ANY_GOAL = -1


class Spending:
    """The graphs that it gives have the states (vertex, spent)."""

    def __init__(self, graph: ProblemGraph, tolls: Array, budget: float, limit: int) -> None:
        self.graph, self.tolls, self.budget, self.limit = graph, tolls, budget, limit
        self._leaving = grouped(graph.tails, graph.size)

    def whole(self) -> ProblemGraph:
        """For a finite budget."""
        heads, tolls = self.graph.heads.tolist(), self.tolls.tolist()
        states = [(self.graph.start or 0, 0)]
        numbers = {states[0]: 0}
        for tail, spent in states:
            for edge in self._leaving(tail):
                state = heads[edge], spent + tolls[edge]
                if state[1] <= self.budget and state not in numbers:
                    numbers[state] = len(states)
                    states.append(state)
                    self._require_few(len(states))
        return self._built(numbers)

    def within(self, slack: int) -> ProblemGraph:
        return self._built(self._search(slack, set(self.graph.goals.tolist()), stop=True))

    def front(self) -> ProblemGraph:
        """Holds the shortest paths at every budget up to this one: to a goal or, where the graph
        has none, to every vertex."""
        return self._built(self._search(0, set(self.graph.goals.tolist()), stop=False))

    def _search(self, slack: int, goals: set[int], stop: bool) -> dict[tuple[int, int], int]:
        """Cheapest first. A state is dropped where its vertex was reached for no more spending,
        and sooner by more than the slack. With `stop`, the first goal sets the end."""
        graph, budget = self.graph, self.budget
        heads, costs, tolls = graph.heads.tolist(), graph.edge_costs.tolist(), self.tolls.tolist()
        to_go, to_pay = ([0] * graph.size,) * 2
        if goals:
            to_go, to_pay = _exactly(graph.remaining), _exactly(graph.to_goals(self.tolls))
        longest_run = _largest_free_part(graph) - 1
        thrift, numbers, ceiling = _Thrift(slack), dict[tuple[int, int], int](), inf
        waiting: list[Any] = [(to_go[graph.start or 0], 0, 0, graph.start, 0)]
        while waiting and waiting[0][0] <= ceiling:
            estimate, so_far, free_run, tail, spent = heappop(waiting)
            if (tail, spent) in numbers or thrift.beats(tail, estimate, spent):
                continue
            if numbers and thrift.beats(ANY_GOAL, estimate, spent + to_pay[tail]):
                continue
            numbers[tail, spent] = len(numbers)
            thrift.add(tail, estimate, spent)
            self._require_few(len(numbers))
            if tail in goals:
                thrift.add(ANY_GOAL, estimate, spent)
                ceiling = min(ceiling, estimate + slack) if stop else inf
                continue
            for edge in self._leaving(tail):
                head, after = heads[edge], spent + tolls[edge]
                run = 0 if costs[edge] else free_run + 1  # a longer one has gone in a circle
                if to_go[head] < inf and after + to_pay[head] <= budget and run <= longest_run:
                    cost = so_far + costs[edge]
                    heappush(waiting, (cost + to_go[head], cost, run, head, after))
        return numbers

    def _require_few(self, states: int) -> None:
        if states > self.limit:
            raise too_many_states(self.limit, "the graph at this budget")
        if not states % 4096:
            progress.report("Exploring states", states)

    def _built(self, numbers: dict[tuple[int, int], int]) -> ProblemGraph:
        graph, states = self.graph, list(numbers)
        heads, tolls = graph.heads.tolist(), self.tolls.tolist()
        found = [
            (number, after, edge)
            for number, (tail, spent) in enumerate(states)
            for edge in self._leaving(tail)
            if (after := numbers.get((heads[edge], spent + tolls[edge]))) is not None
        ]
        new_tails, new_heads, edges = np.array(found, np.int64).reshape(-1, 3).T.copy()
        vertices = np.array([vertex for vertex, _ in states])
        return replace(
            graph,
            size=len(states),
            tails=new_tails,
            heads=new_heads,
            moves=graph.moves[edges],
            costs=None if graph.costs is None else graph.costs[edges],
            state=states.__getitem__,
            start=0,
            goals=np.flatnonzero(np.isin(vertices, graph.goals)),
            spent=np.array(
                [spent for _, spent in states],
                self.tolls.dtype if self.tolls.dtype == object else np.int64,
            ),
            bases=vertices if graph.bases is None else graph.bases[vertices],
        )


class _Thrift:
    """For each vertex: the least spent by an arrival that is now more than the slack ago."""

    def __init__(self, slack: int) -> None:
        self._slack, self._least = slack, dict[int, int]()
        self._recent: dict[int, deque[tuple[int, int]]] = defaultdict(deque)

    def add(self, vertex: int, time: int, spent: int) -> None:
        self._recent[vertex].append((time, spent))

    def beats(self, vertex: int, now: int, spent: int) -> bool:
        recent = self._recent[vertex]
        while recent and now - recent[0][0] > self._slack:
            before = recent.popleft()[1]
            self._least[vertex] = min(before, self._least.get(vertex, before))
        return self._least.get(vertex, inf) <= spent


def _exactly(distances: Array) -> list[Any]:
    return [each if each == inf else int(each) for each in distances.tolist()]


def _largest_free_part(graph: ProblemGraph) -> int:
    free, bases = graph.edge_costs == 0, graph.base_numbers
    links = directed_graph(graph.size, bases[graph.tails[free]], bases[graph.heads[free]])
    return int(max(links.connected_components("weak").sizes()))
