"""`growth`: how many states lie at each distance from the start, and which are the farthest?"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from toolkit.errors import InputError, TooLargeError
from toolkit.model import Facts, Problem, ProblemGraph
from toolkit.model.capabilities import MapProblem
from toolkit.questions.arguments import problem_of
from toolkit.questions.graph_stats import example_states, states_by_distance
from toolkit.questions.report import Report
from toolkit.questions.screen import BarChart, Figures, Heading, Screen
from toolkit.reading.options import Options
from toolkit.results.table import DataFrame, Table
from toolkit.search.growth import MOST_FARTHEST, GrowthCounts, packed_growth, plain_growth
from toolkit.search.state_space import RulesError


@dataclass(frozen=True)
class GrowthReport(Report):
    """`by_distance[d]` is the number of states that lie d moves from the start."""

    problem: Problem
    by_distance: list[int]
    farthest_examples: list[object]

    @classmethod
    def of(cls, source: object, options: Options) -> Self:
        """Count the states by distance. A fault in the problem's rules becomes an `InputError`."""
        problem = problem_of(source, options)
        try:
            by_distance, farthest = _count_states(problem)
        except RulesError as error:
            raise InputError(f"{problem.state_space.where}{error}") from None
        return cls(problem, by_distance, example_states(problem, farthest))

    @property
    def totals(self) -> Facts:
        return {
            "states": sum(self.by_distance),
            "farthest": len(self.by_distance) - 1,
            "farthest_examples": self.farthest_examples,
        }

    def table(self) -> Table:
        return Table(("distance", "states"), [*enumerate(self.by_distance)], len(self.by_distance))

    def json_value(self) -> Facts:
        return Heading.of(self.problem).facts | {"by_distance": self.by_distance} | self.totals

    def screen(self) -> Screen:
        yield Heading.of(self.problem)
        examples = "; ".join(map(str, self.farthest_examples[:3]))
        yield Figures(self.totals | {"farthest_examples": examples})
        yield BarChart("States by distance from the start", self.by_distance, most_rows=200)


def growth(problem: object, start: object = None, **options: Any) -> DataFrame:
    """Count the states that lie 0, 1, 2... moves from the start.

    No graph is kept, so this goes far past `max_states`. Goals and costs play no part.

    Parameters
    ----------
    problem, start, **options
        As for `shortest_paths`.

    Returns
    -------
    DataFrame
        With the `states` at each `distance`. Its `attrs` have the number of `states` in all, the
        `farthest` distance, and up to five `farthest_examples`.

    Raises
    ------
    TooLargeError
        If more than 30 times `max_states` would be held at once, or the memory would fill.

    Examples
    --------
    >>> table = toolkit.growth(toolkit.permutation_puzzle("123", {"a": "(1 2)", "b": "(2 3)"}))
    >>> table["states"].tolist(), table.attrs["farthest_examples"]
    ([1, 2, 2, 1], ['321'])
    """
    report = GrowthReport.of(problem, Options.of(options, start))
    frame = report.frame()
    frame.attrs.update(report.totals)
    return frame


def _count_states(problem: Problem) -> GrowthCounts:
    """Return the number of states at each distance from the start, and some of the farthest.

    This takes the fastest way that the problem allows: a search on arrays of states packed as
    integers, the graph of a map, or else a breadth-first search of one state at a time.
    """
    if rules := problem.packed_rules:
        return packed_growth(rules, problem.max_states)
    if isinstance(problem, MapProblem):
        if problem.map_graph.start is None:
            raise InputError(f"{problem.name}: growth needs a start. Give `start=`.")
        with suppress(TooLargeError):  # a map is a graph already, unless it has a budget or keys
            return _count_states_in_graph(problem.whole_graph())
    return plain_growth(problem.state_space, problem.max_states)


def _count_states_in_graph(graph: ProblemGraph) -> GrowthCounts:
    """Return the number of states at each distance from the start, and some of the farthest."""
    by_distance = states_by_distance(graph)
    farthest = np.flatnonzero(graph.depths == len(by_distance) - 1)[:MOST_FARTHEST]
    return GrowthCounts(by_distance, [*map(graph.state, farthest.tolist())])
