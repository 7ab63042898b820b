"""A table of origins and destinations."""

from collections.abc import Callable
from typing import Any

from toolkit.files.first_row import TableForm
from toolkit.files.headers import keys_of, twin_columns
from toolkit.files.layout import read_sheet
from toolkit.files.sheet import Sheet
from toolkit.files.source import Source

ENDS = [
    ("from", "to"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("source", "target"),
    ("source", "destination"),
    ("src", "dst"),
    ("start", "goal"),
    ("start", "end"),
]
AXES = ("slice", "row", "col")


def pairs_in(
    given: Any, is_known: Callable[[str], bool], encoding: str | None
) -> tuple[list[tuple[str, tuple[Any, Any]]], Any]:
    """Each row's place in the file, and its two names. A cell may take a column for each axis."""

    def is_header(names: list[str]) -> bool:
        keys = keys_of(names)
        is_edge = len(names) == 2 and all(map(is_known, names)) and keys != list(ENDS[0])
        return bool(twin_columns(keys, ENDS)) and not is_edge

    source = given if hasattr(given, "columns") else Source.read(given, encoding)
    form = TableForm(is_header, (0, 1), is_known, remedy="Call the columns from and to.")
    sheet = read_sheet(source, form)
    sides = _sides(sheet)
    if sheet.cells.empty:
        raise sheet.source.error("the table has no pairs. Give a row for each.")
    starts, goals = (
        [*map(",".join, zip(*(sheet.needed(at).tolist() for at in side), strict=True))]
        for side in sides
    )
    index = None
    if hasattr(given, "columns") and sheet.values is not None:
        index = given.index[sheet.cells.index - 1]
        if len(sides[0]) == 1:
            starts, goals = (sheet.values[at].tolist() for (at,) in sides)
    places = (f"{sheet.source.name}, {sheet.unit} {line}" for line in sheet.cells.index)
    return list(zip(places, zip(starts, goals, strict=True), strict=True)), index


def _sides(sheet: Sheet) -> tuple[list[int], list[int]]:
    twins = twin_columns(sheet.keys, ENDS)
    plain = [twin for twin in twins if (sheet.keys[twin[0]], sheet.keys[twin[1]]) in ENDS]
    by_axis = [twin for axis in AXES for twin in twins if axis in sheet.keys[twin[0]]]
    if len(plain or twins) == 1 or len(by_axis) > 1:
        chosen = by_axis if len(by_axis) > 1 else plain or twins
        return [twin[0] for twin in chosen], [twin[1] for twin in chosen]
    is_cells = sheet.header is None and sheet.width in (4, 6)
    if sheet.width != 2 and not is_cells:
        raise sheet.source.error(
            f"no two columns are clearly the ends: {sheet.titles()}. Call them from and to."
        )
    return [*range(sheet.width // 2)], [*range(sheet.width // 2, sheet.width)]
