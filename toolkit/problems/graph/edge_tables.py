"""A table with a row for each edge."""

import numpy as np
import pandas as pd

from toolkit.files.headers import IsHeader, given_keys, keys_of, twin_columns
from toolkit.files.numbers import is_number
from toolkit.files.sheet import Sheet, numbered
from toolkit.files.spelling import intact_names
from toolkit.problems.graph.costs import COST, UNIT_ALONE
from toolkit.problems.graph.edges import Edges

ENDS = [
    ("source", "target"),
    ("source", "destination"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "recipient"),
    ("sender", "receiver"),
]
# These could as well be the names of two nodes.
WEAK_ENDS = [("start", "end"), ("tail", "head"), ("u", "v"), ("1", "2"), ("a", "b")]
NAME_THEM = "Name the ends with `source_column=` and `target_column=`"


def is_header(names: list[str]) -> bool:
    keys = keys_of(names)
    if any(key.isdigit() for key in keys):
        return False
    return names_ends(keys) or any(map(COST.fullmatch, keys[2:]))


def header_test(*given: str | None) -> IsHeader:
    """A test for the header that also knows the columns that the user named."""
    wanted = set(given_keys(*given)) - {"none"}
    return lambda names: is_header(names) or not wanted.isdisjoint(keys_of(names))


def names_ends(keys: list[str]) -> bool:
    return bool(twin_columns(keys, ENDS))


def table_edges(
    sheet: Sheet, weight: str | None, source: str | None, target: str | None, is_told: bool
) -> Edges:
    sheet = _with_header_settled(sheet, ends_given=source is not None)
    if sheet.cells.empty:
        raise sheet.source.error("the table has no edges. Give a row for each.")
    may_be_lists = sheet.header is None and sheet.width > 2 and not (is_told or source or weight)
    if may_be_lists and (short := sheet.cells[sheet.width - 1] == "").any():
        raise sheet.error(
            int(short.argmax()),
            "this row is shorter than others, so its cost is empty. Fill it in or, if each row is "
            "a node and its neighbours, give `layout='lists'`.",
        )
    ends = _end_columns(sheet, weight, source, target)
    if not (is_told or source or weight) and _could_be_lists(sheet, ends):
        raise sheet.source.error(
            "each row could be an edge, or a node and its neighbours. "
            "Give `layout='edges'` or `layout='lists'`."
        )
    nodes, names = numbered(pd.concat([_end_names(sheet, at) for at in ends]))
    tails, heads = nodes.reshape(2, -1)
    return Edges(names, tails, heads, sheet, ends)


def _could_be_lists(sheet: Sheet, ends: tuple[int, int]) -> bool:
    """Read as lists of neighbours, the rows would name each other both ways."""
    if sheet.width < 3 or (sheet.header and 0 in ends):
        return False
    if not (sheet.cells[0].head(200).is_unique and sheet.cells[0].is_unique):
        return False
    links = {(node, other) for node, *others in sheet.cells.to_numpy() for other in others if other}
    return all(tail != head and (head, tail) in links for tail, head in links)


def _with_header_settled(sheet: Sheet, ends_given: bool) -> Sheet:
    """Decide whether a first row with unfamiliar names is a header or an edge."""
    if sheet.header is not None or sheet.width < 2 or len(sheet.cells) < 2:
        return sheet
    first, below = sheet.first_row, sheet.cells.iloc[1:]
    if sheet.separator == " " and sheet.width == 2 and first[1] == str(len(below)):
        nodes = pd.to_numeric(pd.concat([sheet.cells[0], below[1]]), errors="coerce")
        if nodes.max() == nodes.iloc[0]:
            raise sheet.error(
                0,
                "this could be an edge, or the numbers of nodes and edges. "
                "Put # before it, or the header `source target` above it.",
            )
    is_pandas_like = sheet.separator == "," and first == ["0", "1", "2"]
    if is_pandas_like and is_number(below[0].iloc[0]) and not ends_given:
        raise sheet.error(
            0,
            "this could be an edge, or the numbers that pandas gives to columns. Delete the row, "
            "or give `source_column=1` `target_column=2` to keep it.",
        )
    if below[[0, 1]].isin([name for name in first[:2] if name]).any(axis=None):
        return sheet
    usual = (below.head(50) != "").sum(axis=1).max()
    if first[0] and sum(map(bool, first)) != usual and not any(map(is_number, first[:3])):
        rest = sheet.only(np.arange(len(sheet.cells)) > 0)  # what is left below a title
        return _with_header_settled(rest.tidied(), ends_given)
    numbers_below = [all(map(is_number, below[at].head(50))) for at in below]
    if any(map(is_number, first)):  # pandas numbers the columns that have no names
        counts = first == list(map(str, range(sheet.width))) and not any(numbers_below[:2])
        return sheet.with_first_row_as_header() if counts else sheet
    if any(numbers_below) or twin_columns(keys_of(first), WEAK_ENDS[:-1]):
        return sheet.with_first_row_as_header()
    if ends_given or not sheet.source.data or sheet.source.suffix == ".edgelist":
        return sheet  # a DataFrame, which has no data, and networkx's lists have no such header
    raise sheet.error(
        0,
        f"{first[0]} and {first[1]} could be a header or an edge. {NAME_THEM}: by name if this is "
        "a header, or else as 1 and 2. If this is no graph, give `kind=`.",
    )


def _end_columns(
    sheet: Sheet, weight: str | None, source: str | None, target: str | None
) -> tuple[int, int]:
    if source is not None and target is not None:
        return sheet.column(source, "source_column"), sheet.column(target, "target_column")
    keys = sheet.keys or [""] * sheet.width
    pairs = twin_columns(keys, ENDS + WEAK_ENDS)
    plain = [pair for pair in pairs if (keys[pair[0]], keys[pair[1]]) in ENDS]
    cost = None if str(weight).lower() == "none" else sheet.column(str(weight), "weight")
    others = [at for at, key in enumerate(keys) if at != cost and not COST.fullmatch(key)]
    others = others[:2] + [at for at in others[2:] if not UNIT_ALONE.fullmatch(keys[at])]
    if source is None and target is None:
        if len(plain or pairs) == 1:
            return (plain or pairs)[0]
        if len(others) == 2 or (len(others) > 2 and not any(map(str.isidentifier, keys))):
            return others[0], others[1]
    raise sheet.source.error(
        f"no two columns are clearly the ends of an edge: {sheet.titles()}. {NAME_THEM}. "
        "If this is no graph, give `kind=`; a list of levels goes to `manifest=`."
    )


def _end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = intact_names(sheet, column)
    if (empty := names == "").any():
        raise sheet.error(int(empty.argmax()), "this edge lacks an end. Give it two nodes.")
    # A program that held whole numbers as floats wrote 7.0 for 7.
    if names.iloc[0].endswith(".0") and names.str.fullmatch(r"[0-9]+\.0").all():
        return names.str.removesuffix(".0")
    return names
