"""Which ways each row can be taken: by the format, a column, a comment, the other rows, or the
user's option."""

import re

import numpy as np
import pandas as pd

from toolkit.errors import Doubt
from toolkit.model import Array
from toolkit.problems.graph.formats.dialects import BACKWARD, BOTH, FORWARD, UNSTATED
from toolkit.problems.graph.formats.edges import Edges
from toolkit.problems.graph.formats.titles import (
    DIRECTION_KEY,
    ONE_WAY_KEY,
    PLAIN_WORD,
    TWO_WAY_KEY,
)
from toolkit.tables.sheet import NO_VALUE, Sheet
from toolkit.tables.values.truths import TRUTHS

WORDS = {
    **dict.fromkeys(("directed", "oneway", "forward", "forwards", "ft", "→", "->", ">"), FORWARD),
    **dict.fromkeys(("backward", "backwards", "reverse", "reversed", "tf", "←", "<-"), BACKWARD),
    **dict.fromkeys(("undirected", "mutual", "twoway", "both", "bothways", "bidirectional"), BOTH),
    **dict.fromkeys(("↔", "<->"), BOTH),
}
IF_ONE_WAY = {word: FORWARD if truth else BOTH for word, truth in TRUTHS.items()}
IF_TWO_WAY = {word: BOTH if truth else FORWARD for word, truth in TRUTHS.items()}
# The keys of the columns that are about direction, and what the cells of each mean.
COLUMNS = {
    ONE_WAY_KEY: (
        WORDS | IF_ONE_WAY | {"": UNSTATED, "-1": BACKWARD, "2": BOTH}  # as osm2pgrouting says no
    ),
    TWO_WAY_KEY: (IF_TWO_WAY | {"": FORWARD}),
    DIRECTION_KEY: (WORDS | {"to": FORWARD, "from": BACKWARD, "to, from": BOTH}),
}
# As SNAP, KONECT and Matrix Market begin their files, and as people do.
SAYS_DIRECTED = re.compile(
    r"(?im)(?<!not )(?<!not a )\b(directed|digraph)\b(?! by|\W*(no|false|0)\b)"
    r"|^\W*(asym\b|MatrixMarket.*general)"
)
SETTLE = "give `directed=True` or `undirected=True`"


def stated_ways(edges: Edges, is_settled: bool) -> Array:
    """Return the ways that the format, the columns or a comment give each row.

    Where an option `is_settled` already, a cell that is not understood says nothing.
    """
    sheet = edges.sheet
    if edges.ways is not None and (edges.ways != BOTH).any():
        return edges.ways
    ways = np.full(len(edges.tails), UNSTATED, np.int8)
    if sheet.header:
        for column in edges.attributes:
            if sheet.keys[column] not in edges.dialect.passes_over:
                ways &= _stated_in(edges, column, is_settled)
    if not ways.all():
        raise sheet.error(int(ways.argmin()), "this row's directions disagree. Correct one.")
    if edges.ways is not None:  # an undirected format keeps its ends in no certain order
        if (ways & BOTH != BOTH).any() and not is_settled:
            raise sheet.source.error(
                "the graph is undirected, and some edges are marked one-way. "
                "Export it as directed, or give `undirected=True`."
            )
        return edges.ways
    comments = "\n".join(sheet.above[: -1 if sheet.header else None])
    if "undirected" in comments.lower():
        ways &= BOTH
    elif SAYS_DIRECTED.search(comments) and (ways & BOTH == BOTH).all():
        ways[:] = FORWARD
    return ways


def _stated_in(edges: Edges, column: int, is_settled: bool) -> Array | int:
    sheet, key = edges.sheet, edges.sheet.keys[column]
    meanings = next((COLUMNS[each] for each in COLUMNS if re.fullmatch(each, key)), None)
    if meanings is None and not sheet.cells[column].str.fullmatch(PLAIN_WORD).any():
        return UNSTATED
    if not sheet.has_values(column):
        return UNSTATED
    cells = sheet.needed(column)
    numbers, distinct = cells.mask(cells.isin(NO_VALUE), "").factorize()
    words = [re.sub(r"\b[- _]\b|\.0$", "", word.lower().replace("−", "-")) for word in distinct]
    if meanings is None and not key.endswith(("type", "kind")):
        # Among other remarks, `Directed` could be said of a film. `one-way` is always a warning.
        has_only_ways = {*words} <= {*WORDS, ""}
        meanings = dict.fromkeys(words, UNSTATED) | (
            WORDS if has_only_ways else {"oneway": FORWARD}
        )
    meanings = {**(meanings or WORDS), **edges.dialect.codes.get(key, {})}
    unknown = [at for at, word in enumerate(words) if word not in meanings]
    if unknown and not is_settled:
        row = int(np.argmax(numbers == unknown[0]))
        raise sheet.error(
            row,
            f"{sheet.title(column)} is {cells.iloc[row]!r}, which does not say which ways the edge "
            f"goes. Write forward, backward or both, or {SETTLE}.",
        )
    ways: Array = np.array([meanings.get(word, UNSTATED) for word in words], np.int8)[numbers]
    return ways


def rows_with_a_row_back(edges: Edges, ways: Array) -> Array | None:
    """Return the rows that would go both ways, if each has another for its way back. They are then
    meant to go one way each. Where only most have, or the dialect leaves it in doubt, ask."""
    dialect = edges.dialect
    is_open = ways == UNSTATED if not dialect.may_list_both_ways else ways & BOTH == BOTH
    rows = np.flatnonzero(is_open & (edges.tails != edges.heads))
    if not len(rows):
        return None
    has_row_back = _has_row_back(edges.tails[rows], edges.heads[rows], len(edges.names))
    if has_row_back.all():
        return np.flatnonzero(is_open)
    has_most = 2 * has_row_back.sum() > len(rows)
    if has_most and "undirected" not in "".join(edges.sheet.above).lower():
        cause = "most links have a row for the way back, but this one has none"
    elif dialect.must_state_ways:
        cause = "the column `directed` does not say which ways this link goes"
    else:
        return None
    has_one_way_rows = (ways & BOTH != BOTH).any()
    remedy = (
        "If each row goes one way, give `directed=True`. If not, correct the rows"
        if has_one_way_rows
        else f"Say which: {SETTLE}"
    )
    question = edges.sheet.error(
        int(rows[has_row_back.argmin()]), f"{cause}, so it could be one-way. {remedy}."
    )
    raise Doubt(str(question), {"directed": True}, is_likeliest=bool(has_most))


def _has_row_back(tails: Array, heads: Array, nodes: int) -> Array:
    """Return which rows have another for the way back; or none at all, where few have."""
    there, back = tails * np.int64(nodes) + heads, heads * np.int64(nodes) + tails
    # A sample shows the usual table, which has few, without sorting a million rows.
    sample = np.arange(0, len(tails), 1 + len(tails) // 1000)
    candidates = there[np.isin(tails, heads[sample], kind="table")]
    if len(sample) < len(tails) and np.isin(back[sample], candidates).mean() < 0.25:
        return np.zeros(len(tails), bool)
    return pd.Series(back).isin(there).to_numpy()


def require_both_ways_alike(sheet: Sheet, there: int, back: int) -> None:
    """Refuse columns such as `car_forward` and `car_backward` where one closes a way that the
    other leaves open, since that may hold for only some traffic."""
    closed = ["-1", "-1.0", "forbidden", "closed", *(word for word in TRUTHS if not TRUTHS[word])]
    is_closed = [sheet.cells[at].str.lower().isin(closed).to_numpy() for at in (there, back)]
    if (differs := is_closed[0] != is_closed[1]).any():
        raise sheet.error(
            int(differs.argmax()),
            f"{sheet.title(there)} and {sheet.title(back)} could make this link one-way. Add "
            "a column called direction, with forward, backward or both, or give "
            "`undirected=True`.",
        )
