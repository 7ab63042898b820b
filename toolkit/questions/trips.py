"""A table of origins and destinations, for the questions that take one."""

from collections.abc import Iterable

import numpy as np

from toolkit.analysis.pairs import End, Pair, problem_for_pair
from toolkit.analysis.traffic import Demand
from toolkit.errors import InputError
from toolkit.model import Array, Facts, Problem
from toolkit.model.capabilities import MapProblem
from toolkit.model.networks import Zones
from toolkit.wording import counted

MAX_SUGGESTIONS = 20  # only so many unknown names get a "Did you mean", which is slow to find
SIGNIFICANT_DIGITS = 12  # sums of floats are rounded to these, so that equal sums look equal


class Trips:
    """A table of origins and destinations, with their names looked up in a problem.

    `errors` maps the number of each row that cannot be used to a message that says why.
    """

    def __init__(self, problem: Problem, source: object) -> None:
        """Read the table from `source`, look up its names, and record each row's error, if any."""
        from toolkit.reading.demand.reader import read_pair_table  # needs pandas

        self.problem = problem
        self._unknown_count = 0  # how many names were not found, to limit the suggestions
        self.table = table = read_pair_table(
            source,
            is_known=self._is_known,
            # The table is read with the options that the user gave for the problem's own file.
            encoding=problem.origin.given.get("encoding"),
            decimal=problem.origin.given.get("decimal"),
        )
        self.errors: dict[int, str] = {}
        self.assumptions: Facts = {}

        # Row i goes from _ends[table.origins[i]] to _ends[table.destinations[i]]. An end is a name
        # from the table. On a map (a maze or a network), it is replaced by the number of its place,
        # or by an InputError if there is no such place.
        self._ends: list[End] = table.names
        # On a map, only the rows with an unknown end can have an error. Otherwise any row can.
        rows_to_check: Iterable[int] = range(len(table.origins))
        if isinstance(problem, MapProblem):
            zones = self._zones(problem) if table.are_zones else None
            self._ends = [self._place_or_error(name, zones=zones) for name in table.names]
            is_unknown = np.array([isinstance(end, InputError) for end in self._ends], bool)
            has_unknown_end = is_unknown[table.origins] | is_unknown[table.destinations]
            rows_to_check = np.flatnonzero(has_unknown_end).tolist()

        for row in rows_to_check:
            origin = self._ends[table.origins[row]]
            destination = self._ends[table.destinations[row]]
            if error := self._error_in_pair(origin, destination):
                self.errors[row] = f"{table.where(row)}: {error}"

    def pairs(self) -> list[Pair | None]:
        """Return each row's pair, or None if it has an error."""
        rows = zip(self.table.origins.tolist(), self.table.destinations.tolist(), strict=True)
        return [
            None if row in self.errors else (self._ends[origin], self._ends[destination])
            for row, (origin, destination) in enumerate(rows)
        ]

    def volumes(self, column: str | None) -> Array:
        """Return each row's volume, from the named column or the table's own. Without one, each
        is 1."""
        volumes = self.table.read_volumes(column)
        return np.ones(len(self.table.origins)) if volumes is None else volumes

    def demand(self, column: str | None) -> Demand:
        """Return the places and volumes of all the rows. An unknown end is an error here, since
        leaving out its row would change every total."""
        self.require_known()
        # No row refers to an unknown end by now, so the -1 only keeps the indexes in line.
        places = np.array([-1 if isinstance(end, InputError) else end for end in self._ends], int)
        return Demand(
            places[self.table.origins], places[self.table.destinations], self.volumes(column)
        )

    def require_known(self) -> None:
        """Raise the first row's error, if any row has one, and say how many more do."""
        if self.errors:
            first, *others = self.errors.values()
            more = f" Such an end stands in {counted(len(others), 'more row')}." if others else ""
            raise InputError(first + more)

    def _zones(self, problem: MapProblem) -> Zones:
        """Return the map's table of which node each zone (an area where trips begin and end)
        stands for, and record its file in `assumptions`."""
        zones = problem.zones()
        if zones is None:
            raise InputError(
                f"{problem.name}: the demand runs between zones, and nothing says which node each "
                "zone is. Put a node.csv with node_id and zone_id beside the links or, if the "
                "zones' ids are those of nodes, give `zones='nodes'`."
            )
        self.assumptions["zones"] = zones.file
        return zones

    def _is_known(self, name: object) -> bool:
        """Return whether the problem is a map with a place of this name."""
        is_map = isinstance(self.problem, MapProblem)
        return is_map and not isinstance(self._place_or_error(name, hint=False), InputError)

    def _place_or_error(
        self, name: object, hint: bool = True, zones: Zones | None = None
    ) -> int | InputError:
        """Return the number of the place with this name or, without raising it, the error that
        says there is none.

        With `zones`, the name is a zone's, and stands for its node. With `hint`, the first few
        errors suggest a similar name.
        """
        assert isinstance(self.problem, MapProblem)
        try:
            name = name if zones is None else zones.node_of(name)
            return self.problem.find_place(
                name, hint=hint and self._unknown_count < MAX_SUGGESTIONS
            )
        except InputError as error:
            if hint:
                self._unknown_count += 1
            return error

    def _error_in_pair(self, origin: End, destination: End) -> InputError | None:
        """Return why a trip cannot be asked about, or None if it can: either an end was not
        found, or the problem refuses the two as its start and goal."""
        for end in (origin, destination):
            if isinstance(end, InputError):
                return end
        try:
            problem_for_pair(self.problem, origin, destination)
        except InputError as error:
            return error
        return None


def require_pairs(pairs: object, **options: object) -> None:
    """Refuse the options that mean nothing without a table of pairs."""
    for name, value in options.items():
        if pairs is None and value is not None:
            raise InputError(f"`{name}=` applies only to `pairs=`. Give both, or neither.")


def rounded(number: float) -> float:
    """Round to 12 significant digits, so that 0.30000000000000004 becomes 0.3."""
    return float(f"{number:.{SIGNIFICANT_DIGITS}g}")
