"""The small tables that go with a chart: pairs to ask about, removals and changes."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.org import titles
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import as_text
from toolkit.reading.org.people import NO_ONE
from toolkit.reading.source import Source
from toolkit.reading.tables.edits import NewCell
from toolkit.reading.tables.ends import choose_ends
from toolkit.reading.tables.keys import keys_of
from toolkit.reading.tables.layout.first_row import Role, TableForm
from toolkit.reading.tables.reader import read_sheet
from toolkit.reading.tables.schema import Column, read_table
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.truths import BOOLEAN_WORDS

PERSON_TITLES = f"{titles.PERSON}{titles.CODE}", titles.ID.pattern, titles.NAME.pattern
PERSON = Column("id", *PERSON_TITLES)
REMOVED = Column("id", *PERSON_TITLES, "ids|employees|people|remov(e|ed|als?)")
PAIR_COLUMNS = [
    Column("person a", f"({titles.ID_OR_NAME.pattern})?(a|1)|from|source|first"),
    Column("person b", f"({titles.ID_OR_NAME.pattern})?(b|2)|to|target|second"),
]
ONLY_PEOPLE = "expected only people on each row, or columns called"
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
    place: str = ""  # the file and line where the change was written
    old_manager: str = ""  # for a removal: the manager that its row names
    cells: Mapping[str, NewCell] = {}  # its row's other columns
    is_new: bool = False
    separator: str | None = None  # of its file


def read_pairs(source: Source, chart: Chart) -> list[tuple[str, str]]:
    """Return the two people on each row of a table, as they are written. All must be in the
    chart."""
    # Two unknown names in the first row are titles, such as mentor and mentee. One is a typo.
    sheet = _read_people(source, chart, PAIR_COLUMNS, Role.HEADER)
    if sheet.cells.empty:
        raise source.error("the table has only a header. Give two people on each row below it.")
    column_a, column_b = (side.find(sheet) for side in PAIR_COLUMNS)
    # The pair of columns that the titles point to, if they do.
    titled = [] if column_a is None or column_b is None else [(column_a, column_b)]
    if (ends := choose_ends(sheet, titled, range(sheet.width))) is None:
        raise source.error(f"{ONLY_PEOPLE} person a and person b.")
    if not titled:
        _note_header(sheet)
    first, second = (_known_people(sheet, column, chart) for column in ends)
    return list(zip(first, second, strict=True))


def read_removals(source: Source, chart: Chart) -> list[str]:
    """Return the people that a file lists for removal, as they are written. They stand one on
    each line, all on one line, or in a table's column of ids.

    Refuse a table with a yes/no column, since the user may mean only the rows that say yes.
    """
    if not source.data.strip():
        return []
    if source.is_text and "," in source.text:  # a name may have a comma in it
        lines = [line.strip() for line in source.text.split("\n") if line.strip()]
        if (chart.people.look_up(as_text(lines)) != NO_ONE).all():
            return lines
    sheet = _read_people(source, chart, [REMOVED], Role.DATA)
    if sheet.header is None and len(sheet.cells) == 1:  # ids along one line
        sheet = sheet.flattened()
    if (column := REMOVED.find(sheet)) is None:
        if sheet.width > 1:
            raise source.error(f"{ONLY_PEOPLE} id.")
        _note_header(sheet)
        column = 0
    for other in range(sheet.width):
        if other != column and _may_be_filter(sheet.cells[other].str.lower()):
            raise source.error(
                f"{sheet.title(other)} may choose among the rows. Keep only the ids meant."
            )
    return _known_people(sheet, column, chart)


def _may_be_filter(words: "pd.Series[str]") -> bool:
    """Return whether a column could be a filter: it says yes or no, and not yes throughout. An `F`
    alone may be a gender."""
    values = set(words) - {""}
    return (
        values <= BOOLEAN_WORDS.keys()
        and not values <= {"f"}
        and not all(map(BOOLEAN_WORDS.get, words))
    )


def _read_people(
    source: Source, chart: Chart, columns: list[Column], role_if_unknown: Role
) -> Sheet:
    """Read a table of people. A row of real ids is never taken for the header. `role_if_unknown`
    says what a first row is if it names no one in the chart."""

    def is_known(name: str) -> bool:
        return bool(chart.people.look_up(as_text([name]))[0] != NO_ONE)

    def is_header(names: list[str]) -> bool:
        return all(column.matching_columns(keys_of(names)) for column in columns) and not all(
            map(is_known, names)
        )

    sheet = read_sheet(
        source,
        TableForm(
            is_header,
            name_columns=range(len(columns)),
            is_known=is_known,
            otherwise=role_if_unknown,
        ),
    )
    sheet.note_choices()
    return sheet


def _note_header(sheet: Sheet) -> None:
    """Say so where a first row was left out, though it has none of the usual titles."""
    if sheet.header:
        note(f"{sheet.source.name}: {sheet.titles()} was taken for a header.")


def _known_people(sheet: Sheet, column: int, chart: Chart) -> list[str]:
    """Return a column's cells. Refuse any that does not name exactly one post of the chart."""
    people = sheet.checked_cells(column)
    if (unknown := chart.people.look_up(people) < 0).any():
        sheet.refuse_rows(unknown, chart.people.not_found_message(people[unknown].iloc[0]))
    return people.tolist()


def read_changes(source: Source | pd.DataFrame) -> list[Change]:
    """Read the columns `action` (remove, move or add), `id` and `manager`, by those names or in
    that order. A new or moved post takes the other columns too."""
    sheet, columns = read_table(source, [ACTION, PERSON], bare=("action", "id", "manager"))
    roles = [*columns.values(), MANAGER.find(sheet)]
    actions, people, managers = (
        [""] * len(sheet.cells) if column is None else sheet.checked_cells(column).tolist()
        for column in roles
    )
    others = [column for column in range(sheet.width) if column not in roles]
    changes = []
    for row, (written, person, manager) in enumerate(zip(actions, people, managers, strict=True)):
        place = f"{sheet.source.name}, {sheet.unit} {sheet.cells.index[row]}"
        action = written.lower()
        if action not in ("remove", "move", "add"):
            raise InputError(f"{place}: the action is {written!r}. Write remove, move or add.")
        if action == "remove":
            changes.append(Change(person, place=place, old_manager=manager))
        elif not manager:
            raise InputError(
                f"{place}: this {action} has no manager. Give one, even if it stays the same, or "
                "-1 for the top."
            )
        else:
            written_cells = {
                sheet.title(column): NewCell.copy(sheet, row, column) for column in others
            }
            cells = {title: cell for title, cell in written_cells.items() if cell.text}
            changes.append(
                Change(
                    person,
                    manager,
                    place,
                    cells=cells,
                    is_new=action == "add",
                    separator=sheet.separator,
                )
            )
    return changes
