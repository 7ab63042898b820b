"""How many paths cross each place. A path that comes to a place twice counts once.

A *place* is what a state stands on, such as a cell or a node, whatever is held or spent.
"""

from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from toolkit.analysis.counting import CountedDag, Dag
from toolkit.model import Problem
from toolkit.type_names import AnyState

Group = TypeVar("Group", bound=Hashable)


def through_places(
    counted: CountedDag, place_of: Callable[[AnyState], Hashable], can_recur: bool = True
) -> list[tuple[AnyState, int]]:
    """Return a state on each place and how many paths cross it, in the order of the paths.
    `can_recur` says whether one path may come to a place twice, so that its states' counts
    cannot just be added."""
    state, in_graph = counted.graph.state, counted.dag.vertices.data
    first_states: dict[Hashable, AnyState] = {}
    totals: dict[Hashable, int] = {}
    places: dict[int, Hashable] = {}
    shared: set[Hashable] = set()  # the places that have several states
    for vertex, paths in counted.through_vertices.items():
        place = places[vertex] = place_of(vertex_state := state(vertex))
        if place in totals and can_recur:
            shared.add(place)
        first_states.setdefault(place, vertex_state)
        totals[place] = totals.get(place, 0) + paths
    if shared:
        totals |= through_groups(counted, shared, lambda vertex: places[in_graph[vertex]])
    return [(first_states[place], paths) for place, paths in totals.items()]


def through_passed_places(problem: Problem, counted: CountedDag) -> dict[Hashable, int]:
    """Return how many paths cross each place that some move of theirs passes without stopping.

    The edge of such a move, as of a slide over ice, is subdivided by a vertex for each such place.
    """
    dag, size = counted.dag, len(counted.dag.vertices)
    # The new vertex `size + i` stands on `passed[i]`. `ends` has each new edge's tail and head.
    passed: list[Hashable] = []
    ends: list[tuple[int, int]] = []
    edges: list[int] = []
    if problem.has_passing_moves:
        for tail in counted.on_paths:
            for label, head, edge in counted.edges_from(tail):
                places = problem.passes(counted.state(tail), label) if counted.to_goal[head] else ()
                first = size + len(passed)
                passed += places
                ends += pairwise([tail, *range(first, first + len(places)), head])
                edges += [edge] * (len(places) + 1)
    if not passed:
        return {}
    tails, heads = np.array(ends).T
    subdivided = CountedDag(
        Dag(dag.start, dag.goals, tails, heads, np.arange(size + len(passed)), np.array(edges)),
        counted.graph,
    )
    return through_groups(
        subdivided,
        groups=passed,
        group_of=lambda vertex: (
            problem.place(counted.state(vertex)) if vertex < size else passed[vertex - size]
        ),
    )


def through_groups(
    counted: CountedDag, groups: Iterable[Group], group_of: Callable[[int], Group]
) -> dict[Group, int]:
    """Return, for each of these groups of the DAG's vertices, how many paths cross any of them."""
    members: dict[Group, list[int]] = {group: [] for group in groups}
    for vertex in counted.on_paths:
        if (group := group_of(vertex)) in members:
            members[group].append(vertex)
    crossings = _CrossingCounter(counted)
    return {group: crossings.paths_through_any(vertices) for group, vertices in members.items()}


class _CrossingCounter:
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
            if counted.from_start[vertex] * counted.to_goal[vertex] == counted.count:
                cuts += 1
            self.stretch[vertex] = cuts

    def paths_through_any(self, vertices: list[int]) -> int:
        """Count the paths that cross any of these vertices, which come in topological order."""
        # The fractions of the paths that avoid the vertices of each stretch multiply.
        total = avoiding = self.counted.count
        for _, together in groupby(vertices, self.stretch.__getitem__):
            avoiding = avoiding * (total - self._paths_in_stretch(list(together))) // total
        return total - avoiding

    def _paths_in_stretch(self, vertices: list[int]) -> int:
        """Return how many paths cross any of these vertices, which lie in one stretch, in
        topological order. Each path is counted at the first of them that it comes to."""
        counted, rank = self.counted, self.rank
        targets, last = set(vertices), rank[vertices[-1]]
        crossed = dict.fromkeys(vertices, 0)  # of the paths to a vertex, those that met a target
        heap = [rank[vertex] for vertex in vertices]  # sorted, and so a heap already
        total = 0
        while heap:
            vertex = counted.on_paths[heappop(heap)]
            if vertex in targets:
                first_crossings = counted.from_start[vertex] - crossed[vertex]
                total += first_crossings * counted.to_goal[vertex]
                crossed[vertex] += first_crossings
            for _, head in counted.steps(vertex):
                if rank[head] <= last:
                    if head not in crossed:
                        heappush(heap, rank[head])
                    crossed[head] = crossed.get(head, 0) + crossed[vertex]
        return total
