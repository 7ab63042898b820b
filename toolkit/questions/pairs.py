"""`solve` for each of many origins and destinations."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from toolkit.analysis.pairs import problem_for_pair, routes
from toolkit.analysis.tracing import Route
from toolkit.model.capabilities import HasNodes
from toolkit.questions.arguments import problem_without_ends
from toolkit.questions.report import Report
from toolkit.questions.screen import (
    MAX_SCREEN_ROWS,
    Bold,
    Heading,
    Screen,
    TablePreview,
    with_route,
)
from toolkit.questions.trips import Trips
from toolkit.reading.options import Options
from toolkit.results.columns import LENGTH, PATH_COUNT
from toolkit.results.table import DataFrame, Table
from toolkit.wording import counted

RESULT_COLUMNS = ("from", "to", LENGTH, PATH_COUNT, "moves", "error")


@dataclass(frozen=True)
class PairsReport(Report):
    """The route of each row of a table of pairs. A row with an error has None."""

    trips: Trips
    routes: list[Route | None]

    @classmethod
    def of(cls, source: object, options: Options, table: object) -> Self:
        """Find the route of each row of `table`, which lists origins and destinations."""
        trips = Trips(problem_without_ends(source, options), table)
        pairs = trips.pairs()
        route_of = routes(trips.problem, [pair for pair in pairs if pair])
        return cls(trips, [None if pair is None else route_of[pair] for pair in pairs])

    @property
    def solved_count(self) -> int:
        return sum(bool(route and route.path_count) for route in self.routes)

    @property
    def succeeded(self) -> bool:
        return self.solved_count == len(self.routes)

    def errors(self) -> list[str]:
        return [*self.trips.errors.values()]

    def table(self) -> Table:
        """Return a row for each pair. The table's other columns come last, and one with a result's
        name gets `(pairs)` after it."""
        pairs = self.trips.table
        other_columns = pairs.read_other_columns()
        # Origins and destinations are indexes into `pairs.names`.
        input_rows = zip(
            pairs.origins.tolist(),
            pairs.destinations.tolist(),
            *other_columns.values(),
            strict=True,
        )
        rows = [
            (pairs.names[origin], pairs.names[destination], *self._result_cells(row), *other_cells)
            for row, (origin, destination, *other_cells) in enumerate(input_rows)
        ]
        titles = [f"{name} (pairs)" if name in RESULT_COLUMNS else name for name in other_columns]
        return Table((*RESULT_COLUMNS, *titles), rows, len(rows))

    def screen(self) -> Screen:
        """Yield the first rows, with their moves written as routes, and how many pairs have a
        path."""
        problem, table = self.trips.problem, self.table()
        first_rows = [
            with_route(problem_for_pair(problem, *pair), table.columns, row) if pair else row
            for row, pair in zip(table.rows, self.trips.pairs()[:MAX_SCREEN_ROWS], strict=False)
        ]
        yield Heading.of(problem, self.trips.assumptions)
        yield TablePreview(replace(table, rows=first_rows), without=("error",))
        yield Bold(f"{self.solved_count:,} of {counted(table.size, 'pair')} can be joined.")

    def nodes(self) -> list[list[Hashable] | None] | None:
        """Return the nodes of each row's route, if the problem is a network."""
        problem = self.trips.problem
        if not isinstance(problem, HasNodes):
            return None
        return [
            problem.nodes_along(pair[0], route.moves or ())
            if pair and route and route.path_count
            else None
            for pair, route in zip(self.trips.pairs(), self.routes, strict=True)
        ]

    def _result_cells(self, row: int) -> tuple[object, ...]:
        """Return a row's length, number of shortest paths, first path's moves, and error."""
        length, count, moves = self.routes[row] or (None, None, None)
        written = None if moves is None else self.trips.problem.write_moves(moves)
        return length, count, written, self.trips.errors.get(row)


def solve_pairs(problem: object, pairs: object, **options: Any) -> DataFrame:
    """Find the shortest paths for each of many origins and destinations.

    Parameters
    ----------
    problem, **options
        As for `shortest_paths`.
    pairs : DataFrame, file or list
        A table with the columns `from` and `to`, or a list of (from, to).

    Returns
    -------
    DataFrame
        With `from`, `to`, `length`, `path_count` and the first path's `moves`. On a network, its
        `states` are a list of its nodes. An unknown end costs only its row, which has an `error`.
        A table keeps its other columns, and its index.

    Examples
    --------
    >>> trips = pd.DataFrame({"from": [0, 1], "to": [2, 2]}, index=["far", "near"])
    >>> toolkit.solve_pairs(nx.cycle_graph(4), trips)[["length", "path_count"]]
          length path_count
    far        2          2
    near       1          1
    """
    report = PairsReport.of(problem, Options.of(options), pairs)
    frame, index = report.frame(), report.trips.table.index
    if (nodes := report.nodes()) is not None and "states" not in frame:
        frame.insert(
            RESULT_COLUMNS.index("moves") + 1, "states", np.fromiter(nodes, object, len(nodes))
        )
    return frame if index is None else frame.set_axis(index)
