"""`distances`: how far is everything from the start, and by how many shortest paths?"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from toolkit.analysis.paths import ShortestPaths
from toolkit.analysis.single_source import SingleSourcePaths
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Problem, ProblemGraph
from toolkit.problems.given import OWN, Options, Weight
from toolkit.questions.asking import problem_of
from toolkit.questions.finding import Finding
from toolkit.questions.words import Heading, Tabled, Words
from toolkit.wording import counted

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd


@dataclass(frozen=True)
class Distances(Finding):
    """A row for each place that the start reaches, the nearest first."""

    problem: Problem
    rows: list[tuple[object, ...]]

    @classmethod
    def of(cls, given: object, options: Options) -> Self:
        problem = problem_of(given, replace(options, goals=()))
        graph = problem.roaming_graph()
        if graph.start is None:
            raise InputError(f"{problem.name}: distances need a start. Give `start=`.")
        length = cache(graph.unit.length)
        rows = []
        for vertices, count in _arrivals(problem, graph):
            cells = problem.place_cells(graph.state(vertices[0]))
            rows.append((*cells, length(graph.distances.item(vertices[0])), count))
        return cls(problem, rows)

    def table(self) -> Table:
        return Table((*self.problem.place_columns, LENGTH, PATH_COUNT), self.rows, len(self.rows))

    def words(self) -> Words:
        yield Heading.of(self.problem)
        yield f"The start reaches {counted(len(self.rows), 'place')}. Nearest first:"
        yield Tabled(self.table())


def distances(
    problem: object, start: object = None, weight: Weight = OWN, **options: Any
) -> "pd.DataFrame":
    """Find how far every place is from the start, with one search.

    Parameters
    ----------
    problem, start, weight, **options
        As for `shortest_paths`. Goals play no part.

    Returns
    -------
    DataFrame
        A row for each place that the start reaches, named as in `chokepoints`, with the `length`
        and the `path_count` of the shortest ways to it. The nearest come first.

    Examples
    --------
    >>> toolkit.distances(nx.cycle_graph(4), 0)
       state  length path_count
    0      0       0          1
    1      1       1          1
    2      3       1          1
    3      2       2          2
    """
    return Distances.of(problem, Options.of(options, start, weight=weight)).table().frame()


def _arrivals(problem: Problem, graph: ProblemGraph) -> Iterator[tuple[list[int], int]]:
    """Yield the nearest vertices on each place, and the number of shortest paths to that place."""
    counts = _counts_by_vertex(problem, graph)
    is_left_for_free = np.zeros(graph.size, bool)
    is_left_for_free[graph.tails[graph.edge_costs == 0]] = True
    for vertices in _nearest_on_each_place(problem, graph):
        if len(vertices) > 1 and is_left_for_free[vertices].any():
            # A path ends where it first comes to the place, though it could go on to a tie.
            yield vertices, ShortestPaths(problem, graph.with_ends(graph.start, vertices)).count
        else:
            yield vertices, sum(counts[vertex] for vertex in vertices)


def _nearest_on_each_place(problem: Problem, graph: ProblemGraph) -> Iterable[list[int]]:
    costs = graph.distances.tolist()
    nearest: dict[Hashable, list[int]] = {}
    for vertex in np.argsort(graph.distances, kind="stable").tolist():
        if costs[vertex] == inf:
            break
        known = nearest.setdefault(problem.place(graph.state(vertex)), [])
        if not known or costs[vertex] <= graph.unit.tie(costs[known[0]]):
            known.append(vertex)
    return nearest.values()


def _counts_by_vertex(problem: Problem, graph: ProblemGraph) -> Sequence[int]:
    """Count the shortest paths to every vertex.

    Cycles of zero cost must be unrolled, which takes a goal. So every vertex gets an edge to a new
    one, at the cost that makes all of them tie. The paths along it are those to its tail.
    """
    if paths := SingleSourcePaths.at(graph):
        return paths.counts
    tight, size = graph.tight_edges(), graph.size
    reached = np.flatnonzero(graph.distances != inf)
    costs = graph.distances[reached]
    to_sink = replace(
        graph,
        size=size + 1,
        tails=np.append(reached, graph.tails[tight]),
        heads=np.append(np.full(len(reached), size), graph.heads[tight]),
        moves=np.zeros(len(reached) + len(tight), int),
        costs=np.append(
            ((2 * costs.max() or 1) - costs).astype(graph.edge_costs.dtype), graph.edge_costs[tight]
        ),
        goals=np.array([size]),
        bases=np.append(graph.base_numbers, size),
        amounts={},
        links=None,
    )
    along = ShortestPaths(problem, to_sink).through_edges
    counts = [0] * size
    for edge, vertex in enumerate(reached.tolist()):
        counts[vertex] = along.get(edge, 0)
    return counts
