"""A table with a row for each edge.

An edge's *ends* are its two nodes. A column's *key* is its title with no case, punctuation or unit.
A *dialect* is the conventions of one exporting program, and `GENERAL` stands for none.
"""

import re
from itertools import combinations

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
    origin_first,
    paired_end_columns,
    plainly_titled_ends,
    surest_ends,
    titled_ends,
)
from toolkit.reading.tables.keys import given_keys, keys_of
from toolkit.reading.tables.layout.first_row import Role, TableForm
from toolkit.reading.tables.schema import is_numbering
from toolkit.reading.tables.sheet import Sheet, factorize_cells
from toolkit.reading.tables.totals import without_total
from toolkit.reading.tables.values.amounts import holds_amounts
from toolkit.reading.tables.values.names import read_names, without_float_ending

END_OPTIONS = ("source_column", "target_column")
RELATION = re.compile("rel(ation.*|type|id|name|label)?")
NAME_ENDS_HINT = "Name the ends with `source_column=` and `target_column=`"


def is_header(names: list[str]) -> bool:
    """Return whether a row is the header of an edge table. No cell may be all digits, and it
    must have titles for the two ends, a cost's title after its first two cells, or a dialect's
    titles."""
    keys = keys_of(names)
    if any(key.isdigit() for key in keys):
        return False
    return (
        bool(paired_end_columns(keys) or COST.matching_columns(keys[2:]))
        or dialect_of(names) is not GENERAL
    )


def table_form(
    source: object, weight: str | None, source_column: str | None, target_column: str | None
) -> TableForm:
    """Return what `read_sheet` needs to tell an edge table's header from its data. A row that
    has a title which the user gave in one of these options is a header too."""
    named_keys = set(given_keys(weight, source_column, target_column)) - {"none"}
    # A DataFrame and networkx's edge lists have no header that is not plainly one.
    defaults_to_data = (
        source_column is not None or not isinstance(source, Source) or source.suffix == ".edgelist"
    )
    return TableForm(
        lambda names: is_header(names) or not named_keys.isdisjoint(keys_of(names)),
        name_columns=(0, 1),
        otherwise=Role.DATA if defaults_to_data else Role.UNCLEAR,
        remedy=f"{NAME_ENDS_HINT}: by name if this is a header, or else as 1 and 2. "
        "If this is no graph, give `kind=`.",
        row_noun="an edge",
        options=END_OPTIONS if source_column is None else (),
    )


def table_edges(
    sheet: Sheet, weight: str | None, source_column: str | None, target_column: str | None
) -> EdgeTable:
    """Return a table's rows as edges: choose the two columns of ends, drop a last row of totals,
    and number the nodes."""
    if sheet.cells.empty:
        raise sheet.source.error("the table has no edges. Give a row for each.")
    dialect = dialect_of(sheet.header or ())
    ends, ambiguity = _choose_ends(sheet, dialect, weight, source_column, target_column)
    choices = _choices_of_ends(
        sheet, ends, are_inferred=source_column is None and dialect is GENERAL
    )
    sheet = without_total(sheet, ends)
    # `nodes` has indexes into `names`: those of all the tails, and then of all the heads.
    nodes, names = factorize_cells(pd.concat([_end_names(sheet, column) for column in ends]))
    tails, heads = nodes.reshape(2, -1)
    edges = EdgeTable(
        names, tails, heads, sheet, ends, choices=choices, error_if_asymmetric=ambiguity
    )
    return edges.in_dialect(dialect)


def _choose_ends(
    sheet: Sheet,
    dialect: Dialect,
    weight: str | None,
    source_column: str | None,
    target_column: str | None,
) -> tuple[EndColumns, AmbiguousInputError | None]:
    """Return the endpoint columns: by the options, by the dialect, or else by the header. Also
    return the error to raise if their order is unclear and turns out to matter, or None."""
    if source_column is not None and target_column is not None:
        return (
            sheet.column(source_column, "source_column"),
            sheet.column(target_column, "target_column"),
        ), None
    if source_column is not None or target_column is not None:
        raise sheet.source.error(f"only one end is named. {NAME_ENDS_HINT}.")
    if dialect is not GENERAL:
        return (sheet.column(dialect.known_by[0], ""), sheet.column(dialect.known_by[1], "")), None
    return _order_head_and_tail(sheet, _infer_end_columns(sheet, weight))


def _infer_end_columns(sheet: Sheet, weight: str | None) -> EndColumns:
    """Return the two columns of ends, where the user has not named them.

    Titles such as `from` and `to` settle it. Vaguer ones, such as `q1` and `q2`, count unless the
    rows point to other columns. Failing that, the ends are the only two columns that are no costs.
    If there are more, raise `AmbiguousInputError`, and suggest the columns that the rows point to.
    """
    if plain := plainly_titled_ends(sheet):
        return plain
    keys = sheet.keys

    # The candidates are all but the costs. From the third on, a unit such as `km` is a cost too.
    cost = None if weight is None or weight.lower() == "none" else sheet.column(weight, "weight")
    candidates = [
        column for column, key in enumerate(keys) if column != cost and not COST.matches(key)
    ]
    candidates = candidates[:2] + [
        column for column in candidates[2:] if not UNIT_ALONE.fullmatch(keys[column])
    ]

    # A node stands now at one end and now at the other, so the rows point to the two columns that
    # share most names. Shared numbers may be chance, and so are no rivals to the titles.
    by_shared_names = _columns_sharing_most_names(
        sheet, [column for column in candidates if not is_numbering(sheet, column)]
    )
    rival_columns = (
        set()
        if not by_shared_names or holds_amounts(sheet, by_shared_names[0])
        else set(by_shared_names)
    )

    # If several pairs have such titles, or there are rivals, the rows must confirm the titles.
    titled = surest_ends(keys)
    rows_confirm_titles = [set(pair) for pair in titled] == [set(by_shared_names)]
    if (len(titled_ends(keys)) > 1 or rival_columns) and not rows_confirm_titles:
        titled = []

    # With no titles at all, the first two candidates are the ends, unless the rows point elsewhere.
    if not any(map(str.isidentifier, keys)) and rival_columns <= {0, 1}:
        candidates = candidates[:2]
    if ends := choose_ends(sheet, titled, candidates):
        return ends
    other_kinds = " If this is no graph, give `kind=`; a list of levels goes to `manifest=`."
    question = sheet.source.error(
        "no two columns are clearly the ends of an edge: "
        f"{sheet.describe_columns(range(sheet.width))}. "
        f"{NAME_ENDS_HINT}.{'' if by_shared_names else other_kinds}"
    )
    names = map(sheet.option_for, by_shared_names)
    raise AmbiguousInputError(question, dict(zip(END_OPTIONS, names, strict=False)))


def _order_head_and_tail(
    sheet: Sheet, ends: EndColumns
) -> tuple[EndColumns, AmbiguousInputError | None]:
    """Return the ends in order of travel, and what to ask if that order matters and is unclear.

    In graph theory an edge goes from its tail to its head. A knowledge graph writes `head`,
    `relation`, `tail`, and means the opposite.
    """
    tail, head = ends
    if not paired_end_columns([sheet.keys[column] for column in ends], [("tail", "head")]):
        return ends, None
    has_relations = any(map(RELATION.fullmatch, sheet.keys))
    if has_relations and head < tail:
        return (head, tail), None
    if not has_relations and tail < head:
        return ends, None
    first, second = sheet.option_for(head), sheet.option_for(tail)
    question = sheet.source.error(
        f"an edge could go from {first} to {second}, or from {second} to {first}. {NAME_ENDS_HINT}."
    )
    return ends, AmbiguousInputError(
        question, dict(zip(END_OPTIONS, (first, second), strict=True)), is_likeliest=False
    )


def _choices_of_ends(sheet: Sheet, ends: EndColumns, are_inferred: bool) -> Choices:
    """Record the endpoint columns as options. A result also states them if they were inferred
    from a header, unless they are as plain as `from` and `to`."""
    options = dict(zip(END_OPTIONS, map(sheet.option_for, ends), strict=True))
    are_plain = all(map(re.fullmatch, ENDS[0], [sheet.keys[column] for column in ends]))
    is_stated = are_inferred and sheet.header and not are_plain
    return Choices(options if is_stated else {}, options | {"layout": "edges"})


def _columns_sharing_most_names(sheet: Sheet, columns: list[int]) -> tuple[int, ...]:
    """Return the two columns that have the largest share of their names in common, though few rows
    have the same in both. Return none if no two stand out."""
    sample = sheet.cells.head(5000)
    names = {column: set(sample[column]) for column in columns[:30] if (sample[column] != "").all()}
    shares = {
        (one, other): len(names[one] & names[other]) / len(names[one] | names[other])
        for one, other in combinations(names, 2)
        if (sample[one] == sample[other]).mean() < 0.1
    }
    most = max(shares.values(), default=0)
    best = [pair for pair, share in shares.items() if share == most > 0]
    if len(best) > 1:  # small numbers are shared by chance
        best = [pair for pair in best if not holds_amounts(sheet, pair[0])]
    return origin_first(sheet, *best[0]) if len(best) == 1 else ()


def _end_names(sheet: Sheet, column: int) -> "pd.Series[str]":
    names = read_names(sheet, column)
    sheet.refuse_rows(names == "", "this edge lacks an end. Give it two nodes.")
    return without_float_ending(names)
