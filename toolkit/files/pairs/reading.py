"""Reads pairs in any form: a table, a matrix or a list."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import partial, reduce
from math import inf
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.first_row import TableForm
from toolkit.files.headers import keys_of, twin_columns
from toolkit.files.layout import read_sheet
from toolkit.files.numbers import is_number
from toolkit.files.pairs.ends import ENDS, NO_NODES, end_columns
from toolkit.files.pairs.matrices import (
    TNTP_TRIPS,
    TOTAL,
    heads_a_matrix,
    pairs_of_matrix,
    pairs_of_tntp,
)
from toolkit.files.pairs.table import (
    IsKnown,
    PairTable,
    only_volumes,
    volumes_in,
)
from toolkit.files.sheet import Sheet
from toolkit.files.side_tables import side_table
from toolkit.files.source import Source


def read_pair_table(
    given: Any, is_known: IsKnown, encoding: str | None, decimal: str | None
) -> PairTable:
    """Read a file, a DataFrame, a square array, or a list of (from, to) or (from, to, volume)."""
    if _is_bare_matrix(given, is_known):
        names = [*map(str, range(len(given)))]
        given = pd.DataFrame(np.asarray(given), names, names)
    if not (isinstance(given, str | PathLike) or hasattr(given, "columns")):
        return _of_list(
            given.to_dict() if isinstance(given, pd.Series) and given.index.nlevels == 2 else given
        )
    with side_table(given, encoding) as (source, sheet_name):
        if isinstance(source, Source) and source.is_text and TNTP_TRIPS.search(source.text[:5000]):
            return pairs_of_tntp(source)
        sheet = read_sheet(source, _form(is_known), sheet=sheet_name, decimal=decimal)
    if sheet.cells.empty:
        raise sheet.source.error("the table has no pairs. Give a row for each.")
    if sheet.header and heads_a_matrix(sheet.header, is_known):
        return pairs_of_matrix(sheet)
    index = source.index if isinstance(source, pd.DataFrame) else None
    sheet = _with_whole_numbers(sheet, is_known)
    sides = end_columns(sheet, is_known)
    return _of_rows(
        sheet if index is not None else _without_total(sheet, sides, is_known), sides, index
    )


def _is_bare_matrix(given: Any, is_known: IsKnown) -> bool:
    """Return whether this is a square array, or such a DataFrame, for the nodes from 0."""
    is_bare = isinstance(given, np.ndarray) or isinstance(
        getattr(given, "columns", 0), pd.RangeIndex
    )
    if not (is_bare and given.shape == (len(given),) * 2 and all(map(is_known, range(len(given))))):
        return False
    if len(given) <= 3 and not is_known(len(given)):
        raise InputError(
            "so small an array could be a matrix, or a row for each pair. Give a list of pairs, "
            "or a DataFrame whose index and columns are lists of the nodes."
        )
    return len(given) > 3


def _with_whole_numbers(sheet: Sheet, is_known: IsKnown) -> Sheet:
    """Turn 7.0 back into the node 7, for a program that held the nodes as floats."""
    cells = sheet.cells.copy(deep=False)
    for at, first in enumerate(sheet.first_row):
        if first.endswith(".0") and not is_known(first) and is_known(first[:-2]):
            cells[at] = cells[at].str.replace(r"^([0-9]+)\.0$", r"\1", regex=True)
    return replace(sheet, cells=cells)


def _without_total(sheet: Sheet, sides: tuple[list[int], list[int]], is_known: IsKnown) -> Sheet:
    """Leave out a last row whose ends say only Total, or that has a sum and no ends."""
    ends = [*filter(None, (sheet.cells[at].iloc[-1] for at in sides[0] + sides[1]))]
    is_total = len(ends) == 1 and TOTAL.fullmatch(ends[0]) and not is_known(ends[0])
    for at in () if ends else sheet.cells:
        amounts = pd.to_numeric(sheet.cells[at], errors="coerce")
        is_total = is_total or np.isclose(amounts.iloc[:-1].sum(), amounts.iloc[-1])
    return sheet.only(np.arange(len(sheet.cells)) < len(sheet.cells) - 1) if is_total else sheet


def _form(is_known: IsKnown) -> TableForm:
    def is_header(names: list[str]) -> bool:
        keys = keys_of(names)
        if len(names) == 2 and all(map(is_known, names)) and keys != list(ENDS[0]):
            return False
        is_wide = len(names) > 2 and sum(map(bool, names)) + bool(names[-1]) > 2  # unlike a title
        are_words = is_wide and not any(is_number(name) or is_known(name) for name in names)
        are_words |= {*keys[:2]} == {"o", "d"} and not all(map(is_known, names[:2]))
        return bool(twin_columns(keys, ENDS)) or are_words or heads_a_matrix(names, is_known)

    return TableForm(is_header, (0, 1), is_known, remedy=NO_NODES)


def _of_rows(sheet: Sheet, sides: tuple[list[int], list[int]], index: Any) -> PairTable:
    """Read a table that has a row for each pair. A maze's cell may take a column for each axis."""

    def ends(side: list[int]) -> "pd.Series[Any]":
        if index is not None and sheet.values is not None and len(side) == 1:
            return sheet.values[side[0]]
        first, *others = map(sheet.needed, side)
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
    )


def _of_list(given: Any) -> PairTable:
    if isinstance(given, Mapping):  # of volumes, by their pairs
        given = [
            (*pair, volume) if isinstance(pair, tuple) else pair for pair, volume in given.items()
        ]
    if not isinstance(given, Iterable):
        raise InputError(f"the pairs are {given!r}. Give a file, a DataFrame or a list of pairs.")
    numbers, ends, volumes = dict[Any, int](), [], []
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
