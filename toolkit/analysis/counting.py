"""The paths of any DAG, counted, ranked and listed without being held."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from toolkit.analysis.layered_counting import LayeredDag
from toolkit.model import Array, ProblemGraph
from toolkit.search.arrays import IndexesByKey, directed_graph
from toolkit.type_names import AnyState

Moves = tuple[str, ...]
Walk = tuple[Moves, int]  # the moves, and the vertex that they end at

MOVES_PER_SUFFIX_LIST = 4096
# A count of thousands of digits for every vertex would take quadratic memory on a long path.
# The total, and any path early in the order, need only know that such a count is huge.
COUNT_CAP = 2**256
EDGES_PER_CHUNK = 1 << 14


class Dag(NamedTuple):
    """A directed acyclic graph, whose edges come in topological order. Edge i leads from
    `tails[i]` to `heads[i]`.

    Dead ends may remain in it, and no path is counted through them.

    `vertices[v]` and `edges[i]` are the numbers of vertex v and edge i in the problem's graph.
    """

    start: int
    goals: Array
    tails: Array
    heads: Array
    vertices: Array
    edges: Array
    is_outward: bool = False  # whether each edge leads farther from the start, nearest first

    def in_order(self) -> "Dag":
        """Return this DAG with its edges sorted into topological order."""
        vertices = directed_graph(len(self.vertices), self.tails, self.heads).topological_sorting()
        # The inner argsort gives each vertex's position in that order. Edges go by their tails'.
        order = np.argsort(np.argsort(vertices)[self.tails], kind="stable")
        return self._replace(
            tails=self.tails[order], heads=self.heads[order], edges=self.edges[order]
        )


class CountedDag:
    """A DAG with the number of paths from each vertex to a goal.

    Those counts give the n-th path without a list of the others: at each vertex, skip the moves
    whose paths all come before it. Paths are ordered by their moves' labels, move by move.

    To save memory, `_to_goal` may lower huge counts to `_cap`. `to_goal` and `count` are exact.
    """

    def __init__(self, dag: Dag, graph: ProblemGraph) -> None:
        self.dag, self.graph = dag, graph
        self._known_steps: dict[int, list[tuple[str, int]]] = {}
        self._to_goal: Sequence[int]  # exact below `_cap`, if there is one
        if dag.is_outward and (layered := LayeredDag.if_worthwhile(graph, dag.tails, dag.heads)):
            (self.count,), capped, self._cap = layered.reversed().counts(
                dag.goals, np.array([dag.start])
            )
            self._to_goal = capped.data
        else:
            self._to_goal, is_exact = self._count_to_goals(COUNT_CAP)
            self.count, self._cap = self._to_goal[dag.start], None if is_exact else COUNT_CAP

    @cached_property
    def to_goal(self) -> Sequence[int]:
        """The number of paths from each vertex to a goal."""
        return self._count_to_goals(None)[0] if self._cap else self._to_goal

    @cached_property
    def from_start(self) -> list[int]:
        """The number of paths from the start to each vertex."""
        dag = self.dag
        return count_paths(len(dag.vertices), np.array([dag.start]), dag.tails, dag.heads)[0]

    @cached_property
    def on_paths(self) -> list[int]:
        """The vertices that some path crosses, each after all that lead to it."""
        ordered = dict.fromkeys([*self.dag.tails.tolist(), *self.dag.goals.tolist()])
        return [vertex for vertex in ordered if self._to_goal[vertex] and self.from_start[vertex]]

    def are_edges_on_paths(self) -> Array:
        """Return a mask of the DAG's edges that some path takes."""
        dag = self.dag
        is_taken: Array = np.array(self._to_goal, bool)[dag.heads]
        return is_taken if dag.is_outward else is_taken & np.array(self.from_start, bool)[dag.tails]

    def state(self, vertex: int) -> AnyState:
        return self.graph.state(self.dag.vertices.item(vertex))

    def steps(self, vertex: int) -> list[tuple[str, int]]:
        """Return the label and head of each move from a vertex that leads to a goal, in order."""
        if vertex not in self._known_steps:
            self._known_steps[vertex] = sorted(
                (label, head) for label, head, _ in self.edges_from(vertex) if self._to_goal[head]
            )
        return self._known_steps[vertex]

    def edges_from(self, vertex: int) -> Iterator[tuple[str, int, int]]:
        """Yield the label, the head and the number in the graph of each edge from a vertex."""
        dag, graph = self.dag, self.graph
        for index in self._out_edges(vertex):
            edge = dag.edges.item(index)
            yield graph.labels[graph.moves.item(edge)], dag.heads.item(index), edge

    def follow(self, vertex: int, move: str) -> tuple[int, int]:
        """Return the head of a move, and its edge's number in the graph."""
        return next((head, edge) for label, head, edge in self.edges_from(vertex) if label == move)

    def leading_to(self, goals: list[int]) -> Dag:
        """Return the part of the DAG that leads to some of its goals. Only that part is visited."""
        dag = self.dag
        kept: list[int] = []
        vertices = [*goals]
        tails = dag.tails.data
        new_number = {vertex: index for index, vertex in enumerate(vertices)}
        # Search back from the goals. The list grows, and a vertex's index in it is its new number.
        for vertex in vertices:
            for edge in self._in_edges(vertex):
                kept.append(edge)
                if new_number.setdefault(tails[edge], len(vertices)) == len(vertices):
                    vertices.append(tails[edge])
        kept.sort()
        new_tails, new_heads = (
            np.array([new_number[end] for end in ends[kept].tolist()], int)
            for ends in (dag.tails, dag.heads)
        )
        return Dag(
            # If the start leads to none of these goals, it is an extra vertex with no edges.
            start=new_number.get(dag.start, len(vertices)),
            goals=np.arange(len(goals)),
            tails=new_tails,
            heads=new_heads,
            vertices=dag.vertices[[*vertices, dag.start]],
            edges=dag.edges[kept],
        )

    def nth_path(self, index: int) -> Walk:
        """Return the moves and the last vertex of the path at this index in the order, counted
        from 0."""
        counts = self.to_goal if self._cap and index >= self._cap else self._to_goal
        vertex = self.dag.start
        moves = []
        while steps := self.steps(vertex):
            for label, vertex in steps:
                if index < counts[vertex]:
                    moves.append(label)
                    break
                index -= counts[vertex]
        return tuple(moves), vertex

    def prefixes_with_suffixes(self) -> Iterator[tuple[Moves, list[Walk]]]:
        """Yield all the paths in order, as prefixes that each have a list of suffixes.

        Neighbours in the order differ only near the goal, so those suffixes are walked once.
        """
        if not self.count:
            return
        most_suffixes = max(1, MOVES_PER_SUFFIX_LIST // max(1, len(self.nth_path(0)[0])))

        @lru_cache(maxsize=256)
        def suffixes(vertex: int) -> list[Walk]:
            return list(self._walks(vertex, ends_at=lambda end: not self.steps(end)))

        for prefix, vertex in self._walks(
            self.dag.start, ends_at=lambda end: self._to_goal[end] <= most_suffixes
        ):
            yield prefix, suffixes(vertex)

    @cached_property
    def through_vertices(self) -> dict[int, int]:
        """The number of paths through each of the graph's vertices, nearest first."""
        through: Counter[int] = Counter()
        in_graph = self.dag.vertices.data
        for vertex in self.on_paths:
            through[in_graph[vertex]] += self.from_start[vertex] * self.to_goal[vertex]
        return dict(through)

    @cached_property
    def through_edges(self) -> dict[int, int]:
        """The number of paths along each of the graph's edges. Those with none are left out."""
        through: Counter[int] = Counter()
        dag = self.dag
        for tail, head, edge in zip(dag.tails.data, dag.heads.data, dag.edges.data, strict=True):
            if self.to_goal[head] and self.from_start[tail]:
                through[edge] += self.from_start[tail] * self.to_goal[head]
        return dict(through)

    def _count_to_goals(self, cap: int | None) -> tuple[list[int], bool]:
        """Return the number of paths from each vertex to a goal, and whether none was lowered to
        `cap`."""
        dag = self.dag
        return count_paths(len(dag.vertices), dag.goals, dag.heads[::-1], dag.tails[::-1], cap)

    @cached_property
    def _out_edges(self) -> IndexesByKey:
        return IndexesByKey(self.dag.tails, len(self.dag.vertices))

    @cached_property
    def _in_edges(self) -> IndexesByKey:
        return IndexesByKey(self.dag.heads, len(self.dag.vertices))

    def _walks(self, start: int, ends_at: Callable[[int], bool]) -> Iterator[Walk]:
        """Yield the paths from `start` to wherever `ends_at` first holds. They are found depth
        first with a stack, so that no recursion limits their length."""
        if ends_at(start):
            yield (), start
            return
        moves: list[str] = []
        stack = [iter(self.steps(start))]
        while stack:
            for label, vertex in stack[-1]:
                if ends_at(vertex):
                    yield (*moves, label), vertex
                else:
                    moves.append(label)
                    stack.append(iter(self.steps(vertex)))
                    break
            else:
                stack.pop()
                del moves[-1:]


def count_paths(
    size: int, sources: Array, tails: Array, heads: Array, cap: int | None = None
) -> tuple[list[int], bool]:
    """Count the paths from `sources` to each vertex, over edges in topological order.

    Also return whether all the counts are exact. With a `cap`, a vertex's count may be lowered to
    it once it has been passed on along all that vertex's edges.
    """
    counts = [0] * size
    for source in sources.tolist():
        counts[source] = 1
    last_use = None
    for first in range(0, len(tails), EDGES_PER_CHUNK):
        chunk = slice(first, first + EDGES_PER_CHUNK)
        for tail, head in zip(tails[chunk].data, heads[chunk].data, strict=True):
            counts[head] += counts[tail]
        # Every 64th count is enough to show that they have grown huge.
        if (
            cap
            and chunk.stop < len(tails)
            and max(counts[vertex] for vertex in heads[chunk][::64]) > cap
        ):
            # `last_use[v]` is the index of the last edge that leaves v.
            if last_use is None:
                last_use = np.zeros(size, np.int64)
                last_use[tails] = np.arange(len(tails))
            for tail in tails[chunk][last_use[tails[chunk]] < chunk.stop].tolist():
                counts[tail] = min(counts[tail], cap)
    return counts, last_use is None


def counts_from_start(graph: ProblemGraph) -> list[int]:
    """Count the shortest paths from the start to every state of a graph without zero costs."""
    edges = graph.tight_edges()
    sources = np.array([graph.start])
    return count_paths(graph.size, sources, graph.tails[edges], graph.heads[edges])[0]
