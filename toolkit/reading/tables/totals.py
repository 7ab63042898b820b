"""A row of totals, which is no link, trip or person."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import is_amount, read_amounts
from toolkit.wording import listed

TOTAL = re.compile("(?i:(grand |sub)?totals?:?|sum|all|average|mean)")


def without_total(
    sheet: Sheet, name_columns: Sequence[int], is_known: Callable[[str], bool] = lambda name: False
) -> Sheet:
    """Drop the last row if it is a total. `name_columns` hold names, such as an edge's ends.

    A total has at most one name, which no other row has. Either that name is a word such as Total,
    or the row's amounts are the sums of the two or more rows above.
    """
    last, above = sheet.cells.iloc[-1].tolist(), sheet.cells.iloc[:-1]
    last_names = [last[column] for column in name_columns if last[column]]
    if above.empty or len(last_names) > 1 or any(map(is_known, last_names)):
        return sheet
    amounts = [
        column for column, cell in enumerate(last) if column not in name_columns and is_amount(cell)
    ]
    adds_up = len(above) > 1 and amounts and all(_ends_in_sum(sheet, column) for column in amounts)
    # Keep the row if nothing marks it as a total, or if its name occurs above too.
    if not (adds_up or any(map(TOTAL.fullmatch, last_names))) or above[[*name_columns]].isin(
        last_names
    ).any(axis=None):
        return sheet
    note(
        str(
            sheet.error(
                -1, f"{listed([*map(repr, last_names)]) or 'this row'} was taken for a total."
            )
        )
    )
    return sheet.only(np.arange(len(sheet.cells)) < len(above))


def _ends_in_sum(sheet: Sheet, column: int) -> bool:
    """Return whether a column's last amount is the sum of the others, as floats would add it."""
    try:
        amounts = read_amounts(sheet, column)
    except InputError:
        return False
    total, last = int(amounts.units[:-1].sum()), int(amounts.units[-1])
    return bool(last) and abs(total - last) <= abs(last) * Decimal("1e-12")
