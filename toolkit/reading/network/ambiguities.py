"""Checks that stop to ask the user about a table of edges, where a guess could be wrong.

Those about its first row are in `tables/layout/first_row.py`, about its costs in `costs.py`, and
about its directions in `directions.py` and `reverse_rows.py`.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import AmbiguousInputError, InputError
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.tables.sheet import NO_VALUE, Sheet, are_plain_numbers
from toolkit.reading.tables.totals import TOTAL
from toolkit.reading.tables.values.names import normalize_names
from toolkit.wording import listed

MISSING = (*filter(None, NO_VALUE), "N/A", "n/a", "<NA>")
EXACT_NAMES_HINT = "give `node_names='exact'`"


def could_be_lists(sheet: Sheet) -> bool:
    """Return whether each row could be a node and its neighbours: no node begins two rows, and
    some neighbour begins one."""
    nodes = sheet.cells[0]
    return nodes.is_unique and any(
        sheet.cells[column].isin(nodes).any() for column in sheet.cells.columns[1:]
    )


def ask_if_rows_could_be_lists(sheet: Sheet) -> None:
    """Ask what the rows are where one such as `1 2 4` could be an edge with its cost, or a node
    with its two neighbours."""
    if sheet.width < 3:
        return
    if sheet.header is None and (is_short := sheet.cells[sheet.width - 1] == "").any():
        if could_be_lists(sheet):
            sheet.refuse_rows(
                is_short,
                "this row is shorter than others, so its cost is empty. Fill it in or, if each row "
                "is a node and its neighbours, give `layout='lists'`.",
            )
        if sheet.width == 3:
            sheet.refuse_rows(
                is_short, "this row is shorter than others. Give each two nodes and a cost."
            )
    # Read as lists, the rows would give every link in both directions, which is seldom chance. The
    # first 200 rows are a quick test before the whole column.
    if sheet.cells[0].head(200).is_unique and sheet.cells[0].is_unique:
        links = {(node, to) for node, *others in sheet.cells.to_numpy() for to in others if to}
        if links and all(tail != head and (head, tail) in links for tail, head in links):
            question = sheet.source.error(
                "each row could be an edge, or a node and its neighbours. "
                "Give `layout='edges'` or `layout='lists'`."
            )
            raise AmbiguousInputError(question, {"layout": "lists"})


def merge_node_spellings(edges: EdgeTable, node_names: str | None) -> EdgeTable:
    """Decide whether names such as `2` and `2.0` are one node. `node_names` is `exact`, `loose`,
    or None to ask where that would make a difference."""
    if node_names not in (None, "exact", "loose"):
        raise InputError(f"`node_names=` is {node_names!r}. Give exact or loose.")
    if node_names == "exact":
        return edges
    names = pd.Series(edges.names, dtype="str")
    _ask_about_a_total(edges, names)
    if are_plain_numbers(names):
        return edges
    _ask_about_odd_names(edges, names)
    keys = normalize_names(names)
    if node_names is None:  # a and A are often two nodes on purpose
        keys = keys.mask((names.str.len() == 1) & names.str.isalpha(), names)
    if keys.is_unique:
        return edges
    # Old node i becomes `nodes[i]`, and new node j takes the name of old `first_spellings[j]`.
    nodes, _ = keys.factorize()
    first_spellings = np.unique(nodes, return_index=True)[1]
    if node_names is None:
        duplicates = np.flatnonzero(keys.duplicated()).tolist()
        pairs = listed(
            [
                f"{edges.names[first_spellings[nodes[node]]]!r} and {edges.names[node]!r}"
                for node in duplicates
            ]
        )
        remedy = "If so, give `node_names='loose'`; if not, exact."
        row = _first_row_with_node(edges, duplicates[0])
        question = edges.sheet.error(row, f"{pairs} could each be one node. {remedy}")
        raise AmbiguousInputError(question, {"node_names": "loose"})
    return replace(
        edges,
        names=names.iloc[first_spellings].tolist(),
        objects=[edges.objects[at] for at in first_spellings] if edges.objects else edges.objects,
        tails=nodes[edges.tails],
        heads=nodes[edges.heads],
        aliases={name: [node] for name, node in zip(edges.names, nodes.tolist(), strict=True)},
    )


def _ask_about_a_total(edges: EdgeTable, names: "pd.Series[str]") -> None:
    """Raise an error if the last row begins with a word such as Total that begins no other row,
    since it may be a sum and no edge."""
    leading = edges.sheet.cells[0] if edges.end_columns else names  # or a matrix's last row
    last = leading.iloc[-1]
    if len(edges.tails) and TOTAL.fullmatch(last) and (leading == last).sum() == 1:
        row = int(edges.sheet.cells.index.argmax())
        raise edges.sheet.error(
            row, f"this could be a total. Delete the row, or {EXACT_NAMES_HINT}."
        )


def _ask_about_odd_names(edges: EdgeTable, names: "pd.Series[str]") -> None:
    """Raise an error about a name that may be no node: `NULL` may be a missing value, `B,C` may
    be the two nodes B and C, and `#B` or an unconnected `# north side` may begin a comment."""
    suspects = np.flatnonzero(names.isin(MISSING) | names.str.contains("^[#%].|[,;]")).tolist()
    if not suspects:
        return
    known, degrees = set(edges.names), np.bincount(np.append(edges.tails, edges.heads))
    # The first ends of the edges that touch no other edge: both their ends have degree 1.
    isolated_tails = set(edges.tails[degrees[edges.tails] + degrees[edges.heads] == 2].tolist())
    for node in suspects:
        name = edges.names[node]
        if name in MISSING:
            question = "could be a missing end. Correct the row"
        elif name[0] in "#%" and (
            name[1:].strip() in known or (name[1] == " " and node in isolated_tails)
        ):
            question = "could begin a comment. Delete the row"
        elif len(parts := re.split(" *[,;] *", name)) > 1 and known.issuperset(parts):
            question = "could be several nodes. Give each a row"
        else:
            continue
        raise edges.sheet.error(
            _first_row_with_node(edges, node), f"{name!r} {question}, or {EXACT_NAMES_HINT}."
        )


def _first_row_with_node(edges: EdgeTable, node: int) -> int:
    return int(((edges.tails == node) | (edges.heads == node)).argmax())
