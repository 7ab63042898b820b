"""Reads origin-destination pairs in any form: a table, a matrix or a list.

A pair's *ends* are its origin and destination. `is_known` says whether a name is one of the
problem's nodes.
"""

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
    is_matrix_header,
    pairs_of_matrix,
    pairs_of_tntp,
)
from toolkit.reading.demand.table import (
    SAMPLE,
    VOLUME,
    IsKnown,
    PairTable,
    fixed_volumes,
    read_volume_column,
)
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import (
    ENDS,
    LETTERS,
    choose_ends,
    paired_end_columns,
    plainly_titled_ends,
    titled_ends,
    travel_order,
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
from toolkit.type_names import CellValue, Node

Ends = list[tuple[int, int]]  # a column of origins and one of destinations, or two for each axis

TRIP_ENDS = [*ENDS, ("start", "end|goal")]
ZONES = ["ozoneid", "dzoneid"]  # as GMNS calls the ends of its demand
AXES = ("slice", "row", "col")
NO_NODES = (
    "Call the columns from and to. In a matrix, name the rows and columns, and empty the corner."
)


def read_pair_table(
    pairs: Any, is_known: IsKnown, encoding: str | None, decimal: str | None
) -> PairTable:
    """Read a file, a DataFrame, a square array, or a list of (from, to) or (from, to, volume)."""
    if _is_unlabelled_matrix(pairs, is_known):
        names = [*map(str, range(len(pairs)))]
        volumes = pairs.filled(0) if np.ma.isMaskedArray(pairs) else np.asarray(pairs)
        pairs = pd.DataFrame(volumes, names, names)
    if isinstance(pairs, pd.Series) and pairs.index.nlevels == 2:
        return _pairs_from_series(pairs)
    if not (isinstance(pairs, str | PathLike) or hasattr(pairs, "columns")):
        return _pairs_from_list(pairs)
    with side_table(pairs, encoding) as (source, sheet_name):
        if isinstance(source, Source) and source.is_text and TNTP_TRIPS.search(source.text[:5000]):
            return pairs_of_tntp(source)
        form = TableForm(partial(_is_header, is_known), (0, 1), is_known, remedy=NO_NODES)
        sheet = read_sheet(source, form, sheet=sheet_name, decimal=decimal)
    if sheet_name is None:
        sheet.note_choices()
    if sheet.cells.empty:
        raise sheet.source.error("the table has no pairs. Give a row for each.")
    if sheet.header and is_matrix_header(sheet.header, is_known):
        return pairs_of_matrix(sheet, is_known)
    index = source.index if isinstance(source, pd.DataFrame) else None
    # `sides[0]` has the origin's columns, and `sides[1]` the destination's.
    sides = [*zip(*_end_columns(sheet, is_known), strict=True)]
    if index is None:
        sheet = without_total(sheet, sides[0] + sides[1], is_known)
    return _pairs_from_rows(sheet, sides, index)


def _is_unlabelled_matrix(table: Any, is_known: IsKnown) -> bool:
    """Return whether this is a square array or unlabelled DataFrame whose indexes are all nodes."""
    columns = getattr(table, "columns", None)
    is_bare = isinstance(table, np.ndarray) or isinstance(columns, pd.RangeIndex)
    if not (is_bare and table.shape == (len(table),) * 2 and all(map(is_known, range(len(table))))):
        return False
    if len(table) <= 3 and not is_known(len(table)):
        raise InputError(
            "so small an array could be a matrix, or a row for each pair. Give a list of pairs, "
            "or a DataFrame whose index and columns are lists of the nodes."
        )
    return len(table) > 3


def _end_columns(sheet: Sheet, is_known: IsKnown) -> Ends:
    """Return the (origin, destination) columns: by their titles, or else the two that hold
    nodes.

    The list has one pair, unless a maze's cell takes a column for each axis. Then `from_row,
    from_col, to_row, to_col` gives `[(0, 2), (1, 3)]`.
    """
    titled = titled_ends(sheet.keys)
    by_axis = [pair for axis in AXES for pair in titled if axis in sheet.keys[pair[0]]]
    if len(by_axis) > 1:
        return by_axis
    if plain := plainly_titled_ends(sheet):
        return [plain]
    node_columns = [
        column for column in range(sheet.width) if _holds_nodes(sheet, column, is_known)
    ]
    # Titles such as `site_a` and `site_b` count only where no two other columns hold nodes.
    titled = [pair for pair in titled if len({*node_columns} - {*pair}) < 2]
    # Untitled coordinates: the left half is the origin's, and the right half the destination's.
    if sheet.header is None and sheet.width in (4, 6) and 0 not in node_columns:
        return [(column, column + sheet.width // 2) for column in range(sheet.width // 2)]
    if sheet.width == 2 or (sheet.header is None and sheet.width == 3):
        node_columns = [0, 1]
    # Small numbers may be nodes by chance, so where there are too many, the titles count.
    titled_as_ends = [column for column in node_columns if travel_order(sheet.title(column))]
    unnumbered = [
        column for column in node_columns if sheet.keys[column] and not is_numbering(sheet, column)
    ]
    candidates = next(
        (columns for columns in (node_columns, titled_as_ends, unnumbered) if len(columns) == 2),
        node_columns,
    )
    if (ends := choose_ends(sheet, titled, candidates)) is None:
        columns = sheet.describe_columns(range(sheet.width))
        raise sheet.source.error(f"no two columns are clearly the ends: {columns}. {NO_NODES}")
    first, second = map(sheet.title, ends)
    # Tell the user, unless the titles themselves say which is the origin.
    if sheet.header and titled != [ends] and (travel_order(first), travel_order(second)) != (-1, 1):
        note(f"{sheet.source.name}: the trips were taken to go from {first} to {second}.")
    return [ends]


def _holds_nodes(sheet: Sheet, column: int, is_known: IsKnown) -> bool:
    """Return whether at least half of a column's cells are nodes. A few may be misspelt."""
    if VOLUME.column.matches(sheet.keys[column]):
        return False
    sample = without_float_ending(sheet.cells[column].head(SAMPLE)).tolist()
    return 2 * sum(map(is_known, sample)) >= len(sample)


def _is_header(is_known: IsKnown, names: list[str]) -> bool:
    """Return whether a row of cells is a header: it has titles such as `from` and `to`, or only
    words that are no nodes, or it is the top row of a matrix."""
    keys, known = keys_of(names), [*map(is_known, names)]
    if known == [True, True]:
        return keys == ["from", "to"]
    if {*keys[:2]} == {"o", "d"}:  # though D may well be a node
        return not all(known[:2])
    # Unlike a title, a header fills three cells, or two that include the last.
    is_wide = len(names) > 2 and sum(map(bool, names)) >= (2 if names[-1] else 3)
    are_unknown_words = not any(known) and not any(map(is_number, names))
    are_titles = are_unknown_words and (is_wide or paired_end_columns(keys, LETTERS))
    return bool(are_titles or paired_end_columns(keys, TRIP_ENDS)) or is_matrix_header(
        names, is_known
    )


def _pairs_from_rows(sheet: Sheet, sides: list[tuple[int, ...]], index: Any) -> PairTable:
    """Read a table that has a row for each pair. `sides` are the origin's columns and the
    destination's. Several columns, such as a maze's row and column, are joined by commas."""

    def read_ends(side: tuple[int, ...]) -> "pd.Series[Node]":
        """Return each row's origin, or each row's destination. A DataFrame's keep their types."""
        if index is not None and sheet.values is not None and len(side) == 1:
            return sheet.values[side[0]]
        first, *others = (without_float_ending(sheet.checked_cells(column)) for column in side)
        return reduce(lambda cells, more: cells + "," + more, others, first)

    # `codes` has indexes into `names`: those of all the origins, and then of all the destinations.
    codes, names = pd.concat([*map(read_ends, sides)]).factorize(use_na_sentinel=False)
    other_columns = [column for column in range(sheet.width) if column not in sides[0] + sides[1]]

    def read_other_columns() -> dict[str, list[CellValue]]:
        """Return the columns that are no ends, by title, with None for an empty cell."""
        cells = sheet.cells.mask(sheet.cells == "") if sheet.values is None else sheet.values
        return {
            sheet.title(column): cells[column]
            .astype(object)
            .where(cells[column].notna(), None)
            .tolist()
            for column in other_columns
        }

    return PairTable(
        names.tolist(),
        codes[: len(sheet.cells)],
        codes[len(sheet.cells) :],
        where=lambda row: f"{sheet.source.name}, {sheet.unit} {sheet.cells.index[row]}",
        read_volumes=partial(read_volume_column, sheet, other_columns),
        read_other_columns=read_other_columns,
        index=None
        if index is None
        else index[sheet.cells.index - 1],  # a sheet's rows count from 1
        are_zones=[sheet.keys[column] for column in sides[0] + sides[1]] == ZONES,
    )


def _pairs_from_series(volumes: "pd.Series[float]") -> PairTable:
    """Read volumes by their pairs. The names of the two levels may say which is the origin."""
    first, second = (travel_order(str(name)) for name in volumes.index.names)
    if first > second:
        volumes = volumes.swaplevel()
    pairs = zip(volumes.index.tolist(), volumes.tolist(), strict=True)
    return _pairs_from_list([(*pair, volume) for pair, volume in pairs])


def _pairs_from_list(pairs: Any) -> PairTable:
    """Read rows of (from, to) or (from, to, volume), or a dict from (from, to) to the volume. A
    pair with no volume has 1."""
    if np.ma.isMaskedArray(pairs) and pairs.ndim == 2:  # a row with a masked cell is no trip
        pairs = pairs.data[~np.ma.getmaskarray(pairs).any(axis=1)]
    if isinstance(pairs, Mapping):  # of volumes, by their pairs
        pairs = [
            (*pair, volume) if isinstance(pair, tuple) else pair for pair, volume in pairs.items()
        ]
    if not isinstance(pairs, Iterable):
        raise InputError(f"the pairs are {pairs!r}. Give a file, a DataFrame or a list of pairs.")
    numbers: dict[Node, int] = {}
    ends, volumes = [], []
    for pair in pairs:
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
        where=lambda row: f"pair {row + 1}",
        read_volumes=partial(fixed_volumes, np.array(volumes)),
    )


def _hashable(end: object) -> Node:
    """Turn a list or an array into a tuple, at any depth, so that `[1, 2]` can name a node."""
    return tuple(map(_hashable, end)) if isinstance(end, list | tuple | np.ndarray) else end
