"""Origin-destination pairs, whatever they were read from, and their volumes of traffic."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.reading.tables.schema import Column, Measure, are_row_numbers
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.numbers import read_floats
from toolkit.type_names import CellValue, Node

VOLUME = Measure(Column("volume", "volume|demand|trips|flow"), "volume", "count each pair once", 0)
TIME_OF_DAY = "(?i)[0-9](?::[0-9]| ?[ap]m)"
SAMPLE = 200  # rows that show what a column holds
IsKnown = Callable[[object], bool]


@dataclass(frozen=True, eq=False)
class PairTable:
    """Origin-destination pairs. Row `i` goes from `names[origins[i]]` to
    `names[destinations[i]]`."""

    names: list[Node]
    origins: NDArray[np.intp]
    destinations: NDArray[np.intp]
    where: Callable[[int], str]  # a row's file and line, for a message
    # Gives each row's volume, from the column that the user names, if they name one.
    read_volumes: Callable[[str | None], NDArray[np.float64] | None] = lambda _: None
    # Gives the table's other columns, by title.
    read_other_columns: Callable[[], dict[str, list[CellValue]]] = dict
    index: Any = field(default=None, repr=False)  # a DataFrame's own
    are_zones: bool = False  # True where the names are those of zones, and not of nodes


def read_volume_column(
    sheet: Sheet, columns: list[int], name: str | None
) -> NDArray[np.float64] | None:
    """Return each row's volume, from the column that the user names, or else from the one of
    `columns` that is titled as a volume. Return None if there is none, or `name` is "none"."""
    try:
        column = VOLUME.find(
            sheet, name, (at for at in columns if not _is_time_or_number(sheet, at))
        )
    except AmbiguousInputError as ambiguity:
        raise ambiguity.with_example() from None
    if column is None and name is None:  # then even one that is empty or counts up is meant
        column = VOLUME.column.find(sheet, columns)
    if column is None:
        return None
    return read_floats(sheet, column, f"the volume in the column {sheet.title(column)!r}")


def _is_time_or_number(sheet: Sheet, column: int) -> bool:
    """Return whether a column only looks like volumes: it has times of day, or it is the first
    column, is titled like `flow`, and just numbers the rows 1, 2, 3."""
    cells = sheet.cells[column].head(SAMPLE)
    is_first_titled = column == 0 and VOLUME.column.matches(sheet.keys[0])
    return bool(
        cells.str.contains(TIME_OF_DAY).all() or (is_first_titled and are_row_numbers([*cells]))
    )


def fixed_volumes(amounts: NDArray[np.float64], name: str | None) -> NDArray[np.float64] | None:
    """Return `amounts`, the volumes of a list or matrix, which has no columns to choose from.
    `name` is the user's `volume=`: "none" gives None, and a name unlike `volume` is refused."""
    if name is not None and name.lower() != "none" and not VOLUME.column.matches(name.lower()):
        raise InputError(f"`volume={name!r}`: these pairs have no columns to choose from. Drop it.")
    return None if name is not None and name.lower() == "none" else amounts
