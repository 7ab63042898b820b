"""`traffic`: what does each link carry, when every trip takes its shortest paths?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isnan, perm
from typing import Any, Self

import numpy as np

from toolkit.analysis.scenarios import utilisation
from toolkit.analysis.traffic import Assignment, Demand, route_all
from toolkit.errors import InputError, too_many_pairs
from toolkit.model import Array, Facts, Problem
from toolkit.model.capabilities import BudgetedProblem, MapProblem
from toolkit.model.networks import RESULT_COLUMNS, LinkGraph, link_column_titles
from toolkit.questions.arguments import problem_without_ends
from toolkit.questions.report import Report
from toolkit.questions.screen import Figures, Heading, Screen, TablePreview
from toolkit.questions.trips import Trips, require_pairs, rounded
from toolkit.reading.options import Options
from toolkit.results.columns import Share
from toolkit.results.table import DataFrame, Table

ALL_PAIRS_WORK_FACTOR = 1000  # routing all pairs may search this many times `max_states` edges
MAX_FILE_COLUMNS = 3  # of the columns from the user's file, a screen shows this many


@dataclass(frozen=True)
class TrafficReport(Report):
    """The traffic on a network. `utilisations` are None where its links have no capacity."""

    problem: MapProblem
    network: LinkGraph
    loads: Array
    utilisations: Array | None
    total_cost: float
    stranded: float
    volume: float  # of all the trips
    assumptions: Facts

    @classmethod
    def of(
        cls, source: object, options: Options, pairs: object, volume: str | None, split: str | None
    ) -> Self:
        """Route the trips. Without any, each pair of places has a volume of 1: edge betweenness."""
        if pairs is None and options.start is not None and len(options.goals) == 1:
            pairs = [(options.start, *options.goals)]
            options = replace(options, start=None, goals=())
        require_pairs(pairs, volume=volume)
        problem = require_routable(problem_without_ends(source, options, as_network=True))
        trips = None if pairs is None else Trips(problem, pairs)
        network, split = problem.link_graph(), split or "paths"
        demand = trips.demand(volume) if trips else _all_places(problem, network)
        loads, cost, stranded = route_all(Assignment(network, demand, split))
        loads = np.array([*map(rounded, loads.tolist())])
        utilisations = None
        if network.capacities is not None:
            utilisations = utilisation(loads, network.capacities[network.rows])
        assumptions = (trips.assumptions if trips else {}) | {"split": split}
        total_volume = demand.volumes.sum() if isinstance(demand, Demand) else perm(len(demand), 2)
        totals = rounded(cost), rounded(stranded), rounded(total_volume)
        return cls(problem, network, loads, utilisations, *totals, assumptions)

    @property
    def totals(self) -> Facts:
        return {"total_cost": self.total_cost, "stranded": self.stranded}

    def busiest_first(self) -> list[int]:
        """Return the edges by their utilisation, and then by their load. An edge with no capacity
        stands as high as its load alone would put it."""
        ranks = np.argsort(np.argsort(-self.loads, kind="stable"))
        if self.utilisations is not None:
            limited = np.flatnonzero(~np.isnan(self.utilisations))
            fullest_first = limited[np.lexsort((-self.loads[limited], -self.utilisations[limited]))]
            # These edges share out among themselves the ranks that their loads would give them.
            ranks[fullest_first] = np.sort(ranks[limited])
        edges: list[int] = np.argsort(ranks).tolist()
        return edges

    def table(self) -> Table:
        return self._table_of(range(len(self.loads)))

    def json_value(self) -> Facts:
        return (
            Heading.of(self.problem, self.assumptions).facts | self.totals | {"links": self.table()}
        )

    def screen(self) -> Screen:
        utilisations = self.utilisations
        over_capacity = None if utilisations is None else int((utilisations > 1).sum())
        yield Heading.of(self.problem, self.assumptions)
        yield Figures(self.totals | {"over_capacity": over_capacity})
        measure = "load" if self.utilisations is None else "utilisation"
        yield f"The busiest links first, by {measure}, at fixed costs and with no congestion:"
        yield preview_of_links(self._table_of(self.busiest_first()))

    def _table_of(self, edges: Iterable[int]) -> Table:
        network = self.network
        columns = ["source", "target", "load", *link_column_titles(network.columns)]
        if self.utilisations is not None:
            columns.append(Share("utilisation"))
        rows = []
        for edge in edges:
            row = [*link_ends(self.problem, network, edge), self.loads.item(edge)]
            row += link_cells(network, edge)
            if self.utilisations is not None:
                fraction = self.utilisations.item(edge)
                row.append(None if isnan(fraction) else rounded(fraction))
            rows.append(row)
        return Table(columns, rows, len(rows))


def traffic(
    network: object,
    pairs: object = None,
    split: str = "paths",
    *,
    volume: str | None = None,
    start: object = None,
    goal: object = None,
    **options: Any,
) -> DataFrame:
    """Find each link's load when every trip takes its shortest paths.

    Costs are fixed, so no congestion is modelled.

    Parameters
    ----------
    network, **options
        As for `shortest_paths`.
    pairs : DataFrame, file or list, optional
        The demand: a table of origins, destinations and volumes, a square matrix, or a list of
        (from, to, volume). Without it, every ordered pair has 1, which gives edge betweenness.
    split : "paths" or "hops"
        Share a volume evenly among its shortest paths; or at each node among the links that stay
        on one, as routers do.
    volume : str, optional
        The column of volumes, if it is not called volume, demand, trips or flow; or "none".
    start, goal : optional
        One trip, in place of the pairs.

    Returns
    -------
    DataFrame
        A row for each link in each direction: `source`, `target`, `load`, its own columns, and its
        `utilisation` if it has a capacity. `attrs` has the `total_cost` and the `stranded` volume.

    Examples
    --------
    >>> toolkit.traffic(nx.cycle_graph(4), [(0, 2, 10)]).query("load > 0")
       source  target  load
    0       0       1   5.0
    2       0       3   5.0
    4       1       2   5.0
    7       3       2   5.0
    """
    report = TrafficReport.of(network, Options.of(options, start, goal), pairs, volume, split)
    frame = report.frame()
    frame.attrs.update(report.totals)
    return frame


def require_routable(problem: Problem) -> MapProblem:
    """Return the problem itself if it is a map or a network with no budget, or else raise."""
    if not isinstance(problem, MapProblem):
        raise InputError(f"{problem.name}: traffic needs a network or a map. Give one.")
    if isinstance(problem, BudgetedProblem) and problem.has_tolls and problem.budget is not None:
        is_default = problem.budget == 0 and problem.lists_every_budget
        if not is_default:
            raise InputError(
                f"{problem.name}: traffic is routed with no budget. Leave out `budget=`."
            )
    return problem


def link_ends(problem: MapProblem, network: LinkGraph, edge: int) -> tuple[object, object]:
    """Return the cells that name an edge's source and its target."""

    def name(vertex: int) -> object:
        cells = problem.place_row(network.places.item(vertex))
        return cells[0] if problem.place_columns[0] == "state" else ",".join(map(str, cells))

    return name(network.graph.tails.item(edge)), name(network.graph.heads.item(edge))


def link_cells(network: LinkGraph, edge: int) -> list[object]:
    """Return an edge's cells in the other columns of the network's file."""
    return network.cells(network.rows.item(edge))


def preview_of_links(table: Table) -> TablePreview:
    """Return a table for a screen, which has room for only the first few of a link's columns."""
    file_columns = [
        name for name in table.columns if name not in (*RESULT_COLUMNS, "max_utilisation", "length")
    ]
    return TablePreview(table, without=file_columns[MAX_FILE_COLUMNS:])


def _all_places(problem: MapProblem, network: LinkGraph) -> Sequence[int]:
    places = problem.end_places()
    if len(places) * len(network.rows) > ALL_PAIRS_WORK_FACTOR * problem.max_states:
        raise too_many_pairs(len(places))
    return places
