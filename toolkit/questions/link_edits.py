"""`edits` of a network's links: failures and new links, under many trips or for one.

A zone is a node where trips begin and end. A connector is a zone's only way in, or its only way
out. A trip is stranded if it has no route. Cells are the values in a row of a result's table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

import numpy as np

from toolkit import progress
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.scenarios import Baseline, Scenario
from toolkit.analysis.traffic import Assignment, Demand
from toolkit.errors import takes_no_links
from toolkit.model import Array, Problem
from toolkit.model.capabilities import MapProblem
from toolkit.model.networks import LinkGraph, link_column_titles
from toolkit.questions.report import Report
from toolkit.questions.screen import Figures, Heading, Screen, introduction
from toolkit.questions.traffic import link_cells, link_ends, preview_of_links, require_routable
from toolkit.questions.trips import Trips, rounded
from toolkit.results.columns import LENGTH, PATH_COUNT, Share
from toolkit.results.table import Table
from toolkit.type_names import CellValue
from toolkit.wording import counted

TOTALS = ("total_cost", "stranded", Share("max_utilisation"))
NEW_LINKS_TITLE = "With each new link on its own. Best first:"


class EditTotals(NamedTuple):
    """The totals of all trips after one edit, and the cells that name the edit in a table."""

    after: Scenario
    cells: tuple[object, ...]
    is_connector: bool = False  # whether it only cuts off a zone

    @property
    def harm(self) -> tuple[float, float, float]:
        """A key that sorts edits by the volume stranded, then the total cost, and then the load
        on the fullest link."""
        return self.after.stranded, self.after.total_cost, self.after.max_utilisation or 0


@dataclass(frozen=True)
class DemandEditsReport(Report):
    """What each edit does to the totals of some trips. `before` are those with no edit."""

    trips: Trips
    before: Scenario
    columns: Sequence[str]
    tried: list[EditTotals]
    are_new_links: bool = False

    @classmethod
    def of_closures(cls, trips: Trips, demand: Demand, split: str, part: str | None) -> Self:
        """Try each closure on its own, and list those that change a total, the worst first.

        `part` says what one closure is: a node ("nodes"), a row of the file ("links"), or all
        the links between two nodes (None). Closing a zone's only link is bound to strand its
        trips, so those closures come last.
        """
        problem = require_routable(trips.problem)
        network = problem.link_graph()
        is_built = np.ones(len(network.rows), bool)
        baseline = Baseline(Assignment(network, demand, split), is_built, problem.max_states)
        before = _rounded(baseline.unchanged_totals())
        zones = network.centroids
        if trips.table.are_zones:
            zones = np.union1d(demand.origins, demand.destinations)
        if part == "nodes":
            columns: Sequence[str] = ("state",)
            closures = [*_node_closures(problem, network, zones)]
        else:
            columns = ("source", "target", *(link_column_titles(network.columns) if part else ()))
            closures = [*_link_closures(problem, network, zones, is_by_row=part == "links")]
        totals_after = map(
            _rounded, baseline.totals_after_each([closure.edges for closure in closures])
        )
        tried = [
            EditTotals(after, ("close", *closure.cells), closure.is_connector)
            for closure, after in zip(closures, totals_after, strict=True)
            if after != before
        ]
        tried.sort(key=lambda edit: (not edit.is_connector, edit.harm), reverse=True)
        return cls(trips, before, columns, tried)

    @classmethod
    def of_additions(cls, trips: Trips, demand: Demand, split: str, proposed: object) -> Self:
        """Add each proposed link on its own, and list them all, the best first."""
        problem = require_routable(trips.problem)
        network = problem.link_graph(proposed)
        # For each edge: whether it exists today. The rows of the proposed links come last.
        is_built = network.rows < network.proposed_from
        baseline = Baseline(Assignment(network, demand, split), is_built, problem.max_states)
        links = _proposed_links(network)
        tried = [
            EditTotals(_rounded(after), _addition_cells(problem, network, edges[0]))
            for edges, after in zip(links, baseline.totals_after_each(links), strict=True)
        ]
        tried.sort(key=lambda edit: edit.harm)
        columns = ("source", "target", *link_column_titles(network.columns))
        return cls(trips, _rounded(baseline.unchanged_totals()), columns, tried, are_new_links=True)

    def table(self) -> Table:
        """Return a row for each edit. It has `max_utilisation` only if links have capacities."""
        totals = TOTALS if self.before.max_utilisation is not None else TOTALS[:-1]
        rows = [(*edit.cells, *edit.after[: len(totals)]) for edit in self.tried]
        return Table(("edit", *self.columns, *totals), rows, len(rows))

    def screen(self) -> Screen:
        """Yield the totals with no edit, and then a table of the totals after each edit."""
        yield Heading.of(self.trips.problem, self.trips.assumptions)
        yield Figures(dict(zip(TOTALS, self.before, strict=True)))
        closures_title = (
            f"{counted(len(self.tried), 'closure')} would change that. Most harmful first:"
        )
        yield NEW_LINKS_TITLE if self.are_new_links else closures_title
        yield preview_of_links(self.table())
        if connectors := sum(edit.is_connector for edit in self.tried):
            yield f"Listed last: {counted(connectors, 'closure')} of a zone's own connector."


@dataclass(frozen=True)
class NewLinksReport(Report):
    """The length and the count of one route, with each proposed link on its own."""

    problem: Problem
    results: Table

    @classmethod
    def of(cls, problem: Problem, proposed: object) -> Self:
        """Solve the problem once for each link of the table `proposed`, with only that link
        added."""
        if not isinstance(problem, MapProblem):
            raise takes_no_links(problem.name)
        network = problem.link_graph(proposed)
        links = _proposed_links(network)
        rows: list[tuple[CellValue, ...]] = []
        for edges, with_link in zip(links, problem.with_each_link(proposed), strict=True):
            progress.report("Trying edits", len(rows), len(links))
            paths = shortest_paths(with_link)
            rows.append((*_addition_cells(problem, network, edges[0]), paths.length, paths.count))
        # By the last two cells: the shortest first and then, of those that tie, the most paths.
        rows.sort(key=lambda row: (inf if row[-2] is None else row[-2], -row[-1]))
        link_columns = link_column_titles(network.columns, "length")
        columns = ("edit", "source", "target", *link_columns, LENGTH, PATH_COUNT)
        return cls(problem, Table(columns, rows, len(rows)))

    def table(self) -> Table:
        return self.results

    def screen(self) -> Screen:
        yield from introduction(shortest_paths(self.problem))
        yield NEW_LINKS_TITLE
        yield preview_of_links(self.results)


class _Closure(NamedTuple):
    """The indexes of the edges that one edit closes, and the cells that name it in a table."""

    edges: Array
    cells: tuple[object, ...]
    is_connector: bool


def _node_closures(problem: MapProblem, network: LinkGraph, zones: Array) -> Iterator[_Closure]:
    """Yield the closure of each node, which closes all the edges that touch it."""
    tails, heads = network.places[network.graph.tails], network.graph.entered_places
    # Edge e has its tail at ends[e], on side 0, and its head at ends[len(tails) + e], on side 1.
    ends = np.append(tails, heads)
    for touching in _indexes_by_key(ends):
        # `touching` holds the indexes into `ends` of one node. The first serves to find its name.
        side, edge = divmod(int(touching[0]), len(tails))
        name = link_ends(problem, network, edge)[side]
        yield _Closure(touching % len(tails), (name,), ends[touching[0]] in zones)


def _link_closures(
    problem: MapProblem, network: LinkGraph, zones: Array, is_by_row: bool
) -> Iterator[_Closure]:
    """Yield the closure of each row of the file, or else of all the links between two nodes."""
    tails, heads = network.places[network.graph.tails], network.graph.entered_places
    # One number for each unordered pair of places, which parallel and opposite edges share.
    pairs = np.minimum(tails, heads) * (network.places.max() + 1) + np.maximum(tails, heads)
    is_connector = _connector_mask(tails, heads, zones)
    for edges in _indexes_by_key(network.origins if is_by_row else pairs):
        own_cells = link_cells(network, edges[0]) if is_by_row else ()
        cells = (*link_ends(problem, network, edges[0]), *own_cells)
        yield _Closure(edges, cells, bool(is_connector[edges].any()))


def _connector_mask(tails: Array, heads: Array, zones: Array) -> Array:
    """Return a mask of the edges that are a zone's only way out, or its only way in."""
    is_connector = np.zeros(len(tails), bool)
    for ends in (tails, heads):
        # For each edge i: ends[i] is a zone, and no other edge has that zone at the same end.
        is_connector |= np.isin(ends, zones) & (np.bincount(ends)[ends] == 1)
    return is_connector


def _proposed_links(network: LinkGraph) -> list[Array]:
    """Return, for each proposed link, the indexes of its edges: one for each direction it has."""
    links = _indexes_by_key(network.origins)  # edges grouped by their row of the file
    return [edges for edges in links if network.rows[edges[0]] >= network.proposed_from]


def _addition_cells(problem: MapProblem, network: LinkGraph, edge: int) -> tuple[object, ...]:
    """Return the cells that name a new link in a table: "add", its two ends, and its own data."""
    return ("add", *link_ends(problem, network, edge), *link_cells(network, edge))


def _indexes_by_key(keys: Array) -> list[Array]:
    """Return the indexes that share each key: the keys [7, 3, 7] give [[1], [0, 2]]."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def _rounded(totals: Scenario) -> Scenario:
    """Round each total to 12 significant digits, so that float noise does not look like a
    change."""
    peak = totals.max_utilisation
    return Scenario(
        rounded(totals.total_cost),
        rounded(totals.stranded),
        None if peak is None else rounded(peak),
    )
