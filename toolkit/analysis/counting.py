"""The paths of any DAG, counted, ranked and listed without being held."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import numpy as np

from toolkit.analysis.dag import Dag
from toolkit.model import Array, ProblemGraph

Moves = tuple[str, ...]
Walk = tuple[Moves, int]  # the moves, and the vertex that they end at

MOVES_PER_ENDING_LIST = 4096
# A count of thousands of digits for every vertex would take quadratic memory on a long path.
# The total, and any path early in the order, need only know that such a count is huge.
HUGE = 2**256
EDGES_PER_SWEEP = 1 << 14


class CountedDag:
    """Paths are ordered by their moves' labels, move by move."""

    def __init__(self, dag: Dag, graph: ProblemGraph) -> None:
        self.dag, self.graph = dag, graph
        self._to_goal, self._is_exact = self._count_back(HUGE)
        self._known_steps: dict[int, list[tuple[str, int]]] = {}
        self.count: int = self._to_goal[dag.start]

    @cached_property
    def to_goal(self) -> list[int]:
        """The paths from each vertex to a goal."""
        return self._to_goal if self._is_exact else self._count_back(None)[0]

    @cached_property
    def from_start(self) -> list[int]:
        dag = self.dag
        return count_paths(len(dag.vertices), np.array([dag.start]), dag.tails, dag.heads)[0]

    @cached_property
    def on_paths(self) -> list[int]:
        """The vertices that some path crosses, each after all that lead to it."""
        ordered = dict.fromkeys([*self.dag.tails.tolist(), *self.dag.goals.tolist()])
        return [vertex for vertex in ordered if self._to_goal[vertex]]

    def steps(self, vertex: int) -> list[tuple[str, int]]:
        """The moves from a vertex that lead on to a goal, in order."""
        if vertex not in self._known_steps:
            first, heads, moves = self._by_tail
            self._known_steps[vertex] = sorted(
                (self.graph.labels[moves[edge]], heads[edge])
                for edge in range(first[vertex], first[vertex + 1])
                if self._to_goal[heads[edge]]
            )
        return self._known_steps[vertex]

    def walk(self, index: int) -> Walk:
        counts = self._to_goal if index < HUGE else self.to_goal
        vertex, moves = self.dag.start, []
        while steps := self.steps(vertex):
            for label, vertex in steps:
                if index < counts[vertex]:
                    moves.append(label)
                    break
                index -= counts[vertex]
        return tuple(moves), vertex

    def groups(self) -> Iterator[tuple[Moves, list[Walk]]]:
        """All the paths in order, as openings that each have a few endings.

        Neighbours in the order differ only near the goal, so those endings are walked once.
        """
        if not self.count:
            return
        few = max(1, MOVES_PER_ENDING_LIST // max(1, len(self.walk(0)[0])))

        @lru_cache(maxsize=256)
        def endings(vertex: int) -> list[Walk]:
            return list(self._walks(vertex, lambda end: not self.steps(end)))

        for opening, vertex in self._walks(self.dag.start, lambda end: self._to_goal[end] <= few):
            yield opening, endings(vertex)

    @cached_property
    def through_vertices(self) -> dict[int, int]:
        """The paths through each of the graph's vertices that has any, nearest the start first."""
        through: Counter[int] = Counter()
        origin = self.dag.vertices.data
        for vertex in self.on_paths:
            through[origin[vertex]] += self.from_start[vertex] * self.to_goal[vertex]
        return dict(through)

    @cached_property
    def through_edges(self) -> dict[int, int]:
        """The paths along each of the graph's edges that has any."""
        through: Counter[int] = Counter()
        dag = self.dag
        for tail, head, edge in zip(dag.tails.data, dag.heads.data, dag.edges.data, strict=True):
            if self.to_goal[head]:
                through[edge] += self.from_start[tail] * self.to_goal[head]
        return dict(through)

    def _count_back(self, cap: int | None) -> tuple[list[int], bool]:
        dag = self.dag
        return count_paths(len(dag.vertices), dag.goals, dag.heads[::-1], dag.tails[::-1], cap)

    @cached_property
    def _by_tail(self) -> tuple[memoryview, memoryview, memoryview]:
        dag = self.dag
        order = np.argsort(dag.tails, kind="stable")
        first = np.append(0, np.cumsum(np.bincount(dag.tails, minlength=len(dag.vertices))))
        return first.data, dag.heads[order].data, self.graph.moves[dag.edges[order]].data

    def _walks(self, start: int, ends_at: Callable[[int], bool]) -> Iterator[Walk]:
        """Depth first with a stack of its own, so that a path may have any length."""
        if ends_at(start):
            yield (), start
            return
        moves: list[str] = []
        forks = [iter(self.steps(start))]
        while forks:
            for label, vertex in forks[-1]:
                if ends_at(vertex):
                    yield (*moves, label), vertex
                else:
                    moves.append(label)
                    forks.append(iter(self.steps(vertex)))
                    break
            else:
                forks.pop()
                del moves[-1:]


def count_paths(
    size: int, sources: Array, tails: Array, heads: Array, cap: int | None = None
) -> tuple[list[int], bool]:
    """The paths from `sources` to each vertex, over edges in topological order, and whether all
    are exact. With a `cap`, a count that nothing more is added from may be lowered to it."""
    counts = [0] * size
    for source in sources.tolist():
        counts[source] = 1
    last_use = None
    for first in range(0, len(tails), EDGES_PER_SWEEP):
        sweep = slice(first, first + EDGES_PER_SWEEP)
        for tail, head in zip(tails[sweep].data, heads[sweep].data, strict=True):
            counts[head] += counts[tail]
        if cap and sweep.stop < len(tails) and max(counts[at] for at in heads[sweep][::64]) > cap:
            if last_use is None:
                last_use = np.zeros(size, np.int64)
                last_use[tails] = np.arange(len(tails))
            for tail in tails[sweep][last_use[tails[sweep]] < sweep.stop].tolist():
                counts[tail] = min(counts[tail], cap)
    return counts, last_use is None


def counts_from_start(graph: ProblemGraph) -> list[int]:
    """The shortest paths from the start to every state of a graph without zero costs."""
    edges = graph.tight_edges()
    sources = np.array([graph.start])
    return count_paths(graph.size, sources, graph.tails[edges], graph.heads[edges])[0]
