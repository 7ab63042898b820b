"""The chart after a what-if, in the form of the file that it came from."""

from typing import Any

import numpy as np

from toolkit.problems.org import columns
from toolkit.problems.org.changes import Outcome
from toolkit.problems.org.chart import VACANT
from toolkit.problems.org.ids import is_top_marker
from toolkit.problems.org.roster import TOP, Roster
from toolkit.reports.table import Table

Rows = list[tuple[int, list[Any]]]  # each row's post, and its cells


def new_chart(outcome: Outcome) -> Table:
    """The file's remaining rows with all their columns. A removed top keeps only a vacant id."""
    roster, before, after = outcome.roster, outcome.before, outcome.after
    sheet = roster.sheet
    cells = Table.of_frame(sheet.cells if sheet.values is None else sheet.values)
    rows = [(post, list(row)) for post, row in zip(roster.posts.tolist(), cells.rows, strict=True)]
    emptied = set(outcome.kept[after.vacant & ~before.vacant[outcome.kept]].tolist())
    spellings = {
        column: _details(roster, rows, column, emptied) for column in _manager_columns(roster)
    }
    spellings[roster.manager_column] = ids = _ids(roster, rows, emptied)
    above = np.append(outcome.kept, TOP)[after.parents]
    managers = dict(zip(outcome.kept.tolist(), above.tolist(), strict=True))
    rewritten = emptied | ({TOP} if after.top_ids != before.top_ids else set())
    written = []
    for post, row in rows:
        if (manager := managers.get(post)) is None:
            continue
        if post in emptied:
            row = [ids[post] if at == roster.id_column else None for at in range(sheet.width)]
            del managers[post]  # one row, even for a job share
        if manager != before.parents[post] or manager in rewritten:
            for column, spelled in spellings.items():
                row[column] = spelled.get(manager)
        written.append(row)
    names = {roster.id_column: "id", roster.manager_column: "manager"}
    header = sheet.header or [names.get(at, sheet.title(at)) for at in range(sheet.width)]
    return Table(header, written, len(written), headed=sheet.header is not None)


def _ids(roster: Roster, rows: Rows, emptied: set[int]) -> dict[int, Any]:
    """How to write each manager: as their own row has it, number or text."""
    names, own = roster.ids.names, roster.sheet.cells[roster.id_column]
    spelled = {
        post: row[roster.id_column] if text == names[post] else names[post]
        for (post, row), text in zip(rows, own, strict=True)
    }
    # A self-report or "Board" would not read back beside another top, so those become blank.
    markers = roster.sheet.cells[roster.manager_column][roster.managers == TOP]
    if is_top_marker(markers)[0] and markers.iloc[0] not in roster.ids.numbers:
        spelled[TOP] = markers.iloc[0] or None
    return spelled | {post: VACANT + names[post] for post in emptied}


def _manager_columns(roster: Roster) -> list[int]:
    """Other columns, such as `Manager Name`, whose cell follows from who the manager is."""
    cells = roster.sheet.cells
    return [
        at
        for at, key in enumerate(roster.sheet.keys)
        if at != roster.manager_column
        and columns.MANAGER.fullmatch(key)
        and cells[at].groupby(roster.managers).nunique().max() == 1
    ]


def _details(roster: Roster, rows: Rows, column: int, emptied: set[int]) -> dict[int, Any]:
    """Each manager's cell in such a column: as their reports have it, or from their own row."""
    known = {m: row[column] for m, (_, row) in zip(roster.managers.tolist(), rows, strict=True)}
    managers = [(post, row) for post, row in rows if post in known]
    for own in range(roster.sheet.width):
        if managers and all(row[own] == known[post] for post, row in managers):
            known = {post: row[own] for post, row in rows} | known
            break
    return {post: cell for post, cell in known.items() if post not in emptied}
