"""New posts, as further rows of a chart's table."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

import pandas as pd

from toolkit.errors import InputError, suggest
from toolkit.files.amounts import DOUBTFUL, read_amounts
from toolkit.files.headers import name_key
from toolkit.files.numbers import is_number
from toolkit.files.sheet import Sheet
from toolkit.notes import note
from toolkit.org.ids import as_text, is_top_marker
from toolkit.org.roster import Roster

if TYPE_CHECKING:
    from toolkit.org.changes import Change


def with_added(roster: Roster, added: "list[Change]") -> Roster:
    """Each new row is known by where it was written, in place of a line. It has no manager yet."""
    sheet, ids = roster.sheet, as_text([str(each.person) for each in added])
    places = [each.place or f"new post {at}" for at, each in enumerate(added, 1)]
    is_used = (roster.ids.find(ids) >= 0) | ids.duplicated().to_numpy()
    for place, id, used, is_marker in zip(places, ids, is_used, is_top_marker(ids), strict=True):
        if used or is_marker:
            fault = "is already in use" if used else "would mean no one"
            raise InputError(f"{place}: the id {id!r} {fault}. Give the new post an id of its own.")
    rows = [_row(roster, place, each) for place, each in zip(places, added, strict=True)]
    cells = pd.DataFrame(rows, pd.Index(places, dtype=object), dtype="str")
    values = sheet.values
    if values is not None:
        new = replace(sheet, cells=cells, values=None, faults={})
        typed = {at: _typed(new, at, values[at], roster.decimal) for at in range(sheet.width)}
        values = pd.concat([values, pd.DataFrame(typed, cells.index, dtype=object)])
    longer = roster.with_sheet(replace(sheet, cells=pd.concat([sheet.cells, cells]), values=values))
    if longer.ids.names != [*roster.ids.names, *ids] or len(longer.match.ids.names) != len(
        roster.match.ids.names
    ) + len(ids):
        raise InputError(
            f"{places[0]}: managers are written by {sheet.titles(roster.match.id_columns)}. "
            "Give each new post its own value there."
        )
    return longer


def _row(roster: Roster, place: str, new: "Change") -> list[str]:
    sheet, id = roster.sheet, str(new.person)
    # Semicolons go with decimal commas.
    marks_differ = (new.separator == ";") != (sheet.separator == ";") and not roster.decimal
    row, keys = [""] * sheet.width, [name_key(sheet.title(at)) for at in range(sheet.width)]
    for name, text in new.cells.items():
        if name_key(name) in keys:
            if marks_differ and re.fullmatch(DOUBTFUL, text) and is_number(text):
                raise InputError(
                    f"{place}: {name} {text} could be thousands, or have three decimals, since "
                    "the two files differ in their separators. Give `decimal=`."
                )
            row[keys.index(name_key(name))] = text
        elif hint := suggest(name, sheet.header or ()):
            raise InputError(f"{place}: the chart has no column {name}.{hint}")
        else:
            note(f"{sheet.source.name} has no column {name}, so new posts do not keep that.")
    for at, part in zip(
        roster.id_columns, id.rsplit(" ", len(roster.id_columns) - 1), strict=False
    ):
        row[at] = part
    row[roster.manager_column] = ""
    return row


def _typed(new: Sheet, column: int, others: "pd.Series[Any]", decimal: str | None) -> list[Any]:
    """Numbers and dates, where the column holds those."""
    texts, types = new.cells[column].tolist(), set(map(type, others.dropna()))
    with suppress(InputError, ValueError):
        if (
            types
            and types <= {int, float}
            and not any(
                text[:1] == "0" != text[1:2].strip(".,") for text in texts if text[1:2].isdigit()
            )
        ):
            amounts = read_amounts(new, column, decimal)
            numbers = [
                int(n) if n == int(n) else float(n) for n in amounts.exactly(amounts.units).tolist()
            ]
            return [
                None if blank else n for n, blank in zip(numbers, amounts.is_blank, strict=True)
            ]
        if types and all(issubclass(each, date) for each in types):
            return [datetime.fromisoformat(text) if text else None for text in texts]
    return [text or None for text in texts]
