"""Which columns of a table of pairs are its origins, and which its destinations."""

import re

from toolkit.files.headers import twin_columns
from toolkit.files.pairs.table import NUMBERING, SAMPLE, VOLUMES, IsKnown
from toolkit.files.sheet import Sheet
from toolkit.notes import note

ENDS = [
    ("from", "to"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("orig", "dest"),
    ("source", "target"),
    ("source", "destination"),
    ("src", "dst"),
    ("start", "goal"),
    ("start", "end"),
]
AXES = ("slice", "row", "col")
FIRST_END = re.compile(
    r"(?i:o\b|o_|from|orig|source|src|start|home|ingress|departure|pick.?up)|PU(_|[A-Z][a-z])"
)
SECOND_END = re.compile(
    r"(?i:d\b|d_|to(\b|_)|dest|target|dst|goal|end|work|egress|arrival|drop.?off)|DO(_|[A-Z][a-z])"
)
WORD_ENDS = re.compile("(?i:in|ination)?(?![a-z])")
NO_NODES = (
    "Call the columns from and to. In a matrix, name the rows and columns, and empty the corner."
)


def end_columns(sheet: Sheet, is_known: IsKnown) -> tuple[list[int], list[int]]:
    """Return the columns of the origins and those of the destinations."""
    twins = twin_columns(sheet.keys, ENDS)
    plain = [twin for twin in twins if (sheet.keys[twin[0]], sheet.keys[twin[1]]) in ENDS]
    by_axis = [twin for axis in AXES for twin in twins if axis in sheet.keys[twin[0]]]
    if len(plain or twins) == 1 or len(by_axis) > 1:
        chosen = by_axis if len(by_axis) > 1 else plain or twins
        return [twin[0] for twin in chosen], [twin[1] for twin in chosen]
    if sheet.header is None and sheet.width in (4, 6) and not _holds_nodes(sheet, 0, is_known):
        return [*range(sheet.width // 2)], [*range(sheet.width // 2, sheet.width)]
    ends = (
        [0, 1]
        if sheet.width == 2 or (sheet.header is None and sheet.width == 3)
        else _columns_of_nodes(sheet, is_known)
    )
    if len(ends) != 2:
        raise sheet.source.error(
            f"no two columns are clearly the ends: {sheet.titles()}. {NO_NODES}"
        )
    first, second = map(sheet.title, ends)
    if SECOND_END.match(first) and FIRST_END.match(second):
        return [ends[1]], [ends[0]]
    # One telling name is enough to turn them round, but `workshop` is not `work`.
    is_reversed = _is_called(first, SECOND_END) or _is_called(second, FIRST_END)
    if is_reversed and not (FIRST_END.match(first) or SECOND_END.match(second)):
        ends, first, second = ends[::-1], second, first
    if sheet.header and not (FIRST_END.match(first) and SECOND_END.match(second)):
        note(f"{sheet.source.name}: the trips were taken to go from {first} to {second}.")
    return [ends[0]], [ends[1]]


def _is_called(title: str, end: re.Pattern[str]) -> bool:
    found = end.match(title)
    return bool(found and (found[0][-1] == "_" or WORD_ENDS.match(title, found.end())))


def _columns_of_nodes(sheet: Sheet, is_known: IsKnown) -> list[int]:
    """Return the columns whose cells are nodes. Small numbers may be nodes by chance, so where
    there are too many, those that are named as ends count."""
    keys = sheet.keys or ["?"] * sheet.width
    columns = [
        at
        for at, key in enumerate(keys)
        if key not in VOLUMES and _holds_nodes(sheet, at, is_known)
    ]
    named = [
        at
        for at in columns
        if FIRST_END.match(sheet.title(at)) or SECOND_END.match(sheet.title(at))
    ]
    unnumbered = [at for at in columns if not NUMBERING.fullmatch(keys[at])]
    twins = [at for twin in twin_columns(keys, [("a", "b"), ("1", "2"), ("u", "v")]) for at in twin]
    return next((each for each in (columns, named, twins, unnumbered) if len(each) == 2), columns)


def _holds_nodes(sheet: Sheet, column: int, is_known: IsKnown) -> bool:
    """Return whether at least half of a column's cells are nodes. A few may be misspelt."""
    sample = sheet.cells[column].head(SAMPLE).tolist()
    return 2 * sum(map(is_known, sample)) >= len(sample)
