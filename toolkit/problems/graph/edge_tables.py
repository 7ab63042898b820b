"""A table with a row for each edge."""

import re
from dataclasses import replace

import pandas as pd

from toolkit.files.headers import IsHeader, given_keys, name_key
from toolkit.files.numbers import is_number
from toolkit.files.sheets import Sheet
from toolkit.files.source import Source
from toolkit.problems.graph.costs import COST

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
NOT_NODES = re.compile("valid|effective|date|time|year")  # as in `Valid From` and `Valid To`
NAME_THEM = "Name the ends with --source-column and --target-column"


def is_header(keys: list[str]) -> bool:
    if any(key.isdigit() for key in keys):
        return False
    return names_ends(keys) or any(map(COST.fullmatch, keys[2:]))


def header_test(*given: str | None) -> IsHeader:
    """A test for the header that also knows the columns that the user named."""
    names = given_keys(*given)
    return lambda keys: is_header(keys) or any(name in keys for name in names if name != "none")


def names_ends(keys: list[str]) -> bool:
    return bool(_twins(keys, ENDS))


def without_attributes(source: Source) -> Source:
    """networkx ends each line of an edge list with a dictionary, of which only a cost matters."""
    if source.is_workbook or not re.search(r"(?m)^\S+ \S+ \{.*\}$", source.text[:4096]):
        return source

    def cost(attributes: re.Match[str]) -> str:
        found = re.search(rf"'(?:{COST.pattern})': (?P<cost>[^,}}]+)", attributes[0])
        return f" {found['cost']}" if found else ""

    return replace(
        source, data=re.sub(r"(?m) \{.*\}$", cost, source.text).encode(), encoding="utf-8"
    )


def with_header_settled(sheet: Sheet, ends_given: bool) -> Sheet:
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
    if below[[0, 1]].isin(first[:2]).any(axis=None):
        return sheet
    numbers_below = [all(map(is_number, below[at].head(50))) for at in below]
    if any(map(is_number, first)):  # pandas numbers the columns that have no names
        numbered = first == list(map(str, range(sheet.width))) and not any(numbers_below[:2])
        return sheet.with_first_row_as_header() if numbered else sheet
    if any(numbers_below) or _twins([*map(name_key, first)], WEAK_ENDS[:-1]):
        return sheet.with_first_row_as_header()
    if sheet.separator == " " or not sheet.source.data or ends_given:  # no data: a DataFrame
        return sheet
    raise sheet.error(
        0,
        f"{first[0]} and {first[1]} could be a header or an edge. {NAME_THEM}: by name if this is "
        "a header, or else as 1 and 2. If this is no graph, give --kind.",
    )


def end_columns(
    sheet: Sheet, cost: int | None, source: str | None, target: str | None
) -> tuple[int, int]:
    if source is not None and target is not None:
        return sheet.column(source, "--source-column"), sheet.column(target, "--target-column")
    keys = sheet.keys or [""] * sheet.width
    pairs = _twins(keys, ENDS + WEAK_ENDS)
    plain = [pair for pair in pairs if (keys[pair[0]], keys[pair[1]]) in ENDS]
    others = [at for at, key in enumerate(keys) if at != cost and not COST.fullmatch(key)]
    if source is None and target is None:
        if len(plain or pairs) == 1:
            return (plain or pairs)[0]
        if len(others) == 2 or (len(others) > 2 and not any(map(str.isidentifier, keys))):
            return others[0], others[1]
    raise sheet.source.error(
        f"no two columns are clearly the ends of an edge: {sheet.titles()}. {NAME_THEM}. "
        "If this is no graph, give --kind; a list of levels goes to `solve --manifest`."
    )


def says_directed(sheet: Sheet) -> bool:
    """Gephi's tables, and those that `export` writes, have a column `Type`."""
    return "type" in sheet.keys and bool(
        (sheet.cells[sheet.keys.index("type")].str.lower() == "directed").all()
    )


def end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = sheet.cells[column]
    if (empty := names == "").any():
        raise sheet.error(int(empty.argmax()), "this edge lacks an end. Give it two nodes.")
    # A program that held whole numbers as floats wrote 7.0 for 7.
    if names.iloc[0].endswith(".0") and names.str.fullmatch(r"[0-9]+\.0").all():
        return names.str.removesuffix(".0")
    return names


def _twins(keys: list[str], pairs: list[tuple[str, str]]) -> list[tuple[int, int]]:
    """The columns that differ only in such a pair, as `from_id` and `to_id` do."""
    found = []
    for one, other in pairs:
        for at, key in enumerate(keys):
            twins = [other + key.removeprefix(one)] * key.startswith(one)
            twins += [key.removesuffix(one) + other] * key.endswith(one)
            if not key.isdigit() and not NOT_NODES.search(key):
                found += [(at, keys.index(twin)) for twin in twins if twin in keys]
    return list(dict.fromkeys(found))
