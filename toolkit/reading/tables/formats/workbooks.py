"""An xlsx workbook's cells, as Excel shows them."""

import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field
from datetime import time, timedelta
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import openpyxl
import pandas as pd
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from toolkit.errors import TooLargeError
from toolkit.reading.file_formats import MAX_BYTES
from toolkit.reading.source import Source
from toolkit.reading.tables.layout.comments import Record
from toolkit.reading.tables.layout.headers import SAMPLE, IsHeader, count_title_lines, find_header
from toolkit.reading.tables.sheet import UNSAVED, Sheet
from toolkit.reading.tables.values.currencies import currency_in_format
from toolkit.results.cells import cell_text
from toolkit.type_names import CellValue
from toolkit.wording import listed

DIGITS = 15  # that Excel keeps of a number
NUMBERED_COLUMNS = 64  # beyond these an empty column is left out, so a stray cell costs nothing
FORMAT_PART = re.compile(r'[0#]|"[^"]*"|\\.|[-/ ()]')  # of a code such as 00000 or "E-"000
ESCAPED_CONTROL = re.compile("_x00([01][0-9A-F]|5F)_")

Place = tuple[int, int]  # a row from 1, and a column from 0


@dataclass
class Worksheet:
    """One worksheet, with only the cells that hold something.

    `rows` has the values by row and column. `shown` has the text of the numbers and times that a
    format changes, and `faults` says why a cell has no usable value.
    """

    rows: dict[int, dict[int, CellValue]] = field(default_factory=dict)
    shown: dict[Place, str] = field(default_factory=dict)
    faults: dict[Place, str] = field(default_factory=dict)
    currencies: dict[Place, str] = field(default_factory=dict)
    merged: dict[Place, int] = field(default_factory=dict)  # the row that its merged cell begins in
    merged_across: dict[Place, int] = field(default_factory=dict)  # the column that it begins in
    formula_columns: set[int] = field(default_factory=set)

    def columns(self) -> list[int]:
        """Return the indexes of the columns to read: all that hold something, and the empty ones
        before them, up to the last used column within `NUMBERED_COLUMNS`."""
        used = set().union(*self.rows.values())
        last = max((column for column in used if column <= NUMBERED_COLUMNS), default=0)
        return sorted(used.union(range(last)))

    def text(self, row: int, column: int) -> str:
        return self.shown.get((row, column)) or cell_text(self.rows[row].get(column))

    def records(self) -> list[Record]:
        """Return the first `SAMPLE` rows that are not empty, as text, for finding the header."""
        columns = self.columns()
        rows = ((row, [self.text(row, column).strip() for column in columns]) for row in self.rows)
        records = (Record(row, cells) for row, cells in rows if any(cells))
        return [record for record, _ in zip(records, range(SAMPLE), strict=False)]


_worksheets_by_source: WeakKeyDictionary[Source, dict[str, Worksheet]] = WeakKeyDictionary()


def read_workbook(source: Source, is_header: IsHeader, name: str | None, is_sample: bool) -> Sheet:
    """Return the sheet with that name, or else the visible one that has a fitting header."""
    if source not in _worksheets_by_source:  # recognising a file and reading it share one parse
        _worksheets_by_source[source] = _read_worksheets(source)
    tabs = _worksheets_by_source[source]
    if name is not None and name not in tabs:
        raise source.error(f"there is no sheet {name!r}. Give `sheet=` one of {listed([*tabs])}.")
    samples = {title: tab.records() for title, tab in tabs.items() if name in (None, title)}
    samples = {title: records for title, records in samples.items() if records}
    headers = {title: find_header(records, is_header) for title, records in samples.items()}
    if not (candidates := [title for title in headers if headers[title]] or list(headers)):
        raise source.error("the workbook is empty. Give one that holds a table.")
    if len(candidates) > 1 and not is_sample:
        raise source.error(f"several sheets could be meant: {listed(candidates)}. Give `sheet=`.")
    title = candidates[0]
    tab, header = tabs[title], headers[title]
    text = "\n".join("\t".join(record.cells) for record in samples[title])
    header_row = header.line if header else count_title_lines(samples[title], text)
    rows, columns = [row for row in tab.rows if row > header_row], tab.columns()
    values = {at: [tab.rows[row].get(column) for row in rows] for at, column in enumerate(columns)}
    cells = {at: [tab.text(row, column) for row in rows] for at, column in enumerate(columns)}
    faults: dict[int, str] = {}
    # Each column reports one fault, and a formula with no saved value comes before any error.
    for (row, column), fault in sorted(tab.faults.items(), key=lambda item: item[1] != UNSAVED):
        if row > header_row:
            cell = f"{get_column_letter(column + 1)}{row}"
            faults.setdefault(columns.index(column), f"cell {cell} holds {fault}.")
    return Sheet(
        source,
        _with_merged_names(tab, header, rows) if header else None,
        pd.DataFrame(cells, rows, dtype="str"),
        values=pd.DataFrame(values, rows, dtype=object),
        unit="row",
        above=[" ".join(record.filled) for record in samples[title] if record.line <= header_row],
        tab=title,
        has_other_tabs=sum(bool(other.rows) for other in tabs.values()) > 1,
        origins=columns,
        faults=faults,
        currencies=tab.currencies,
        merged=tab.merged,
        formula_columns=tab.formula_columns,
    )


def _with_merged_names(tab: Worksheet, header: Record, rows: list[int]) -> list[str]:
    """Return the header's titles. One in a cell that is merged across several columns is
    repeated for each of them that holds data."""
    names = dict(zip(tab.columns(), header.cells, strict=True))
    for (row, column), first_column in tab.merged_across.items():
        if row == header.line and any(column in tab.rows[data_row] for data_row in rows):
            names[column] = names.get(first_column, "")
    return list(names.values())


def _read_worksheets(source: Source) -> dict[str, Worksheet]:
    """Return the workbook's visible worksheets by title. Refuse one that is damaged, or that
    would unpack to too much."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        if sum(part.file_size for part in archive.infolist()) <= 5 * MAX_BYTES:
            uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            with warnings.catch_warnings(action="ignore"):  # about features that are not read
                book = openpyxl.load_workbook(io.BytesIO(source.data), True, data_only=True)
                visible = [tab for tab in book.worksheets if tab.sheet_state == "visible"]
                return {tab.title: _read_worksheet(book, tab, uncalculated) for tab in visible}
    except Exception as error:  # a damaged archive fails in a great many ways
        raise source.error(f"this is not a sound xlsx workbook ({error}). Save it again.") from None
    raise TooLargeError(f"{source.name}: the workbook unpacks to over 1 GB. Save it as CSV.")


class _Parser(WorkSheetParser):
    """openpyxl's public readers tell of merged cells only with the whole book in memory, and of
    either a formula or its value. Its parser has all three in one pass."""

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        cell["has_formula"] = element.find(FORMULA_TAG) is not None
        # A formula that gave empty text has the type `str`, and so does not lack its value.
        cell["needs_saved_value"] = cell["has_formula"] and element.get("t") != "str"
        return cell


def _read_worksheet(book: Any, sheet: Any, uncalculated: bool) -> Worksheet:
    """Read every filled cell of one of openpyxl's worksheets: its value, how it is shown, its
    currency, and any fault. `uncalculated` means that the workbook asks to be recalculated when
    it is opened, so its formulas' saved values may be mere placeholders."""

    @cache
    def number_format(style: int) -> str:
        return ReadOnlyCell(sheet, 1, 1, None, style_id=style).number_format or ""

    currency = cache(lambda style: currency_in_format(number_format(style)))
    tab = Worksheet()
    formulas = {}  # the saved value of each formula, by place
    formats = book._date_formats, book._timedelta_formats
    with sheet._get_source() as stream:
        parser = _Parser(stream, sheet._shared_strings, True, book.epoch, *formats)
        for row, cells in parser.parse():
            for cell in cells:
                place, value = (row, cell["column"] - 1), _normalize_value(cell["value"])
                if cell["has_formula"]:
                    tab.formula_columns.add(place[1])
                if cell["needs_saved_value"]:
                    formulas[place] = value
                elif value is None:
                    continue
                tab.rows.setdefault(row, {})[place[1]] = value
                if cell["data_type"] == "e":
                    tab.faults[place] = f"the error {value}. Correct it, or type the value"
                elif type(value) is int and (
                    text := _format_integer(value, number_format(cell["style_id"]))
                ):
                    tab.shown[place] = text
                elif isinstance(value, time | timedelta):
                    tab.shown[place] = _format_time(value, number_format(cell["style_id"]))
                if type(value) in (int, float) and (sign := currency(cell["style_id"])):
                    tab.currencies[place] = sign
    # Some libraries save 0 for every formula, and leave the work to the spreadsheet.
    placeholders = uncalculated and not any(formulas.values())
    tab.faults |= {at: UNSAVED for at, value in formulas.items() if value is None or placeholders}
    if parser.merged_cells:
        for merged in parser.merged_cells.mergeCell:
            left = merged.min_col - 1
            _fill_down(tab, merged.min_row, merged.max_row, left)
            across = range(left + 1, min(merged.max_col, left + NUMBERED_COLUMNS))
            tab.merged_across |= {(merged.min_row, column): left for column in across}
    return tab


def _normalize_value(value: CellValue) -> CellValue:
    """Round a float to the digits that Excel keeps, and decode escapes such as `_x000D_`."""
    if isinstance(value, float):
        value = float(f"{value:.{DIGITS}g}")
        return int(value) if value.is_integer() else value
    if isinstance(value, str) and "_x" in value:
        return ESCAPED_CONTROL.sub(lambda found: unescape(found[0]), value)
    return value


def _format_integer(number: int, number_format: str) -> str | None:
    """Return a whole number's text, where that is not its plain digits: 7 as `00007`."""
    if abs(number) >= 10**DIGITS:
        return f"{number:.{DIGITS - 1}E}"
    parts = FORMAT_PART.findall(number_format)
    if number < 0 or "0" not in parts or "".join(parts) != number_format:
        return None
    digits = list(str(number))
    # Fill the placeholders from the right. The leftmost takes all the digits that remain.
    leftmost = min(index for index, part in enumerate(parts) if part in ("0", "#"))
    for index, part in reversed(list(enumerate(parts))):
        if part in ("0", "#"):
            parts[index] = "".join(digits) if index == leftmost else "".join(digits[-1:])
            parts[index] = parts[index] or part.strip("#")
            del digits[-1:]
        else:
            parts[index] = part.strip('"').removeprefix("\\")
    return "".join(parts)


def _format_time(value: time | timedelta, number_format: str) -> str:
    """Return a time's text. It has no seconds where the format shows none and it has none."""
    text = cell_text(value)
    return text if "s" in number_format.lower() else text.removesuffix(":00")


def _fill_down(tab: Worksheet, first_row: int, last_row: int, column: int) -> None:
    """Put a merged cell's value in each row that it spans."""
    if column not in tab.rows.get(first_row, ()):
        return
    for row in range(first_row + 1, min(last_row, next(reversed(tab.rows))) + 1):
        if row in tab.rows:
            tab.rows[row][column] = tab.rows[first_row][column]
            tab.merged[first_row, column] = tab.merged[row, column] = first_row
            if (first_row, column) in tab.shown:
                tab.shown[row, column] = tab.shown[first_row, column]
