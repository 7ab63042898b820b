"""Rows that join the same two nodes in opposite orders.

    A,B,5      These could be the two ways of one road, or two roads that each go both ways.
    B,A,20     From B to A is then 20, or 5.

Each is the other's *reverse row*. Where no row has one, they all go both ways. Where every row has,
each goes one way. Anything between is asked about, since rows about other nodes would otherwise
change the answer.
"""

import numpy as np
import pandas as pd

from toolkit.errors import AmbiguousInputError
from toolkit.model import Array
from toolkit.reading.network.dialects import BOTH, UNSTATED
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.tables.ends import are_unordered_titles
from toolkit.reading.tables.values.names import normalize_names

DIRECTION_HINT = "give `directed=True` or `undirected=True`"
IF_EACH_IS_ONE_WAY = "If each row goes one way, give `directed=True`. If not, correct the rows"


def rows_listed_both_ways(
    edges: EdgeTable, directions: Array, columns: LinkColumns, has_direction_column: bool
) -> Array:
    """Return a mask of the rows to make one-way, because each has a reverse row of its own.

    `directions[i]` is what has been said of row `i` so far. The mask has all the rows that could
    be two-way, as for `A,B` and `B,A`, or none of them, as for `A,B` and `B,C`. Raise an
    `AmbiguousInputError` if the table could be read either way.
    """
    dialect, sheet = edges.dialect, edges.sheet
    # The rows in question state no direction. If the exporting program (the dialect) may write a
    # two-way street as two rows, those that are marked two-way are in question too.
    may_be_two_way: Array = (
        (directions & BOTH) == BOTH if dialect.may_list_both_ways else directions == UNSTATED
    )
    rows = np.flatnonzero(may_be_two_way & (edges.tails != edges.heads))
    has_reverse = edges.have_reverse_row(rows)
    paired, unpaired = rows[has_reverse], rows[~has_reverse]  # as indexes of rows
    # `undirected=True` would open the rows that are marked one-way too.
    remedy = (
        f"Say which: {DIRECTION_HINT}"
        if ((directions & BOTH) == BOTH).all()
        else IF_EACH_IS_ONE_WAY
    )

    def question(row: int, cause: str, is_likeliest: bool = False) -> AmbiguousInputError:
        """Return the error that asks about a row, and offers `directed=True` as an answer."""
        return AmbiguousInputError(
            sheet.error(row, f"{cause}. {remedy}."), {"directed": True}, is_likeliest
        )

    # Whether the table itself calls these rows two-way, in a dialect that need not list both ways.
    states_directions = has_direction_column or (directions[rows] == BOTH).all()
    is_called_two_way = (
        states_directions and dialect.may_list_both_ways and not dialect.lists_both_ways
    )

    # Every row has a reverse row, so each goes one way.
    if len(paired) and not len(unpaired):
        if is_called_two_way and len(unlike := _rows_unlike_their_reverse(edges, paired, columns)):
            cause = "this link is said to go both ways, but its row back has another cost"
            raise question(unlike[0], cause, is_likeliest=True)
        return may_be_two_way

    # Otherwise they all go both ways, unless one of three signs says that some may not.
    if len(paired) > len(unpaired) and "undirected" not in sheet.comments:
        cause = "most links have a row for the way back, but this one has none"
        raise question(unpaired[0], f"{cause}, so it could be one-way", is_likeliest=True)
    if len(unpaired) and dialect.one_way_reason:
        raise question(unpaired[0], f"{dialect.one_way_reason}, so it could be one-way")
    if len(paired) and not is_called_two_way:
        # Under titles such as `station1` and `station2`, a reverse row with the same cost is only a
        # harmless repeat.
        has_no_order = are_unordered_titles([sheet.keys[column] for column in edges.end_columns])
        if not has_no_order or len(_rows_unlike_their_reverse(edges, paired, columns)):
            cause = "this link has a row for the way back and others have none"
            raise question(paired[0], f"{cause}, so each row could go one way")
    return np.zeros(len(directions), bool)


def _rows_unlike_their_reverse(edges: EdgeTable, rows: Array, columns: LinkColumns) -> Array:
    """Return those of the rows that have no reverse row with the same cost and amount spent."""
    compared = columns.amounts & {columns.cost, columns.spent}
    values = [normalize_names(edges.sheet.cells[column].iloc[rows]) for column in compared]
    forward = pd.MultiIndex.from_arrays([edges.tails[rows], edges.heads[rows], *values])
    backward = pd.MultiIndex.from_arrays([edges.heads[rows], edges.tails[rows], *values])
    unlike: Array = rows[~backward.isin(forward)]
    return unlike
