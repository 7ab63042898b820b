"""A table with a row for each edge."""

from itertools import combinations
from typing import Any

import pandas as pd

from toolkit.errors import Doubt
from toolkit.files.first_row import Role, TableForm
from toolkit.files.headers import given_keys, keys_of, twin_columns
from toolkit.files.sheet import Sheet, numbered
from toolkit.files.source import Source
from toolkit.files.spelling import intact_names
from toolkit.problems.graph.formats.costs import COST, NUMBERING, UNIT_ALONE
from toolkit.problems.graph.formats.edges import Edges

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
END_OPTIONS = ("source_column", "target_column")
NAME_THEM = "Name the ends with `source_column=` and `target_column=`"


def is_header(names: list[str]) -> bool:
    keys = keys_of(names)
    if any(key.isdigit() for key in keys):
        return False
    return names_ends(keys) or any(map(COST.fullmatch, keys[2:]))


def table_form(source: Any, weight: str | None, first: str | None, second: str | None) -> TableForm:
    """Return the form of an edge table, which also knows the columns that the user named."""
    wanted = set(given_keys(weight, first, second)) - {"none"}
    # A DataFrame and networkx's edge lists have no header that is not plainly one.
    is_bare = first is not None or not isinstance(source, Source) or source.suffix == ".edgelist"
    return TableForm(
        lambda names: is_header(names) or not wanted.isdisjoint(keys_of(names)),
        name_columns=(0, 1),
        otherwise=Role.DATA if is_bare else Role.UNCLEAR,
        row_noun="an edge",
        remedy=f"{NAME_THEM}: by name if this is a header, or else as 1 and 2. "
        "If this is no graph, give `kind=`.",
        as_data=None if first else dict(zip(END_OPTIONS, "12", strict=True)),
        as_header=END_OPTIONS,
    )


def names_ends(keys: list[str]) -> bool:
    return bool(twin_columns(keys, ENDS))


def table_edges(sheet: Sheet, weight: str | None, source: str | None, target: str | None) -> Edges:
    if sheet.cells.empty:
        raise sheet.source.error("the table has no edges. Give a row for each.")
    ends = _end_columns(sheet, weight, source, target)
    nodes, names = numbered(pd.concat([_end_names(sheet, at) for at in ends]))
    tails, heads = nodes.reshape(2, -1)
    return Edges(names, tails, heads, sheet, ends)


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
    likeliest = _columns_that_share_names(sheet, others)
    other_kinds = " If this is no graph, give `kind=`; a list of levels goes to `manifest=`."
    question = sheet.source.error(
        f"no two columns are clearly the ends of an edge: {sheet.titles()}. {NAME_THEM}."
        + ("" if likeliest else other_kinds)
    )
    raise Doubt(
        str(question), dict(zip(END_OPTIONS, map(sheet.option_for, likeliest), strict=False))
    )


def _columns_that_share_names(sheet: Sheet, columns: list[int]) -> tuple[int, ...]:
    """Return the two columns that are likeliest to be the ends: most of their names are in both,
    and no row has the same in both. Return none if no two stand out."""
    sample = sheet.cells.head(5000)
    columns = [
        at for at in columns[:30] if not NUMBERING.fullmatch(sheet.keys[at] if sheet.keys else "")
    ]
    names = {at: set(sample[at]) for at in columns if (sample[at] != "").all()}
    shared = {
        (one, other): len(names[one] & names[other])
        for one, other in combinations(names, 2)
        if (sample[one] == sample[other]).mean() < 0.1
    }
    best = sorted(shared, key=lambda pair: (-shared[pair], pair[1] - pair[0], pair))
    return best[0] if best and shared[best[0]] else ()


def _end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = intact_names(sheet, column)
    if (empty := names == "").any():
        raise sheet.error(int(empty.argmax()), "this edge lacks an end. Give it two nodes.")
    # A program that held whole numbers as floats wrote 7.0 for 7.
    if names.iloc[0].endswith(".0") and names.str.fullmatch(r"[0-9]+\.0").all():
        return names.str.removesuffix(".0")
    return names
