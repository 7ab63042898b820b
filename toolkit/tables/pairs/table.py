"""Pairs as every form gives them, and their volumes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.errors import FOR_EXAMPLE, InputError
from toolkit.tables.schema import NUMBERING, Column
from toolkit.tables.sheet import Sheet
from toolkit.tables.values.numbers import is_number, read_floats

VOLUME = Column("volume", "volume|demand|trips|flow", option="volume")
WITH_UNIT = r"[$€£]? ?[0-9][0-9., ]*(?i:(?![ap]m)[a-z/]*)"
SAMPLE = 200  # rows that show what a column holds
IsKnown = Callable[[object], bool]


@dataclass(frozen=True, eq=False)
class PairTable:
    """Row `i` goes from `names[origins[i]]` to `names[destinations[i]]`."""

    names: list[Any]
    origins: NDArray[np.intp]
    destinations: NDArray[np.intp]
    where: Callable[[int], str]  # a row's file and line, for a message
    # Gives each row's volume, from the column that the user names, if they name one.
    read_volumes: Callable[[str | None], NDArray[np.float64] | None] = lambda _: None
    others: Callable[[], dict[str, list[Any]]] = dict  # gives the table's other columns
    index: Any = field(default=None, repr=False)  # a DataFrame's own
    are_zones: bool = False  # True where the names are those of zones, and not of nodes


def volumes_in(sheet: Sheet, columns: list[int], name: str | None) -> NDArray[np.float64] | None:
    if name is not None and name.lower() == "none":
        return None
    column = _volume_column(sheet, columns) if name is None else sheet.column(name, "volume")
    if column is None:
        return None
    return read_floats(sheet, column, f"the volume in the column {sheet.title(column)!r}")


def _volume_column(sheet: Sheet, columns: list[int]) -> int | None:
    """Return the column that is named as the volume. Other numbers are asked about."""
    named = [at for at in columns if not sheet.header or VOLUME.matches(sheet.keys[at])]
    named = [at for at in named if sheet.has_values(at)] or named
    numeric = [at for at in columns if sheet.header and _could_be_volumes(sheet, at)]
    if len(named) == 1 and not (numeric[1:] and _counts_the_rows(sheet, named[0])):
        return named[0]
    if not (rivals := named if named[1:] else numeric):
        return None
    question = VOLUME.doubt(sheet, rivals, ", or give `volume='none'` to count each pair once")
    example = "" if rivals[1:] else f"{FOR_EXAMPLE}`volume={sheet.option_for(rivals[0])!r}`."
    raise InputError(f"{question}{example}")


def _could_be_volumes(sheet: Sheet, column: int) -> bool:
    cells, key = sheet.cells[column].head(SAMPLE), sheet.keys[column]
    has_amounts = any(map(is_number, cells)) or cells.str.fullmatch(WITH_UNIT).any()
    return bool(has_amounts and key and not NUMBERING.matches(key))


def _counts_the_rows(sheet: Sheet, column: int) -> bool:
    """Return whether this is a first column that counts up by one. `flow` may hold the flows'
    numbers."""
    cells = sheet.cells[column].head(SAMPLE).tolist()
    return not column and any(cells == [*map(str, range(n, n + len(cells)))] for n in (0, 1))


def only_volumes(amounts: NDArray[np.float64], name: str | None) -> NDArray[np.float64] | None:
    if name is not None and name.lower() != "none" and not VOLUME.matches(name.lower()):
        raise InputError(f"`volume={name!r}`: these pairs have no columns to choose from. Drop it.")
    return None if str(name).lower() == "none" and name else amounts
