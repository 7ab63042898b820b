"""Names in cells: the ways to spell one, and what a spreadsheet does to them."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

import pandas as pd

from toolkit.reading.tables.sheet import Sheet, are_plain_numbers

ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
# From 12 digits on, Excel shows 1.23457E+11, and saves that to CSV.
ROUNDED = r"[1-9]([.,][0-9]+)?E\+(1[1-9]|[2-9][0-9])"


def normalize_names(cells: pd.Series[str]) -> pd.Series[str]:
    """Normalize names for comparison: text goes to lower case, and whole numbers such as `2.0`,
    `002` and `1,002` to plain digits. The result is indexed from 0."""
    if are_plain_numbers(cells):
        return cells.reset_index(drop=True)
    cells = cells.str.strip().str.lower().reset_index(drop=True)
    needs_work = cells.str.contains(r"^[-+0]|^[0-9]+[^0-9]|[^!-~ ]|  ")  # most need no more work
    normalized = {cell: _normalize_name(cell) for cell in cells[needs_work].unique()}
    return cells.mask(needs_work, cells[needs_work].map(normalized)) if normalized else cells


def _normalize_name(cell: str) -> str:
    """Normalize one name's Unicode and spaces, and write a whole number as plain digits: `1,002`
    becomes `1002`, and `2.0` and `002` become `2`."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).replace("−", "-").split())
    if re.fullmatch(r"[1-9][0-9]{0,2}([,.' ][0-9]{3})+", cell):
        return re.sub("[^0-9]", "", cell)
    if re.fullmatch(r"[-+]?[0-9]{1,40}([.,][0-9]{1,40})?(e[-+][0-9]{1,2})?", cell):
        number = Decimal(cell.replace(",", "."))
        return str(int(number)) if number == int(number) else cell
    return cell


def read_names(sheet: Sheet, column: int) -> pd.Series[str]:
    """Return a column of ids or nodes. Refuse one in which a spreadsheet has left errors or
    rounded numbers, since different names could then look the same."""
    cells = sheet.checked_cells(column)
    if are_plain_numbers(cells):
        return cells
    title = sheet.title(column)
    if (failed := cells.isin(ERRORS)).any():
        error = cells[failed].iloc[0]
        sheet.refuse_rows(failed, f"{title} holds a spreadsheet's error, {error}. Correct it.")
    if (rounded := cells.str.fullmatch(ROUNDED)).any():
        sheet.refuse_rows(
            rounded,
            f"a spreadsheet has rounded these ids, as in {cells[rounded].iloc[0]}, so different "
            f"ones can look the same. Export the table again, with {title} as text.",
        )
    return cells


def without_float_ending(names: pd.Series[str]) -> pd.Series[str]:
    """Turn 7.0 back into 7 throughout a column of ids that some program held as floats."""
    if names.str.endswith(".0").any() and names.str.fullmatch(r"([0-9]+\.0)?").all():
        return names.str.removesuffix(".0")
    return names
