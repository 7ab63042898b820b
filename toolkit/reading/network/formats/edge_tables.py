"""A table with a row for each edge."""

import re
from itertools import combinations
from typing import Any

import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.model.origin import Choices
from toolkit.reading.network.costs import COST, UNIT_ALONE
from toolkit.reading.network.dialects import GENERAL, Dialect, dialect_of
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.source import Source
from toolkit.reading.tables.ends import (
    ENDS,
    EndColumns,
    choose_ends,
    in_order_of_travel,
    plainly_titled_ends,
    surest_ends,
    titled_ends,
    twin_ends,
)
from toolkit.reading.tables.keys import given_keys, keys_of
from toolkit.reading.tables.layout.first_row import Role, TableForm
from toolkit.reading.tables.schema import is_numbering
from toolkit.reading.tables.sheet import Sheet, numbered
from toolkit.reading.tables.totals import without_total
from toolkit.reading.tables.values.amounts import holds_amounts
from toolkit.reading.tables.values.names import intact_names, without_float_ending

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


def table_edges(
    sheet: Sheet, weight: str | None, source: str | None, target: str | None
) -> EdgeTable:
    if sheet.cells.empty:
        raise sheet.source.error("the table has no edges. Give a row for each.")
    dialect = dialect_of(sheet.header or ())
    ends, doubt = _choose_ends(sheet, dialect, weight, source, target)
    choices = _choices_of_ends(sheet, ends, are_inferred=source is None and dialect is GENERAL)
    sheet = without_total(sheet, ends)
    nodes, names = numbered(pd.concat([_end_names(sheet, at) for at in ends]))
    tails, heads = nodes.reshape(2, -1)
    edges = EdgeTable(names, tails, heads, sheet, ends, choices=choices, doubt_if_one_way=doubt)
    return edges.in_dialect(dialect)


def _choose_ends(
    sheet: Sheet, dialect: Dialect, weight: str | None, source: str | None, target: str | None
) -> tuple[EndColumns, AmbiguousInputError | None]:
    """Return the columns of the ends: by the options, by the dialect, or else by the header. Beside
    them comes the question to ask if their order is unclear, and turns out to matter."""
    if source is not None and target is not None:
        return (sheet.column(source, "source_column"), sheet.column(target, "target_column")), None
    if source is not None or target is not None:
        raise sheet.source.error(f"only one end is named. {NAME_THEM}.")
    if dialect is not GENERAL:
        return (sheet.column(dialect.known_by[0], ""), sheet.column(dialect.known_by[1], "")), None
    return _in_order_of_head_and_tail(sheet, _end_columns(sheet, weight))


def _end_columns(sheet: Sheet, weight: str | None) -> EndColumns:
    """Find the ends by their titles, or as the only two columns that are no costs. The rows may
    speak against a choice, and suggest another, but they choose nothing."""
    if plain := plainly_titled_ends(sheet):
        return plain
    keys = sheet.keys
    cost = None if str(weight).lower() == "none" else sheet.column(str(weight), "weight")
    others = [at for at, key in enumerate(keys) if at != cost and not COST.matches(key)]
    others = others[:2] + [at for at in others[2:] if not UNIT_ALONE.fullmatch(keys[at])]
    likeliest = _sharing_most_names(sheet, [at for at in others if not is_numbering(sheet, at)])
    rival = set() if not likeliest or holds_amounts(sheet, likeliest[0]) else set(likeliest)
    titled = surest_ends(keys)
    # Titles such as `q1` and `q2` are doubted where other columns share more names.
    if (len(titled_ends(keys)) > 1 or rival) and [*map(set, titled)] != [set(likeliest)]:
        titled = []
    is_untitled = not any(map(str.isidentifier, keys))
    if ends := choose_ends(
        sheet, titled, others[:2] if is_untitled and rival <= {0, 1} else others
    ):
        return ends
    other_kinds = " If this is no graph, give `kind=`; a list of levels goes to `manifest=`."
    question = sheet.source.error(
        "no two columns are clearly the ends of an edge: "
        f"{sheet.with_samples(range(sheet.width))}. {NAME_THEM}.{'' if likeliest else other_kinds}"
    )
    names = map(sheet.option_for, likeliest)
    raise AmbiguousInputError(question, dict(zip(END_OPTIONS, names, strict=False)))


def _in_order_of_head_and_tail(
    sheet: Sheet, ends: EndColumns
) -> tuple[EndColumns, AmbiguousInputError | None]:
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
    return ends, AmbiguousInputError(
        question, dict(zip(END_OPTIONS, (first, second), strict=True)), False
    )


def _choices_of_ends(sheet: Sheet, ends: EndColumns, are_inferred: bool) -> Choices:
    """A result names the ends that were inferred from a header, unless they are `from` and `to`."""
    options = dict(zip(END_OPTIONS, map(sheet.option_for, ends), strict=True))
    are_plain = all(map(re.fullmatch, ENDS[0], [sheet.keys[at] for at in ends]))
    is_stated = are_inferred and sheet.header and not are_plain
    return Choices(options if is_stated else {}, options | {"layout": "edges"})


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
