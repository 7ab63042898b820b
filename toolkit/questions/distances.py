"""`distances`: how far is everything from the start, and by how many shortest paths?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf
from typing import Any, Self

import numpy as np

from toolkit.analysis.distances import Arrivals, arrivals_by_rules, arrivals_on_map, cost_matrix
from toolkit.errors import InputError
from toolkit.model import Array, Cost, Problem
from toolkit.model.capabilities import MapProblem
from toolkit.questions.arguments import problem_of, problem_without_ends
from toolkit.questions.report import Report
from toolkit.questions.screen import Advice, Heading, Screen, TablePreview
from toolkit.reading.option_types import Weight
from toolkit.reading.options import DEFAULT_WEIGHT, Options, checked_list
from toolkit.results.columns import LENGTH, PATH_COUNT, Length
from toolkit.results.table import DataFrame, Rows, Table, frame_of, typed_column
from toolkit.search.costs import Unit, as_length, parse_amount
from toolkit.wording import counted, readable

MAX_SCREEN_COLUMNS = 12  # of a matrix


@dataclass(frozen=True)
class DistancesReport(Report):
    """A row for each place that a start reaches, the nearest first."""

    problem: Problem
    arrivals: Arrivals
    cells: Sequence[Sequence[object]]  # the names of the places reached, column by column
    starts: list[tuple[object, str]]  # each as a Python value and as text; empty if there is one
    within: Cost | None
    start_cells: Sequence[tuple[object, ...]] = ()  # each start's row of cells, on a map

    @classmethod
    def of(
        cls, source: object, options: Options, starts: Sequence[object], within: Cost | str | None
    ) -> Self:
        """Find the distance to each place from the nearest of `starts`, up to the distance
        `within`.

        With no `starts`, the start is that of the options, or else the problem's own. A map (a
        maze or a network) may have several starts. Any other problem is searched by its rules,
        from one.
        """
        # The same limit twice: as the searches take it, and as a length for the report to show.
        radius = None if within is None else parse_amount(within, "within")
        shown_radius = None if radius is None else as_length(radius)

        # Load the problem with the first start, and with no goal from the options.
        options = replace(options, goals=(), start=starts[0] if starts else options.start)
        starts = starts or ([] if options.start is None else [options.start])
        # A new start would copy a loaded map and lose its cached graphs. Its search is given the
        # starts directly, so it needs no new one.
        is_loaded_map = isinstance(source, MapProblem) and not options.via
        problem = problem_of(source, replace(options, start=None) if is_loaded_map else options)

        if not isinstance(problem, MapProblem):
            if len(starts) > 1:
                raise InputError(
                    f"{problem.name}: several starts are for a map or a network, and not with "
                    "`via=`. Give one."
                )
            arrivals, states = arrivals_by_rules(problem, radius)
            rows = (problem.place_cells(states[place]) for place in arrivals.places.tolist())
            # Transpose the rows. If nothing is reached, each column is empty.
            columns = [*zip(*rows, strict=True)] or [()] * len(problem.place_columns)
            return cls(problem, arrivals, cells=columns, starts=[], within=shown_radius)

        # On a map, search from all the starts at once. One that is given twice counts once.
        origins = [*dict.fromkeys(map(problem.find_place, starts))] or [_default_start(problem)]
        arrivals = arrivals_on_map(problem, origins, radius)
        start_names = (
            [(problem.place_name(place), problem.place_text(place)) for place in origins]
            if len(starts) > 1
            else []
        )
        return cls(
            problem,
            arrivals,
            cells=problem.place_rows(arrivals.places),
            starts=start_names,
            within=shown_radius,
            start_cells=[*map(problem.place_row, origins)],
        )

    @property
    def columns(self) -> list[str]:
        nearest = ["nearest"] if self.starts else []
        return [*self.problem.place_columns, LENGTH, PATH_COUNT, *nearest]

    def table(self) -> Table:
        """Return a row for each place: its name, its distance, its number of shortest paths and,
        if there are several starts, the nearest. Rows are made only as they are read."""
        arrivals, length = self.arrivals, cache(self.arrivals.unit.length)

        def rows() -> Iterator[Sequence[object]]:
            # Item i of each is about the i-th place. The last holds indexes into `self.starts`.
            columns = (
                *self.cells,
                arrivals.costs.tolist(),
                arrivals.counts,
                arrivals.starts.tolist(),
            )
            for *cells, cost, count, start in zip(*columns, strict=True):
                nearest_as_text = (self.starts[start][1],) if self.starts else ()
                yield *cells, length(cost), count, *nearest_as_text

        return Table(self.columns, Rows(rows), len(self.arrivals.places))

    def frame(self) -> DataFrame:
        """Return what `table` has, but built from whole columns for speed, and with each nearest
        start as a Python value and not as text."""
        arrivals = self.arrivals
        columns = [*map(typed_column, self.problem.place_columns, self.cells)]
        columns += _lengths(arrivals.costs, arrivals.unit), arrivals.counts
        if self.starts:
            names = [name for name, _ in self.starts]
            columns.append(
                typed_column("nearest", [names[index] for index in arrivals.starts.tolist()])
            )
        return frame_of(self.columns, columns)

    @property
    def summary(self) -> str:
        subject = "The starts reach" if self.starts else "The start reaches"
        within = "" if self.within is None else f" within {readable(self.within)}"
        return f"{subject} {counted(len(self.arrivals.places), 'place')}{within}"

    def screen(self) -> Screen:
        yield Heading.of(self.problem)
        yield f"{self.summary}. Nearest first:"
        yield TablePreview(self.table())


@dataclass(frozen=True)
class DistanceMatrixReport(Report):
    """The least cost from each of some places to each of some others; inf where there is no
    path."""

    problem: MapProblem
    starts: Sequence[int]
    goals: Sequence[int]
    costs: Array
    unit: Unit

    @classmethod
    def of(
        cls, source: object, options: Options, starts: Sequence[object], goals: Sequence[object]
    ) -> Self:
        """Find the cost from each start to each goal. An empty list stands for all the places,
        and a place that is named twice counts once."""
        problem = problem_without_ends(source, options)
        if not isinstance(problem, MapProblem):
            raise InputError(
                f"{problem.name}: a matrix is of a map or a network. Give a table as `pairs=` to "
                "`solve`."
            )
        origins, destinations = (
            [*dict.fromkeys(map(problem.find_place, names))] or problem.end_places()
            for names in (starts, goals)
        )
        return cls(problem, origins, destinations, *cost_matrix(problem, origins, destinations))

    def table(self) -> Table:
        """Return a row for each start, with its name and then its distance to each goal, or
        None."""
        length = cache(lambda cost: None if cost == inf else self.unit.length(cost))
        names = [Length(self.problem.place_text(goal)) for goal in self.goals]
        first_title = "from"
        while first_title in names:  # a goal may itself be called "from"
            first_title += " (start)"

        def rows() -> Iterator[Sequence[object]]:
            for start, costs in zip(self.starts, self.costs, strict=True):
                yield self.problem.place_text(start), *map(length, costs.tolist())

        return Table((first_title, *names), Rows(rows), len(self.starts))

    def frame(self) -> DataFrame:
        """Return the matrix of lengths, with the starts as its index and the goals as its
        columns."""
        import pandas as pd

        index, columns = (
            pd.Index([self.problem.place_name(place) for place in places], tupleize_cols=False)
            for places in (self.starts, self.goals)
        )
        return pd.DataFrame(_lengths(self.costs, self.unit), index, columns, copy=False)

    def screen(self) -> Screen:
        """Yield the first columns of the matrix, and say how many more there are."""
        table = self.table()
        yield Heading.of(self.problem)
        yield TablePreview(table, only=table.columns[: MAX_SCREEN_COLUMNS + 1])
        if len(self.goals) > MAX_SCREEN_COLUMNS:
            yield Advice(
                f"  ... and {len(self.goals) - MAX_SCREEN_COLUMNS:,} more columns: try `csv=`."
            )


def distances(
    problem: object,
    start: object = None,
    weight: Weight = DEFAULT_WEIGHT,
    *,
    starts: Iterable[object] | None = None,
    within: Cost | None = None,
    **options: Any,
) -> DataFrame:
    """Find how far every place is from the start, or from the nearest of several.

    Parameters
    ----------
    problem, start, weight, **options
        As for `shortest_paths`. Goals play no part.
    starts : list, optional
        In place of `start`: several places of a map or a network.
    within : number, optional
        Take only the places that are at most this far. The search then stops there.

    Returns
    -------
    DataFrame
        A row for each place that is reached, named as in `chokepoints`, with the `length` and the
        `path_count` of the shortest ways to it. The nearest come first. With several starts,
        `nearest` is the first of those that tie, and `path_count` counts from all of them.

    Examples
    --------
    >>> toolkit.distances(nx.cycle_graph(4), 0)
       state  length path_count
    0      0       0          1
    1      1       1          1
    2      3       1          1
    3      2       2          2
    >>> toolkit.distances(nx.path_graph(9), starts=[0, 8], within=1)["nearest"].tolist()
    [0, 8, 0, 8]
    """
    parsed = Options.of(options, start, weight=weight)
    if starts is not None and parsed.start is not None:
        raise InputError("give either `start=` or `starts=`.")
    return DistancesReport.of(problem, parsed, checked_list(starts, "starts"), within).frame()


def distance_matrix(
    problem: object,
    starts: Iterable[object] | None = None,
    goals: Iterable[object] | None = None,
    weight: Weight = DEFAULT_WEIGHT,
    **options: Any,
) -> DataFrame:
    """Find the shortest length from each of some places to each of some others.

    Parameters
    ----------
    problem, weight, **options
        As for `shortest_paths`: a map or a network.
    starts, goals : list, optional
        By default, all the places.

    Returns
    -------
    DataFrame
        A row for each start and a column for each goal, with NaN where there is no way.

    Examples
    --------
    >>> toolkit.distance_matrix(nx.path_graph(3), starts=[0, 1])
       0  1  2
    0  0  1  2
    1  1  0  1
    """
    ends = checked_list(starts, "starts"), checked_list(goals, "goals")
    return DistanceMatrixReport.of(problem, Options.of(options, weight=weight), *ends).frame()


def _default_start(problem: MapProblem) -> int:
    """Return the number of the place where the map's own start is."""
    graph = problem.map_graph
    if graph.start is None or graph.places is None:
        raise InputError(f"{problem.name}: distances need a start. Give `start=`.")
    return int(graph.places[graph.start])


def _lengths(costs: Array, unit: Unit) -> Array:
    """Convert costs in a graph's unit to lengths, in the type that a DataFrame's column has."""
    if costs.dtype != object and (lengths := unit.lengths(costs)) is not None:
        return lengths
    # Floats could lose digits, so convert each different cost exactly, once. `indexes` says which
    # of `values` each cost is, and so puts the lengths back where the costs were.
    values, indexes = np.unique(costs, return_inverse=True)
    exact = [None if cost == inf else unit.length(cost) for cost in values.tolist()]
    typed: Array = np.asarray(typed_column(LENGTH, exact))[indexes].reshape(costs.shape)
    return typed
