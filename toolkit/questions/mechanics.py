"""`mechanics`: how much of each do the shortest paths use, and can the player skip it?

A mechanic is a named feature of a game that some moves use, such as a door or a crate.
"""

from collections import Counter
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np

from toolkit.analysis.counting import CountedDag
from toolkit.analysis.paths import ShortestPaths, graph_of_play, shortest_paths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Cost, Facts, Problem, ProblemGraph
from toolkit.model.variants import WithoutMechanic
from toolkit.questions.arguments import problem_of
from toolkit.questions.report import BatchReport
from toolkit.questions.screen import Bold, Heading, Screen, TablePreview
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options
from toolkit.results.columns import Count, Length
from toolkit.results.table import DataFrame, Table
from toolkit.search.budgets import uses_of
from toolkit.search.costs import as_length
from toolkit.type_names import Distance
from toolkit.wording import counted, listed

COLUMNS = (
    "mechanic",
    Length("least"),
    Length("most"),
    Length("length_without"),
    Count("path_count_without"),
    "needed",
)


class Mechanic(NamedTuple):
    """How much the solutions depend on one mechanic, such as a door or a crate.

    `least` and `most` are the amounts of it that a shortest path uses. The next two fields describe
    the shortest paths with its moves forbidden. All but the name are None if there is no solution.
    """

    name: str
    least: Cost | None = None
    most: Cost | None = None
    length_without: Cost | None = None
    path_count_without: int | None = None
    needed: bool | None = None


@dataclass(frozen=True)
class MechanicsReport(BatchReport):
    """The mechanics that some reachable move uses, sorted by name. If the states are too many to
    explore, `undecided` says what could not be settled."""

    KEYS = ("solvable", "mechanics")

    problem: Problem
    is_solvable: bool
    mechanics: list[Mechanic]
    undecided: str | None = None

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """Measure each mechanic in the graph of all reachable states. If that is too large,
        measure only those that the search for the shortest paths meets, and say what is left
        undecided."""
        try:
            graph = graph_of_play(problem)
        except TooLargeError as error:
            refusal = str(error)  # and not the error, whose traceback holds all the states
        else:
            return cls(
                problem, graph.least_cost is not None, _measure_in_whole_graph(problem, graph)
            )
        paths = shortest_paths(problem)
        measured = _measure_near_paths(paths)
        undecided_names = [
            mechanic.name for mechanic in measured if paths and mechanic.needed is None
        ]
        needs = (
            f", and whether a solution needs {listed(undecided_names)}" if undecided_names else ""
        )
        undecided = f"undecided: whether play has other mechanics{needs}, since {refusal}"
        return cls(problem, bool(paths), measured, undecided)

    def errors(self) -> list[str]:
        return [self.undecided] if self.undecided else []

    @property
    def succeeded(self) -> bool:
        return self.is_solvable

    def table(self) -> Table:
        return Table(COLUMNS, self.mechanics, len(self.mechanics))

    def record(self) -> Facts:
        return Heading.of(self.problem).facts | {
            "solvable": self.is_solvable,
            "mechanics": [*self.table().records()],
        }

    def screen(self) -> Screen:
        """Yield the table, and a sentence that says which mechanics the player can skip, if any."""
        yield Heading.of(self.problem)
        yield TablePreview(self.table(), most=None)
        skipped = [mechanic.name for mechanic in self.mechanics if mechanic.needed is False]
        if not self.is_solvable:
            yield f"No solution. {self.problem.why_unsolvable()}"
        elif skipped:
            yield Bold(f"The player can skip {listed(skipped, 20)}.")
        elif self.mechanics and not self.undecided:
            yield Bold("Every solution needs them all.")
        elif not self.undecided:
            yield "No move that play can reach uses a mechanic."

    @classmethod
    def rows_of(cls, record: Facts) -> list[Facts]:
        """Return a row for each of a level's mechanics. A level with none still has a row."""
        level = {key: record[key] for key in record if key not in ("mechanics", "passed", "error")}
        each_mechanic = record["mechanics"] or [dict.fromkeys(COLUMNS)]
        return [level | mechanic | {"error": record["error"]} for mechanic in each_mechanic]

    @classmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen:
        """Yield the table, in how many levels each mechanic can be skipped, and which levels
        have no solution."""
        yield TablePreview(Table.of(rows), without=("solvable", "error"))
        level_counts = Counter(row["mechanic"] for row in rows if row["needed"] is not None)
        skipped = Counter(row["mechanic"] for row in rows if row["needed"] is False)
        for name, levels in sorted(level_counts.items()):
            yield Bold(f"{name} can be skipped in {skipped[name]:,} of {counted(levels, 'level')}.")
        for name in dict.fromkeys(row["problem"] for row in rows if row["solvable"] is False):
            yield f"{name} has no solution."


def mechanics(
    problem: object,
    start: object = None,
    goal: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    **options: Any,
) -> DataFrame:
    """Find which mechanics a solution needs, and which the player can skip.

    A maze's mechanics are its tiles. Your own rules name those that each move uses.

    Parameters
    ----------
    problem, start, goal, weight, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        A row for each `mechanic` that play can reach. `least` and `most` say how much of it the
        shortest paths use. `length_without` and `path_count_without` are with its moves forbidden,
        and it is `needed` if that leaves no solution. Where play has too many states, what is
        undecided is missing, and a warning says so.

    Examples
    --------
    >>> toolkit.mechanics(["S~G", "..."], legend={"~": "cost 2"})[["mechanic", "most", "needed"]]
      mechanic  most  needed
    0   cost 2     1   False
    """
    return MechanicsReport.of(problem_of(problem, Options.of(options, start, goal, weight))).frame()


def _measure_in_whole_graph(problem: Problem, graph: ProblemGraph) -> list[Mechanic]:
    """For each mechanic that some edge uses, find the least and the most of it on a shortest
    path, and the shortest paths that remain when its edges are forbidden."""
    used = sorted(name for name, amount in graph.amounts.items() if amount.values.any())
    if graph.least_cost is None:
        return [*map(Mechanic, used)]
    paths = ShortestPaths(problem, _within_goal_distance(graph))
    measured = []
    for name in used:
        values, unit = paths.graph.amounts[name]  # values[e] is how much of it edge e uses
        least, most = _min_and_max_path_sums(
            paths.counted, values[paths.counted.dag.edges].tolist()
        )
        paths_without = paths  # forbidding a mechanic that no shortest path uses changes nothing
        if most:
            is_allowed = graph.amounts[name].values == 0
            paths_without = ShortestPaths(problem, _within_goal_distance(graph, is_allowed))
        amounts = unit.length(least), unit.length(most)
        measured.append(
            Mechanic(
                name, *amounts, paths_without.length, paths_without.count, needed=not paths_without
            )
        )
    return measured


def _within_goal_distance(graph: ProblemGraph, is_allowed: Array | None = None) -> ProblemGraph:
    """Return the subgraph of allowed edges that is no farther from the start than the nearest goal.

    Edges are forbidden by an infinite cost, so that all the searches share one igraph graph, which
    takes more memory than anything else.
    """
    distances = graph.distances
    if is_allowed is not None:
        distances = graph.distances_from_start(np.where(is_allowed, graph.edge_costs, inf))
    least = distances[graph.goals].min(initial=inf)
    if least == inf:
        return ProblemGraph.unsolvable(graph.state(graph.start or 0))
    # `is_near` is a mask of vertices, and `is_kept` of edges. Costs that tie with `least` count.
    is_near = distances <= graph.unit.highest_tie(least)
    is_kept = is_near[graph.tails] if is_allowed is None else is_near[graph.tails] & is_allowed
    return graph.with_edges(is_kept).with_vertices(is_near)


def _measure_near_paths(paths: ShortestPaths) -> list[Mechanic]:
    """Measure the mechanics that the search for the shortest paths met, for when the whole graph is
    too large. Each takes a search of its own for a solution without it."""
    problem, graph, dag = paths.problem, paths.graph, paths.counted.dag
    # uses[vertex][move's label][mechanic] is how much of the mechanic that move uses.
    uses = [
        {move[0]: uses_of(move) for move in problem.moves(graph.state(vertex))}
        for vertex in range(graph.size)
    ]
    names = sorted(
        {name for moves in uses for used in moves.values() for name in used if used[name]}
    )
    if not paths:
        return [*map(Mechanic, names)]
    # For each edge of the DAG of shortest paths, look up what its move uses.
    tails_and_moves = zip(
        graph.tails[dag.edges].tolist(), graph.moves[dag.edges].tolist(), strict=True
    )
    used_by_edges = [uses[tail][graph.labels[move]] for tail, move in tails_and_moves]
    measured = []
    for name in names:
        least, most = _min_and_max_path_sums(
            paths.counted, [used.get(name, 0) for used in used_by_edges]
        )
        amounts = as_length(least), as_length(most)
        try:
            paths_without = shortest_paths(WithoutMechanic(problem, name)) if most else paths
        except TooLargeError:
            measured.append(Mechanic(name, *amounts))
        else:
            measured.append(
                Mechanic(
                    name,
                    *amounts,
                    paths_without.length,
                    paths_without.count,
                    needed=not paths_without,
                )
            )
    return measured


def _min_and_max_path_sums(
    counted: CountedDag, amounts: list[Distance]
) -> tuple[Distance, Distance]:
    """Return the least and the greatest sum of amounts along a path from the DAG's start to a
    goal.

    `amounts[i]` belongs to edge i. The edges come in topological order, so one pass finds both
    sums for every vertex.
    """
    dag = counted.dag
    least = {dag.start: 0}
    most = {dag.start: 0}
    edges = zip(dag.tails.data, dag.heads.data, amounts, strict=True)
    for tail, head, amount in edges:
        # Take only the edges that the start reaches and that lead on to a goal.
        if counted.to_goal[head] and tail in least:
            low, high = least[tail] + amount, most[tail] + amount
            least[head] = min(low, least.get(head, low))
            most[head] = max(high, most.get(head, high))
    goals = [goal for goal in dag.goals.tolist() if goal in least]
    return min(least[goal] for goal in goals), max(most[goal] for goal in goals)
