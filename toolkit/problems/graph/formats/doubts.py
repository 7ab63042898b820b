"""What makes us ask about a table of edges, where a guess could give a wrong answer.

`DOUBTS` is the whole list for its rows and names. Those about its first row are in
`first_row.py`, about its costs in `costs.py`, and about its direction in `directions.py`.
"""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import Doubt, InputError
from toolkit.problems.graph.formats.edges import Edges
from toolkit.tables.sheet import Sheet
from toolkit.tables.totals import TOTAL
from toolkit.tables.values.names import loosely
from toolkit.wording import listed

MISSING = ("NULL", "null", "NaN", "nan", "N/A", "n/a", "<NA>", "\\N")
AS_WRITTEN = "give `node_names='exact'`"


def ask_if_rows_could_be_lists(sheet: Sheet) -> None:
    """Ask what the rows are where one such as `1 2 4` could be an edge with its cost, or a node
    with its two neighbours."""
    if sheet.width < 3:
        return
    if sheet.header is None and (short := sheet.cells[sheet.width - 1] == "").any():
        raise sheet.error(
            int(short.argmax()),
            "this row is shorter than others, so its cost is empty. Fill it in or, if each row is "
            "a node and its neighbours, give `layout='lists'`.",
        )
    if sheet.cells[0].head(200).is_unique and sheet.cells[0].is_unique:
        links = {(node, to) for node, *others in sheet.cells.to_numpy() for to in others if to}
        if links and all(tail != head and (head, tail) in links for tail, head in links):
            question = sheet.source.error(
                "each row could be an edge, or a node and its neighbours. "
                "Give `layout='edges'` or `layout='lists'`."
            )
            raise Doubt(str(question), {"layout": "lists"})


def with_names_settled(edges: Edges, how: str | None) -> Edges:
    """Decide whether names such as `2` and `2.0` are one node. `how` is `exact`, `loose`, or None
    to ask where that would make a difference."""
    if how not in (None, "exact", "loose"):
        raise InputError(f"`node_names=` is {how!r}. Give exact or loose.")
    if how == "exact":
        return edges
    names = pd.Series(edges.names, dtype="str")
    for find in DOUBTS:
        if doubt := find(edges, names):
            raise doubt
    keys = loosely(names)
    if how is None:  # a and A are often two nodes on purpose
        keys = keys.mask((names.str.len() == 1) & names.str.isalpha(), names)
    if keys.is_unique:
        return edges
    nodes, _ = keys.factorize()
    firsts = np.unique(nodes, return_index=True)[1]
    if how is None:
        later = np.flatnonzero(keys.duplicated()).tolist()
        pairs = listed([f"{edges.names[firsts[nodes[n]]]!r} and {edges.names[n]!r}" for n in later])
        question = (
            f"{pairs} could each be one node. If so, give `node_names='loose'`; if not, exact."
        )
        asked = edges.sheet.error(_first_row(edges, later[0]), question)
        raise Doubt(str(asked), {"node_names": "loose"})
    return replace(
        edges,
        names=names.iloc[firsts].tolist(),
        objects=edges.objects and [edges.objects[first] for first in firsts],
        tails=nodes[edges.tails],
        heads=nodes[edges.heads],
        aliases={name: [node] for name, node in zip(edges.names, nodes.tolist(), strict=True)},
    )


def _an_end_could_be_missing(edges: Edges, names: "pd.Series[str]") -> InputError | None:
    if not (missing := names.isin(MISSING)).any():
        return None
    return _about(edges, int(missing.argmax()), "could be a missing end. Correct the row")


def _a_name_could_begin_a_comment(edges: Edges, names: "pd.Series[str]") -> InputError | None:
    """Return a question if `#B` stands where B is a node, or `# north side` on a row that nothing
    else links to."""
    if not (marked := np.flatnonzero(names.str.contains("^[#%].")).tolist()):
        return None
    uses, known = np.bincount(np.append(edges.tails, edges.heads)), set(edges.names)
    alone = set(edges.tails[uses[edges.tails] + uses[edges.heads] == 2].tolist())
    for node in marked:
        name = edges.names[node]
        if name[1:].strip() in known or (name[1] == " " and node in alone):
            return _about(edges, node, "could begin a comment. Delete the row")
    return None


def _a_name_could_list_nodes(edges: Edges, names: "pd.Series[str]") -> InputError | None:
    lists = np.flatnonzero(names.str.contains("[,;]")).tolist()
    known = set(edges.names if lists else ())
    for node in lists:
        if known.issuperset(re.split(" *[,;] *", edges.names[node])):
            return _about(edges, node, "could be several nodes. Give each a row")
    return None


def _the_last_row_could_be_a_total(edges: Edges, names: "pd.Series[str]") -> InputError | None:
    leading = edges.sheet.cells[0] if edges.end_columns else names  # or a matrix's last row
    last = leading.iloc[-1]
    if not (len(edges.tails) and TOTAL.fullmatch(last) and (leading == last).sum() == 1):
        return None
    row = int(edges.sheet.cells.index.argmax())
    return edges.sheet.error(row, f"this could be a total. Delete the row, or {AS_WRITTEN}.")


DOUBTS: list[Callable[[Edges, "pd.Series[str]"], InputError | None]] = [
    _an_end_could_be_missing,
    _a_name_could_begin_a_comment,
    _a_name_could_list_nodes,
    _the_last_row_could_be_a_total,
]


def _about(edges: Edges, node: int, question: str) -> InputError:
    message = f"{edges.names[node]!r} {question}, or {AS_WRITTEN}."
    return edges.sheet.error(_first_row(edges, node), message)


def _first_row(edges: Edges, node: int) -> int:
    return int(((edges.tails == node) | (edges.heads == node)).argmax())
