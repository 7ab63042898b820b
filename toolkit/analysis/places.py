"""How many paths cross each place. A path that comes to a place twice counts once."""

from collections.abc import Callable, Hashable
from heapq import heapify, heappop, heappush
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from toolkit.analysis.counting import CountedDag, Dag
from toolkit.model import Problem


def through_places(
    counted: CountedDag, place_of: Callable[[Any], Hashable], can_recur: bool = True
) -> list[tuple[Any, int]]:
    """Return a state on each place and how many paths cross it, in the order of the paths."""
    state, origin = counted.graph.state, counted.dag.vertices.data
    first_states: dict[Hashable, Any] = {}
    totals: dict[Hashable, int] = {}
    places: dict[int, Hashable] = {}
    shared: dict[Hashable, list[int]] = {}  # the places that have several states
    for vertex, paths in counted.through_vertices.items():
        place = places[vertex] = place_of(here := state(vertex))
        if place in totals and can_recur:
            shared[place] = []
        first_states.setdefault(place, here)
        totals[place] = totals.get(place, 0) + paths
    if shared:
        for vertex in counted.on_paths:
            if (place := places[origin[vertex]]) in shared:
                shared[place].append(vertex)
        crossings = Crossings(counted)
        totals |= {place: crossings.of_any(vertices) for place, vertices in shared.items()}
    return [(first_states[place], paths) for place, paths in totals.items()]


def through_passed(problem: Problem, counted: CountedDag) -> dict[Hashable, int]:
    """Return how many paths cross each place that some move of theirs passes without stopping.

    Such a move gets a vertex for each place that it passes, and paths are counted as ever.
    """
    dag = counted.dag
    graph = counted.graph
    passed: list[Hashable] = []
    ends: list[tuple[int, int]] = []
    edges: list[int] = []
    if problem.has_passing_moves:
        for tail in counted.on_paths:
            for label, head, edge in counted.edges_from(tail):
                places = problem.passes(counted.state(tail), label) if counted.to_goal[head] else ()
                first = len(dag.vertices) + len(passed)
                passed += places
                ends += pairwise([tail, *range(first, first + len(places)), head])
                edges += [edge] * (len(places) + 1)
    if not passed:
        return {}
    tails, heads = np.array(ends).T
    size = len(dag.vertices)
    finer = CountedDag(
        Dag(dag.start, dag.goals, tails, heads, np.arange(size + len(passed)), np.array(edges)),
        graph,
    )
    vertices: dict[Hashable, list[int]] = {place: [] for place in passed}
    for vertex in finer.on_paths:
        place = problem.place(counted.state(vertex)) if vertex < size else passed[vertex - size]
        vertices.get(place, []).append(vertex)
    crossings = Crossings(finer)
    return {place: crossings.of_any(each) for place, each in vertices.items()}


class Crossings:
    """Counts the paths that cross at least one of several vertices.

    The vertices that are on every path cut the DAG into stretches, in which paths choose
    independently. So a place that paths come back to much later needs no walk over all between.
    """

    def __init__(self, counted: CountedDag) -> None:
        self.counted = counted
        self.rank = {vertex: at for at, vertex in enumerate(counted.on_paths)}
        self.stretch: dict[int, int] = {}
        cuts = 0
        for vertex in counted.on_paths:
            cuts += counted.from_start[vertex] * counted.to_goal[vertex] == counted.count
            self.stretch[vertex] = cuts

    def of_any(self, vertices: list[int]) -> int:
        """Count the paths that cross any of these vertices, which come in topological order."""
        total = avoiding = self.counted.count
        for _, together in groupby(vertices, self.stretch.__getitem__):
            avoiding = avoiding * (total - self._within_stretch(list(together))) // total
        return total - avoiding

    def _within_stretch(self, vertices: list[int]) -> int:
        """Count each path at the first of the vertices that it comes to."""
        counted, rank = self.counted, self.rank
        wanted, last = set(vertices), rank[vertices[-1]]
        touched = dict.fromkeys(vertices, 0)  # of the ways to a vertex, those that passed one
        waiting = [rank[vertex] for vertex in vertices]
        heapify(waiting)
        crossing = 0
        while waiting:
            vertex = counted.on_paths[heappop(waiting)]
            if vertex in wanted:
                firsts = counted.from_start[vertex] - touched[vertex]
                crossing += firsts * counted.to_goal[vertex]
                touched[vertex] += firsts
            for _, head in counted.steps(vertex):
                if rank[head] <= last:
                    if head not in touched:
                        heappush(waiting, rank[head])
                    touched[head] = touched.get(head, 0) + touched[vertex]
        return crossing
