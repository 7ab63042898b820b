"""`traffic` and `edits` under a table of demand: loads, failures and new links."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isnan
from typing import Any, NamedTuple

import numpy as np

from toolkit import progress
from toolkit.analysis.paths import shortest_paths
from toolkit.analysis.scenarios import Baseline, Scenario, utilisation
from toolkit.analysis.traffic import Assignment, Demand, route_all
from toolkit.errors import InputError, takes_no_links, too_many_pairs
from toolkit.files.columns import LENGTH, PATH_COUNT, Share
from toolkit.files.table import Table
from toolkit.model import Problem
from toolkit.model.abilities import Budgeted, Mapped
from toolkit.model.networks import LinkGraph, own_titles, typed_cell
from toolkit.reports.pairs import Trips, rounded
from toolkit.search.arrays import Array

WORK_OF_ALL_PAIRS = 1000  # edges searched, for each state that the limit allows
TOTALS = ("total_cost", "stranded", Share("max_utilisation"))


@dataclass(frozen=True)
class Loads:
    """The traffic on a network. `utilisations` are None where its links have no capacity."""

    problem: Mapped
    network: LinkGraph
    loads: Array
    utilisations: Array | None
    total_cost: float
    stranded: float

    @classmethod
    def of(cls, problem: Problem, demand: Demand | None, split: str) -> "Loads":
        """Route the demand. With no demand, 1 goes between every two places, which gives edge
        betweenness."""
        mapped = _with_fixed_costs(problem)
        network, ends = mapped.link_graph(), mapped.end_places()
        if (
            demand is None
            and len(ends) * len(network.rows) > WORK_OF_ALL_PAIRS * problem.max_states
        ):
            raise too_many_pairs(len(ends))
        loads, cost, stranded = route_all(
            Assignment(network, ends if demand is None else demand, split)
        )
        loads, used = np.array([*map(rounded, loads.tolist())]), None
        if network.capacities is not None:
            used = utilisation(loads, network.capacities[network.rows])
        return cls(mapped, network, loads, used, rounded(cost), rounded(stranded))

    def table(self) -> Table:
        network, rows = self.network, []
        for edge, load in enumerate(self.loads.tolist()):
            used = () if self.utilisations is None else (self.utilisations.item(edge),)
            ends, own = _ends(self.problem, network, edge), _own_cells(network, edge)
            rows.append(
                (*ends, load, *own, *(None if isnan(each) else rounded(each) for each in used))
            )
        last = () if self.utilisations is None else (Share("utilisation"),)
        return Table(
            ("source", "target", "load", *own_titles(network.columns), *last), rows, len(rows)
        )


class Edited(NamedTuple):
    """A table of edits under some demand, and the totals with no edit."""

    table: Table
    before: Scenario
    connectors: int = 0  # so many of the last rows only cut off a zone


def closures(
    problem: Problem, demand: Demand, split: str, part: str | None, are_zones: bool
) -> Edited:
    """Close each link that `part` means, and list those that change a total, the worst first.

    To close a zone's own connector strands its trips as a matter of course, so those come last.
    """
    mapped = _with_fixed_costs(problem)
    network = mapped.link_graph()
    baseline = Baseline(
        Assignment(network, demand, split), np.ones(len(network.rows), bool), problem.max_states
    )
    tails, heads = network.places[network.graph.tails], network.graph.entered
    pairs = np.minimum(tails, heads) * (network.places.max() + 1) + np.maximum(tails, heads)
    size = len(tails)
    # A node has the edges that leave it and, numbered on from those, those that enter.
    keys = np.append(tails, heads) if part == "nodes" else network.origins if part else pairs
    changes = _groups(keys)
    zones = np.union1d(demand.origins, demand.destinations) if are_zones else network.centroids
    is_connector = _connectors(tails, heads, zones)
    before, rows, last = _rounded(baseline.as_it_is()), list[Any](), list[Any]()
    for edges, totals in zip(
        changes, baseline.each([each % size for each in changes]), strict=True
    ):
        if (after := _rounded(totals)) == before:
            continue
        is_entered, edge = divmod(int(edges[0]), size)
        where = _ends(mapped, network, edge)
        if part == "nodes":
            where, is_trivial = (where[is_entered],), keys[edges[0]] in zones
        else:
            where += tuple(_own_cells(network, edge)) if part else ()
            is_trivial = bool(is_connector[edges].any())
        (last if is_trivial else rows).append((after, ("close", *where)))
    for each in (rows, last):
        each.sort(key=lambda row: _harm(row[0]), reverse=True)
    own = own_titles(network.columns) if part == "links" else ()
    columns = ("state",) if part == "nodes" else ("source", "target", *own)
    return Edited(_table(columns, rows + last, before), before, len(last))


def _connectors(tails: Array, heads: Array, zones: Array) -> Array:
    """Return a mask of the edges that are a zone's only way out, or its only way in."""
    is_connector = np.zeros(len(tails), bool)
    for ends in (tails, heads):
        is_connector |= np.isin(ends, zones) & (np.bincount(ends)[ends] == 1)
    return is_connector


def additions(problem: Problem, demand: Demand, split: str, proposed: object) -> Edited:
    """Add each proposed link on its own, and list them all, the best first."""
    mapped = _with_fixed_costs(problem)
    network = mapped.link_graph(proposed)
    is_built = network.rows < network.proposed_from
    baseline = Baseline(Assignment(network, demand, split), is_built, problem.max_states)
    changes = [edges for edges in _groups(network.origins) if not is_built[edges[0]]]
    rows = [
        (
            _rounded(after),
            ("add", *_ends(mapped, network, edges[0]), *_own_cells(network, edges[0])),
        )
        for edges, after in zip(changes, baseline.each(changes), strict=True)
    ]
    rows.sort(key=lambda row: _harm(row[0]))
    before = _rounded(baseline.as_it_is())
    return Edited(_table(("source", "target", *own_titles(network.columns)), rows, before), before)


def additions_to_route(problem: Problem, proposed: object) -> Table:
    """List the length and the count with each proposed link on its own, the best first."""
    if not isinstance(problem, Mapped):
        raise takes_no_links(problem.name)
    network, rows = problem.link_graph(proposed), list[Any]()
    firsts = [
        edges[0]
        for edges in _groups(network.origins)
        if network.rows[edges[0]] >= network.proposed_from
    ]
    for done, (edge, other) in enumerate(
        zip(firsts, problem.with_each_link(proposed), strict=True)
    ):
        progress.report("Trying edits", done, len(firsts))
        paths = shortest_paths(other)
        rows.append(
            (
                "add",
                *_ends(problem, network, edge),
                *_own_cells(network, edge),
                paths.length,
                paths.count,
            )
        )
    rows.sort(key=lambda row: (inf if row[-2] is None else row[-2], -row[-1]))
    columns = (
        "edit",
        "source",
        "target",
        *own_titles(network.columns, "length"),
        LENGTH,
        PATH_COUNT,
    )
    return Table(columns, rows, len(rows))


def edits_under(
    trips: Trips, volume: str | None, split: str | None, part: str | None, add: object
) -> Edited:
    _with_fixed_costs(trips.problem)
    demand, split = trips.demand(volume), split or "paths"
    if add is None:
        return closures(trips.problem, demand, split, part, trips.table.are_zones)
    return additions(trips.problem, demand, split, add)


def loads_under(problem: Problem, trips: Trips | None, volume: str | None, split: str) -> Loads:
    _with_fixed_costs(problem)
    return Loads.of(problem, None if trips is None else trips.demand(volume), split)


def _with_fixed_costs(problem: Problem) -> Mapped:
    if not isinstance(problem, Mapped):
        raise InputError(f"{problem.name}: traffic needs a network or a map. Give one.")
    if (
        isinstance(problem, Budgeted)
        and problem.has_tolls
        and problem.budget is not None
        and (problem.budget or not problem.lists_every_budget)
    ):
        raise InputError(f"{problem.name}: traffic is routed with no budget. Leave out `budget=`.")
    return problem


def _groups(keys: Array) -> list[Array]:
    """Return the indexes that share each key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def _ends(problem: Mapped, network: LinkGraph, edge: int) -> tuple[object, ...]:
    graph = network.graph
    places = (
        problem.place_row(network.places.item(end[edge])) for end in (graph.tails, graph.heads)
    )
    return tuple(
        cells[0] if problem.place_columns[0] == "state" else ",".join(map(str, cells))
        for cells in places
    )


def _own_cells(network: LinkGraph, edge: int) -> list[object]:
    return [typed_cell(cells[network.rows.item(edge)]) for cells in network.columns.values()]


def _rounded(totals: Scenario) -> Scenario:
    most = totals.max_utilisation
    return Scenario(rounded(totals.total_cost), rounded(totals.stranded), most and rounded(most))


def _harm(totals: Scenario) -> tuple[float, float, float]:
    return totals.stranded, totals.total_cost, totals.max_utilisation or 0


def _table(
    where: Sequence[str], rows: Sequence[tuple[Scenario, tuple[object, ...]]], before: Scenario
) -> Table:
    shown = len(TOTALS) - (before.max_utilisation is None)
    return Table(
        ("edit", *where, *TOTALS[:shown]),
        [(*cells, *after[:shown]) for after, cells in rows],
        len(rows),
    )
