"""Which formulas' saved values an edit may have made wrong.

Those values are dropped: some spreadsheets show a saved value without computing it again.
"""

import re
from collections.abc import Mapping

from openpyxl.formula.tokenizer import Token, Tokenizer
from openpyxl.utils import coordinate_to_tuple, range_boundaries

from toolkit.files.rewriting.package import Element
from toolkit.files.rewriting.references import tab_and_area

AREA = re.compile(r"\$?[A-Z]{1,3}(\$?[0-9]+|(\$?[0-9]+)?:\$?[A-Z]{1,3}\$?[0-9]*)")
OWN_ROW = re.compile(r"\[#This Row\]|\[@")


def drop_stale_values(sheets: Mapping[str, Element], tab: str, changed_rows: set[int]) -> None:
    """Staleness spreads by whole columns, which errs on the side of dropping."""
    waiting = [
        (title.casefold(), formula.getparent(), _inputs(formula.text or "", title))
        for title, root in sheets.items()
        for formula in root.iterfind("{*}sheetData/{*}row/{*}c/{*}f")
    ]
    stale_columns: set[tuple[str, int]] = set()

    def has_changed(title: str, area: str, own_row: int) -> bool:
        if not AREA.fullmatch(area):  # a name, or a part of a table
            return not OWN_ROW.search(area) or own_row in changed_rows or bool(stale_columns)
        left, top, right, bottom = range_boundaries(area)
        if title == tab.casefold() and (not top or top != bottom or top in changed_rows):
            return True
        return any(t == title and (left or 0) <= at <= (right or 0) for t, at in stale_columns)

    before = None
    while before != len(stale_columns):
        before = len(stale_columns)
        for title, cell, inputs in waiting:
            row, column = coordinate_to_tuple(cell.get("r", "A1"))
            saved = cell.find("{*}v")
            if saved is not None and any(has_changed(*each, row) for each in inputs):
                cell.remove(saved)
                cell.attrib.pop("t", None)
                stale_columns.add((title, column))


def _inputs(formula: str, own_tab: str) -> list[tuple[str, str]]:
    ranges = (token for token in Tokenizer("=" + formula).items if token.subtype == Token.RANGE)
    places = (tab_and_area(token.value) for token in ranges)
    return [((tab or own_tab).casefold(), area) for tab, area in places]
