"""A table of origins and destinations, for the questions that take one."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from toolkit.analysis.pairs import End, Pair, between
from toolkit.analysis.traffic import Demand
from toolkit.errors import InputError
from toolkit.model import Array, Facts, Problem
from toolkit.model.capabilities import MapProblem
from toolkit.model.networks import Zones
from toolkit.notes import note

MOST_HINTS = 20
DIGITS = 12  # that a sum of floats is given to, so that equal sums look equal


class Trips:
    """A table of pairs, with its ends found in a problem. `errors` has those of some rows."""

    def __init__(self, problem: Problem, given: Any) -> None:
        from toolkit.reading.demand.reader import read_pair_table  # needs pandas

        self.problem = problem
        self._faults = 0
        table = read_pair_table(
            given,
            self._is_known,
            problem.origin.given.get("encoding"),
            problem.origin.given.get("decimal"),
        )
        self.table = table
        self.errors: dict[int, str] = {}
        self.assumed: Facts = {}
        self._ends: list[End] = table.names
        rows: Iterable[int] = range(len(table.origins))
        if isinstance(problem, MapProblem):
            zones = self._zones(problem) if table.are_zones else None
            self._ends = [self._place_of(name, zones=zones) for name in table.names]
            is_unknown = np.array([isinstance(end, InputError) for end in self._ends], bool)
            is_faulty = is_unknown[table.origins] | is_unknown[table.destinations]
            rows = np.flatnonzero(is_faulty).tolist()
        for row in rows:
            origin = self._ends[table.origins[row]]
            destination = self._ends[table.destinations[row]]
            if fault := self._fault(origin, destination):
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
        if self.errors:
            first, *others = self.errors.values()
            more = f" {len(others):,} more rows have such an end." if others else ""
            raise InputError(first + more)

    def _zones(self, problem: MapProblem) -> Zones | None:
        zones = problem.zones()
        self.assumed["zones"] = "nodes" if zones is None else zones.file
        if zones is None:
            note(f"{problem.name}: the ids of the demand's zones were taken for those of nodes.")
        return zones

    def _is_known(self, name: object) -> bool:
        if not isinstance(self.problem, MapProblem):
            return False
        return not isinstance(self._place_of(name, hint=False), InputError)

    def _place_of(
        self, name: object, hint: bool = True, zones: Zones | None = None
    ) -> int | InputError:
        assert isinstance(self.problem, MapProblem)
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


def require_pairs(pairs: object, **options: object) -> None:
    """Refuse the options that mean nothing without a table of pairs."""
    for name, value in options.items():
        if pairs is None and value is not None:
            raise InputError(f"`{name}=` applies only to `pairs=`. Give both, or neither.")


def rounded(number: float) -> float:
    return float(f"{number:.{DIGITS}g}")
