"""Tables for many origins and destinations."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from toolkit.analysis.pairs import End, Pair, between, betweenness, routes, shares
from toolkit.analysis.tracing import Route
from toolkit.analysis.traffic import Demand
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Facts, Problem
from toolkit.model.abilities import Mapped
from toolkit.model.networks import Zones
from toolkit.notes import note
from toolkit.problems.kinds import NEEDS_LINKS
from toolkit.problems.loading import load
from toolkit.problems.options import IfItApplies
from toolkit.search.arrays import Array

MOST_HINTS = 20
DIGITS = 12  # that a sum of floats is given to, so that equal sums look equal
RESULTS = ("from", "to", LENGTH, PATH_COUNT, "moves", "error")


class Trips:
    """A table of pairs, with its ends found in a problem. `errors` has those of some rows."""

    def __init__(self, problem: Problem, given: Any) -> None:
        from toolkit.tables.pairs.any_form import read_pair_table  # pandas is slow to import

        self.problem = problem
        self._faults = 0
        self.table = table = read_pair_table(
            given, self._is_known, problem.encoding, problem.decimal
        )
        self.errors: dict[int, str] = {}
        self.assumed: Facts = {}
        self._ends: list[End] = table.names
        rows: Iterable[int] = range(len(table.origins))
        if isinstance(problem, Mapped):
            zones = self._zones(problem) if table.are_zones else None
            self._ends = [self._place_of(name, zones=zones) for name in table.names]
            is_unknown = np.array([isinstance(end, InputError) for end in self._ends], bool)
            rows = np.flatnonzero(
                is_unknown[table.origins] | is_unknown[table.destinations]
            ).tolist()
        for row in rows:
            if fault := self._fault(
                self._ends[table.origins[row]], self._ends[table.destinations[row]]
            ):
                self.errors[row] = f"{table.where(row)}: {fault}"

    def pairs(self) -> list[Pair | None]:
        """Return each row's pair, or None if it has an error."""
        rows = zip(self.table.origins.tolist(), self.table.destinations.tolist(), strict=True)
        return [
            None if row in self.errors else (self._ends[a], self._ends[b])
            for row, (a, b) in enumerate(rows)
        ]

    def volumes(self, column: str | None) -> Array:
        volumes = self.table.read_volumes(column)
        return np.ones(len(self.table.origins)) if volumes is None else volumes

    def demand(self, column: str | None) -> Demand:
        """Return the places and volumes of all the rows. An unknown end would change every sum."""
        self.require_known()
        places = np.array([-1 if isinstance(end, InputError) else end for end in self._ends], int)
        return Demand(
            places[self.table.origins], places[self.table.destinations], self.volumes(column)
        )

    def require_known(self) -> None:
        for error in self.errors.values():
            more = f" {len(self.errors) - 1:,} more rows have such an end." * (len(self.errors) > 1)
            raise InputError(error + more)

    def _zones(self, problem: Mapped) -> Zones | None:
        zones = problem.zones()
        self.assumed["zones"] = "nodes" if zones is None else zones.file
        if zones is None:
            note(f"{problem.name}: the ids of the demand's zones were taken for those of nodes.")
        return zones

    def _is_known(self, name: object) -> bool:
        return isinstance(self.problem, Mapped) and not isinstance(
            self._place_of(name, False), InputError
        )

    def _place_of(
        self, name: object, hint: bool = True, zones: Zones | None = None
    ) -> int | InputError:
        assert isinstance(self.problem, Mapped)
        try:
            name = name if zones is None else zones.node_of(name)
            return self.problem.find_place(name, hint=hint and self._faults < MOST_HINTS)
        except InputError as error:
            self._faults += hint
            return error

    def _fault(self, origin: End, destination: End) -> InputError | None:
        for end in (origin, destination):
            if isinstance(end, InputError):
                return end
        try:
            between(self.problem, origin, destination)
        except InputError as error:
            return error
        return None


@dataclass(frozen=True)
class Routes:
    """The route of each row of a table of pairs. A row with an error has None."""

    trips: Trips
    routes: list[Route | None]

    @classmethod
    def of(cls, trips: Trips) -> "Routes":
        pairs = trips.pairs()
        found = routes(trips.problem, [pair for pair in pairs if pair])
        return cls(trips, [pair and found[pair] for pair in pairs])

    @property
    def joined(self) -> int:
        return sum(bool(route and route.path_count) for route in self.routes)

    def table(self) -> Table:
        """Return a row for each pair. The table's other columns come last. One with a result's name
        gets `(pairs)` after it."""
        pairs, write, rows = self.trips.table, self.trips.problem.write_moves, []
        others = pairs.others()
        ends = zip(
            pairs.origins.tolist(), pairs.destinations.tolist(), *others.values(), strict=True
        )
        for row, (route, (origin, destination, *own)) in enumerate(
            zip(self.routes, ends, strict=True)
        ):
            length, count, moves = route or (None, None, None)
            found = (
                length,
                count,
                None if moves is None else write(moves),
                self.trips.errors.get(row),
            )
            rows.append((pairs.names[origin], pairs.names[destination], *found, *own))
        titles = (f"{name} (pairs)" if name in RESULTS else name for name in others)
        return Table((*RESULTS, *titles), rows, len(rows))


OF_A_NETWORK = {NEEDS_LINKS: IfItApplies(1)}  # the option with which such a question loads


def load_for_pairs(name: object, options: dict[str, Any]) -> Problem:
    """Load a problem that needs no start or goal of its own."""
    require_no_ends(options)
    return load(name, **options, needs_ends=IfItApplies(0))


def require_no_ends(options: dict[str, Any]) -> None:
    if any(options.get(name) is not None for name in ("start", "goal", "goals")):
        raise InputError("the pairs give the ends. Leave out `start=` and `goal=`.")


def require_pairs(pairs: object, **options: object) -> None:
    """Refuse the options that mean nothing without a table of pairs."""
    for name in (name for name, value in options.items() if value is not None and pairs is None):
        raise InputError(f"`{name}=` applies only to `pairs=`. Give both, or neither.")


def shares_table(problem: Problem, trips: Trips | None, volume: str | None = None) -> Table:
    """Return each place's share, the busiest first. With no trips, it is over all pairs."""
    if trips is None:
        totals = betweenness(problem)
    else:
        volumes = zip(trips.pairs(), trips.volumes(volume).tolist(), strict=True)
        totals = shares(problem, [(pair, amount) for pair, amount in volumes if pair])
    rows: list[Any] = [(*place, rounded(total)) for place, total in totals.items()]
    rows.sort(key=lambda row: (-row[-1], [*map(_in_order, row[:-1])]))
    return Table((*problem.place_columns, "share"), rows, len(rows))


def rounded(number: float) -> float:
    return float(f"{number:.{DIGITS}g}")


def _in_order(cell: object) -> tuple[bool, Any]:
    """Return a key by which cells of any types can be sorted: numbers first, and then as text."""
    return (False, cell) if isinstance(cell, int | float) else (True, str(cell))
