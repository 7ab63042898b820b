"""Decides the directions of each row: by the user's option, the format, a column or a comment.

Directions are the bits `FORWARD` and `BACKWARD`, so `&` keeps those that two sources both allow.
Where no source says, `reverse_rows.py` looks for rows that join the same nodes in reverse.
`BOTH` is the two bits together. `UNSTATED` is `BOTH` with a third bit, for a row of which nothing
has been said yet; `& BOTH` clears that bit.
"""

import re
from collections.abc import Mapping

import numpy as np

from toolkit.errors import AmbiguousInputError
from toolkit.model import Array
from toolkit.reading.network.dialects import BACKWARD, BOTH, FORWARD, NEITHER, UNSTATED
from toolkit.reading.network.edges import EdgeTable
from toolkit.reading.network.link_columns import LinkColumns
from toolkit.reading.network.options import EdgeOptions
from toolkit.reading.network.reverse_rows import DIRECTION_HINT, rows_listed_both_ways
from toolkit.reading.network.titles import (
    CLOSED,
    DIRECTION_KEY,
    DIRECTION_WORD,
    ONE_WAY_KEY,
    OPPOSITES,
    REVERSE_COST,
    TWO_WAY_KEY,
    is_direction_column,
)
from toolkit.reading.tables.keys import paired_columns
from toolkit.reading.tables.sheet import NO_VALUE, Sheet
from toolkit.reading.tables.values.truths import BOOLEAN_WORDS

DIRECTION_WORDS = {
    **dict.fromkeys(("directed", "oneway", "forward", "forwards", "ft", "→", "->", ">"), FORWARD),
    **dict.fromkeys(("backward", "backwards", "reverse", "reversed", "tf", "←", "<-"), BACKWARD),
    **dict.fromkeys(("undirected", "mutual", "twoway", "both", "bothways", "bidirectional"), BOTH),
    **dict.fromkeys(("↔", "<->"), BOTH),
}
IF_ONE_WAY = {word: FORWARD if truth else BOTH for word, truth in BOOLEAN_WORDS.items()}
IF_TWO_WAY = {word: BOTH if truth else FORWARD for word, truth in BOOLEAN_WORDS.items()}
# The keys of the columns that are about direction, and what the cells of each mean. A one-way
# of 2 is osm2pgrouting's no.
MEANINGS_BY_TITLE = {
    ONE_WAY_KEY: DIRECTION_WORDS | IF_ONE_WAY | {"": UNSTATED, "-1": BACKWARD, "2": BOTH},
    TWO_WAY_KEY: IF_TWO_WAY | {"": FORWARD},
    DIRECTION_KEY: DIRECTION_WORDS | {"to": FORWARD, "from": BACKWARD, "to, from": BOTH},
}
# As SNAP, KONECT and Matrix Market begin their files, and as people do.
SAYS_DIRECTED = re.compile(
    r"(?m)(?<!not )(?<!not a )\b(directed|digraph)\b(?! by|\W*(no|false|0)\b)"
    r"|^\W*(asym\b|matrixmarket.*general)"
)
CLOSING = [
    "-1",
    "-1.0",
    "forbidden",
    "closed",
    *(word for word in BOOLEAN_WORDS if not BOOLEAN_WORDS[word]),
]
NEGATIVE = r"[-−][0-9., ]*[1-9].*"


def edge_directions(
    edges: EdgeTable, edge_options: EdgeOptions, columns: LinkColumns
) -> tuple[Array, bool]:
    """Return the directions that each row allows, and whether the rows are one-way only because
    each has a reverse row."""
    sheet = edges.sheet
    _refuse_closed_links(
        sheet, [column for column in edges.attributes if column not in columns.amounts]
    )
    directions = _stated_directions(edges, edge_options, columns)
    is_listed_both_ways = False
    if columns.reverse_costs:
        directions = _apply_reverse_costs(edges, edge_options, columns, directions)
    elif edge_options.unstated is not None:
        directions[directions == UNSTATED] = edge_options.unstated
    elif edge_options.directed and edges.directions is None:
        directions[directions != BACKWARD] = FORWARD
    elif not edge_options.undirected and edges.directions is None:
        if (directions == UNSTATED).all():
            _refuse_one_sided_closures(sheet)
        is_paired = rows_listed_both_ways(
            edges, directions, columns, bool(_direction_columns(edges))
        )
        directions[is_paired] = FORWARD
        is_listed_both_ways = bool(is_paired.any() and is_paired.all())
    return directions & BOTH, is_listed_both_ways


def _stated_directions(edges: EdgeTable, edge_options: EdgeOptions, columns: LinkColumns) -> Array:
    """Return the directions that the format, the columns or a comment give each row, or
    `UNSTATED`. The format's are in `edges.directions`, which is None for a plain table."""
    sheet = edges.sheet
    directions = np.full(len(edges.tails), UNSTATED, np.int8)
    # A format with one-way edges settles it, unless the user makes them all two-way.
    if edges.directions is not None and (edges.directions != BOTH).any():
        return directions & (BOTH if edge_options.undirected else edges.directions)
    if sheet.header and not edge_options.undirected:
        directions = _directions_from_columns(edges, ignore_unknown=edge_options.directed)
    if edges.directions is not None and len(directions) and not edges.is_matrix:
        _refuse_directions_in_undirected_format(sheet, edge_options, columns, directions)
    if edge_options.undirected or edges.directions is not None or "undirected" in sheet.comments:
        directions &= BOTH
    elif SAYS_DIRECTED.search(sheet.comments):
        directions[directions == UNSTATED] = FORWARD
    else:
        # Two rows with one link id are that link's two ways, so each goes only forward.
        directions[edges.rows_sharing_link_id()] &= FORWARD
        if not columns.reverse_costs:
            directions[directions == UNSTATED] = edges.dialect.unstated
    return directions


def _refuse_directions_in_undirected_format(
    sheet: Sheet, edge_options: EdgeOptions, columns: LinkColumns, directions: Array
) -> None:
    """Raise an error if a graph that its format declares undirected has reverse costs, one-way
    marks or `directed=True`. Its edges' ends are in no order, so "forward" means nothing."""
    if columns.reverse_columns:
        both_ways = " and ".join(map(sheet.title, min(columns.reverse_columns.items())))
        cause, remedy = f"{both_ways} need a direction", "keep only one of them"
    elif edge_options.directed:
        cause, remedy = "`directed=True` cannot apply", "leave that out"
    elif (directions & BOTH != BOTH).any():
        cause, remedy = "some edges are marked one-way", "give `undirected=True`"
    else:
        return
    raise sheet.source.error(
        f"the graph is undirected, and {cause}. Give a directed graph, or {remedy}."
    )


def _direction_columns(edges: EdgeTable) -> list[int]:
    """Return the columns whose titles say that they are about direction."""
    keys, passed_over = edges.sheet.keys, edges.dialect.ignored_columns
    return [
        column
        for column in edges.attributes
        if is_direction_column(keys[column]) and keys[column] not in passed_over
    ]


def _directions_from_columns(edges: EdgeTable, ignore_unknown: bool) -> Array:
    """Return the directions that all the columns allow for each row, and refuse contradictions.

    `ignore_unknown` is for a user who gave `directed=True`, and need not be asked about a cell.
    """
    sheet = edges.sheet
    if direction_columns := _direction_columns(edges):
        by_column = {
            at: _read_direction_column(edges, at, ignore_unknown) for at in direction_columns
        }
    else:
        others = (
            at for at in edges.attributes if sheet.keys[at] not in edges.dialect.ignored_columns
        )
        by_column = {at: _directions_from_other_column(sheet, at, ignore_unknown) for at in others}
    directions = np.full(len(edges.tails), UNSTATED, np.int8)
    for allowed in by_column.values():
        directions &= allowed
    sheet.refuse_rows(directions == NEITHER, "this row's directions disagree. Correct one.")
    # A column that says "both ways" also contradicts one that says "one way".
    for column, allowed in by_column.items():
        if not ignore_unknown and len(
            rows := np.flatnonzero((allowed == BOTH) & (directions != BOTH))
        ):
            question = sheet.error(
                int(rows[0]),
                f"{sheet.title(column)} says that this link goes both ways, and another column "
                f"that it goes one way. Delete or rename the one that is wrong.",
            )
            raise AmbiguousInputError(question)
    return directions


def _read_direction_column(edges: EdgeTable, column: int, ignore_unknown: bool) -> Array | int:
    """Return each row's directions by a column whose title is about direction, or `UNSTATED` if
    it is empty. The title gives the cells their meaning: `yes` is `FORWARD` under `oneway`, and
    `BOTH` under `twoway`."""
    sheet, key = edges.sheet, edges.sheet.keys[column]
    meanings = next(
        MEANINGS_BY_TITLE[pattern] for pattern in MEANINGS_BY_TITLE if re.fullmatch(pattern, key)
    )
    if not sheet.has_values(column):
        return UNSTATED
    return _look_up_directions(
        sheet, column, {**meanings, **edges.dialect.codes.get(key, {})}, ignore_unknown
    )


def _directions_from_other_column(sheet: Sheet, column: int, ignore_unknown: bool) -> Array | int:
    """Return the directions in a column whose title is not about direction.

    `one-way` counts in any column. Other words count only in a column of edge types, since
    elsewhere `Directed` could be said of a film.
    """
    if sheet.keys[column].endswith(("name", "street", "label")):  # a street may be called One Way
        return UNSTATED
    is_type = sheet.keys[column].endswith(("type", "kind"))
    pattern = f"{DIRECTION_WORD}|(?i:(for|back)wards?)" if is_type else DIRECTION_WORD
    if not sheet.cells[column].str.fullmatch(pattern).any():
        return UNSTATED
    if is_type:
        return _look_up_directions(sheet, column, DIRECTION_WORDS, ignore_unknown)
    words = {*_factorize_words(sheet, column)[1]} - {"", "oneway"}
    if (
        not ignore_unknown
        and words <= DIRECTION_WORDS.keys()
        and any(DIRECTION_WORDS[word] != BOTH for word in words)
    ):
        question = sheet.source.error(
            f"{sheet.describe_columns([column])} could say which ways the edges go. "
            f"If it does, call it direction. If not, {DIRECTION_HINT}."
        )
        raise AmbiguousInputError(question)
    return _look_up_directions(sheet, column, {"oneway": FORWARD}, ignore_unknown=True)


def _factorize_words(sheet: Sheet, column: int) -> tuple[Array, list[str]]:
    """Return `codes` and `words`, such that row `i` has the word `words[codes[i]]`. The words
    are normalized: `One-Way` becomes `oneway`, `1.0` becomes `1`, and `NULL` becomes empty."""
    cells = sheet.checked_cells(column)
    codes, distinct = cells.mask(cells.isin(NO_VALUE), "").factorize()
    words = [re.sub(r"\b[- _]\b|\.0$", "", word.lower().replace("−", "-")) for word in distinct]
    return codes, words


def _look_up_directions(
    sheet: Sheet, column: int, meanings: Mapping[str, int], ignore_unknown: bool
) -> Array:
    """Return each row's directions, by looking up its cell in `meanings`. An unknown word is an
    error, or is `UNSTATED` with `ignore_unknown`."""
    codes, words = _factorize_words(sheet, column)
    unknown = [code for code, word in enumerate(words) if word not in meanings]
    if unknown and not ignore_unknown:
        row = int(np.argmax(codes == unknown[0]))
        # An option would overrule the other column too.
        is_alone = sum(map(is_direction_column, sheet.keys)) < 2
        remedy = DIRECTION_HINT if is_alone else "rename the column if it says something else"
        raise sheet.error(
            row,
            f"{sheet.title(column)} is {sheet.cells[column].iloc[row]!r}, which does not say which "
            f"ways the edge goes. Write forward, backward or both, or {remedy}.",
        )
    return np.array([meanings.get(word, UNSTATED) for word in words], np.int8).take(codes)


def _apply_reverse_costs(
    edges: EdgeTable, edge_options: EdgeOptions, columns: LinkColumns, stated: Array
) -> Array:
    """Close each direction that has no cost, in a table with a column of reverse costs.

    Columns such as `time_ab` and `time_ba` are often filled for a way that is closed. But
    `reverse_cost` itself says whether there is a way back, so no other column may contradict it.
    """
    sheet = edges.sheet
    by_cost = np.full(len(stated), BOTH, np.int8)  # for each row, the directions that have a cost
    # A one-way row needs no cost for its other way, even where `undirected` opens that.
    for forward, backward in columns.reverse_costs:
        by_cost[_is_closed(sheet, forward, edge_options.undirected | (stated == BACKWARD))] &= (
            BACKWARD
        )
        by_cost[_is_closed(sheet, backward, edge_options.undirected | (stated == FORWARD))] &= (
            FORWARD
        )
    reverse = [
        backward for _, backward in columns.reverse_costs if sheet.keys[backward] == REVERSE_COST
    ]
    # Only a `reverse_cost` beside a column of directions can give a contradiction.
    if not (reverse and _direction_columns(edges)) or edge_options.undirected:
        return stated & by_cost
    if edge_options.directed:
        return by_cost
    if len(
        rows := np.flatnonzero((stated != UNSTATED) & (stated != by_cost) & (by_cost != NEITHER))
    ):
        direction_titles, cost_title = (
            sheet.titles(_direction_columns(edges)),
            sheet.title(reverse[0]),
        )
        question = sheet.error(
            int(rows[0]),
            f"{direction_titles} and {cost_title} disagree on which ways this link goes. "
            "To go by the costs, give `directed=True`. To close a way, make its cost -1.",
        )
        raise AmbiguousInputError(question, {"directed": True}, is_likeliest=False)
    return by_cost


def _is_closed(sheet: Sheet, column: int, is_blank_closed: Array | bool) -> Array:
    """Return a mask of the rows whose cost is negative, or blank where `is_blank_closed`."""
    cells = sheet.checked_cells(column)
    is_blank = cells.isin(NO_VALUE) & is_blank_closed
    return (cells.str.fullmatch(NEGATIVE) | is_blank).to_numpy()


def _refuse_one_sided_closures(sheet: Sheet) -> None:
    """Refuse columns such as `car_forward` and `car_backward` where one closes a way that the
    other leaves open, since that may hold for only some traffic."""
    for forward, backward in paired_columns(sheet.keys, OPPOSITES):
        closed_forward, closed_backward = (
            sheet.cells[column].str.lower().isin(CLOSING) for column in (forward, backward)
        )
        sheet.refuse_rows(
            closed_forward != closed_backward,
            f"{sheet.title(forward)} and {sheet.title(backward)} could make this link one-way. "
            "Add a column called direction, with forward, backward or both, "
            "or give `undirected=True`.",
        )


def _refuse_closed_links(sheet: Sheet, columns: list[int]) -> None:
    """Refuse a row that says that it is closed, since a route would take it all the same."""
    for column in columns:
        if CLOSED.fullmatch(sheet.keys[column]):
            sheet.refuse_rows(
                sheet.cells[column].str.lower().map(BOOLEAN_WORDS).eq(True),
                f"this link is marked in {sheet.title(column)}, but a route may take any "
                "link that is listed. Delete those that are closed, or rename the column.",
            )
