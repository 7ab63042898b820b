"""Writing rows as a new xlsx workbook."""

import errno
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import gettempdir

import openpyxl
from lxml.etree import SerialisationError
from openpyxl.cell import WriteOnlyCell

from toolkit.errors import TooLargeError
from toolkit.results.cells import workbook_text

MAX_ROWS, MAX_TEXT = 1_048_576, 32_767  # a sheet's own limits


def write_workbook(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write the rows as a workbook of one sheet. It is built in memory, and then written to
    `path`. A failure of openpyxl's temporary file, as on a full disk, is raised as an `OSError`."""
    # An archive on the disk that fails once fails again when it is collected, with a traceback.
    archive = io.BytesIO()
    try:
        _save(rows, archive)
    except SerialisationError as error:  # as lxml reports a failed write of the sheet's own draft
        code = getattr(errno, str(error).removeprefix("IO_"), errno.EIO)
        raise OSError(code, f"{os.strerror(code)}, in {gettempdir()}") from None
    path.write_bytes(archive.getvalue())


def _save(rows: Iterable[Sequence[object]], archive: io.BytesIO) -> None:
    """Stream the rows through openpyxl into `archive`."""
    book = openpyxl.Workbook(write_only=True)
    worksheet = book.create_sheet()

    def as_text(value: str) -> object:
        """Return a cell that holds the value as text, even if it begins with `=`."""
        if len(value) > MAX_TEXT:
            raise TooLargeError(
                f"a cell of {len(value):,} characters passes a sheet's limit of {MAX_TEXT:,}. "
                "Write CSV, JSON or Parquet instead."
            )
        cell = WriteOnlyCell(worksheet, workbook_text(value))
        cell.data_type = "s"  # never a formula
        return cell

    try:
        for row in rows:
            worksheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    finally:
        book.save(archive)  # also closes and removes openpyxl's own temporary file
