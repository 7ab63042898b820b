"""The chart after a what-if, in the form of the file that it came from.

A post is one position in the chart, known by its number. `roster.posts[row]` is a row's post. A top
is a post with no manager. When its holder is removed it is vacated: its row stays, with an id such
as `(vacant) 7`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from toolkit.files import FileName, atomic_write, format_suffix
from toolkit.model import Array
from toolkit.notes import collecting_notes, note
from toolkit.reading.org.chart import Chart
from toolkit.reading.org.ids import VACANT, is_top_marker, take_with_default
from toolkit.reading.org.manager_cells import ManagerColumn
from toolkit.reading.org.matching import TOP, ColumnMatch
from toolkit.reading.org.roster import Roster
from toolkit.reading.tables.edits import Edits, NewCell
from toolkit.reading.tables.sheet import UNSAVED, Sheet
from toolkit.reading.tables.values.amounts import is_amount
from toolkit.results.cells import cell_text
from toolkit.results.table import Table
from toolkit.type_names import CellValue
from toolkit.wording import counted
from toolkit.writing.edited_tables import is_same_format, rewritten_file, stale_cells
from toolkit.writing.org.new_cells import CellsByRow
from toolkit.writing.tables import write_table

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".json")


@dataclass(frozen=True, eq=False)
class Outcome:
    """The result of a what-if. `after` is the new chart, in which a removed top stays, vacant.
    `roster` has the posts of `original`, and then the new ones. `new_cells` are those that the
    moves changed, apart from the managers."""

    original: Roster
    roster: Roster
    after: Chart
    removed: Array  # for each of the roster's posts
    new_cells: CellsByRow


def write_chart(outcome: Outcome, file: FileName) -> None:
    """Write the new chart. In the format that it came in, it is a copy of the original file with
    only the changes made. In another format, it is a plain table of values."""
    sheet = outcome.roster.sheet
    with_macros = (".xlsm",) if sheet.tab is not None else ()
    suffix = format_suffix(file, (*ENDINGS, *with_macros))
    edits = _edits_for(outcome)
    # Columns with no title, after the first such, are taken for side notes beside the chart.
    unnamed = [column for column, name in enumerate(sheet.header or ()) if not name]
    if unnamed[1:] and (sheet.cells.iloc[sorted(edits.dropped), unnamed[1:]] != "").any(axis=None):
        note("The removed rows also had cells beside the chart, which are gone with them.")
    if is_same_format(sheet, suffix):
        _empty_typed_totals(outcome, edits)
        with atomic_write(file) as draft:
            draft.write_bytes(rewritten_file(sheet, edits, suffix))
    else:
        write_table(_as_plain_table(outcome.roster, edits), file)


def require_no_stale_formulas(outcome: Outcome, columns: Sequence[int]) -> None:
    """Refuse columns that hold formulas whose saved values the changes make wrong."""
    sheet = outcome.roster.sheet
    if not any(sheet.origins[column] in sheet.formula_columns for column in columns):
        return
    with collecting_notes():  # those are about a file that is written
        stale = stale_cells(sheet, _edits_for(outcome))
    needed = [(row, column) for row, column in stale if column in columns]
    if needed:
        row, column = min(needed)
        raise sheet.error(
            row,
            f"{sheet.title(column)} is a formula whose value the changes affect, and formulas are "
            "not computed here. Paste that column as values; or write the new chart with "
            "`write_chart=`, and open and save it in a spreadsheet before you ask about it.",
        )


def sheet_after(outcome: Outcome) -> Sheet:
    """Return the table with the cells that the new chart would have. Removed rows are still in."""
    with collecting_notes():
        edited = _edits_for(outcome).cells
    cells = outcome.roster.sheet.cells.copy()
    for column in {column for row in edited.values() for column in row}:
        rows = [row for row in edited if column in edited[row]]
        cells.iloc[rows, column] = [edited[row][column].text for row in rows]
    return replace(outcome.roster.sheet, cells=cells)


def _empty_typed_totals(outcome: Outcome, edits: Edits) -> None:
    """Empty the totals that are typed numbers and not formulas. An old total would be wrong, and
    would give away what a removed person was paid."""
    non_person_rows = outcome.roster.non_person_rows
    changed = {column for row in outcome.new_cells.values() for column in row}
    has_other_people = outcome.removed.any() or edits.added
    for line, row in zip(
        non_person_rows.cells.index, non_person_rows.cells.to_numpy().tolist(), strict=True
    ):
        outdated = [
            at
            for at, cell in enumerate(row)
            if (has_other_people or at in changed) and is_amount(cell)
        ]
        if outdated:
            edits.emptied[line] = outdated


def _edits_for(outcome: Outcome) -> Edits:
    """Return the edits to make to the file. Removed people's rows go. A removed top keeps one row,
    with only a vacant id."""
    roster, after = outcome.roster, outcome.after
    kept = after.roster_posts
    sheet, posts = roster.sheet, roster.posts
    # Each post's new manager, by the roster's numbers and not the new chart's.
    managers = np.full(len(roster.parents), TOP)
    managers[kept] = take_with_default(kept, after.parents, TOP)
    # Drop the rows of removed posts, but for the first row of each newly vacated top.
    vacated = kept[after.vacant & ~roster.vacant[kept]]
    is_dropped = (outcome.removed & ~roster.vacant)[posts] | ~np.isin(posts, kept)
    is_dropped[roster.first_rows[vacated]] = False
    edits = Edits(
        dropped=set(np.flatnonzero(is_dropped).tolist()),
        fixed=(*roster.id_columns, roster.manager_column),
        added=len(posts) - len(outcome.original.posts),
        vacated=roster.first_rows[vacated].tolist(),
    )
    for row in edits.vacated:
        edits.cells[row] = _vacant_row(roster, row)
    # Rewrite the manager of each post that has a new one, or whose manager's id is now marked as
    # vacant. If the tops have changed, rewrite their cells too.
    moved = (managers != roster.parents) | np.isin(managers, vacated)
    if after.top_ids != [roster.ids.names[top] for top in np.flatnonzero(roster.parents == TOP)]:
        moved |= managers == TOP
    writer = _ManagerRewriter(roster, edits, set(vacated.tolist()))
    writer.rewrite(np.flatnonzero(moved[posts] & ~is_dropped).tolist(), managers[posts])
    # Last come the other cells that the moves set, such as a new salary.
    for row, columns in outcome.new_cells.items():
        if not outcome.removed[posts[row]]:
            copies = {column: NewCell.copy(sheet, row, column) for column in columns}
            edits.cells.setdefault(row, {}).update(copies)
    return edits


def _vacant_row(roster: Roster, row: int) -> dict[int, NewCell]:
    """Return the cells of a vacated top's row, by column: all blank but for the id, marked as
    vacant."""
    cells = dict.fromkeys(range(roster.sheet.width), NewCell())
    for match in (roster.id_match, roster.match):
        cells[match.id_columns[0]] = NewCell.from_text(VACANT + _id_in(match, row))
    return cells


def _id_in(match: ColumnMatch, row: int) -> str:
    return match.ids.names[int(match.posts[row])]


class _ManagerRewriter:
    """Writes a new manager into every column that speaks of them."""

    def __init__(self, roster: Roster, edits: Edits, vacated: set[int]) -> None:
        self.roster = roster
        self.edits = edits
        self.vacated = vacated
        candidates = [ManagerColumn(roster, column) for column in range(roster.sheet.width)]
        self.columns = {
            candidate.column: candidate for candidate in candidates if candidate.follows_manager
        }
        handled = {*self.columns, *roster.id_columns}
        not_rewritten = [
            candidate.column
            for candidate in candidates
            if candidate.column not in handled and candidate.may_be_out_of_date
        ]
        if not_rewritten:
            note(
                f"Left as it was, and so perhaps out of date: {roster.sheet.titles(not_rewritten)}."
            )

    def rewrite(self, rows: list[int], managers: Array) -> None:
        """Write the new manager into these rows. `managers` has one for every row of the sheet."""
        roster, cells = self.roster, self.edits.cells
        # First the manager column itself.
        manager_column = self.columns.pop(roster.manager_column)
        ids = {
            manager: self._id_cell(manager_column, manager)
            for manager in set(managers[rows].tolist())
        }
        for row in rows:
            cells.setdefault(row, {})[manager_column.column] = ids[managers[row]]
        # Then the columns that describe the manager, such as `Manager Email`. A top that stays a
        # top keeps those cells.
        moved = [row for row in rows if managers[row] != TOP or roster.managers[row] != TOP]
        for index, column in self.columns.items():
            cell_by_manager = {
                manager: NewCell() if manager in (TOP, *self.vacated) else column.cell_for(manager)
                for manager in ids
            }
            for row in moved:
                cells[row][index] = cell_by_manager[managers[row]] or NewCell()
            unknown = [row for row in moved if cell_by_manager[managers[row]] is None]
            if emptied := (column.cells.iloc[unknown] != "").sum():
                note(
                    f"{roster.sheet.title(index)} was emptied on {counted(int(emptied), 'row')}: "
                    "the file does not say what it is for the new manager."
                )
        for index, column in self.columns.items():
            self._update_second_level(
                index, column.source_columns & {manager_column.column, *self.columns}, managers
            )

    def _update_second_level(self, column: int, sources: set[int], managers: Array) -> None:
        """Update a column that names the manager's manager, in the rows of those whose manager
        has moved. `sources` are the rewritten columns of the manager's row that it copies.
        Nothing is done unless there is just one."""
        if len(sources) != 1:
            return
        (source,) = sources
        cells = self.edits.cells
        manager_rows = self.roster.first_rows[managers]
        edited = [row for row in cells if source in cells[row]]
        for row in np.flatnonzero(np.isin(manager_rows, edited) & (managers != TOP)).tolist():
            if row not in self.edits.dropped:
                cells.setdefault(row, {})[column] = cells[manager_rows[row]][source]

    def _id_cell(self, column: ManagerColumn, manager: int) -> NewCell:
        """Return the cell that names `manager` in the manager column, written as the file writes
        its other managers. For TOP, it is the file's own marker for no manager, or a blank."""
        roster, match = self.roster, self.roster.match
        if manager == TOP:
            # A self-report or "Board" would not read back beside another top, so those go blank.
            row = int(np.argmax(roster.managers == TOP))
            marker = column.cells.iloc[[row]]
            reads_back = is_top_marker(marker)[0] and marker.iloc[0] not in match.ids.numbers
            return NewCell.copy(roster.sheet, row, column.column) if reads_back else NewCell()
        row = int(roster.first_rows[manager])
        id = _id_in(match, row)
        id_cell = NewCell.copy(roster.sheet, row, match.id_columns[0])
        if manager in self.vacated:
            return NewCell.from_text(VACANT + id)
        if id_cell.text != id:  # a namesake's id has their code, and a full name is in two columns
            return NewCell.from_text(id)
        return column.cell_for(manager) or id_cell


def _as_plain_table(roster: Roster, edits: Edits) -> Table:
    """Return the remaining rows as a table, to be written in another format than the file's own."""
    sheet = roster.sheet
    for column, fault in sheet.faults.items():
        if UNSAVED in fault:  # an error is written as Excel shows it
            sheet.checked_cells(column)
    _empty_stale_cells(sheet, edits)
    _keep_merged_amounts_once(sheet, edits)
    texts = sheet.cells.to_numpy().tolist()
    values = texts if sheet.values is None else sheet.values.to_numpy().tolist()
    rows = []
    for row, pairs in enumerate(map(zip, texts, values)):
        if row not in edits.dropped:
            cells = {at: NewCell(*pair) for at, pair in enumerate(pairs)} | edits.cells.get(row, {})
            rows.append([_plain_value(cell) for cell in cells.values()])
    names = {roster.id_columns[0]: "id", roster.manager_column: "manager"}
    header = sheet.header or [names.get(at, sheet.title(at)) for at in range(sheet.width)]
    return Table(header, rows, len(rows), has_header=sheet.header is not None)


def _empty_stale_cells(sheet: Sheet, edits: Edits) -> None:
    """Add to `edits` a blank for each formula whose saved value the edits make wrong, and tell
    the user."""
    stale = stale_cells(sheet, edits)
    for row, column in stale:
        edits.cells.setdefault(row, {})[column] = NewCell()
    if stale:
        note(
            f"In {sheet.titles(sorted({column for _, column in stale}))}, the new chart has "
            f"{counted(len(stale), 'cell')} empty: the changes affect their formulas, which are "
            "not computed here."
        )


def _keep_merged_amounts_once(sheet: Sheet, edits: Edits) -> None:
    """Keep a merged amount in one row. Merged text is written in each of its rows, but an amount
    would then be added up again."""
    for column in set(range(sheet.width)) - set(edits.fixed):
        first_lines = sheet.merged_cell_starts(column).sort_index()
        rows = sheet.cells.index.get_indexer(first_lines.index)
        is_kept = ~np.isin(rows, list(edits.dropped))
        for row in rows[is_kept][first_lines[is_kept].duplicated().to_numpy()].tolist():
            if is_amount(str(sheet.cells.iat[row, column])):
                edits.cells.setdefault(row, {})[column] = NewCell()
                note(f"A merged number of {sheet.title(column)} is written in its first row alone.")


def _plain_value(cell: NewCell) -> CellValue:
    """Return a cell's value, or its text where a number format pads it, as in `007`."""
    is_padded = type(cell.value) is int and cell.text != cell_text(cell.value)
    return cell.text if is_padded else cell.value
