"""Writing rows as a new xlsx workbook."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell

from toolkit.errors import TooLargeError
from toolkit.files.cells import workbook_text

MAX_ROWS, MAX_TEXT = 1_048_576, 32_767  # a sheet's own limits


def write_workbook(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    book = openpyxl.Workbook(write_only=True)
    tab = book.create_sheet()

    def as_text(value: str) -> Any:
        if len(value) > MAX_TEXT:
            raise TooLargeError(
                f"a cell of {len(value):,} characters passes a sheet's limit of {MAX_TEXT:,}. "
                "Write CSV, JSON or Parquet instead."
            )
        cell = WriteOnlyCell(tab, workbook_text(value))
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for row in rows:
            tab.append([as_text(value) if isinstance(value, str) else value for value in row])
    finally:
        book.save(path)  # also closes and removes openpyxl's own temporary file
