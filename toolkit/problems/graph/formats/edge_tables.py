"""A table with a row for each edge."""

import re
from itertools import combinations
from typing import Any

import pandas as pd

from toolkit.errors import Doubt
from toolkit.files.source import Source
from toolkit.model import Facts
from toolkit.problems.graph.formats.costs import COST, UNIT_ALONE
from toolkit.problems.graph.formats.dialects import GENERAL, dialect_of
from toolkit.problems.graph.formats.edges import Edges
from toolkit.tables.ends import (
    ENDS,
    in_order_of_travel,
    side_of,
    surest_ends,
    titled_ends,
    twin_ends,
)
from toolkit.tables.keys import given_keys, keys_of
from toolkit.tables.layout.first_row import Role, TableForm
from toolkit.tables.schema import is_numbering
from toolkit.tables.sheet import Sheet, numbered
from toolkit.tables.totals import without_total
from toolkit.tables.values.amounts import holds_amounts
from toolkit.tables.values.names import intact_names, without_float_ending

END_OPTIONS = ("source_column", "target_column")
RELATION = re.compile("rel(ation.*|type|id|name|label)?")
NAME_THEM = "Name the ends with `source_column=` and `target_column=`"


def is_header(names: list[str]) -> bool:
    keys = keys_of(names)
    if any(key.isdigit() for key in keys):
        return False
    return bool(twin_ends(keys) or COST.among(keys[2:])) or dialect_of(names) is not GENERAL


def table_form(source: Any, weight: str | None, first: str | None, second: str | None) -> TableForm:
    """Return the form of an edge table, which also knows the columns that the user named."""
    wanted = set(given_keys(weight, first, second)) - {"none"}
    # A DataFrame and networkx's edge lists have no header that is not plainly one.
    is_bare = first is not None or not isinstance(source, Source) or source.suffix == ".edgelist"
    return TableForm(
        lambda names: is_header(names) or not wanted.isdisjoint(keys_of(names)),
        name_columns=(0, 1),
        otherwise=Role.DATA if is_bare else Role.UNCLEAR,
        remedy=f"{NAME_THEM}: by name if this is a header, or else as 1 and 2. "
        "If this is no graph, give `kind=`.",
        row_noun="an edge",
        options=END_OPTIONS if first is None else (),
    )


def table_edges(sheet: Sheet, weight: str | None, source: str | None, target: str | None) -> Edges:
    if sheet.cells.empty:
        raise sheet.source.error("the table has no edges. Give a row for each.")
    dialect = dialect_of(sheet.header or ())
    assumed: Facts = {}
    doubt = None
    if source is not None and target is not None:
        ends = sheet.column(source, "source_column"), sheet.column(target, "target_column")
    elif source is not None or target is not None:
        raise sheet.source.error(f"only one end is named. {NAME_THEM}.")
    elif dialect is not GENERAL:
        ends = sheet.column(dialect.known_by[0], ""), sheet.column(dialect.known_by[1], "")
    else:
        ends, doubt = _in_order_of_head_and_tail(sheet, _end_columns(sheet, weight))
        assumed = _named_ends(sheet, ends)
    sheet = without_total(sheet, ends)
    nodes, names = numbered(pd.concat([_end_names(sheet, at) for at in ends]))
    tails, heads = nodes.reshape(2, -1)
    edges = Edges(names, tails, heads, sheet, ends, assumed=assumed, doubt_if_one_way=doubt)
    return edges.in_dialect(dialect)


def _end_columns(sheet: Sheet, weight: str | None) -> tuple[int, int]:
    """Find the ends by their titles, or as the only two columns that are no costs. The rows may
    speak against a choice, and suggest another, but they choose nothing."""
    keys = sheet.keys
    titled = titled_ends(keys)
    if len(titled) == 1 and side_of(sheet.title(titled[0][0])):
        return titled[0]
    cost = None if str(weight).lower() == "none" else sheet.column(str(weight), "weight")
    others = [at for at, key in enumerate(keys) if at != cost and not COST.matches(key)]
    others = others[:2] + [at for at in others[2:] if not UNIT_ALONE.fullmatch(keys[at])]
    likeliest = _sharing_most_names(sheet, [at for at in others if not is_numbering(sheet, at)])
    surest = surest_ends(keys)
    # Titles such as `q1` and `q2` are doubted where other columns share words.
    needs_support = len(titled) > 1 or (likeliest and not holds_amounts(sheet, likeliest[0]))
    if len(surest) == 1 and (not needs_support or set(surest[0]) == set(likeliest)):
        return surest[0]
    is_untitled = len(others) > 2 and not any(map(str.isidentifier, keys))
    has_rival = likeliest and not holds_amounts(sheet, likeliest[0]) and {*likeliest} != {0, 1}
    if len(others) == 2 or (is_untitled and not has_rival):
        return in_order_of_travel(sheet, others[0], others[1])
    other_kinds = " If this is no graph, give `kind=`; a list of levels goes to `manifest=`."
    question = sheet.source.error(
        "no two columns are clearly the ends of an edge: "
        f"{sheet.with_samples(range(sheet.width))}. {NAME_THEM}.{'' if likeliest else other_kinds}"
    )
    names = map(sheet.option_for, likeliest)
    raise Doubt(question, dict(zip(END_OPTIONS, names, strict=False)))


def _in_order_of_head_and_tail(
    sheet: Sheet, ends: tuple[int, int]
) -> tuple[tuple[int, int], Doubt | None]:
    """Return the ends in order of travel, and what to ask if that order matters and is unclear.

    In graph theory an edge goes from its tail to its head. A knowledge graph writes `head`,
    `relation`, `tail`, and means the opposite.
    """
    tail, head = ends
    if not twin_ends([sheet.keys[at] for at in ends], [("tail", "head")]):
        return ends, None
    has_relations = any(map(RELATION.fullmatch, sheet.keys))
    if has_relations and head < tail:
        return (head, tail), None
    if not has_relations and tail < head:
        return ends, None
    first, second = sheet.option_for(head), sheet.option_for(tail)
    question = sheet.source.error(
        f"an edge could go from {first} to {second}, or from {second} to {first}. {NAME_THEM}."
    )
    return ends, Doubt(question, dict(zip(END_OPTIONS, (first, second), strict=True)), False)


def _named_ends(sheet: Sheet, ends: tuple[int, int]) -> Facts:
    """Return the ends as a result names them, unless they are plainly `from` and `to`, or simply
    the first two columns of a table with no header."""
    keys = [sheet.keys[at] for at in ends]
    if not sheet.header or all(map(re.fullmatch, ENDS[0], keys)):
        return {}
    return dict(zip(END_OPTIONS, map(sheet.option_for, ends), strict=True))


def _sharing_most_names(sheet: Sheet, columns: list[int]) -> tuple[int, ...]:
    """Return the two columns that have the largest share of their names in common, though few rows
    have the same in both. Return none if no two stand out."""
    sample = sheet.cells.head(5000)
    names = {at: set(sample[at]) for at in columns[:30] if (sample[at] != "").all()}
    shares = {
        (one, other): len(names[one] & names[other]) / len(names[one] | names[other])
        for one, other in combinations(names, 2)
        if (sample[one] == sample[other]).mean() < 0.1
    }
    most = max(shares.values(), default=0)
    best = [pair for pair, share in shares.items() if share == most > 0]
    if len(best) > 1:  # small numbers are shared by chance
        best = [pair for pair in best if not holds_amounts(sheet, pair[0])]
    return in_order_of_travel(sheet, *best[0]) if len(best) == 1 else ()


def _end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = intact_names(sheet, column)
    sheet.refuse(names == "", "this edge lacks an end. Give it two nodes.")
    return without_float_ending(names)
