"""A table as text, whatever it was read from."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit.errors import InputError, suggest
from toolkit.files.cells import ESCAPED, cell_text
from toolkit.files.headers import keys_of, name_key
from toolkit.files.source import Source
from toolkit.wording import listed

UNSAVED = "a formula with no saved value. Open the workbook in a spreadsheet, and save it"
RULE = r"[-+=:|]{3,}"  # under a header, as databases and Markdown print it


def numbered(cells: pd.Series[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Each cell's number among the distinct ones, and those in order of appearance."""
    numbers, distinct = cells.factorize()
    return numbers, np.asarray(distinct).tolist()


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` is stripped text in columns 0, 1, 2..., indexed by line, with no empty rows."""

    source: Source
    header: list[str] | None
    cells: pd.DataFrame
    separator: str | None = None
    values: pd.DataFrame | None = field(default=None, repr=False)  # where the file has types
    unit: str = "line"
    above: Sequence[str] = ()  # the lines before the rows: titles, comments and the header
    tab: str | None = None  # a workbook's sheet
    origins: Sequence[int] = ()  # each column's place in the file, from 0
    faults: Mapping[int, str] = field(default_factory=dict)  # why a column has a cell unknown
    currencies: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by line and origin

    @classmethod
    def of_values(
        cls, source: Source, header: list[str] | None, values: pd.DataFrame, unit: str
    ) -> Sheet:
        """From cells that have types, in rows that count from 1."""
        values = values.set_axis(range(1, len(values) + 1)).set_axis(range(values.shape[1]), axis=1)
        values = values.astype(object).where(values.notna(), None)
        text = {at: pd.array([*map(cell_text, values[at])], dtype="str") for at in values}
        return cls(source, header, pd.DataFrame(text, values.index), None, values, unit)

    @property
    def width(self) -> int:
        return len(self.cells.columns)

    @cached_property
    def keys(self) -> list[str]:
        return keys_of(self.header or ())

    @property
    def first_row(self) -> list[str]:
        return list(self.cells.iloc[0]) if len(self.cells) else []

    def title(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    def titles(self, columns: Iterable[int] | None = None) -> str:
        return listed([*map(self.title, range(self.width) if columns is None else columns)], 25)

    def with_first_row_as_header(self) -> Sheet:
        return replace(self.only(np.arange(len(self.cells)) > 0), header=self.first_row)

    def only(self, rows: NDArray[np.bool_]) -> Sheet:
        values = None if self.values is None else self.values[rows]
        return replace(self, cells=self.cells[rows], values=values)

    def column_alone(self, column: int) -> Sheet:
        values = None if self.values is None else self.values[[column]].set_axis([0], axis=1)
        cells = self.needed(column).to_frame(0)
        return replace(self, header=[self.title(column)], cells=cells, values=values, faults={})

    def formats_of(self, column: int) -> pd.Series[str]:
        """By line: the currency that a workbook shows a number in."""
        found = {
            line: sign for (line, at), sign in self.currencies.items() if at == self.origins[column]
        }
        return pd.Series(found, dtype="str")

    def by_rows(self) -> Sheet:
        """All the cells in one column, row after row."""

        def flat(frame: pd.DataFrame) -> pd.DataFrame:
            return pd.DataFrame(
                {0: frame.to_numpy().ravel()}, frame.index.repeat(self.width), dtype=frame[0].dtype
            )

        values = None if self.values is None else flat(self.values)
        return replace(self, header=None, cells=flat(self.cells), values=values, faults={})

    def distinct(self) -> tuple[NDArray[np.intp], Sheet]:
        """By the first column: each row's number among those that differ, and the first of each."""
        return numbered(self.cells[0])[0], self.only(~self.cells[0].duplicated().to_numpy())

    def column(self, name: str | int, option: str) -> int:
        """The column that the user names, or numbers from 1."""
        name, names = str(name), self.header or []
        found = [at for at, title in enumerate(names) if title == name] or [
            at for at, key in enumerate(self.keys) if key and key == name_key(name)
        ]
        if len(found) == 1:
            return found[0]
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        cause = "several columns." if found else f"no column.{suggest(name, names)}"
        raise self.source.error(
            f"`{option}={name!r}` names {cause} Give a name or number of: {self.titles()}."
        )

    def needed(self, column: int) -> pd.Series[str]:
        """A column that the answer rests on, so that each of its values must be known."""
        if column in self.faults:
            raise self.source.error(self.faults[column])
        return self.cells[column]

    def error(self, row: int, message: str) -> InputError:
        """A row from another file has that file's name and line for its own line."""
        line = self.cells.index[row]
        place = line if isinstance(line, str) else f"{self.source.name}, {self.unit} {line}"
        return InputError(f"{place}: {message}")

    def tidied(self) -> Sheet:
        """Stripped, and without empty rows, repeats of the header or empty outer columns."""
        columns = [_stripped(self.cells[at]) for at in self.cells]
        filled = [(column != "").to_numpy() for column in columns]
        header = self.header and [re.sub(ESCAPED, r"\1", name) for name in self.header]
        kept = np.any([np.zeros(len(self.cells), bool), *filled], axis=0)
        if header and len(header) > 1:
            repeats = (cells == name for cells, name in zip(columns, header, strict=False))
            kept &= ~np.all(list(repeats), axis=0)
            first = "".join(cells.iloc[0] for cells in columns if len(cells))
            kept[:1] &= not re.fullmatch(RULE, first)
        used = [at for at, marks in enumerate(filled) if marks.any()] + list(self.faults)
        used += [at for at, name in enumerate(header or ()) if name]
        # With no header to name them, the columns count from the first that holds anything.
        places = range(0 if header else min(used, default=0), max(used, default=-1) + 1)

        def cut(frame: pd.DataFrame) -> pd.DataFrame:
            frame = frame.reindex(columns=places, fill_value="")
            return frame.set_axis(range(len(places)), axis=1)[kept]

        return replace(
            self,
            header=header and [*header, *[""] * len(places)][: len(places)],
            cells=cut(pd.DataFrame(dict(enumerate(columns)), self.cells.index)),
            values=None if self.values is None else cut(self.values),
            origins=[self.origins[at] for at in places] if self.origins else places,
            faults={at - places.start: fault for at, fault in self.faults.items()},
        )


def _stripped(cells: pd.Series[str]) -> pd.Series[str]:
    cells = cells.str.strip()
    if cells.str.startswith(("'", '="')).any():
        cells = cells.str.replace(ESCAPED, r"\1", regex=True)
        cells = cells.str.replace('^="([^"]*)"$', r"\1", regex=True)  # which keeps zeros in Excel
    return cells
