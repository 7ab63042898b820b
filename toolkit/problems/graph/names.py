"""The names of nodes in a table, where two spellings may or may not be one node."""

from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.spelling import loosely
from toolkit.problems.graph.edges import Edges
from toolkit.wording import listed

MISSING = ("NULL", "null", "NaN", "nan", "N/A", "n/a", "<NA>", "\\N")
TOTAL = "(?i)(grand )?totals?:?"
AS_WRITTEN = "give --node-names exact"


def with_names_settled(edges: Edges, how: str | None) -> Edges:
    if how not in (None, "exact", "loose"):
        raise InputError(f"--node-names is {how!r}. Give exact or loose.")
    if how == "exact":
        return edges
    names = pd.Series(edges.names, dtype="str")
    if (missing := names.isin(MISSING)).any():
        node = int(missing.argmax())
        raise _doubt(edges, node, f"could be a missing end. Correct the row, or {AS_WRITTEN}.")
    if marked := names[names.str.match("[#%].")].tolist():
        known = set(edges.names)
        if crossed_out := next((name for name in marked if name[1:].strip() in known), None):
            node = edges.names.index(crossed_out)
            raise _doubt(edges, node, f"could begin a comment. Delete the row, or {AS_WRITTEN}.")
    leading = edges.sheet.cells[0]
    if leading.tail(1).str.fullmatch(TOTAL).any() and (leading == leading.iloc[-1]).sum() == 1:
        raise edges.sheet.error(-1, f"this could be a total. Delete the row, or {AS_WRITTEN}.")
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
        question = f"{pairs} could each be one node. If so, give --node-names loose; if not, exact."
        raise edges.sheet.error(_first_row(edges, later[0]), question)
    return replace(
        edges,
        names=names.iloc[firsts].tolist(),
        tails=nodes[edges.tails],
        heads=nodes[edges.heads],
        aliases={name: [node] for name, node in zip(edges.names, nodes.tolist(), strict=True)},
    )


def _doubt(edges: Edges, node: int, question: str) -> InputError:
    return edges.sheet.error(_first_row(edges, node), f"{edges.names[node]!r} {question}")


def _first_row(edges: Edges, node: int) -> int:
    return int(((edges.tails == node) | (edges.heads == node)).argmax())
