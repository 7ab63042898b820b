"""What changes write into a chart's table: the rows of new posts, and the cells of moved ones.

A post is one position in the chart, and a job share has several rows for one post. A sheet has its
`cells` as text and, if its file has types, typed `values` too. A place is the file and line where a
change was written.
"""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np
import pandas as pd

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.org.ids import as_text, is_top_marker
from toolkit.reading.org.roster import Roster
from toolkit.reading.org.side_tables import Change
from toolkit.reading.tables.edits import NewCell
from toolkit.reading.tables.keys import name_key
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.amounts import AMBIGUOUS_AMOUNT, is_amount, read_amounts
from toolkit.reading.tables.values.numbers import is_number
from toolkit.reading.tables.values.truths import BOOLEAN_WORDS
from toolkit.type_names import CellValue

# Columns that annotate a change, and are not meant for the chart.
REMARK = re.compile("why|reason|rationale|(note|comment|remark)s?|(effective)?date|when|status")


class WrittenCell(NamedTuple):
    cell: NewCell
    place: str  # the file and line of the change


CellsByRow = dict[int, dict[int, WrittenCell]]  # by row, and then by column


def with_added(roster: Roster, added: list[Change]) -> Roster:
    """Return the roster with a row for each new post, which has no manager yet. In place of a
    line, such a row is known by where it was written."""
    sheet = roster.sheet
    ids = as_text([str(change.person) for change in added])
    places = [change.place or f"new post {number}" for number, change in enumerate(added, 1)]
    _require_free_ids(roster, ids, places)
    rows = []
    for place, change in zip(places, added, strict=True):
        try:
            rows.append(_new_row(roster, change))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    new = _sheet_of(sheet, pd.Index(places, dtype=object), rows)
    cells, values = new.cells, sheet.values
    if values is not None:
        typed = {
            column: _typed_values(new, column, values[column]) for column in range(sheet.width)
        }
        values = pd.concat([values, pd.DataFrame(typed, cells.index, dtype=object)])
    longer = roster.with_sheet(replace(sheet, cells=pd.concat([sheet.cells, cells]), values=values))
    # Each new post must have added its own id, and also one value by which it can be named as a
    # manager. Those differ if, say, ids are codes and managers are written by name.
    new_manager_ids = len(longer.match.ids.names) - len(roster.match.ids.names)
    if longer.ids.names != [*roster.ids.names, *ids] or new_manager_ids != len(ids):
        raise InputError(
            f"{places[0]}: managers are written by {sheet.titles(roster.match.id_columns)}. "
            "Give each new post its own value there."
        )
    return longer


def _require_free_ids(roster: Roster, ids: "pd.Series[str]", places: list[str]) -> None:
    """Refuse a new id that is in use, is given twice, or means "no manager", as `-1` does."""
    is_used = (roster.ids.find(ids) >= 0) | ids.duplicated().to_numpy()
    for place, id, used, is_marker in zip(places, ids, is_used, is_top_marker(ids), strict=True):
        if used or is_marker:
            fault = "is already in use" if used else "would mean no one"
            raise InputError(f"{place}: the id {id!r} {fault}. Give the new post an id of its own.")


def _new_row(roster: Roster, new: Change) -> dict[int, NewCell]:
    """Return every cell of a new post's row, by column, with the manager blank. Where the id
    takes two columns, `Ada Stone` is split into a first and a last name."""
    id_parts = map(NewCell.from_text, str(new.person).rsplit(" ", len(roster.id_columns) - 1))
    cells = _cells_by_column(roster, new) | dict(zip(roster.id_columns, id_parts, strict=False))
    cells[roster.manager_column] = NewCell()
    return {column: cells.get(column, NewCell()) for column in range(roster.sheet.width)}


def _sheet_of(chart: Sheet, lines: "pd.Index[CellValue]", rows: list[dict[int, NewCell]]) -> Sheet:
    """Return some new cells as a sheet with the chart's columns."""
    texts = [{column: cell.text for column, cell in row.items()} for row in rows]
    values = [{column: cell.value for column, cell in row.items()} for row in rows]
    return replace(
        chart,
        cells=pd.DataFrame(texts, lines, dtype="str"),
        values=pd.DataFrame(values, lines, dtype=object),
        faults={},
    )


def moved_cells(roster: Roster, post: int, move: Change, earlier: CellsByRow) -> CellsByRow:
    """Return the cells that a move changes, leaving out those that repeat what the chart says.
    `earlier` has the cells that earlier moves wrote."""
    sheet = roster.sheet
    changed: CellsByRow = {}
    rows = np.flatnonzero(roster.posts == post).tolist() if move.cells else []
    for column, new in _cells_by_column(roster, move).items():
        # This column's text in each of the post's rows, after the earlier moves.
        current = [
            earlier[row][column].cell.text if column in earlier.get(row, ()) else cell
            for row, cell in zip(rows, sheet.cells[column].iloc[rows], strict=True)
        ]
        differs = [cell.casefold() != new.text.casefold() for cell in current]
        title = sheet.title(column)
        if column in (*roster.id_columns, *roster.match.id_columns, roster.manager_column):
            continue
        if column in roster.people.usual_name_columns:
            if all(differs):
                note(f"A move renames no one, so its {title} was not written.")
            continue
        # An amount that is spread over a job share or a merged cell has no one row to go in.
        is_shared = (
            len(rows) > 1 or sheet.cells.index[rows[0]] in sheet.merged_cell_starts(column).index
        )
        if is_shared and is_amount(new.text):
            if all(differs):
                raise InputError(
                    f"this post's {title} is on several rows, so it is not clear which is to be "
                    f"{new.text}. Clear that cell, and change it in the chart."
                )
            continue
        for row in np.compress(differs, rows).tolist():
            changed.setdefault(row, {})[column] = WrittenCell(new, move.place)
    return changed


def with_cells(roster: Roster, new_cells: CellsByRow) -> Roster:
    """Return a copy of the roster with these cells overwritten. Refuse changes that would alter
    an id, as happens where namesakes are told apart by another cell."""
    sheet = roster.sheet
    cells = sheet.cells.copy()
    values = None if sheet.values is None else sheet.values.copy()
    for column in {column for row in new_cells.values() for column in row}:
        rows = [row for row in new_cells if column in new_cells[row]]
        written = [{column: new_cells[row][column].cell} for row in rows]
        new = _sheet_of(sheet, cells.index[rows], written)
        cells.iloc[rows, column] = new.cells[column].tolist()
        if values is not None:
            values.iloc[rows, column] = _typed_values(new, column, values[column])
    places = {
        cells.index[row]: [*row_cells.values()][-1].place for row, row_cells in new_cells.items()
    }
    edited = roster.with_sheet(replace(sheet, cells=cells, values=values, edited_in=places))
    if edited.ids.names != roster.ids.names:
        raise InputError(
            f"{next(iter(places.values()))}: the changes alter a cell that tells namesakes apart. "
            "Clear it, and change it in the chart."
        )
    return edited


def _cells_by_column(roster: Roster, change: Change) -> dict[int, NewCell]:
    """Return the extra cells of a change, such as a new salary, by the number of the chart's
    column with the same title. A title that the chart lacks is an error if it looks misspelt,
    and is otherwise left out."""
    sheet = roster.sheet
    cells: dict[int, NewCell] = {}
    # Semicolons go with decimal commas.
    marks_differ = (change.separator == ";") != (sheet.separator == ";") and not sheet.decimal
    keys = [name_key(sheet.title(column)) for column in range(sheet.width)] if change.cells else []
    for name, cell in change.cells.items():
        key, text = name_key(name), cell.text
        if key in keys:
            if marks_differ and re.fullmatch(AMBIGUOUS_AMOUNT, text) and is_number(text):
                raise InputError(
                    f"{name} {text} could be thousands, or have three decimals, since the two "
                    "files differ in their separators. Give `decimal=`."
                )
            cells[keys.index(key)] = cell
        elif not REMARK.fullmatch(key):
            # A misspelt or shortened name, such as `dept`, would lose the change.
            similar = get_close_matches(key, keys) or [
                other for other in keys if other[:3] == key[:3]
            ]
            if similar:
                meant = sheet.title(keys.index(similar[0]))
                raise InputError(f"the chart has no column {name}. Did you mean {meant!r}?")
            note(f"{sheet.source.name} has no column {name}, so that is not kept.")
    return cells


def _typed_values(new: Sheet, column: int, existing: "pd.Series[CellValue]") -> list[CellValue]:
    """Return a column's new cells as numbers, truth values or dates, where its `existing` cells are
    those."""
    texts = new.cells[column].tolist()
    types = set(map(type, existing.dropna()))
    if types and types <= {bool, np.bool_}:
        return [BOOLEAN_WORDS.get(text.lower(), text or None) for text in texts]
    with suppress(InputError, ValueError):
        if types and types <= {int, float, Decimal} and not any(map(_is_padded, texts)):
            return _numbers(new, column, Decimal if Decimal in types else float)
        if types and all(issubclass(cell_type, date) for cell_type in types):
            return [datetime.fromisoformat(text) if text else None for text in texts]
    return [text or None for text in texts]


def _is_padded(text: str) -> bool:
    """Return whether a number has a leading zero, as `007` has and `0.7` has not."""
    return text.startswith("0") and text[1:2].isdigit()


def _numbers(sheet: Sheet, column: int, fraction_type: type[float | Decimal]) -> list[object]:
    """Return a column's amounts as numbers: `int` if whole, otherwise `fraction_type`, and None
    for a blank."""
    amounts = read_amounts(sheet, column)
    exact = amounts.exactly(amounts.units).tolist()
    numbers = [int(number) if number == int(number) else fraction_type(number) for number in exact]
    return [
        None if blank else number for number, blank in zip(numbers, amounts.is_blank, strict=True)
    ]
