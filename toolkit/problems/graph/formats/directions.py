"""Which ways each edge can be taken: by the format, a column, a comment or the user's option."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from toolkit.errors import Doubt
from toolkit.files.sheet import Sheet
from toolkit.model import Array
from toolkit.problems.graph.formats.edges import BACKWARD, BOTH, FORWARD, Edges

WORDS = (
    dict.fromkeys(("directed", "oneway", "forward", "forwards", "ft", "→", "->", ">"), FORWARD)
    | dict.fromkeys(("backward", "backwards", "reverse", "reversed", "tf", "←", "<-"), BACKWARD)
    | dict.fromkeys(("undirected", "mutual", "twoway", "both", "bothways", "bidirectional"), BOTH)
    | dict.fromkeys(("↔", "<->"), BOTH)
)
PLAIN_WORDS = ("directed", "undirected", "mutual", "oneway", "twoway")  # in a column of any name
YES, NO = ("true", "yes", "y", "1", "1.0", "x"), ("false", "no", "n", "0", "0.0", "")
OSM_CODES = {"-1": BACKWARD, "2": BOTH}  # the second is osm2pgrouting's "no"
IS_ONE_WAY = re.compile("(is)?(oneway(street|road|yn|ft|flag|ind)?|directed|dirflag)")
IS_TWO_WAY = re.compile("(is)?(twoway|bothways|bidirectional|undirected|reversible|symmetric)")
DIRECTION = re.compile("(travel|traffic|traf|flow|ft)?(direction|dir)(ality|(of)?travel)?|arrows")
# As SNAP, KONECT and Matrix Market begin their files, and as people do.
SAYS_DIRECTED = re.compile(
    r"(?im)(?<!not )(?<!not a )\b(directed|digraph)\b(?! by|\W*(no|false|0)\b)"
    r"|^\W*(asym\b|MatrixMarket.*general)"
)
OPPOSITES = [("forward", "backward"), ("fwd", "bwd"), ("ft", "tf"), ("ab", "ba")]
CLOSED = ("0", "-1", "0.0", "-1.0", "no", "n", "false", "forbidden", "closed")
SETTLE = "give `directed=True` or `undirected=True`"


def is_direction_column(key: str) -> bool:
    return any(name.fullmatch(key) for name in (IS_ONE_WAY, IS_TWO_WAY, DIRECTION))


def ways_of(edges: Edges, directed: bool, undirected: bool) -> Array:
    sheet, source = edges.sheet, edges.sheet.source
    both = np.full(len(edges.tails), BOTH, np.int8)
    if directed and undirected:
        raise source.error("`directed=True` and `undirected=True` contradict each other. Give one.")
    if undirected:
        return both
    if edges.ways is not None and (edges.ways != BOTH).any():
        return edges.ways
    stated = both
    for column in edges.attributes if sheet.header else ():
        stated = stated & _stated_in(sheet, column, settled=directed)
    if not stated.all():
        raise sheet.error(int(stated.argmin()), "this row's directions disagree. Correct one.")
    if edges.ways is not None:  # an undirected format keeps its ends in no certain order
        if len(both) and (directed or (stated != BOTH).any()):
            cause = "`directed=True` cannot apply" if directed else "some edges are marked one-way"
            raise source.error(
                f"the graph is undirected, and {cause}. "
                "Export it as directed, or give `undirected=True`."
            )
        return both
    if directed or ((stated == BOTH).all() and _says_directed(sheet)):
        return np.where(stated == BACKWARD, BACKWARD, FORWARD)
    if edges.direction_doubt:
        raise source.error(f"{edges.direction_doubt}. If that is meant, {SETTLE}.")
    return stated


def is_unstated(edges: Edges) -> bool:
    """Return whether neither the format, a column nor a comment says that the edges go both
    ways."""
    sheet = edges.sheet
    if edges.ways is not None or "undirected" in "".join(sheet.above).lower():
        return False
    columns = edges.attributes if sheet.header else ()
    return all(isinstance(_stated_in(sheet, at, settled=False), int) for at in columns)


def ask_if_listed_both_ways(edges: Edges, costs: Array | None) -> None:
    """Ask whether a table is directed, if it lists most links both ways. A table that has rows for
    the way back probably means each row to go one way. That matters where some link has no such
    row, or another cost in it."""
    tails, heads, size = edges.tails, edges.heads, len(edges.names)
    there, back = tails * size + heads, heads * size + tails
    # Few tables are like that, and a sample shows it without sorting a million rows.
    sample = np.arange(0, len(tails), 1 + len(tails) // 1000)
    candidates = there[np.isin(tails, heads[sample], kind="table")]
    if not len(sample) or np.isin(back[sample], candidates).mean() < 0.25:
        return
    rows = np.flatnonzero(tails != heads)
    has_way_back = np.isin(back[rows], there)
    if 2 * has_way_back.sum() <= len(rows):
        return
    if not has_way_back.all():
        row = int(rows[has_way_back.argmin()])
        question = edges.sheet.error(
            row,
            "most links have a row for the way back, but this one has none, so it could be "
            f"one-way. Say which: {SETTLE}.",
        )
        raise Doubt(str(question), {"directed": True})
    if costs is not None:
        cheapest = pd.Series(costs[rows]).groupby(there[rows]).min()
        if (cheapest[there[rows]].to_numpy() != cheapest[back[rows]].to_numpy()).any():
            question = edges.sheet.source.error(
                "every link is listed both ways, some at different costs. "
                "Give `directed=True`, or `undirected=True` for the lower of the two."
            )
            raise Doubt(str(question), {"directed": True})


def opposite_columns(keys: list[str]) -> dict[int, int]:
    """Return each column that is about one way of a link, with that about the other way."""
    return {
        at: keys.index(other)
        for at, key in enumerate(keys)
        for there, back in OPPOSITES
        for other in (re.sub(f"^{there}", back, key), re.sub(f"{there}$", back, key))
        if other != key and other in keys
    }


def require_both_ways_alike(edges: Edges, understood: Collection[int]) -> None:
    """Refuse columns such as `car_forward` and `car_backward` where one closes a way that the
    other leaves open, unless they are `understood` as costs."""
    sheet = edges.sheet
    for there, back in opposite_columns(sheet.keys).items():
        is_closed = [sheet.cells[at].str.lower().isin(CLOSED).to_numpy() for at in (there, back)]
        if there not in understood and (differs := is_closed[0] != is_closed[1]).any():
            raise sheet.error(
                int(differs.argmax()),
                f"{sheet.title(there)} and {sheet.title(back)} could make this link one-way. Add "
                "a column called direction, with forward, backward or both, or give "
                "`undirected=True`.",
            )


def _says_directed(sheet: Sheet) -> bool:
    text = "\n".join(sheet.above[: -1 if sheet.header else None])
    return bool(SAYS_DIRECTED.search(text)) and "undirected" not in text.lower()


def _words(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.str.lower().str.replace(r"\b[- _]\b", "", regex=True)


def _stated_in(sheet: Sheet, column: int, settled: bool) -> Array | int:
    key, meanings = sheet.keys[column], WORDS
    if IS_ONE_WAY.fullmatch(key):
        meanings = WORDS | dict.fromkeys(YES, FORWARD) | dict.fromkeys(NO, BOTH) | OSM_CODES
    elif IS_TWO_WAY.fullmatch(key):
        meanings = dict.fromkeys(YES, BOTH) | dict.fromkeys(NO, FORWARD)
    elif DIRECTION.fullmatch(key):
        meanings = WORDS | {"to": FORWARD, "from": BACKWARD, "to, from": BOTH}
    elif not _words(sheet.cells[column].head(200)).isin(PLAIN_WORDS).any():
        return BOTH
    cells = sheet.needed(column)
    words = _words(cells)
    known = words.isin(meanings).to_numpy()
    is_remark = not is_direction_column(key) and not key.endswith(("type", "kind"))
    if not known.all() and (is_remark or not cells.any()):
        return BOTH
    if not (known.all() or settled):
        row = int(known.argmin())
        raise sheet.error(
            row,
            f"{sheet.title(column)} is {cells.iloc[row]!r}, which does not say which ways the edge "
            f"goes. Write forward, backward or both, or {SETTLE}.",
        )
    return words.map(meanings).fillna(BOTH).to_numpy(np.int8)
