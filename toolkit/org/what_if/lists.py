"""The small tables that go with a chart: pairs to ask about, removals and changes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from toolkit.errors import InputError
from toolkit.files.source import Source
from toolkit.notes import note
from toolkit.org.chart import Chart
from toolkit.org.people import NO_ONE
from toolkit.org.reading import titles
from toolkit.org.reading.ids import as_text
from toolkit.tables.keys import keys_of
from toolkit.tables.layout.first_row import Role, TableForm
from toolkit.tables.reader import read_sheet
from toolkit.tables.schema import Column, read_table
from toolkit.tables.sheet import Sheet
from toolkit.tables.values.truths import TRUTHS

PERSON_TITLES = f"{titles.PERSON}{titles.CODE}", titles.ID.pattern, titles.NAME.pattern
PERSON = Column("id", *PERSON_TITLES)
REMOVED = Column("id", *PERSON_TITLES, "ids|employees|people|remov(e|ed|als?)")
SIDES = [
    Column("first person", f"({titles.ID_OR_NAME.pattern})?(a|1)|from|source|first"),
    Column("second person", f"({titles.ID_OR_NAME.pattern})?(b|2)|to|target|second"),
]
ACTION = Column("action", "action|change|operation|op", "type|what")
MANAGER = Column(
    "manager",
    f"(new|to){titles.MANAGER.pattern}|to|under",
    f"({titles.ABOVE.pattern})({titles.CODE})?",
    titles.MANAGER.pattern,
)


class Change(NamedTuple):
    """A removal or, with a manager, a move. A blank manager makes the person a top."""

    person: str | int
    manager: str | int | None = None
    place: str = ""  # where the change was written
    leaves: str = ""  # for a removal: the manager that its row names
    cells: Mapping[str, object] = {}  # its row's other columns, as text or as the file types them
    is_new: bool = False
    separator: str | None = None  # of its file


def read_pairs(source: Source, chart: Chart) -> list[tuple[str, str]]:
    first, second = _read_people(source, chart, SIDES)
    if not first:
        raise source.error("the table has only a header. Give two people on each row below it.")
    return list(zip(first, second, strict=True))


def read_removals(source: Source, chart: Chart) -> list[str]:
    return _read_people(source, chart, [REMOVED])[0] if source.data.strip() else []


def _read_people(source: Source, chart: Chart, wanted: list[Column]) -> list[list[str]]:
    """Read columns of people. A row of real ids is never taken for the header."""

    def is_header(names: list[str]) -> bool:
        words = [key for key in keys_of(names) if not key.isdigit()]
        named = all(each.among(words) for each in wanted)
        return named and bool((chart.ids.find(as_text(words)) < 0).any())

    if len(wanted) == 1 and source.is_text:  # a name may have a comma in it
        lines = [line.strip() for line in source.text.split("\n") if line.strip()]
        if "," in source.text and (chart.people.look_up(as_text(lines)) != NO_ONE).all():
            return [lines]

    def is_known(name: str) -> bool:
        return bool(chart.people.look_up(as_text([name]))[0] != NO_ONE)

    # One stranger at the top of a list is a misspelt name. Two are titles, such as mentor, mentee.
    otherwise = Role.DATA if len(wanted) == 1 else Role.HEADER
    sheet = read_sheet(source, TableForm(is_header, range(len(wanted)), is_known, otherwise))
    if sheet.header is None and len(wanted) == len(sheet.cells) == 1:  # ids along one line
        sheet = replace(
            sheet, cells=sheet.cells.T.set_axis([0], axis=1).set_axis([1] * sheet.width)
        )
    if is_header(sheet.header or []):
        places = [at for each in wanted if (at := each.find(sheet)) is not None]
    else:
        places = list(range(sheet.width))
        if sheet.header:
            note(f"{source.name}: {sheet.titles()} was taken for a header.")
    if len(places) != len(wanted):
        expected = "one id" if len(wanted) == 1 else "two ids"
        header = "`id`" if len(wanted) == 1 else "`a` and `b`"
        raise source.error(f"expected {expected} on each row, or columns called {header}.")
    if len(wanted) == 1:
        _refuse_yes_or_no(sheet, places)
    for place in places:
        _require_known(sheet, place, chart)
    return [sheet.cells[place].tolist() for place in places]


def _refuse_yes_or_no(sheet: Sheet, places: list[int]) -> None:
    """Refuse another column of yes and no, which may mean that only some of the rows count."""
    for at in range(sheet.width):
        if at not in places and sheet.cells[at].str.lower().isin(TRUTHS.keys() - {"0", "1"}).all():
            raise sheet.source.error(
                f"{sheet.title(at)} may choose among the rows. Keep only the ids meant."
            )


def _require_known(sheet: Sheet, column: int, chart: Chart) -> None:
    unknown = chart.people.look_up(sheet.needed(column)) < 0
    if unknown.any():
        row = int(unknown.argmax())
        raise sheet.error(row, chart.people.why_not(sheet.cells[column].iloc[row]))


def read_changes(source: Source | pd.DataFrame) -> list[Change]:
    """Read the columns `action` (remove, move or add), `id` and `manager`, by those names or in
    that order. A new or moved post takes the other columns too."""
    sheet, columns = read_table(source, [ACTION, PERSON], bare=("action", "id", "manager"))
    roles = [*columns.values(), MANAGER.find(sheet)]
    actions, people, managers = (
        [""] * len(sheet.cells) if at is None else sheet.needed(at).tolist() for at in roles
    )
    written_cells = sheet.cells if sheet.values is None else sheet.values
    others = {
        sheet.title(at): written_cells[at].mask(sheet.cells[at] == "", "").tolist()
        for at in range(sheet.width)
        if at not in roles
    }
    changes = []
    for row, (written, person, manager) in enumerate(zip(actions, people, managers, strict=True)):
        place = f"{sheet.source.name}, {sheet.unit} {sheet.cells.index[row]}"
        action = written.lower()
        if action not in ("remove", "move", "add"):
            raise InputError(f"{place}: the action is {written!r}. Write remove, move or add.")
        if action == "remove":
            changes.append(Change(person, None, place, manager))
        elif not manager:
            raise InputError(
                f"{place}: this {action} has no manager. Give one, even if it stays the same, or "
                "-1 for the top."
            )
        else:
            cells = {name: column[row] for name, column in others.items() if column[row] != ""}
            changes.append(
                Change(person, manager, place, "", cells, action == "add", sheet.separator)
            )
    return changes
