"""Reads pairs in any form: a table, a matrix or a list."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import partial, reduce
from math import inf
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.demand.matrices import (
    TNTP_TRIPS,
    heads_a_matrix,
    pairs_of_matrix,
    pairs_of_tntp,
)
from toolkit.reading.demand.table import (
    SAMPLE,
    VOLUME,
    IsKnown,
    PairTable,
    only_volumes,
    volumes_in,
)
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import (
    ENDS,
    LETTERS,
    choose_ends,
    plainly_titled_ends,
    side_of,
    titled_ends,
    twin_ends,
)
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.schema import is_numbering
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.side_tables import side_table
from toolkit.reading.tables.totals import without_total
from toolkit.reading.tables.values.names import without_float_ending
from toolkit.reading.tables.values.numbers import is_number

Ends = list[tuple[int, int]]  # a column of origins and one of destinations, or two for each axis

TRIP_ENDS = [*ENDS, ("start", "end|goal")]
ZONES = ["ozoneid", "dzoneid"]  # as GMNS calls the ends of its demand
AXES = ("slice", "row", "col")
NO_NODES = (
    "Call the columns from and to. In a matrix, name the rows and columns, and empty the corner."
)


def read_pair_table(
    given: Any, is_known: IsKnown, encoding: str | None, decimal: str | None
) -> PairTable:
    """Read a file, a DataFrame, a square array, or a list of (from, to) or (from, to, volume)."""
    if _is_bare_matrix(given, is_known):
        names = [*map(str, range(len(given)))]
        volumes = given.filled(0) if np.ma.isMaskedArray(given) else np.asarray(given)
        given = pd.DataFrame(volumes, names, names)
    if isinstance(given, pd.Series) and given.index.nlevels == 2:
        return _of_series(given)
    if not (isinstance(given, str | PathLike) or hasattr(given, "columns")):
        return _of_list(given)
    with side_table(given, encoding) as (source, sheet_name):
        if isinstance(source, Source) and source.is_text and TNTP_TRIPS.search(source.text[:5000]):
            return pairs_of_tntp(source)
        form = TableForm(partial(_is_header, is_known), (0, 1), is_known, remedy=NO_NODES)
        sheet = read_sheet(source, form, sheet=sheet_name, decimal=decimal)
    if sheet_name is None:
        sheet.note_choices()
    if sheet.cells.empty:
        raise sheet.source.error("the table has no pairs. Give a row for each.")
    if sheet.header and heads_a_matrix(sheet.header, is_known):
        return pairs_of_matrix(sheet, is_known)
    index = source.index if isinstance(source, pd.DataFrame) else None
    sides = [*zip(*_end_columns(sheet, is_known), strict=True)]
    if index is None:
        sheet = without_total(sheet, sides[0] + sides[1], is_known)
    return _of_rows(sheet, sides, index)


def _is_bare_matrix(given: Any, is_known: IsKnown) -> bool:
    """Return whether this is a square array, or such a DataFrame, for the nodes from 0."""
    columns = getattr(given, "columns", None)
    is_bare = isinstance(given, np.ndarray) or isinstance(columns, pd.RangeIndex)
    if not (is_bare and given.shape == (len(given),) * 2 and all(map(is_known, range(len(given))))):
        return False
    if len(given) <= 3 and not is_known(len(given)):
        raise InputError(
            "so small an array could be a matrix, or a row for each pair. Give a list of pairs, "
            "or a DataFrame whose index and columns are lists of the nodes."
        )
    return len(given) > 3


def _end_columns(sheet: Sheet, is_known: IsKnown) -> Ends:
    """Find the ends by their titles, or else as the two columns that hold nodes. A maze's cell may
    take a column for each axis."""
    titled = titled_ends(sheet.keys)
    by_axis = [pair for axis in AXES for pair in titled if axis in sheet.keys[pair[0]]]
    if len(by_axis) > 1:
        return by_axis
    if plain := plainly_titled_ends(sheet):
        return [plain]
    nodes = [at for at in range(sheet.width) if _holds_nodes(sheet, at, is_known)]
    # Titles such as `site_a` and `site_b` count only where no two other columns hold nodes.
    titled = [pair for pair in titled if len({*nodes} - {*pair}) < 2]
    if sheet.header is None and sheet.width in (4, 6) and 0 not in nodes:
        return [(at, at + sheet.width // 2) for at in range(sheet.width // 2)]
    if sheet.width == 2 or (sheet.header is None and sheet.width == 3):
        nodes = [0, 1]
    # Small numbers may be nodes by chance, so where there are too many, the titles count.
    named = [at for at in nodes if side_of(sheet.title(at))]
    unnumbered = [at for at in nodes if sheet.keys[at] and not is_numbering(sheet, at)]
    candidates = next((each for each in (nodes, named, unnumbered) if len(each) == 2), nodes)
    if (ends := choose_ends(sheet, titled, candidates)) is None:
        columns = sheet.with_samples(range(sheet.width))
        raise sheet.source.error(f"no two columns are clearly the ends: {columns}. {NO_NODES}")
    first, second = map(sheet.title, ends)
    if sheet.header and titled != [ends] and (side_of(first), side_of(second)) != (-1, 1):
        note(f"{sheet.source.name}: the trips were taken to go from {first} to {second}.")
    return [ends]


def _holds_nodes(sheet: Sheet, column: int, is_known: IsKnown) -> bool:
    """Return whether at least half of a column's cells are nodes. A few may be misspelt."""
    if VOLUME.column.matches(sheet.keys[column]):
        return False
    sample = without_float_ending(sheet.cells[column].head(SAMPLE)).tolist()
    return 2 * sum(map(is_known, sample)) >= len(sample)


def _is_header(is_known: IsKnown, names: list[str]) -> bool:
    keys, known = keys_of(names), [*map(is_known, names)]
    if known == [True, True]:
        return keys == ["from", "to"]
    if {*keys[:2]} == {"o", "d"}:  # though D may well be a node
        return not all(known[:2])
    is_wide = len(names) > 2 and sum(map(bool, names)) + bool(names[-1]) > 2  # unlike a title
    are_strange = not any(known) and not any(map(is_number, names))
    are_titles = are_strange and (is_wide or twin_ends(keys, LETTERS))
    return bool(are_titles or twin_ends(keys, TRIP_ENDS)) or heads_a_matrix(names, is_known)


def _of_rows(sheet: Sheet, sides: list[tuple[int, ...]], index: Any) -> PairTable:
    """Read a table that has a row for each pair. `sides` are the columns of each end."""

    def ends(side: tuple[int, ...]) -> "pd.Series[Any]":
        if index is not None and sheet.values is not None and len(side) == 1:
            return sheet.values[side[0]]
        first, *others = (without_float_ending(sheet.needed(at)) for at in side)
        return reduce(lambda cells, more: cells + "," + more, others, first)

    numbers, names = pd.concat([*map(ends, sides)]).factorize(use_na_sentinel=False)
    rest = [at for at in range(sheet.width) if at not in sides[0] + sides[1]]

    def others() -> dict[str, list[Any]]:
        cells = sheet.cells.mask(sheet.cells == "") if sheet.values is None else sheet.values
        return {
            sheet.title(at): cells[at].astype(object).where(cells[at].notna(), None).tolist()
            for at in rest
        }

    return PairTable(
        names.tolist(),
        numbers[: len(sheet.cells)],
        numbers[len(sheet.cells) :],
        lambda row: f"{sheet.source.name}, {sheet.unit} {sheet.cells.index[row]}",
        partial(volumes_in, sheet, rest),
        others,
        None if index is None else index[sheet.cells.index - 1],
        are_zones=[sheet.keys[at] for at in sides[0] + sides[1]] == ZONES,
    )


def _of_series(volumes: "pd.Series[Any]") -> PairTable:
    """Read volumes by their pairs. The names of the two levels may say which is the origin."""
    first, second = (side_of(str(name)) for name in volumes.index.names)
    if first > second:
        volumes = volumes.swaplevel()
    pairs = zip(volumes.index.tolist(), volumes.tolist(), strict=True)
    return _of_list([(*pair, volume) for pair, volume in pairs])


def _of_list(given: Any) -> PairTable:
    if np.ma.isMaskedArray(given) and given.ndim == 2:  # a row with a masked cell is no trip
        given = given.data[~np.ma.getmaskarray(given).any(axis=1)]
    if isinstance(given, Mapping):  # of volumes, by their pairs
        given = [
            (*pair, volume) if isinstance(pair, tuple) else pair for pair, volume in given.items()
        ]
    if not isinstance(given, Iterable):
        raise InputError(f"the pairs are {given!r}. Give a file, a DataFrame or a list of pairs.")
    numbers: dict[Any, int] = {}
    ends, volumes = [], []
    for pair in given:
        row = () if isinstance(pair, str) or not isinstance(pair, Iterable) else tuple(pair)
        volume = row[2] if len(row) == 3 else 1
        if (
            len(row) not in (2, 3)
            or not isinstance(volume, Real | Decimal)
            or not 0 <= float(volume) < inf
        ):
            raise InputError(
                f"{pair!r} is no pair. Give a list of (from, to), or of (from, to, volume) "
                "with volumes of 0 or more."
            )
        ends += [numbers.setdefault(_hashable(end), len(numbers)) for end in row[:2]]
        volumes.append(float(volume))
    origins, destinations = np.array(ends, int).reshape(-1, 2).T
    return PairTable(
        [*numbers],
        origins,
        destinations,
        lambda row: f"pair {row + 1}",
        partial(only_volumes, np.array(volumes)),
    )


def _hashable(end: Any) -> Any:
    return tuple(map(_hashable, end)) if isinstance(end, list | tuple | np.ndarray) else end
