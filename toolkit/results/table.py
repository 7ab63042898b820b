"""A report's table: a DataFrame on request, and a stream of rows on the way to a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from toolkit.results.columns import Count, Length
from toolkit.type_names import CellValue

if TYPE_CHECKING:  # importing pandas takes longer than solving most problems
    import pandas as pd

DataFrame: TypeAlias = "pd.DataFrame"


ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Rows:
    """Rows that are made afresh for each reader, so that none is kept."""

    make: Callable[[], Iterator[Sequence[CellValue]]]

    def __iter__(self) -> Iterator[Sequence[CellValue]]:
        return self.make()


@dataclass(frozen=True)
class Table:
    """Named columns, and `size` rows that may be generated only when they are read."""

    columns: Sequence[str]
    rows: Iterable[Sequence[CellValue]]  # can be gone through more than once
    size: int
    has_header: bool = True  # whether a text file starts with the columns' names

    @classmethod
    def of(cls, records: Sequence[dict[str, CellValue]], columns: Sequence[str] = ()) -> "Table":
        """Make a table with a row for each dict, and None where one lacks a key.

        The columns start as `columns`. Any other key is inserted after the key that precedes it
        in its dict: the keys (a, c) and then (a, b) give the columns a, b, c.
        """
        names = list(columns)
        for keys in dict.fromkeys(map(tuple, records)):
            for previous, key in zip((None, *keys), keys, strict=False):
                if key not in names:
                    names.insert(names.index(previous) + 1 if previous else len(names), key)
        return cls(
            names, [[record.get(name) for name in names] for record in records], len(records)
        )

    @classmethod
    def of_frame(cls, frame: DataFrame) -> "Table":
        """Wrap a DataFrame, whose rows are converted as they are read, with None for NaN."""

        def rows() -> Iterator[Sequence[CellValue]]:
            for first in range(0, len(frame), ROWS_AT_ONCE):
                part = frame.iloc[first : first + ROWS_AT_ONCE]
                yield from part.astype(object).where(part.notna(), None).to_numpy().tolist()

        return cls(list(frame.columns), Rows(rows), len(frame))

    def only(self, names: Sequence[str]) -> "Table":
        """Return the table of these columns, in this order. Unknown names are ignored."""
        indexes = [self.columns.index(name) for name in names if name in self.columns]
        rows = Rows(lambda: ([row[index] for index in indexes] for row in self.rows))
        return Table([self.columns[index] for index in indexes], rows, self.size)

    def records(self) -> Iterator[dict[str, CellValue]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def frame(self) -> DataFrame:
        """Return the table as a DataFrame, each column in the narrowest type that loses nothing."""
        columns = [*zip(*self.rows, strict=True)] or [()] * len(self.columns)
        return frame_of(self.columns, [*map(typed_column, self.columns, columns)])


def frame_of(names: Sequence[object], columns: Sequence[Any]) -> DataFrame:
    """Return a DataFrame of some arrays, each in the type that it has."""
    import pandas as pd

    # Left to itself, pandas would take an array of objects for text or dates.
    series = (
        pd.Series(column, dtype=object) if column.dtype == object else column for column in columns
    )
    frame = pd.DataFrame(dict(enumerate(series)), copy=False)
    frame.columns = pd.Index([*map(str, names)])
    return frame


def typed_column(name: str, cells: Sequence[CellValue]) -> Any:
    """Return a column's cells as an array of the narrowest type that loses nothing.

    The class of `name` matters. A `Count` stays Python integers. A `Length` that is not all
    integers becomes floats, if they keep every digit.
    """
    import pandas as pd

    column, types = np.fromiter(cells, object, len(cells)), set(map(type, cells))
    if type(name) is Length and types != {int} and all(map(_fits_float, set(cells))):
        return column.astype(float)
    # Integers beside a None would turn into floats, and 64-bit ones wrap when summed.
    if not isinstance(name, Count) and len(types) == 1 and types != {tuple}:
        with suppress(OverflowError):
            return pd.Series(column, dtype=object).infer_objects()
    return column


def _fits_float(length: object) -> bool:
    """Return whether a float prints as this length does, or the length is missing."""
    if isinstance(length, int | Decimal):
        return Decimal(repr(float(Decimal(length)))) == length
    return length is None or isinstance(length, float)
