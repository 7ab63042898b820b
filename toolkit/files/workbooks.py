"""Reading and writing xlsx workbooks."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from toolkit.errors import TooLargeError
from toolkit.files.cells import xml_text
from toolkit.files.source import MAX_BYTES, Source

MAX_ROWS, MAX_TEXT = 1_048_576, 32_767  # a sheet's own limits

Tab = list[tuple[int, Sequence[Any]]]


def read_workbook(source: Source, rows: int | None) -> dict[str, Tab]:
    """Each visible sheet's rows that hold anything, with their numbers."""
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(source.data)).infolist()
        if sum(part.file_size for part in parts) <= 5 * MAX_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                book = openpyxl.load_workbook(io.BytesIO(source.data), True, data_only=True)
                return {
                    t.title: _rows(t, rows) for t in book.worksheets if t.sheet_state == "visible"
                }
    except Exception as error:  # a damaged archive fails in a great many ways
        raise source.error(f"this is not a sound xlsx workbook ({error}). Save it again.") from None
    raise TooLargeError(f"{source.name}: the workbook unpacks to over 1 GB. Save it as CSV.")


def _rows(tab: Any, rows: int | None) -> Tab:
    tab.reset_dimensions()  # some programs state a wrong size
    numbered = enumerate(tab.iter_rows(max_row=rows, values_only=True), 1)
    return [(number, row) for number, row in numbered if any(cell is not None for cell in row)]


def write_workbook(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    tab = book.create_sheet()

    def as_text(value: str) -> Any:
        if len(value) > MAX_TEXT:
            raise TooLargeError(
                f"a cell of {len(value):,} characters passes a sheet's limit of {MAX_TEXT:,}. "
                "Write CSV, JSON or Parquet instead."
            )
        cell = WriteOnlyCell(tab, xml_text(value))
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for row in rows:
            tab.append([as_text(value) if isinstance(value, str) else value for value in row])
    finally:
        book.save(path)  # also closes and removes openpyxl's own temporary file
