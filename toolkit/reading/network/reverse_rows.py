"""Rows that join the same two nodes in opposite orders.

    A,B,5      These could be the two ways of one road, or two roads that each go both ways.
    B,A,20     From B to A is then 20, or 5.

Where no row has such a row back, they all go both ways. Where every row has, each goes one way.
Anything between is asked about, since rows about other nodes would otherwise change the answer.
"""

import numpy as np
import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.model import Array
from toolkit.reading.network.dialects import BOTH, UNSTATED
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.tables.ends import are_alike
from toolkit.reading.tables.values.names import loosely

SETTLE = "give `directed=True` or `undirected=True`"
IF_EACH_IS_ONE_WAY = "If each row goes one way, give `directed=True`. If not, correct the rows"


def rows_listed_both_ways(
    edges: EdgeTable, ways: Array, columns: LinkColumns, has_direction_column: bool
) -> Array:
    """Return a mask of the rows that would go both ways, but go one way each since each has another
    for its way back. Raise a `AmbiguousInputError` where the table leaves that open."""
    dialect, sheet = edges.dialect, edges.sheet
    is_open: Array = ways & BOTH == BOTH if dialect.may_list_both_ways else ways == UNSTATED
    rows = np.flatnonzero(is_open & (edges.tails != edges.heads))
    has_row_back = edges.have_row_back(rows)
    paired, lone = rows[has_row_back], rows[~has_row_back]
    # `undirected=True` would open the rows that are marked one-way too.
    remedy = f"Say which: {SETTLE}" if (ways & BOTH == BOTH).all() else IF_EACH_IS_ONE_WAY

    def question(row: int, cause: str, is_likeliest: bool = False) -> AmbiguousInputError:
        return AmbiguousInputError(
            sheet.error(row, f"{cause}. {remedy}."), {"directed": True}, is_likeliest
        )

    states_ways = has_direction_column or (ways[rows] == BOTH).all()
    is_called_two_way = states_ways and dialect.may_list_both_ways and not dialect.lists_both_ways
    if len(paired) and not len(lone):
        if is_called_two_way and len(unlike := _unlike_their_rows_back(edges, paired, columns)):
            cause = "this link is said to go both ways, but its row back has another cost"
            raise question(unlike[0], cause, is_likeliest=True)
        return is_open
    if len(paired) > len(lone) and "undirected" not in sheet.comments:
        cause = "most links have a row for the way back, but this one has none"
        raise question(lone[0], f"{cause}, so it could be one-way", is_likeliest=True)
    if len(lone) and dialect.doubt:
        raise question(lone[0], f"{dialect.doubt}, so it could be one-way")
    if len(paired) and not is_called_two_way:
        has_no_order = are_alike([sheet.keys[at] for at in edges.end_columns])
        if not has_no_order or len(_unlike_their_rows_back(edges, paired, columns)):
            cause = "this link has a row for the way back and others have none"
            raise question(paired[0], f"{cause}, so each row could go one way")
    return np.zeros(len(ways), bool)


def _unlike_their_rows_back(edges: EdgeTable, rows: Array, columns: LinkColumns) -> Array:
    """Return those of some rows that no row back agrees with, in cost and in what it spends."""
    compared = columns.amounts & {columns.cost, columns.spent}
    values = [loosely(edges.sheet.cells[at].iloc[rows]) for at in compared]
    there = pd.MultiIndex.from_arrays([edges.tails[rows], edges.heads[rows], *values])
    back = pd.MultiIndex.from_arrays([edges.heads[rows], edges.tails[rows], *values])
    unlike: Array = rows[~back.isin(there)]
    return unlike
