"""A table as text, whatever it was read from.

A column's *key* is its title with no case, punctuation or unit. Its *origin* is its index in the
file, before empty columns were dropped.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from toolkit.errors import InputError, suggest
from toolkit.model.origin import Choices
from toolkit.notes import note
from toolkit.reading.source import Source
from toolkit.reading.tables.keys import keys_of, name_key
from toolkit.results.cells import ESCAPED, cell_text
from toolkit.type_names import CellValue
from toolkit.wording import listed

UNSAVED = "a formula with no saved value. Open the workbook in a spreadsheet, and save it"
NO_VALUE = ("", "NULL", "null", "NaN", "nan", "\\N")
MOST_SAMPLED = 12  # columns in a message
RULE = r"[-+=:|]{3,}"  # under a header, as databases and Markdown print it


def are_plain_numbers(cells: pd.Series[str]) -> bool:
    """Return whether all are whole numbers of 64 bits, with no sign and no zeros in front.

    Ids often are. They then have no other spelling to look for, and are quicker to compare.
    """
    texts = pa.array(cells, pa.large_string())
    if not pc.all(pc.ascii_is_decimal(texts), skip_nulls=False).as_py():
        return False
    lengths = np.asarray(pc.binary_length(texts))
    return bool(
        lengths.max() <= 18 and (lengths[np.asarray(pc.starts_with(texts, "0"))] == 1).all()
    )


def as_plain_numbers(cells: pd.Series[str]) -> NDArray[np.int64] | None:
    """Return the cells as integers, or None unless they all are plain numbers."""
    return np.asarray(pa.array(cells).cast(pa.int64())) if are_plain_numbers(cells) else None


def factorize_cells(cells: pd.Series[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Factorize a column: return a code for each cell, and the distinct cells in order of
    appearance. So b, a, b gives `[0, 1, 0]` and `["b", "a"]`."""
    if (integers := as_plain_numbers(cells)) is not None:
        # By default its table has room for every cell, and so misses the processor's cache.
        codes, values = pd.factorize(integers, size_hint=1000)
        return codes, np.asarray(pa.array(values).cast(pa.large_string())).tolist()
    codes, distinct = cells.factorize()
    return codes, np.asarray(distinct).tolist()


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table of text, with its header and all that is needed to trace a cell to its file.

    `cells` is stripped text in columns 0, 1, 2..., with no empty rows. Its index is the line in the
    file, whereas a *row* is a position in `cells`, from 0.
    """

    source: Source
    header: list[str] | None
    cells: pd.DataFrame
    separator: str | None = None
    values: pd.DataFrame | None = field(default=None, repr=False)  # where the file has types
    unit: str = "line"  # what a message calls a row
    decimal: str | None = None  # the decimal mark, where the user or the format has said it
    marks: str | None = None  # or else those that its amounts show; None until they are looked at
    short_lines: Collection[int] = ()  # the rows that ended early, and were filled with blanks
    above: Sequence[str] = ()  # the lines before the rows: titles, comments and the header
    tab: str | None = None  # a workbook's sheet
    has_other_tabs: bool = False  # that are visible, and not empty
    origins: Sequence[int] = ()  # each column's place in the file, from 0
    faults: Mapping[int, str] = field(default_factory=dict)  # by column: why a cell is unusable
    currencies: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by line and origin
    merged: Mapping[tuple[int, int], int] = field(default_factory=dict)  # likewise: its first line
    formula_columns: Collection[int] = ()  # by origin
    ends_of: Callable[[int], Sequence[str]] | None = None  # the two nodes of an edge, by its line
    other_titles: Mapping[int, Sequence[str]] = field(default_factory=dict)  # that options may use
    edited_in: Mapping[int, str] = field(default_factory=dict)  # by line: where it was changed

    @classmethod
    def of_values(
        cls, source: Source, header: list[str] | None, values: pd.DataFrame, unit: str
    ) -> Sheet:
        """Make a sheet of cells that have types, in rows that count from 1."""
        values = values.set_axis(range(1, len(values) + 1)).set_axis(range(values.shape[1]), axis=1)
        values = values.astype(object).where(values.notna(), None)
        text = {
            column: pd.array([*map(cell_text, values[column])], dtype="str") for column in values
        }
        return cls(source, header, pd.DataFrame(text, values.index), None, values, unit)

    @property
    def width(self) -> int:
        return len(self.cells.columns)

    @cached_property
    def keys(self) -> list[str]:
        """Each column's key, which is empty if it has no title."""
        return keys_of(self.header or [""] * self.width)

    @property
    def first_row(self) -> list[str]:
        return list(self.cells.iloc[0]) if len(self.cells) else []

    @property
    def comments(self) -> str:
        """The lines above the header, or above the rows if there is none, in lower case."""
        return "\n".join(self.above[: -1 if self.header else None]).lower()

    @property
    def choices(self) -> Choices:
        """How the table was read: the worksheet, separator and decimal mark, as options that
        would read it so again. If the workbook has several worksheets, results show which was
        read."""
        decimal = self.marks if self.marks in (".", ",") else None
        settled = {"sheet": self.tab, "separator": self.separator, "decimal": decimal}
        options = {name: value for name, value in settled.items() if value}
        return Choices({"sheet": self.tab} if self.has_other_tabs else {}, options)

    def note_choices(self) -> None:
        """Tell the user which of several worksheets was read, where no result's heading will."""
        if self.has_other_tabs:
            note(f"{self.source.name}: the sheet {self.tab} was read.")

    def title(self, column: int) -> str:
        """Return a column's title, or a name such as `column 3` if it has none."""
        return (self.header[column] if self.header else "") or f"column {column + 1}"

    def has_values(self, column: int) -> bool:
        """Return whether any cell is neither empty nor a mark such as NULL. A faulty one counts."""
        return column in self.faults or not self.cells[column].isin(NO_VALUE).all()

    def texts(self, column: int) -> pd.Series[str]:
        """Return the cells that are text in the file, unlike a workbook's own numbers."""
        if self.values is None:
            return self.cells[column]
        return self.cells[column][
            [isinstance(value, str) for value in self.values[column].tolist()]
        ]

    def require_full_rows(self) -> None:
        """Refuse a short row of a matrix, since any one of its cells may be the one left out."""
        self.refuse_rows(
            self.cells.index.isin(self.short_lines),
            "this row is short, so its cells may stand in the wrong columns. "
            "Give it a cell for each column, even an empty one.",
        )

    def option_for(self, column: int) -> str:
        """Return how an option names this column: by its title if that is unique, or else by its
        number from 1."""
        is_unique = (
            self.header and self.header[column] and self.header.count(self.title(column)) == 1
        )
        return self.title(column) if is_unique else str(column + 1)

    def titles(self, columns: Iterable[int] | None = None) -> str:
        """List the titles of some columns, or of all, for a message."""
        return listed([*map(self.title, range(self.width) if columns is None else columns)], 25)

    def describe_columns(self, columns: Sequence[int], gap: str = ", ") -> str:
        """List some columns, and the first values of each: `km or toll (km: 4, 2; toll: 0, 1)`."""
        shown = columns[:MOST_SAMPLED]
        samples = []
        for column in shown:
            values = [value[:20] for value in self.cells[column].head(50).unique() if value]
            samples.append(f"{self.title(column)}: {', '.join(values[:2]) or 'empty'}")
        more = f" and {len(columns) - len(shown):,} more" if len(columns) > len(shown) else ""
        return f"{gap.join(map(self.title, shown))}{more} ({'; '.join(samples)})"

    def with_first_row_as_header(self) -> Sheet:
        return replace(self.without_first_row(), header=self.first_row)

    def without_first_row(self) -> Sheet:
        return self.only(np.arange(len(self.cells)) > 0)

    def only(self, mask: NDArray[np.bool_]) -> Sheet:
        """Return the sheet with only the rows for which the mask is true."""
        values = None if self.values is None else self.values[mask]
        return replace(self, cells=self.cells[mask], values=values)

    def single_column(self, column: int) -> Sheet:
        """Return a sheet that has only this column, as its column 0. Refuse a faulty cell in it."""
        values = None if self.values is None else self.values[[column]].set_axis([0], axis=1)
        cells = self.checked_cells(column).to_frame(0)
        return replace(self, header=[self.title(column)], cells=cells, values=values, faults={})

    def currency_formats(self, column: int) -> pd.Series[str]:
        """Return the currency that a workbook shows a number in, by its line."""
        signs = {
            line: sign
            for (line, origin), sign in self.currencies.items()
            if origin == self.origins[column]
        }
        return pd.Series(signs, dtype="str")

    def merged_cell_starts(self, column: int) -> pd.Series[int]:
        """Return, for each line of a merged cell, the line on which that cell begins."""
        first_lines = {
            line: first
            for (line, origin), first in self.merged.items()
            if origin == self.origins[column]
        }
        firsts: pd.Series[CellValue] = pd.Series(first_lines, dtype=int)
        return firsts[firsts.index.isin(self.cells.index)]

    def flattened(self) -> Sheet:
        """Return all the cells in one column, row after row."""

        def flat(frame: pd.DataFrame) -> pd.DataFrame:
            return pd.DataFrame(
                {0: frame.to_numpy().ravel()}, frame.index.repeat(self.width), dtype=frame[0].dtype
            )

        values = None if self.values is None else flat(self.values)
        return replace(self, header=None, cells=flat(self.cells), values=values, faults={})

    def distinct(self) -> tuple[NDArray[np.intp], Sheet]:
        """Factorize the first column: return a code for each row, and a sheet with the first row
        that has each code."""
        return factorize_cells(self.cells[0])[0], self.only(~self.cells[0].duplicated().to_numpy())

    def column(self, name: str | int, option: str) -> int:
        """Return the index of the column that the user gave as `option=name`. The name is tried
        as an exact title, as a key, as one of `other_titles`, and last as a number from 1."""
        name, names = str(name), self.header or []
        matches = [column for column, title in enumerate(names) if title == name] or [
            column for column, key in enumerate(self.keys) if key and key == name_key(name)
        ]
        matches = matches or [
            column
            for column, parts in self.other_titles.items()
            if name_key(name) in keys_of(parts)
        ]
        if len(matches) == 1:
            return matches[0]
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        if not self.width:
            raise self.source.error(
                f"`{option}={name!r}` names an attribute, and the edges have none. Leave it out."
            )
        cause = (
            f"several columns: {self.titles(matches)}."
            if matches
            else f"no column.{suggest(name, names)}"
        )
        raise self.source.error(
            f"`{option}={name!r}` names {cause} Give a name or number of: {self.titles()}."
        )

    def columns(self, names: str | int | Iterable[str | int] | None, option: str) -> list[int]:
        """Return the columns that the user lists: in a list, between commas, or as `all`."""
        columns: list[int] = []
        for name in map(str, [names] if isinstance(names, str | int) else names or ()):
            if name in (self.header or ()) or name_key(name) in filter(None, self.keys):
                columns.append(self.column(name, option))
            elif name.lower() == "all":
                columns += range(self.width)
            else:
                columns += [self.column(part.strip(), option) for part in name.split(",")]
        return list(dict.fromkeys(columns))

    def checked_cells(self, column: int) -> pd.Series[str]:
        """Return a column's cells, or raise an error if one of them has no usable value."""
        if column in self.faults:
            raise self.source.error(self.faults[column])
        return self.cells[column]

    def error(self, row: int, message: str) -> InputError:
        """Return an error about a row, with its file and line. For a row that another file
        changed, it names that file and line instead."""
        line = self.cells.index[row]
        line = self.edited_in.get(line, line)
        place = line if isinstance(line, str) else f"{self.source.name}, {self.unit} {line}"
        if self.ends_of:
            place += " (from {} to {})".format(*self.ends_of(int(line)))
        return InputError(f"{place}: {message}")

    def refuse_rows(self, mask: ArrayLike, message: str) -> None:
        """Raise an error about the first row for which the mask is true, if there is one."""
        if len(rows := np.flatnonzero(mask)):
            raise self.error(int(rows[0]), message)

    def tidied(self) -> Sheet:
        """Return the sheet stripped, and without empty rows, repeats of the header or empty outer
        columns."""
        columns = [_stripped(self.cells[at]) for at in self.cells]
        filled = [(column != "").to_numpy() for column in columns]
        header = self.header and [re.sub(ESCAPED, r"\1", name) for name in self.header]
        # Keep the rows that hold anything, other than the header again, or a rule such as `-----`
        # just below it.
        is_kept = np.any([np.zeros(len(self.cells), bool), *filled], axis=0)
        if header and len(header) > 1:
            repeats = (cells == name for cells, name in zip(columns, header, strict=False))
            is_kept &= ~np.all(list(repeats), axis=0)
            first_row_text = "".join(cells.iloc[0] for cells in columns if len(cells))
            is_kept[:1] &= not re.fullmatch(RULE, first_row_text)
        # Keep the columns up to the last that has a value, a fault or a title.
        used = [at for at, is_filled in enumerate(filled) if is_filled.any()] + list(self.faults)
        used += [at for at, name in enumerate(header or ()) if name]
        # With no header to name them, the columns count from the first that holds anything.
        kept_columns = range(0 if header else min(used, default=0), max(used, default=-1) + 1)

        def trimmed(frame: pd.DataFrame) -> pd.DataFrame:
            frame = frame.reindex(columns=kept_columns, fill_value="")
            return frame.set_axis(range(len(kept_columns)), axis=1)[is_kept]

        return replace(
            self,
            header=header and [*header, *[""] * len(kept_columns)][: len(kept_columns)],
            cells=trimmed(pd.DataFrame(dict(enumerate(columns)), self.cells.index)),
            values=None if self.values is None else trimmed(self.values),
            origins=[self.origins[at] for at in kept_columns] if self.origins else kept_columns,
            faults={at - kept_columns.start: fault for at, fault in self.faults.items()},
        )


def _stripped(cells: pd.Series[str]) -> pd.Series[str]:
    """Strip spaces, and undo the guards that keep a spreadsheet from changing a cell: `="007"`
    becomes `007`, and an escaping apostrophe is dropped."""
    cells = cells.str.strip()
    if cells.str.startswith(("'", '="')).any():
        cells = cells.str.replace('^="([^"]*)"$', r"\1", regex=True)  # which keeps zeros in Excel
        cells = cells.str.replace(ESCAPED, r"\1", regex=True)
    return cells
