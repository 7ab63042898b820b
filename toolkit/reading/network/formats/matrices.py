"""An adjacency matrix: a row for each node, and in it the cost to each other node."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.model.origin import Choices
from toolkit.reading.network.dialects import BOTH, FORWARD, GENERAL
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.formats.edge_tables import is_header
from toolkit.reading.tables.layout.headers import HEADER_WITHIN
from toolkit.reading.tables.layout.squares import (
    INFINITE,
    NOTHING,
    TICKS,
    ZERO,
    are_amounts,
    is_transposed,
)
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.names import normalize_names
from toolkit.wording import listed

TRIANGLE = GENERAL._replace(one_way_reason="half of the matrix is empty")


def matrix_edges(sheet: Sheet, is_declared: bool) -> EdgeTable | None:
    """Return the edges of a table that is a matrix, and None for any other table. `is_declared`
    means that the user gave `layout='matrix'`."""
    if not 0 < len(sheet.cells) <= sheet.width + HEADER_WITHIN:
        return None
    # There are three forms: names along the top and down the side, along the top only, or none.
    if labelled := _split_off_labels(sheet):
        return _edges_of_square(*labelled)
    if len(sheet.cells) != sheet.width:
        return None
    if not (is_declared or (are_amounts(sheet.cells[0]) and _has_empty_diagonal(sheet))):
        return None
    if sheet.header:
        is_named = all(sheet.header) and len(set(sheet.header)) == sheet.width
        is_matrix = is_named and (is_declared or not is_header(sheet.header))
        return _edges_of_square(sheet.header, sheet) if is_matrix else None
    names = [str(number + 1) for number in range(sheet.width)]
    if not is_declared and sheet.width <= 3:
        raise sheet.source.error(
            "this could be a matrix, or a row for each edge. "
            "Give `layout='matrix'` or `layout='edges'`."
        )
    # A first row and column that go on 1, 2, 3 after the corner could be the nodes' names.
    if not is_declared and sheet.first_row[1:] == names[:-1] == sheet.cells[0].tolist()[1:]:
        raise sheet.error(
            0,
            "these could be names or costs. Empty the corner for names, or give `layout='matrix'`.",
        )
    return replace(_edges_of_square(names, sheet), choices=Choices({"numbering": "from 1"}))


def _has_empty_diagonal(sheet: Sheet) -> bool:
    diagonal = pd.Series(np.diag(sheet.cells.to_numpy()), dtype="str").str.lower()
    return bool(diagonal.str.fullmatch(f"{ZERO}|{NOTHING}|{INFINITE}").all())


def _split_off_labels(sheet: Sheet) -> tuple[list[str], Sheet] | None:
    """Read a matrix that has the same labels down its side and along its top. Return the labels,
    and the costs with their columns in the order of the rows. Return None for any other table."""
    if (
        not sheet.header
        or len(sheet.cells) < 2
        or sheet.width < 3
        or not are_amounts(sheet.cells[1])
    ):
        return None
    names = sheet.cells[0]
    row_labels = normalize_names(names).tolist()
    # R leaves out the corner, so there the names stand one place early.
    column_labels = sheet.header[1:] if sheet.header[-1] else sheet.header[:-1]
    if column_labels == [f"V{name}" for name in row_labels]:  # and makes up these
        column_labels = row_labels
    columns = {
        name: at
        for at, name in enumerate(normalize_names(pd.Series(column_labels, dtype="str")), 1)
    }
    # If the labels differ, this is some other table, unless its corner is empty and most of the
    # labels agree. Then it is a matrix with a mistake.
    if sorted(columns) != sorted(row_labels) or len(row_labels) != len(column_labels):
        if sheet.header[0] or 2 * len(columns.keys() & row_labels) <= max(
            len(row_labels), len(column_labels)
        ):
            return None
        raise sheet.source.error(
            "the matrix needs one row and one column for each node, and differs in: "
            f"{listed(sorted(columns.keys() ^ row_labels) or ['a repeated name'])}. "
            "Make them agree."
        )
    for column in sheet.faults:
        sheet.checked_cells(column)  # which raises the error about its unusable cell
    order = [columns[name] for name in row_labels]
    values = None if sheet.values is None else sheet.values[order]
    return names.tolist(), replace(sheet, cells=sheet.cells[order], values=values)


def _edges_of_square(names: list[str], sheet: Sheet) -> EdgeTable:
    """Return an edge for each cell off the diagonal that holds a cost. A symmetric matrix gives
    undirected edges, a triangular one leaves the directions open, and any other is directed."""
    size, is_labelled = len(names), sheet.header != names
    # All the cells, column after column. Cell i is in row `tails[i]` and column `heads[i]`.
    cells = pd.concat([sheet.cells[column] for column in sheet.cells]).str.lower()
    heads, tails = np.divmod(np.arange(size * size), size)
    # In a matrix with no costs, a tick such as `x` is an edge that costs 1.
    if not cells.str.contains("[1-9]").any():
        cells = cells.mask(cells.isin(TICKS), "1")
    infinite = cells.str.fullmatch(INFINITE).to_numpy() & (tails != heads)
    # Where infinity marks the missing edges, a zero is a cost.
    missing = cells.str.fullmatch(NOTHING if infinite.any() else f"{NOTHING}|{ZERO}").to_numpy()
    kept = ~(missing | infinite) & (tails != heads)
    square = np.where(kept, normalize_names(cells).to_numpy(), "").reshape(size, size)
    tails, heads, costs = tails[kept], heads[kept], cells[kept]
    values = None
    if sheet.values is not None:
        values = pd.concat([sheet.values[column] for column in sheet.values])[kept].to_frame(0)
    table = replace(sheet, header=["weight"], cells=costs.to_frame(0), values=values)
    if (square == square.T).all():
        once = tails > heads  # one of the two cells of each undirected edge
        table = table.only(once)
        directions = np.full(once.sum(), BOTH)
        return EdgeTable(
            names, heads[once], tails[once], table, directions=directions, is_matrix=True
        )
    if is_labelled and is_transposed(sheet):
        tails, heads = heads, tails
    if (tails < heads).all() or (tails > heads).all():
        return EdgeTable(names, tails, heads, table, dialect=TRIANGLE)
    sheet.require_full_rows()
    return EdgeTable(names, tails, heads, table, directions=np.full(len(tails), FORWARD))
