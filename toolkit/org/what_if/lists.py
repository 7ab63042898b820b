"""The small tables that go with a chart: pairs to ask about, removals and changes."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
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
from toolkit.tables.pairs.any_form import read_pair_table
from toolkit.tables.reader import read_sheet
from toolkit.tables.schema import Column, read_table
from toolkit.tables.values.truths import TRUTHS

PERSON_TITLES = f"{titles.PERSON}{titles.CODE}", titles.ID.pattern, titles.NAME.pattern
PERSON = Column("id", *PERSON_TITLES)
REMOVED = Column("id", *PERSON_TITLES, "ids|employees|people|remov(e|ed|als?)")
YES_OR_NO = TRUTHS.keys() - {"0", "1"}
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


def read_pairs(file: str, encoding: str | None, chart: Chart) -> list[tuple[str, str]]:
    """Read two people on each row. Two strangers at the top are titles, such as mentor, mentee."""
    pairs = read_pair_table(file, partial(_is_person, chart), encoding, None, Role.HEADER)
    ends = np.column_stack([pairs.origins, pairs.destinations])
    is_unknown = chart.people.look_up(as_text(pairs.names)) < 0
    if is_unknown.any():
        row, side = np.argwhere(is_unknown[ends])[0].tolist()
        raise InputError(
            f"{pairs.where(row)}: {chart.people.why_not(pairs.names[ends[row, side]])}"
        )
    return [(pairs.names[first], pairs.names[second]) for first, second in ends.tolist()]


def read_removals(source: Source, chart: Chart) -> list[str]:
    """Read a list of people. A stranger at its top is a usual title, or a misspelt name."""
    if not source.data.strip():
        return []
    if source.is_text and "," in source.text:  # a name may have a comma in it
        lines = [line.strip() for line in source.text.split("\n") if line.strip()]
        if (chart.people.look_up(as_text(lines)) != NO_ONE).all():
            return lines

    def is_header(names: list[str]) -> bool:
        return any(not _is_person(chart, names[at]) for at in REMOVED.among(keys_of(names)))

    sheet = read_sheet(source, TableForm(is_header, [0], partial(_is_person, chart), Role.DATA))
    if sheet.header is None and len(sheet.cells) == 1:  # ids along one line
        sheet = sheet.by_rows()
    if (column := REMOVED.find(sheet)) is None:
        if sheet.width > 1:
            raise source.error("expected one id on each row, or a column called `id`.")
        if sheet.header:
            note(f"{source.name}: {sheet.titles()} was taken for a header.")
        column = 0
    for at in range(sheet.width):
        if at != column and sheet.cells[at].str.lower().isin(YES_OR_NO).all():
            raise source.error(
                f"{sheet.title(at)} may choose among the rows. Keep only the ids meant."
            )
    people = sheet.needed(column)
    if (unknown := chart.people.look_up(people) < 0).any():
        sheet.refuse(unknown, chart.people.why_not(people[unknown].iloc[0]))
    return people.tolist()


def _is_person(chart: Chart, name: object) -> bool:
    return bool(chart.people.look_up(as_text([name]))[0] != NO_ONE)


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
