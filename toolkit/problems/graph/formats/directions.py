"""Which ways each row can be taken: by the format, a column, a comment, the other rows, or the
user's option."""

import re

import numpy as np

from toolkit.errors import Doubt
from toolkit.model import Array
from toolkit.problems.graph.formats.dialects import BACKWARD, BOTH, FORWARD, UNSTATED
from toolkit.problems.graph.formats.edges import Edges
from toolkit.problems.graph.formats.link_columns import LinkColumns
from toolkit.problems.graph.formats.titles import (
    CLOSED,
    DIRECTION_KEY,
    ONE_WAY_KEY,
    OPPOSITES,
    PLAIN_WORD,
    TWO_WAY_KEY,
)
from toolkit.problems.graph.formats.wanted import Wanted
from toolkit.tables.keys import twin_columns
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
# The keys of the columns that are about direction, and what the cells of each mean. A one-way
# of 2 is osm2pgrouting's no.
COLUMNS = {
    ONE_WAY_KEY: WORDS | IF_ONE_WAY | {"": UNSTATED, "-1": BACKWARD, "2": BOTH},
    TWO_WAY_KEY: IF_TWO_WAY | {"": FORWARD},
    DIRECTION_KEY: WORDS | {"to": FORWARD, "from": BACKWARD, "to, from": BOTH},
}
# As SNAP, KONECT and Matrix Market begin their files, and as people do.
SAYS_DIRECTED = re.compile(
    r"(?m)(?<!not )(?<!not a )\b(directed|digraph)\b(?! by|\W*(no|false|0)\b)"
    r"|^\W*(asym\b|matrixmarket.*general)"
)
CLOSING = ["-1", "-1.0", "forbidden", "closed", *(word for word in TRUTHS if not TRUTHS[word])]
NEGATIVE = r"[-−][0-9., ]*[1-9].*"
SETTLE = "give `directed=True` or `undirected=True`"
IF_EACH_IS_ONE_WAY = "If each row goes one way, give `directed=True`. If not, correct the rows"
MOST_HAVE_A_ROW_BACK = "most links have a row for the way back, but this one has none"


def ways_of(edges: Edges, wanted: Wanted, columns: LinkColumns) -> tuple[Array, bool]:
    """Return the ways that each row goes, and whether only their rows back decided that."""
    sheet = edges.sheet
    _refuse_closed_links(sheet, [at for at in edges.attributes if at not in columns.amounts])
    ways = _stated_ways(edges, wanted, columns)
    is_listed_both_ways = False
    if columns.costs_back:  # which say more than `directed` does
        for there, back in columns.costs_back:
            ways[_is_closed(sheet, there, wanted)] &= BACKWARD
            ways[_is_closed(sheet, back, wanted)] &= FORWARD
    elif wanted.unstated is not None:
        ways[ways == UNSTATED] = wanted.unstated
    elif wanted.directed and edges.ways is None:
        ways[ways != BACKWARD] = FORWARD
    elif not wanted.undirected and edges.ways is None:
        if (ways == UNSTATED).all():
            _refuse_ways_that_differ(sheet)
        is_paired = _are_listed_both_ways(edges, ways)
        ways[is_paired] = FORWARD
        is_listed_both_ways = bool(is_paired.any() and is_paired.all())
    return ways & BOTH, is_listed_both_ways


def _stated_ways(edges: Edges, wanted: Wanted, columns: LinkColumns) -> Array:
    """Return the ways that the format, the columns or a comment give each row."""
    sheet = edges.sheet
    ways = np.full(len(edges.tails), UNSTATED, np.int8)
    if edges.ways is not None and (edges.ways != BOTH).any():
        return ways & (BOTH if wanted.undirected else edges.ways)
    if sheet.header and not wanted.undirected:
        for column in edges.attributes:
            if sheet.keys[column] not in edges.dialect.passes_over:
                ways &= _stated_in(edges, column, is_settled=wanted.directed)
    sheet.refuse(ways == 0, "this row's directions disagree. Correct one.")
    if edges.ways is not None and len(ways) and not edges.is_matrix:
        _refuse_any_direction(sheet, wanted, columns, ways)
    if wanted.undirected or edges.ways is not None or "undirected" in sheet.comments:
        ways &= BOTH
    elif SAYS_DIRECTED.search(sheet.comments) and (ways & BOTH == BOTH).all():
        ways[:] = FORWARD
    else:
        ways[edges.halves_of_links()] &= FORWARD
    return ways


def _refuse_any_direction(sheet: Sheet, wanted: Wanted, columns: LinkColumns, ways: Array) -> None:
    """Refuse what speaks of direction in an undirected format, which keeps ends in no order."""
    if columns.backs:
        both_ways = " and ".join(map(sheet.title, min(columns.backs.items())))
        cause, remedy = f"{both_ways} need a direction", "keep only one of them"
    elif wanted.directed:
        cause, remedy = "`directed=True` cannot apply", "leave that out"
    elif (ways & BOTH != BOTH).any():
        cause, remedy = "some edges are marked one-way", "give `undirected=True`"
    else:
        return
    raise sheet.source.error(
        f"the graph is undirected, and {cause}. Give a directed graph, or {remedy}."
    )


def _stated_in(edges: Edges, column: int, is_settled: bool) -> Array | int:
    """Return the ways that one column gives. Where an option `is_settled` already, a cell that is
    not understood says nothing."""
    sheet, key = edges.sheet, edges.sheet.keys[column]
    meanings = next((COLUMNS[each] for each in COLUMNS if re.fullmatch(each, key)), None)
    speaks_of_ways = meanings or sheet.cells[column].str.fullmatch(PLAIN_WORD).any()
    if not (speaks_of_ways and sheet.has_values(column)):
        return UNSTATED
    cells = sheet.needed(column)
    numbers, distinct = cells.mask(cells.isin(NO_VALUE), "").factorize()
    words = [re.sub(r"\b[- _]\b|\.0$", "", word.lower().replace("−", "-")) for word in distinct]
    if meanings is None and not key.endswith(("type", "kind")):
        # Among other remarks, `Directed` could be said of a film. `one-way` is always a warning.
        heeded = WORDS if {*words} <= {*WORDS, ""} else {"oneway": FORWARD}
        meanings = dict.fromkeys(words, UNSTATED) | heeded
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


def _are_listed_both_ways(edges: Edges, ways: Array) -> Array:
    """Return a mask of the rows that would go both ways, if each has another for its way back. They
    then go one way each. Where only most have, or the dialect leaves it in doubt, ask."""
    dialect = edges.dialect
    is_open: Array = ways & BOTH == BOTH if dialect.may_list_both_ways else ways == UNSTATED
    rows = np.flatnonzero(is_open & (edges.tails != edges.heads))
    has_row_back = edges.have_row_back(rows)
    if has_row_back.all():
        return is_open & (len(rows) > 0)
    has_most = 2 * has_row_back.sum() > len(rows) and "undirected" not in edges.sheet.comments
    if not (cause := MOST_HAVE_A_ROW_BACK if has_most else dialect.doubt):
        return np.zeros(len(ways), bool)
    # `undirected=True` would open the rows that are marked one-way too.
    remedy = f"Say which: {SETTLE}" if (ways & BOTH == BOTH).all() else IF_EACH_IS_ONE_WAY
    row = int(rows[has_row_back.argmin()])
    question = edges.sheet.error(row, f"{cause}, so it could be one-way. {remedy}.")
    raise Doubt(question, {"directed": True}, is_likeliest=has_most)


def _is_closed(sheet: Sheet, column: int, wanted: Wanted) -> Array:
    """Return which rows a column of costs closes. A one-way row that is made two-way has no cost of
    its own for the way back."""
    cells = sheet.needed(column)
    return (cells.str.fullmatch(NEGATIVE) | (cells.isin(NO_VALUE) & wanted.undirected)).to_numpy()


def _refuse_ways_that_differ(sheet: Sheet) -> None:
    """Refuse columns such as `car_forward` and `car_backward` where one closes a way that the
    other leaves open, since that may hold for only some traffic."""
    for there, back in twin_columns(sheet.keys, OPPOSITES):
        one, other = (sheet.cells[at].str.lower().isin(CLOSING) for at in (there, back))
        sheet.refuse(
            one != other,
            f"{sheet.title(there)} and {sheet.title(back)} could make this link one-way. Add a "
            "column called direction, with forward, backward or both, or give `undirected=True`.",
        )


def _refuse_closed_links(sheet: Sheet, columns: list[int]) -> None:
    """Refuse a row that says that it is closed, since a route would take it all the same."""
    for at in columns:
        if CLOSED.fullmatch(sheet.keys[at]):
            sheet.refuse(
                sheet.cells[at].str.lower().map(TRUTHS).eq(True),
                f"this link is marked in {sheet.title(at)}, but a route may take any "
                "link that is listed. Delete those that are closed, or rename the column.",
            )
