"""All shortest paths of a problem, held as counts on a DAG and never as a list."""

import operator
import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from toolkit.analysis.dag import shortest_dag
from toolkit.errors import InputError
from toolkit.model import Array, Length, Path, Problem, ProblemGraph
from toolkit.wording import readable

Moves = tuple[str, ...]

MOVES_PER_ENDING_LIST = 4096


def shortest_paths(problem: Problem[Any]) -> "ShortestPaths":
    """Find and count every shortest path of a problem.

    >>> import toolkit
    >>> paths = shortest_paths(toolkit.load("8-puzzle", start="867/254/3.1"))
    >>> paths.length, paths.count
    (31, 40)
    """
    if not isinstance(problem, Problem):
        raise InputError(f"{problem!r} is not a problem. Make one with `load` or `explore`.")
    problem.require_ends()
    return ShortestPaths(problem, problem.corridor())


class ShortestPaths:
    """The shortest paths, ordered by their move labels as text, move by move.

    `count` is exact; there is no `len`, which cannot hold 10**23. With no solution `length` is
    None, `count` is 0 and `reason` says why.
    """

    def __init__(self, problem: Problem[Any], graph: ProblemGraph) -> None:
        self.problem, self.graph = problem, graph
        self.dag = dag = shortest_dag(graph, problem.max_states)
        self._to_goal = _count(len(dag.vertices), dag.goals, dag.heads[::-1], dag.tails[::-1])
        self._known_steps: dict[int, list[tuple[str, int]]] = {}
        self.count: int = self._to_goal[dag.start]
        self.length: Length | None = None
        if graph.least_cost is not None:
            self.length = problem.length(graph.least_cost)

    @property
    def reason(self) -> str | None:
        return None if self.count else self.problem.why_unsolvable()

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        return f"ShortestPaths(length={self.length}, count={readable(self.count)})"

    def __getitem__(self, index: int) -> Path:
        if not -self.count <= operator.index(index) < self.count:
            raise IndexError(f"there are {readable(self.count)} shortest paths")
        assert self.length is not None
        index %= self.count
        vertex, moves = self.dag.start, []
        while steps := self.steps(vertex):
            for label, vertex in steps:
                if index < self._to_goal[vertex]:
                    moves.append(label)
                    break
                index -= self._to_goal[vertex]
        return Path(tuple(moves), self.length, self.state(vertex), self.problem)

    def __iter__(self) -> Iterator[Path]:
        length, problem = self.length, self.problem
        if length is None:
            return
        # Neighbours in the order differ only near the goal, so those endings are walked once.
        few = max(1, MOVES_PER_ENDING_LIST // max(1, len(self[0].moves)))

        @lru_cache(maxsize=256)
        def endings(vertex: int) -> list[tuple[Moves, Any]]:
            walks = self._walks(vertex, lambda end: not self.steps(end))
            return [(moves, self.state(end)) for moves, end in walks]

        for opening, vertex in self._walks(self.dag.start, lambda end: self._to_goal[end] <= few):
            for ending, end in endings(vertex):
                yield Path(opening + ending, length, end, problem)

    def sample(self, size: int, seed: int | None = None) -> list[Path]:
        """`size` different paths, each as likely as any other; all, if there are no more."""
        return [self[index] for index in self.sample_indexes(size, seed)]

    def sample_indexes(self, size: int, seed: int | None = None) -> list[int]:
        if size < 0:
            raise InputError(f"a sample cannot have {size} paths. Ask for 0 or more.")
        # Floyd's method, since random.sample needs a range that fits 63 bits.
        draw = random.Random(seed)
        chosen: set[int] = set()
        for last in range(max(0, self.count - size), self.count):
            index = draw.randrange(last + 1)
            chosen.add(last if index in chosen else index)
        return sorted(chosen)

    def state(self, vertex: int) -> Any:
        """The state at a vertex of the DAG."""
        return self.graph.state(int(self.dag.vertices[vertex]))

    def steps(self, vertex: int) -> list[tuple[str, int]]:
        """The moves that stay on a shortest path from a vertex of the DAG, in order."""
        if vertex not in self._known_steps:
            first, heads, moves = self._by_tail
            self._known_steps[vertex] = sorted(
                (self.graph.labels[moves[edge]], heads[edge])
                for edge in range(first[vertex], first[vertex + 1])
                if self._to_goal[heads[edge]]
            )
        return self._known_steps[vertex]

    @cached_property
    def through_vertices(self) -> dict[int, int]:
        """The paths through each of the graph's vertices that has any, nearest the start first."""
        through: Counter[int] = Counter()
        origin = self.dag.vertices.data
        for vertex in dict.fromkeys([*self.dag.tails.tolist(), *self.dag.goals.tolist()]):
            if self._to_goal[vertex]:
                through[origin[vertex]] += self._from_start[vertex] * self._to_goal[vertex]
        return dict(through)

    @cached_property
    def through_edges(self) -> dict[int, int]:
        """The paths along each of the graph's edges that has any."""
        through: Counter[int] = Counter()
        dag = self.dag
        for tail, head, edge in zip(dag.tails.data, dag.heads.data, dag.edges.data, strict=True):
            if self._to_goal[head]:
                through[edge] += self._from_start[tail] * self._to_goal[head]
        return dict(through)

    @cached_property
    def through_places(self) -> list[tuple[Any, int]]:
        """For each place that a path crosses: a state on it, and how many paths cross it."""
        places: dict[object, tuple[Any, int]] = {}
        for vertex, paths in self.through_vertices.items():
            state = self.graph.state(vertex)
            place = self.problem.place(state)
            first, so_far = places.get(place, (state, 0))
            places[place] = first, so_far + paths
        return list(places.values())

    @cached_property
    def _from_start(self) -> list[int]:
        dag = self.dag
        return _count(len(dag.vertices), np.array([dag.start]), dag.tails, dag.heads)

    @cached_property
    def _by_tail(self) -> tuple[memoryview, memoryview, memoryview]:
        dag = self.dag
        order = np.argsort(dag.tails, kind="stable")
        first = np.append(0, np.cumsum(np.bincount(dag.tails, minlength=len(dag.vertices))))
        return first.data, dag.heads[order].data, self.graph.moves[dag.edges[order]].data

    def _walks(self, start: int, ends_at: Callable[[int], bool]) -> Iterator[tuple[Moves, int]]:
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


def counts_from_start(graph: ProblemGraph) -> list[int]:
    """The shortest paths from the start to every state of a graph without zero costs."""
    edges = np.flatnonzero(graph.tight)
    edges = edges[np.argsort(graph.distances[graph.tails[edges]])]
    return _count(graph.size, np.array([graph.start]), graph.tails[edges], graph.heads[edges])


def _count(size: int, sources: Array, tails: Array, heads: Array) -> list[int]:
    """The paths from `sources` to each vertex, over edges in topological order."""
    counts = [0] * size
    for source in sources.tolist():
        counts[source] = 1
    for tail, head in zip(tails.data, heads.data, strict=True):
        counts[head] += counts[tail]
    return counts
