"""Tables for many origins and destinations."""

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from toolkit.analysis.pairs import Pair, betweenness, paired, routes, shares
from toolkit.errors import InputError
from toolkit.files.columns import LENGTH, PATH_COUNT
from toolkit.files.table import Table
from toolkit.model import Problem

if TYPE_CHECKING:
    import pandas as pd

MOST_HINTS = 20
SHARE_DIGITS = 9  # sums of floats differ beyond these, where the shares are equal


class Asked(NamedTuple):
    """A row of the table of pairs, with its ends or what is wrong with them."""

    names: tuple[Any, Any]
    pair: Pair | None
    error: str | None


def read_pairs(problem: Problem[Any], given: Any, encoding: str | None = None) -> list[Asked]:
    from toolkit.files.pairs import pairs_in  # needs pandas, which is slow to import

    finder, known, faults = paired(problem), dict[str, int](), dict[str, str]()

    def is_known(name: object) -> bool:
        if (key := repr(name)) not in known and key not in faults:
            try:
                known[key] = finder.end(name, hint=len(faults) < MOST_HINTS)
            except InputError as error:
                faults[key] = str(error)
        return key in known

    if isinstance(given, str | PathLike) or hasattr(given, "columns"):
        rows = pairs_in(given, is_known, encoding)
    else:
        rows = [(f"pair {n}", _two(each)) for n, each in enumerate(_listed(given), 1)]
    asked = []
    for where, names in rows:
        if unknown := [name for name in names if not is_known(name)]:
            asked.append(Asked(names, None, f"{where}: {faults[repr(unknown[0])]}"))
        else:
            asked.append(Asked(names, (known[repr(names[0])], known[repr(names[1])]), None))
    return asked


def _listed(given: Any) -> Iterable[Any]:
    if not isinstance(given, Iterable):
        raise InputError(f"the pairs are {given!r}. Give a file, a DataFrame or a list of pairs.")
    return given


def _two(pair: Any) -> tuple[Any, Any]:
    if isinstance(pair, str) or not isinstance(pair, Iterable) or len(ends := tuple(pair)) != 2:
        raise InputError(f"{pair!r} is no pair. Give a list of (from, to).")
    return ends[0], ends[1]


def routes_table(problem: Problem[Any], asked: list[Asked]) -> Table:
    found, rows = routes(paired(problem), [row.pair for row in asked if row.pair]), []
    for names, pair, error in asked:
        length, count, moves = found[pair] if pair else (None, None, None)
        written = None if moves is None else problem.write_moves(moves)
        rows.append((*names, length, count, written, error))
    return Table(("from", "to", LENGTH, PATH_COUNT, "moves", "error"), rows, len(rows))


def shares_table(problem: Problem[Any], asked: list[Asked] | None) -> Table:
    """The busiest place first. With no pairs, over all of them."""
    if asked is None:
        totals = betweenness(paired(problem), problem.max_states)
    else:
        totals = shares(paired(problem), [row.pair for row in asked if row.pair])
    rows = [(*place, float(f"{total:.{SHARE_DIGITS + 6}g}")) for place, total in totals.items()]
    rows.sort(key=lambda row: (-round(row[-1], SHARE_DIGITS), row[:-1]))  # type: ignore[call-overload]
    return Table((*problem.place_columns, "share"), rows, len(rows))


def solve_pairs(problem: Problem[Any], pairs: Any) -> "pd.DataFrame":
    """The length, count and first path for each origin and destination of a graph or a maze.

    `pairs` is a file, a DataFrame or a list. An unknown end costs only its row, which has `error`.
    """
    return routes_table(problem, read_pairs(problem, pairs)).frame()


def pair_chokepoints(problem: Problem[Any], pairs: Any = None) -> "pd.DataFrame":
    """Each place's share of the shortest paths, added up over the pairs, or else over all pairs,
    which gives its betweenness. A pair's own ends are left out."""
    asked = None if pairs is None else read_pairs(problem, pairs)
    for row in asked or ():
        if row.error:
            raise InputError(row.error)
    return shares_table(problem, asked).frame()
