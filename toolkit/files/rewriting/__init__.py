"""A table's own file again, with some rows dropped or added and some cells changed. All else
stays."""

from toolkit.files.rewriting.edits import Edits, NewCell
from toolkit.files.sheet import Sheet

__all__ = ["Edits", "NewCell", "keeps_form", "rewritten"]

SEPARATORS = {".csv": ",;|", ".tsv": "\t", ".txt": "\t"}


def keeps_form(sheet: Sheet, suffix: str) -> bool:
    """Whether a file with this ending is of the form that the table came in."""
    if sheet.separator is None or suffix not in SEPARATORS:
        return sheet.tab is not None and suffix == ".xlsx"
    return suffix == sheet.source.suffix or sheet.separator in SEPARATORS[suffix]


def rewritten(sheet: Sheet, edits: Edits) -> bytes:
    if sheet.tab is None:
        from toolkit.files.rewriting.text import rewritten_text

        return sheet.source.encode(rewritten_text(sheet, edits))
    from toolkit.files.rewriting.workbook import rewritten_workbook

    return rewritten_workbook(sheet, edits)
