"""The names of nodes in a table, where two spellings may or may not be one node."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.files.spelling import loosely
from toolkit.problems.graph.edges import Edges
from toolkit.wording import listed

MISSING = ("NULL", "null", "NaN", "nan", "N/A", "n/a", "<NA>", "\\N")
TOTAL = "(?i:(grand )?totals?:?)|Sum|All"
AS_WRITTEN = "give `node_names='exact'`"


def with_names_settled(edges: Edges, how: str | None) -> Edges:
    if how not in (None, "exact", "loose"):
        raise InputError(f"`node_names=` is {how!r}. Give exact or loose.")
    if how == "exact":
        return edges
    names = pd.Series(edges.names, dtype="str")
    if (missing := names.isin(MISSING)).any():
        node = int(missing.argmax())
        raise _doubt(edges, node, f"could be a missing end. Correct the row, or {AS_WRITTEN}.")
    _require_plain_rows(edges, names)
    leading = edges.sheet.cells[0] if edges.end_columns else names  # or a matrix's last row
    if (
        len(edges.tails)
        and re.fullmatch(TOTAL, leading.iloc[-1])
        and (leading == leading.iloc[-1]).sum() == 1
    ):
        raise edges.sheet.error(
            int(edges.sheet.cells.index.argmax()),
            f"this could be a total. Delete the row, or {AS_WRITTEN}.",
        )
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
        raise edges.sheet.error(_first_row(edges, later[0]), question)
    return replace(
        edges,
        names=names.iloc[firsts].tolist(),
        tails=nodes[edges.tails],
        heads=nodes[edges.heads],
        aliases={name: [node] for name, node in zip(edges.names, nodes.tolist(), strict=True)},
    )


def _require_plain_rows(edges: Edges, names: "pd.Series[str]") -> None:
    """A name may hide a comment, or a list of other nodes."""
    odd = np.flatnonzero(names.str.contains("^[#%].|[,;]")).tolist()
    known = set(edges.names) if odd else set()
    uses = np.bincount(np.append(edges.tails, edges.heads), minlength=len(names))
    alone = set(edges.tails[uses[edges.tails] + uses[edges.heads] == 2].tolist()) if odd else ()
    for node in odd:
        name = edges.names[node]
        if name[0] in "#%" and (name[1:].strip() in known or (name[1] == " " and node in alone)):
            raise _doubt(edges, node, f"could begin a comment. Delete the row, or {AS_WRITTEN}.")
        if len(parts := re.split(" *[,;] *", name)) > 1 and known.issuperset(parts):
            raise _doubt(edges, node, f"could be several nodes. Give each a row, or {AS_WRITTEN}.")


def _doubt(edges: Edges, node: int, question: str) -> InputError:
    return edges.sheet.error(_first_row(edges, node), f"{edges.names[node]!r} {question}")


def _first_row(edges: Edges, node: int) -> int:
    return int(((edges.tails == node) | (edges.heads == node)).argmax())
