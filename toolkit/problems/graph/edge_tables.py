"""A table with a row for each edge."""

import pandas as pd

from toolkit.files.headers import name_key
from toolkit.files.numbers import is_number
from toolkit.files.sheets import Sheet
from toolkit.problems.graph.costs import COST_NAMES

ENDS = [
    ("source", "target"),
    ("source", "destination"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
]
# These could as well be the names of two nodes.
WEAK_ENDS = [("start", "end"), ("tail", "head"), ("u", "v"), ("1", "2"), ("a", "b")]


def is_header(keys: list[str]) -> bool:
    if any(key.isdigit() for key in keys):
        return False
    return names_ends(keys) or any(key in COST_NAMES for key in keys[2:])


def names_ends(keys: list[str]) -> bool:
    return _named_ends(keys, ENDS) is not None


def with_header_settled(sheet: Sheet) -> Sheet:
    """Decide whether a first row with unfamiliar names is a header or an edge."""
    if sheet.header is not None or sheet.width < 2 or len(sheet.cells) < 2:
        return sheet
    first, below = sheet.first_row, sheet.cells.iloc[1:]
    if any(map(is_number, first)) or below[[0, 1]].isin(first[:2]).any(axis=None):
        return sheet
    numbers_below = any(all(map(is_number, below[at].head(50))) for at in below)
    if numbers_below or _named_ends([*map(name_key, first)], WEAK_ENDS[:-1]):
        return sheet.with_first_row_as_header()
    if sheet.separator == " ":
        return sheet
    raise sheet.error(
        0,
        f"{first[0]} and {first[1]} could be a header or an edge. Begin the file with the header "
        "source,target; if it is no graph, say what it is with --kind.",
    )


def end_columns(sheet: Sheet, cost: int | None) -> tuple[int, int]:
    if named := _named_ends(sheet.keys, ENDS) or _named_ends(sheet.keys, WEAK_ENDS):
        return named
    keys = sheet.keys or [""] * sheet.width
    others = [at for at, key in enumerate(keys) if at != cost and key not in COST_NAMES]
    if len(others) == 2 or (len(others) > 2 and sheet.header is None):
        return others[0], others[1]
    raise sheet.source.error(
        f"no two columns are clearly the ends of an edge: {sheet.titles()}. "
        "Name them source and target; if this is no graph, say what it is with --kind."
    )


def end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = sheet.cells[column]
    if (empty := names == "").any():
        raise sheet.error(int(empty.argmax()), "this edge lacks an end. Give it two nodes.")
    # A program that held whole numbers as floats wrote 7.0 for 7.
    if names.iloc[0].endswith(".0") and names.str.fullmatch(r"[0-9]+\.0").all():
        return names.str.removesuffix(".0")
    return names


def _named_ends(keys: list[str], pairs: list[tuple[str, str]]) -> tuple[int, int] | None:
    """Two columns that differ only in such a pair, as `from_id` and `to_id` do."""
    for one, other in pairs:
        for at, key in sorted(enumerate(keys), key=lambda item: len(item[1])):
            twins = [other + key.removeprefix(one)] * key.startswith(one)
            twins += [key.removesuffix(one) + other] * key.endswith(one)
            for twin in twins:
                if twin in keys:
                    return at, keys.index(twin)
    return None
