"""Which ways each row can be taken: by the user's option, the format, a column or a comment.

Where none of them says, `reverse_rows.py` looks at the rows that go opposite ways.
"""

import re
from collections.abc import Mapping

import numpy as np

from toolkit.errors import AmbiguousInputError
from toolkit.model import Array
from toolkit.reading.network.dialects import BACKWARD, BOTH, FORWARD, UNSTATED
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.reverse_rows import SETTLE, rows_listed_both_ways
from toolkit.reading.network.titles import (
    CLOSED,
    DIRECTION_KEY,
    ONE_WAY_KEY,
    OPPOSITES,
    PLAIN_WORD,
    REVERSE_COST,
    TWO_WAY_KEY,
    is_direction_column,
)
from toolkit.reading.tables.keys import twin_columns
from toolkit.reading.tables.sheet import NO_VALUE, Sheet
from toolkit.reading.tables.values.truths import TRUTHS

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


def ways_of(edges: EdgeTable, wanted: EdgeOptions, columns: LinkColumns) -> tuple[Array, bool]:
    """Return the ways that each row goes, and whether only their rows back decided that."""
    sheet = edges.sheet
    _refuse_closed_links(sheet, [at for at in edges.attributes if at not in columns.amounts])
    ways = _stated_ways(edges, wanted, columns)
    is_listed_both_ways = False
    if columns.costs_back:
        ways = _with_costs_back(edges, wanted, columns, ways)
    elif wanted.unstated is not None:
        ways[ways == UNSTATED] = wanted.unstated
    elif wanted.directed and edges.ways is None:
        ways[ways != BACKWARD] = FORWARD
    elif not wanted.undirected and edges.ways is None:
        if (ways == UNSTATED).all():
            _refuse_ways_that_differ(sheet)
        is_paired = rows_listed_both_ways(edges, ways, columns, bool(_titled_columns(edges)))
        ways[is_paired] = FORWARD
        is_listed_both_ways = bool(is_paired.any() and is_paired.all())
    return ways & BOTH, is_listed_both_ways


def _stated_ways(edges: EdgeTable, wanted: EdgeOptions, columns: LinkColumns) -> Array:
    """Return the ways that the format, the columns or a comment give each row."""
    sheet = edges.sheet
    ways = np.full(len(edges.tails), UNSTATED, np.int8)
    if edges.ways is not None and (edges.ways != BOTH).any():
        return ways & (BOTH if wanted.undirected else edges.ways)
    if sheet.header and not wanted.undirected:
        ways = _stated_in_columns(edges, is_settled=wanted.directed)
    if edges.ways is not None and len(ways) and not edges.is_matrix:
        _refuse_any_direction(sheet, wanted, columns, ways)
    if wanted.undirected or edges.ways is not None or "undirected" in sheet.comments:
        ways &= BOTH
    elif SAYS_DIRECTED.search(sheet.comments):
        ways[ways == UNSTATED] = FORWARD
    else:
        ways[edges.halves_of_links()] &= FORWARD
        if not columns.costs_back:
            ways[ways == UNSTATED] = edges.dialect.unstated
    return ways


def _refuse_any_direction(
    sheet: Sheet, wanted: EdgeOptions, columns: LinkColumns, ways: Array
) -> None:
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


def _titled_columns(edges: EdgeTable) -> list[int]:
    """Return the columns whose titles say that they are about direction."""
    keys, passed_over = edges.sheet.keys, edges.dialect.passes_over
    return [
        at
        for at in edges.attributes
        if is_direction_column(keys[at]) and keys[at] not in passed_over
    ]


def _stated_in_columns(edges: EdgeTable, is_settled: bool) -> Array:
    """Return the ways that the columns give. Where an option `is_settled` already, a cell that is
    not understood says nothing."""
    sheet = edges.sheet
    if titled := _titled_columns(edges):
        stated = {at: _stated_under_title(edges, at, is_settled) for at in titled}
    else:
        others = (at for at in edges.attributes if sheet.keys[at] not in edges.dialect.passes_over)
        stated = {at: _stated_in_passing(sheet, at, is_settled) for at in others}
    ways = np.full(len(edges.tails), UNSTATED, np.int8)
    for own in stated.values():
        ways &= own
    sheet.refuse(ways == 0, "this row's directions disagree. Correct one.")
    for column, own in stated.items():
        if not is_settled and len(rows := np.flatnonzero((own == BOTH) & (ways != BOTH))):
            question = sheet.error(
                int(rows[0]),
                f"{sheet.title(column)} says that this link goes both ways, and another column "
                f"that it goes one way. Delete or rename the one that is wrong.",
            )
            raise AmbiguousInputError(question)
    return ways


def _stated_under_title(edges: EdgeTable, column: int, is_settled: bool) -> Array | int:
    sheet, key = edges.sheet, edges.sheet.keys[column]
    meanings = next(COLUMNS[each] for each in COLUMNS if re.fullmatch(each, key))
    if not sheet.has_values(column):
        return UNSTATED
    return _ways_by_word(
        sheet, column, {**meanings, **edges.dialect.codes.get(key, {})}, is_settled
    )


def _stated_in_passing(sheet: Sheet, column: int, is_settled: bool) -> Array | int:
    """Return the ways that a column of another title gives. `one-way` counts anywhere. But unless
    the column holds the edges' type, `Directed` could as well be said of a film."""
    if sheet.keys[column].endswith(("name", "street", "label")):  # a street may be called One Way
        return UNSTATED
    is_type = sheet.keys[column].endswith(("type", "kind"))
    pattern = f"{PLAIN_WORD}|(?i:(for|back)wards?)" if is_type else PLAIN_WORD
    if not sheet.cells[column].str.fullmatch(pattern).any():
        return UNSTATED
    if is_type:
        return _ways_by_word(sheet, column, WORDS, is_settled)
    words = {*_words_in(sheet, column)[1]} - {"", "oneway"}
    if not is_settled and words <= WORDS.keys() and any(WORDS[word] != BOTH for word in words):
        question = sheet.source.error(
            f"{sheet.with_samples([column])} could say which ways the edges go. "
            f"If it does, call it direction. If not, {SETTLE}."
        )
        raise AmbiguousInputError(question)
    return _ways_by_word(sheet, column, {"oneway": FORWARD}, is_settled=True)


def _words_in(sheet: Sheet, column: int) -> tuple[Array, list[str]]:
    """Return each row's number among a column's different words, and those in one spelling."""
    cells = sheet.needed(column)
    numbers, distinct = cells.mask(cells.isin(NO_VALUE), "").factorize()
    words = [re.sub(r"\b[- _]\b|\.0$", "", word.lower().replace("−", "-")) for word in distinct]
    return numbers, words


def _ways_by_word(
    sheet: Sheet, column: int, meanings: Mapping[str, int], is_settled: bool
) -> Array:
    numbers, words = _words_in(sheet, column)
    unknown = [at for at, word in enumerate(words) if word not in meanings]
    if unknown and not is_settled:
        row = int(np.argmax(numbers == unknown[0]))
        # An option would overrule the other column too.
        is_alone = sum(map(is_direction_column, sheet.keys)) < 2
        otherwise = SETTLE if is_alone else "rename the column if it says something else"
        raise sheet.error(
            row,
            f"{sheet.title(column)} is {sheet.cells[column].iloc[row]!r}, which does not say which "
            f"ways the edge goes. Write forward, backward or both, or {otherwise}.",
        )
    ways: Array = np.array([meanings.get(word, UNSTATED) for word in words], np.int8)[numbers]
    return ways


def _with_costs_back(
    edges: EdgeTable, wanted: EdgeOptions, columns: LinkColumns, stated: Array
) -> Array:
    """Return the ways that have a cost, in a table with a column of costs for the way back.

    Columns such as `time_ab` and `time_ba` are often filled for a way that is closed. But
    `reverse_cost` itself says whether there is a way back, so no other column may contradict it.
    """
    sheet = edges.sheet
    priced = np.full(len(stated), BOTH, np.int8)
    # A one-way row needs no cost for its other way, even where `undirected` opens that.
    for there, back in columns.costs_back:
        priced[_is_closed(sheet, there, wanted.undirected | (stated == BACKWARD))] &= BACKWARD
        priced[_is_closed(sheet, back, wanted.undirected | (stated == FORWARD))] &= FORWARD
    reverse = [back for _, back in columns.costs_back if sheet.keys[back] == REVERSE_COST]
    if not (reverse and _titled_columns(edges)) or wanted.undirected:
        return stated & priced
    if wanted.directed:
        return priced
    if len(rows := np.flatnonzero((stated != UNSTATED) & (stated != priced) & (priced != 0))):
        said, costs = sheet.titles(_titled_columns(edges)), sheet.title(reverse[0])
        question = sheet.error(
            int(rows[0]),
            f"{said} and {costs} disagree on which ways this link goes. To go by the costs, give "
            "`directed=True`. To close a way, make its cost -1.",
        )
        raise AmbiguousInputError(question, {"directed": True}, is_likeliest=False)
    return priced


def _is_closed(sheet: Sheet, column: int, is_blank_closed: Array | bool) -> Array:
    """Return which rows a column of costs closes."""
    cells = sheet.needed(column)
    is_blank = cells.isin(NO_VALUE) & is_blank_closed
    is_closed: Array = (cells.str.fullmatch(NEGATIVE) | is_blank).to_numpy()
    return is_closed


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
