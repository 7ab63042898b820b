"""The small tables that go with a chart: pairs to ask about, removals and changes."""

import re
from dataclasses import replace

from toolkit.errors import InputError
from toolkit.files.headers import name_key
from toolkit.files.sheets import Sheet, read_sheet
from toolkit.files.source import Source
from toolkit.problems.org.changes import Change
from toolkit.problems.org.chart import Chart
from toolkit.problems.org.columns import ID_OR_NAME, MANAGER

SIDE = re.compile(rf"({ID_OR_NAME.pattern})?[ab12]?|from|to|source|target|first|second")
REMOVAL = re.compile(f"{ID_OR_NAME.pattern}|ids|employees|people|remov(e|ed|als?)")
ACTION = re.compile("action|change|operation|op|type|what")
NEW_MANAGER = re.compile(f"(new|to)?({MANAGER.pattern})|to|under")


def read_pairs(source: Source, chart: Chart) -> list[tuple[str, str]]:
    sheet = _read_people(source, chart, SIDE, 2)
    return list(zip(sheet.cells[0].tolist(), sheet.cells[1].tolist(), strict=True))


def read_removals(source: Source, chart: Chart) -> list[str]:
    return _read_people(source, chart, REMOVAL, 1).cells[0].tolist()


def _read_people(source: Source, chart: Chart, heading: re.Pattern[str], count: int) -> Sheet:
    """A table of `count` columns of people. A row of real ids is never taken for the header."""
    known = {name_key(id) for id in chart.ids.names if heading.fullmatch(name_key(id))}

    def named(keys: list[str]) -> list[int]:
        return [at for at, key in enumerate(keys) if key and heading.fullmatch(key)]

    def is_header(keys: list[str]) -> bool:
        words = [keys[at] for at in named(keys) if not keys[at].isdigit()]
        return len(words) >= count and not known.issuperset(words)

    sheet = read_sheet(source, is_header, one_column=count == 1)
    if sheet.header is None and count == 1 and len(sheet.cells) == 1:  # ids along one line
        sheet = replace(
            sheet, cells=sheet.cells.T.set_axis([0], axis=1).set_axis([1] * sheet.width)
        )
    columns = named(sheet.keys)[:count] if sheet.header else list(range(sheet.width))
    if len(columns) != count:
        expected = "one id" if count == 1 else "two ids"
        raise source.error(f"expected {expected} on each row, or a header that names the columns.")
    sheet = replace(sheet, cells=sheet.cells[columns].set_axis(range(count), axis=1))
    for column in range(count):
        found = chart.ids.find(sheet.cells[column])
        if (found < 0).any():
            row = int(found.argmin())
            name = sheet.cells[column].iloc[row]
            raise sheet.error(row, f"{name!r} is not in {chart.name}. Check the id.")
    return sheet


def read_changes(source: Source) -> list[Change]:
    """Columns `action` (remove or move), `id` and `manager`; by those names, or in that order."""

    def is_header(keys: list[str]) -> bool:
        kinds = (ACTION, ID_OR_NAME, NEW_MANAGER)
        return sum(any(map(kind.fullmatch, keys)) for kind in kinds) > 1

    sheet = read_sheet(source, is_header)
    keys = sheet.keys or ["action", "id", "manager"][: sheet.width]
    action, person, manager = (
        next((sheet.cells[at].tolist() for at, key in enumerate(keys) if kind.fullmatch(key)), None)
        for kind in (ACTION, ID_OR_NAME, NEW_MANAGER)
    )
    if action is None or person is None:
        raise source.error("expected the columns action (remove or move), id and manager.")
    changes = []
    for row, verb in enumerate(map(str.lower, action)):
        place = f"{source.name}, {sheet.unit} {sheet.cells.index[row]}"
        if verb not in ("remove", "move"):
            raise InputError(f"{place}: the action is {action[row]!r}. Write remove or move.")
        if verb == "move" and not (manager and manager[row]):
            raise InputError(f"{place}: this move has no manager. Give one, or -1 for the top.")
        changes.append(
            Change(person[row], manager[row] if manager and verb == "move" else None, place)
        )
    return changes
