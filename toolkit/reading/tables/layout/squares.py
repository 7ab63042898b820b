"""A square table, such as a matrix of distances: its marks for amounts, and which way it runs."""

import re

import pandas as pd

from toolkit.reading.tables.ends import travel_order
from toolkit.reading.tables.sheet import Sheet

ZERO = r"[-+]?0*[.,]?0+|0[.,]|0[.,]0*e[-+]?[0-9]+"
NOTHING = r"[-–—.x]?|n/?a|nan|null|none|false|no|-1([.,]0+)?"
INFINITE = r"\+?(inf|infinity|∞)"
TICKS = ("x", "✓", "✔", "y", "yes", "true")


def are_amounts(cells: "pd.Series[str]") -> bool:
    """Return whether a column holds mostly numbers, ticks and marks for "no edge", and not
    names."""
    marks = cells.str.lower().str.fullmatch("|".join([NOTHING, INFINITE, *TICKS, ".*[0-9][ a-z]*"]))
    return bool(2 * (marks & ~cells.str.match("[A-Za-z]+[0-9]")).sum() > len(cells))


def is_transposed(sheet: Sheet) -> bool:
    """Return whether a matrix's corner says that its rows are the destinations."""
    corner = sheet.header[0] if sheet.header else ""
    sides = [travel_order(word) for word in re.findall(r"\w+", corner)]
    if sides == [1]:
        raise sheet.source.error(
            f"the corner's {corner!r} could mean the rows or the columns. "
            "Write from/to if the rows are the origins, and otherwise to/from."
        )
    return sides == [1, -1]
