"""The marks that stand for amounts in a square table, such as a matrix of distances."""

import pandas as pd

ZERO = r"[-+]?0*[.,]?0+|0[.,]|0[.,]0*e[-+]?[0-9]+"
NOTHING = r"[-–—.x]?|n/?a|nan|null|none|false|no|-1([.,]0+)?"
INFINITE = r"\+?(inf|infinity|∞)"
TICKS = ("x", "✓", "✔", "y", "yes", "true")


def are_amounts(cells: "pd.Series[str]") -> bool:
    """Whether a column holds mostly numbers and marks, and not names."""
    marks = cells.str.lower().str.fullmatch("|".join([NOTHING, INFINITE, *TICKS, ".*[0-9][ a-z]*"]))
    return bool(2 * (marks & ~cells.str.match("[A-Za-z]+[0-9]")).sum() > len(cells))
