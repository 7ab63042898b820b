"""The one table reader: CSV and its relatives, xlsx, JSON records and DataFrames, all as text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from toolkit.errors import InputError, suggest
from toolkit.files.cells import ESCAPED, cell_text
from toolkit.files.delimited import read_delimited
from toolkit.files.headers import SAMPLE, IsHeader, find_header, name_key, table_top
from toolkit.files.source import Source
from toolkit.files.workbooks import read_workbook
from toolkit.wording import listed


def numbered(cells: pd.Series[str]) -> tuple[NDArray[np.intp], list[str]]:
    """Each cell's number among the distinct ones, and those in order of appearance."""
    numbers, distinct = cells.factorize()
    return numbers, np.asarray(distinct).tolist()


@dataclass(frozen=True, eq=False)
class Sheet:
    """`cells` is stripped text in columns 0, 1, 2..., indexed by line, with no empty rows.

    `values` holds the same rows with their own types, where the file has types.
    """

    source: Source
    header: list[str] | None
    cells: pd.DataFrame
    separator: str | None = None
    values: pd.DataFrame | None = field(default=None, repr=False)
    unit: str = "line"

    @property
    def width(self) -> int:
        return len(self.cells.columns)

    @property
    def keys(self) -> list[str]:
        return [name_key(name) for name in self.header or ()]

    @property
    def first_row(self) -> list[str]:
        return list(self.cells.iloc[0]) if len(self.cells) else []

    def title(self, column: int) -> str:
        return (self.header and self.header[column]) or f"column {column + 1}"

    def titles(self) -> str:
        return listed([self.title(column) for column in range(self.width)], most=40)

    def with_first_row_as_header(self) -> Sheet:
        return replace(self.only(np.arange(len(self.cells)) > 0), header=self.first_row)

    def only(self, rows: NDArray[np.bool_]) -> Sheet:
        values = None if self.values is None else self.values[rows]
        return replace(self, cells=self.cells[rows], values=values)

    def column(self, name: str | int, flag: str) -> int:
        """The column that the user names, or numbers from 1."""
        name, names = str(name), self.header or []
        found = [at for at, title in enumerate(names) if title == name] or [
            at for at, key in enumerate(self.keys) if key and key == name_key(name)
        ]
        if len(found) == 1:
            return found[0]
        if name in map(str, range(1, self.width + 1)):
            return int(name) - 1
        raise self.source.error(
            f"{flag} {name} names {'several columns' if found else 'no column'}."
            f"{suggest(name, names) * (not found)} Give a name or number of: {self.titles()}."
        )

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.source.name}, {self.unit} {self.cells.index[row]}: {message}")


def read_sheet(
    source: Source | pd.DataFrame,
    is_header: IsHeader,
    *,
    sheet: str | None = None,
    rows: int | None = None,
    one_column: bool = False,
) -> Sheet:
    """Read a table, or about its first `rows` rows. Its header is the first row that
    `is_header` accepts, given the cells as `name_key` spells them; it need not have one."""
    if isinstance(source, pd.DataFrame):
        named = not isinstance(source.columns, pd.RangeIndex)
        header = [str(name) for name in source.columns] if named else None
        # As objects, 32-bit floats would gain digits that they never had.
        source = source.apply(
            lambda cells: cells.astype(str).astype(float) if cells.dtype == "float32" else cells
        )
        return _typed(Source("DataFrame", b""), header, source, range(1, len(source) + 1), "row")
    if not isinstance(source, Source):
        raise InputError(f"a {type(source).__name__} is no table. Give a file or a DataFrame.")
    if source.is_workbook:
        return _from_workbook(source, is_header, sheet, rows)
    if sheet is not None:
        raise source.error("--sheet applies only to an xlsx workbook. Leave it out.")
    if source.suffix in (".json", ".jsonl") or re.match(r'\s*(\[\s*)?\{\s*"', source.text):
        return _from_json(source)
    return _tidy(Sheet(source, *read_delimited(source, is_header, rows, one_column)))


def _from_workbook(
    source: Source, is_header: IsHeader, name: str | None, rows: int | None
) -> Sheet:
    tabs = read_workbook(source, rows)
    if name is not None and name not in tabs:
        raise source.error(f"there is no sheet {name!r}. Give --sheet one of {listed([*tabs])}.")
    samples = {
        title: [(line, [cell_text(value).strip() for value in row]) for line, row in tab[:SAMPLE]]
        for title, tab in tabs.items()
        if tab and name in (None, title)
    }
    fitting = [title for title in samples if find_header(samples[title], is_header)]
    if not (choices := fitting or list(samples)):
        raise source.error("the workbook is empty. Give one that holds a table.")
    if len(choices) > 1 and rows is None:
        raise source.error(f"several sheets could be meant: {listed(choices)}. Give --sheet.")
    records = samples[choices[0]]
    text = "\n".join("\t".join(cells) for _, cells in records)
    header, skipped = table_top(records, is_header, text, all(len(c) == 1 for _, c in records))
    body = {line: row for line, row in tabs[choices[0]] if line > skipped}
    columns = dict(enumerate(zip_longest(*body.values())))
    return _typed(source, header, pd.DataFrame(columns, dtype=object), body, "row")


def _from_json(source: Source) -> Sheet:
    text = source.text
    if re.match(r"\s*\{.*\}\s*\n\s*\{", text):  # one record to a line
        text = "[" + re.sub(r"\}(\s*\n\s*)\{", r"},\1{", text) + "]"
    try:
        records = json.loads(text, parse_float=_exact)
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise source.error(f"this is not valid JSON: {cause}. Correct it.", line) from None
    if isinstance(records, dict):
        lists = [value for value in records.values() if isinstance(value, list)]
        records = lists[0] if len(lists) == 1 else None
    if not isinstance(records, list) or not all(isinstance(each, dict) for each in records):
        raise source.error('expected a list of records, such as [{"id": 1, "manager": null}].')
    header = list(dict.fromkeys(key for record in records for key in record))
    values = pd.DataFrame([[record.get(key) for key in header] for record in records], dtype=object)
    return _typed(source, header, values, range(1, len(records) + 1), "record")


def _exact(number: str) -> float | Decimal | str:
    """A float where that loses nothing. An absurd exponent stays text, to be refused as a cost."""
    if re.search("[eE][-+]?[0-9]{4}", number):
        return number
    exact, near = Decimal(number), float(number)
    return near if Decimal(repr(near)) == exact else exact


def _typed(
    source: Source, header: list[str] | None, values: pd.DataFrame, lines: Iterable[int], unit: str
) -> Sheet:
    values = values.set_axis(list(lines)).set_axis(range(len(values.columns)), axis=1)
    values = values.astype(object).where(values.notna(), None)
    text = {at: pd.array([*map(cell_text, values[at])], dtype="str") for at in values}
    return _tidy(Sheet(source, header, pd.DataFrame(text, values.index), None, values, unit))


def _tidy(sheet: Sheet) -> Sheet:
    """Strip the cells, and drop empty rows, repeats of the header and empty outer columns."""
    columns = [_stripped(sheet.cells[at]) for at in sheet.cells]
    filled = [(column != "").to_numpy() for column in columns]
    header = sheet.header and [re.sub(ESCAPED, r"\1", name) for name in sheet.header]
    kept = np.any([np.zeros(len(sheet.cells), bool), *filled], axis=0)
    if header and len(header) > 1:
        kept &= ~np.all([cells == name for cells, name in zip(columns, header, strict=False)], 0)
    named = [bool(name) for name in header or ()]
    width = max(_last_true(named), _last_true([marks.any() for marks in filled]))
    # With no header to name them, the columns count from the first that holds anything.
    first = 0 if header else next((at for at, marks in enumerate(filled) if marks.any()), 0)

    def used(frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.reindex(columns=range(first, width), fill_value="")
        return frame.set_axis(range(width - first), axis=1)[kept]

    return replace(
        sheet,
        header=header and [*header, *[""] * width][:width],
        cells=used(pd.DataFrame(dict(enumerate(columns)), sheet.cells.index)),
        values=None if sheet.values is None else used(sheet.values),
    )


def _last_true(flags: Sequence[Any]) -> int:
    return max((at + 1 for at, flag in enumerate(flags) if flag), default=0)


def _stripped(cells: pd.Series[str]) -> pd.Series[str]:
    cells = cells.str.strip()
    return (
        cells.str.replace(ESCAPED, r"\1", regex=True) if cells.str.startswith("'").any() else cells
    )
