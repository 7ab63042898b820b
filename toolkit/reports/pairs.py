"""Tables for many origins and destinations."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from toolkit.analysis.pairs import End, Pair, Route, between, betweenness, routes, shares
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Problem
from toolkit.model.abilities import Mapped
from toolkit.problems.loading import load
from toolkit.problems.options import IfItApplies

MOST_HINTS = 20
SHARE_DIGITS = 9  # sums of floats differ beyond these, where the shares are equal


class Asked(NamedTuple):
    """A row of the table of pairs, with its ends or what is wrong with them."""

    names: tuple[Any, Any]
    pair: Pair | None
    error: str | None
    label: object = None


def read_pairs(problem: Problem, given: Any, encoding: str | None = None) -> list[Asked]:
    from toolkit.files.pairs import pairs_in  # needs pandas, which is slow to import

    known, faults = dict[str, End](), dict[str, str]()

    def is_known(name: object) -> bool:
        if not isinstance(problem, Mapped):
            return False
        if (key := repr(name)) not in known and key not in faults:
            try:
                known[key] = problem.find_place(name, hint=len(faults) < MOST_HINTS)
            except InputError as error:
                faults[key] = str(error)
        return key in known

    def pair_of(origin: Any, destination: Any) -> Pair:
        if not isinstance(problem, Mapped):
            between(problem, origin, destination)  # which refuses what are not its ends
            return _hashable(origin), _hashable(destination)
        if unknown := [name for name in (origin, destination) if not is_known(name)]:
            raise InputError(faults[repr(unknown[0])])
        return known[repr(origin)], known[repr(destination)]

    if isinstance(given, str | PathLike) or hasattr(given, "columns"):
        rows, index = pairs_in(given, is_known, encoding)
    else:
        index = None
        rows = [(f"pair {n}", _two(each)) for n, each in enumerate(_listed(given), 1)]
    asked = []
    for where, names in rows:
        try:
            asked.append(Asked(names, pair_of(*names), None))
        except InputError as error:
            asked.append(Asked(names, None, f"{where}: {error}"))
    return (
        asked if index is None else [a._replace(label=i) for a, i in zip(asked, index, strict=True)]
    )


def _hashable(end: Any) -> End:
    return tuple(map(_hashable, end)) if isinstance(end, list | tuple) else end


def _listed(given: Any) -> Iterable[Any]:
    if not isinstance(given, Iterable):
        raise InputError(f"the pairs are {given!r}. Give a file, a DataFrame or a list of pairs.")
    return given


def _two(pair: Any) -> tuple[Any, Any]:
    if isinstance(pair, str) or not isinstance(pair, Iterable) or len(ends := tuple(pair)) != 2:
        raise InputError(f"{pair!r} is no pair. Give a list of (from, to).")
    return ends[0], ends[1]


@dataclass(frozen=True)
class Routes:
    """The route of each row of a table of pairs. A row with an error has None."""

    problem: Problem
    asked: list[Asked]
    routes: list[Route | None]

    @classmethod
    def of(cls, problem: Problem, asked: list[Asked]) -> "Routes":
        found = routes(problem, [row.pair for row in asked if row.pair])
        return cls(problem, asked, [row.pair and found[row.pair] for row in asked])

    @property
    def joined(self) -> int:
        return sum(bool(route and route.path_count) for route in self.routes)

    def table(self) -> Table:
        rows = []
        for row, route in zip(self.asked, self.routes, strict=True):
            length, count, moves = route or (None, None, None)
            written = None if moves is None else self.problem.write_moves(moves)
            rows.append((*row.names, length, count, written, row.error))
        return Table(("from", "to", LENGTH, PATH_COUNT, "moves", "error"), rows, len(rows))


def load_for_pairs(name: object, options: dict[str, Any]) -> Problem:
    """Load a problem that needs no start or goal of its own."""
    require_no_ends(options)
    return load(name, **options, needs_ends=IfItApplies(0))


def require_no_ends(options: dict[str, Any]) -> None:
    if any(options.get(name) is not None for name in ("start", "goal", "goals")):
        raise InputError("the pairs give the ends. Leave out `start=` and `goal=`.")


def shares_table(problem: Problem, asked: list[Asked] | None) -> Table:
    """Return each place's share, the busiest first. With no pairs, it is over all of them."""
    if asked is None:
        totals = betweenness(problem)
    else:
        totals = shares(problem, [row.pair for row in asked if row.pair])
    rows = [(*place, float(f"{total:.{SHARE_DIGITS + 6}g}")) for place, total in totals.items()]
    rows.sort(key=lambda row: (-round(row[-1], SHARE_DIGITS), [*map(_in_order, row[:-1])]))  # type: ignore[call-overload]
    return Table((*problem.place_columns, "share"), rows, len(rows))


def _in_order(cell: object) -> tuple[bool, Any]:
    """Return a key by which cells of any types can be sorted: numbers first, and then as text."""
    return (False, cell) if isinstance(cell, int | float) else (True, str(cell))
