"""Rewrites a table's own file with some rows dropped or added and some cells changed. All else in
the file stays as it is."""

from toolkit.reading.tables.edits import Edits
from toolkit.reading.tables.sheet import Sheet

SEPARATORS = {".csv": ",;|", ".tsv": "\t", ".txt": "\t"}


def is_same_format(sheet: Sheet, suffix: str) -> bool:
    """Return whether a file with this ending has the format that the table came in, so that its own
    file can be edited."""
    if sheet.separator is None or suffix not in SEPARATORS:
        return sheet.tab is not None and suffix in (".xlsx", ".xlsm")
    return suffix == sheet.source.suffix or sheet.separator in SEPARATORS[suffix]


def rewritten_file(sheet: Sheet, edits: Edits, suffix: str) -> bytes:
    """Return the bytes of the sheet's file with the edits made: delimited text in its own
    encoding, or a workbook, whose type must suit the ending `suffix`."""
    if sheet.tab is None:
        from toolkit.writing.edited_tables.text import rewritten_text

        return sheet.source.encode(rewritten_text(sheet, edits))
    from toolkit.writing.edited_tables.workbook import EditedWorkbook

    return EditedWorkbook(sheet, edits).saved(suffix)


def stale_cells(sheet: Sheet, edits: Edits) -> set[tuple[int, int]]:
    """Return the row and column of each cell whose formula has another value after the edits."""
    if not sheet.formula_columns:
        return set()
    from toolkit.writing.edited_tables.workbook import EditedWorkbook

    return EditedWorkbook(sheet, edits).stale_cells()
