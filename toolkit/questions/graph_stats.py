"""`graph-stats`: the size and shape of a problem's graph, and the time that each phase took."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np

from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import TooLargeError
from toolkit.model import Cost, Facts, Problem, ProblemGraph
from toolkit.questions.arguments import each_problem
from toolkit.questions.report import BatchReport
from toolkit.questions.screen import Advice, BarChart, Bold, Figures, Heading, Screen, TablePreview
from toolkit.questions.tradeoff import budget_preview, has_budget
from toolkit.reading.options import Options
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table
from toolkit.search.growth import MOST_FARTHEST
from toolkit.type_names import AnyState

FARTHEST_SHOWN = 5
MAX_STATES_WITH_HEURISTIC = 250_000
MAX_STATES_IF_INCIDENTAL = 2_000_000


class Stopwatch(dict[str, float]):
    """The seconds that each phase took, as timed by `with stopwatch.phase(name):`."""

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        began = perf_counter()
        yield
        self[name] = round(perf_counter() - began, 6)


def largest_graph(problem: Problem, is_incidental: bool = False) -> tuple[str, ProblemGraph]:
    """Return ("whole", the whole graph) or, if that has too many states, ("corridor", a subgraph
    that holds every shortest path).

    `is_incidental` says that the graph is incidental to another question, which lowers the limit
    for a puzzle that is searched from both ends.
    """
    limited = problem
    if is_incidental and problem.is_bidirectional:
        limited = problem.limited_to(MAX_STATES_IF_INCIDENTAL)
    if problem.has_lower_bound:  # a heuristic suggests a huge or infinite state space
        limited = problem.limited_to(MAX_STATES_WITH_HEURISTIC)
    try:
        return "whole", limited.whole_graph()
    except TooLargeError:
        if not problem.has_ends:
            raise
    return "corridor", problem.corridor().reachable()


class Farthest(NamedTuple):
    """The states that need the most moves to reach a goal, and those that reach none."""

    farthest_from_goal: int | None
    farthest_states: int
    farthest_examples: list[object]
    dead_states: int

    @classmethod
    def of(cls, problem: Problem, graph: ProblemGraph) -> "Farthest":
        """Measure the fewest moves from each state to a goal, whatever the moves cost."""
        if not len(graph.goals):
            return cls(None, 0, [], graph.size)
        moves = graph.distances_to_goals(weights=None)  # for each vertex; inf if it reaches none
        max_moves = moves[moves != inf].max()
        farthest = np.flatnonzero(moves == max_moves).tolist()
        examples = example_states(problem, map(graph.state, farthest[:MOST_FARTHEST]))
        return cls(int(max_moves), len(farthest), examples, int((moves == inf).sum()))


@dataclass(frozen=True)
class GraphStatsReport(BatchReport):
    """The size and shape of a problem's graph, with timings.

    `graph` says which graph is described: "whole" or "corridor". The figures that only this kind of
    problem has are kept apart, as `Problem.facts` gives them.
    """

    KEYS = ("kind", "graph", "states", "edges", LENGTH, PATH_COUNT, "by_distance", "seconds")

    problem: Problem
    graph: str
    states: int
    edges: int
    length: Cost | None
    path_count: int | None  # None where the problem has no start and goal
    reason: str | None
    by_distance: list[int]
    kind_facts: Facts
    farthest: Farthest | None
    seconds: dict[str, float]

    @classmethod
    def of(cls, problem: Problem, is_incidental: bool = False) -> Self:
        """Build the graph, search it, count its shortest paths and describe it, timing each
        phase.

        `is_incidental` says that the graph only serves another question, and so may get a lower
        limit on its states.
        """
        seconds = Stopwatch(read=round(problem.origin.seconds, 6))
        with seconds.phase("build"):
            graph_name, graph = largest_graph(problem, is_incidental)
            edges = graph.igraph.ecount()
        with seconds.phase("search"):
            by_distance = [] if graph.start is None else states_by_distance(graph)
            is_solvable = problem.has_ends and graph.least_cost is not None
        paths = farthest = None
        if problem.has_ends:
            with seconds.phase("count"):
                paths = ShortestPaths(problem, graph)
        with seconds.phase("describe"):
            kind_facts = problem.facts(graph)
            if problem.has_ends and graph_name == "whole":
                farthest = Farthest.of(problem, graph)
        return cls(
            problem=problem,
            graph=graph_name,
            states=graph.size,
            edges=edges,
            length=None if paths is None else paths.length,
            path_count=None if paths is None else paths.count,
            reason=None if paths is None or is_solvable else paths.reason,
            by_distance=by_distance,
            kind_facts=kind_facts,
            farthest=farthest,
            seconds=dict(seconds),
        )

    def record(self) -> Facts:
        """Return all the statistics as one dict, in the order of their columns. A problem with
        no start and goal has no `reason` for being unsolvable."""
        row: Facts = {
            "problem": self.problem.name,
            "kind": self.problem.kind,
            **self.problem.assumptions(),
            "graph": self.graph,
            "states": self.states,
            "edges": self.edges,
            LENGTH: self.length,
            PATH_COUNT: self.path_count,
        }
        if self.path_count is not None:
            row["reason"] = self.reason
        row |= {"by_distance": self.by_distance, **self.kind_facts}
        if self.farthest:
            row |= self.farthest._asdict()
        return row | {"seconds": self.seconds}

    def json_value(self) -> list[Facts]:
        """Return a list, so that a script reads one problem as it reads many."""
        return [self.record() | {"passed": True, "error": None}]

    def table(self) -> Table:
        return self.batch_table(self.json_value())

    def screen(self) -> Screen:
        """Yield the statistics, a chart of the states by distance and, if the problem has a
        budget, the shortest length at each of the first budgets."""
        shown_elsewhere = ("problem", "by_distance", "by_layer", *self.problem.assumptions())
        facts = {key: value for key, value in self.record().items() if key not in shown_elsewhere}
        facts["seconds"] = {phase: round(seconds, 3) for phase, seconds in self.seconds.items()}
        if self.graph == "corridor":
            facts["graph"] = Advice("corridor, since the whole graph would pass `max_states=`")
        if self.farthest and self.farthest.farthest_examples:
            facts["farthest_examples"] = "; ".join(map(str, self.farthest.farthest_examples[:3]))
        yield Heading.of(self.problem)
        yield Figures(facts)
        yield BarChart("States by distance from the start", self.by_distance)
        if has_budget(self.problem):
            budgets, is_whole = budget_preview(self.problem)
            yield BarChart(
                f"States by {budgets.columns[0]} used", self.kind_facts.get("by_layer", [])
            )
            yield from ("", Bold("What each budget buys"), TablePreview(budgets))
            if is_whole:
                yield "  A larger budget changes nothing."
            else:
                yield "  `toolkit tradeoff` has the larger budgets."

    @classmethod
    def batch_table(cls, rows: list[Facts]) -> Table:
        """Make the table, with a column for the seconds of each phase and without `by_distance`."""
        flat = map(with_flat_seconds, rows)
        return Table.of([{key: row[key] for key in row if key != "by_distance"} for row in flat])

    @classmethod
    def batch_screen(cls, rows: list[Facts]) -> Screen:
        """Yield the table with only the columns that all kinds share, and those that name each
        problem and say what was assumed in reading it."""
        shown = {"passed", *cls.KEYS}
        for row in rows:  # a row's assumptions are the keys before `graph`
            shown.update(takewhile(lambda key: key != "graph", row))
        yield TablePreview(cls.batch_table(rows), only=shown)


def graph_stats(
    *problems: object, start: object = None, goal: object = None, **options: Any
) -> DataFrame:
    """Describe the size and shape of each problem's graph.

    Parameters
    ----------
    *problems
        Each a problem or anything that `load` takes.
    start, goal, **options
        As for `shortest_paths`. They hold for every problem.

    Returns
    -------
    DataFrame
        With `states`, `edges`, `length`, `path_count`, `by_distance`, the kind's own figures, and
        the `seconds` that each phase took.

    Examples
    --------
    >>> toolkit.graph_stats("examples/maze.txt", permeability=1)[["states", "edges"]]
       states  edges
    0      31     68
    """
    loaded = each_problem(problems, Options.of(options, start, goal))
    rows = [with_flat_seconds(GraphStatsReport.of(problem).record()) for problem in loaded]
    return Table.of(rows).frame()


def example_states(problem: Problem, states: Iterable[AnyState]) -> list[object]:
    """Return the first few states in the order of their names, as cells of a table."""
    return [*map(problem.state_cell, sorted(states, key=problem.state_name)[:FARTHEST_SHOWN])]


def states_by_distance(graph: ProblemGraph) -> list[int]:
    """Return how many states lie 0, 1, 2... moves from the start."""
    counts: list[int] = np.bincount(graph.depths[graph.depths != inf].astype(int)).tolist()
    return counts


def with_flat_seconds(row: Facts) -> Facts:
    """Return a row for a table, with `seconds` as their sum and a column for each phase."""
    phases = row.get("seconds")
    if not isinstance(phases, dict):
        return row
    flat = {f"seconds_{phase}": seconds for phase, seconds in phases.items()}
    return row | {"seconds": round(sum(phases.values()), 6)} | flat
