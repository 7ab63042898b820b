"""An adjacency matrix: a row for each node, and in it the cost to each other node."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.files.headers import HEADER_WITHIN
from toolkit.files.numbers import is_number
from toolkit.files.sheet import Sheet
from toolkit.files.spelling import loosely
from toolkit.problems.graph.edges import BOTH, FORWARD, Edges
from toolkit.wording import listed

ZERO = r"[-+]?0*[.,]?0+|0[.,]|0[.,]0*e[-+]?[0-9]+"
NO_EDGE = r"[-–—.x]?|n/?a|nan|null|none|false"
INFINITE = r"\+?(inf|infinity|∞)"


def matrix_edges(sheet: Sheet, is_told: bool) -> Edges | None:
    """The edges of a table that is a matrix; None for any other."""
    if not 0 < len(sheet.cells) <= sheet.width + HEADER_WITHIN:
        return None
    while sheet.header is None and len(sheet.cells) > sheet.width and not any(sheet.first_row[1:]):
        sheet = sheet.only(np.arange(len(sheet.cells)) > 0)  # a title
    has_corner = sheet.header or not is_number(sheet.first_row[0])
    if has_corner and (labelled := _labelled(sheet)):
        return _edges(*labelled)
    cells = sheet.cells
    if sheet.header is not None or len(cells) != sheet.width:
        return None
    diagonal = pd.Series(np.diag(cells.to_numpy()), dtype="str").str.lower()
    if not (is_told or diagonal.str.fullmatch(f"{ZERO}|{NO_EDGE}|{INFINITE}").all()):
        return None
    if not is_told and sheet.width <= 3:
        raise sheet.source.error(
            "this could be a matrix, or a row for each edge. "
            "Give --layout matrix or --layout edges."
        )
    edges = _edges([str(number + 1) for number in range(sheet.width)], sheet)
    return replace(edges, assumed={"numbering": "from 1"})


def _labelled(sheet: Sheet) -> tuple[list[str], Sheet] | None:
    """The nodes, and the costs with their columns in the order of the rows."""
    if sheet.header is None and len(sheet.cells) > 1:
        sheet = sheet.with_first_row_as_header()
    if not sheet.header or len(sheet.cells) < 2:
        return None
    names = sheet.cells[0]
    rows = loosely(names).tolist()
    # R leaves out the corner, so there the names stand one place early.
    across = sheet.header[1:] if sheet.header[-1] else sheet.header[:-1]
    columns = {name: at for at, name in enumerate(loosely(pd.Series(across, dtype="str")), 1)}
    if sorted(columns) != sorted(rows) or len(rows) != len(across):
        if sheet.header[0] or 2 * len(columns.keys() & rows) <= max(len(rows), len(across)):
            return None
        raise sheet.source.error(
            "the matrix needs one row and one column for each node, and differs in: "
            f"{listed(sorted(columns.keys() ^ rows) or ['a repeated name'])}. Make them agree."
        )
    for column in sheet.faults:
        sheet.needed(column)
    order = [columns[name] for name in rows]
    values = None if sheet.values is None else sheet.values[order]
    return names.tolist(), replace(sheet, cells=sheet.cells[order], values=values)


def _edges(names: list[str], sheet: Sheet) -> Edges:
    size = len(names)
    cells = pd.concat([sheet.cells[at] for at in sheet.cells]).str.lower()  # column by column
    heads, tails = np.divmod(np.arange(size * size), size)
    infinite = cells.str.fullmatch(INFINITE).to_numpy() & (tails != heads)
    # Where infinity marks the missing edges, a zero is a cost.
    missing = cells.str.fullmatch(NO_EDGE if infinite.any() else f"{NO_EDGE}|{ZERO}").to_numpy()
    kept = ~(missing | infinite) & (tails != heads)
    costs = cells.replace("true", "1")
    square = np.where(kept, loosely(costs).to_numpy(), "").reshape(size, size)
    tails, heads, costs = tails[kept], heads[kept], costs[kept]
    values = None
    if sheet.values is not None:
        values = pd.concat([sheet.values[at] for at in sheet.values])[kept].to_frame(0)
    table = replace(sheet, header=["weight"], cells=costs.to_frame(0), values=values)
    if (square == square.T).all():
        return Edges(names, tails, heads, table, ways=np.full(len(tails), BOTH))
    if (tails < heads).all() or (tails > heads).all():
        return Edges(names, tails, heads, table, direction_doubt="half of the matrix is empty")
    return Edges(names, tails, heads, table, ways=np.full(len(tails), FORWARD))
