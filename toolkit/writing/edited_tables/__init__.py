"""A table's own file again, with some rows dropped or added and some cells changed. All else
stays."""

from toolkit.reading.tables.edits import Edits, NewCell
from toolkit.reading.tables.sheet import Sheet

__all__ = ["Edits", "NewCell", "keeps_form", "rewritten", "stale_cells"]

SEPARATORS = {".csv": ",;|", ".tsv": "\t", ".txt": "\t"}


def keeps_form(sheet: Sheet, suffix: str) -> bool:
    """Return whether a file with this ending is of the form that the table came in."""
    if sheet.separator is None or suffix not in SEPARATORS:
        return sheet.tab is not None and suffix in (".xlsx", ".xlsm")
    return suffix == sheet.source.suffix or sheet.separator in SEPARATORS[suffix]


def rewritten(sheet: Sheet, edits: Edits, suffix: str) -> bytes:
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
