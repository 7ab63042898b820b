"""Edits to one sheet of a workbook, made in its XML.

Loading and saving with openpyxl would lose every formula's saved value, and shapes on other
sheets, and its `delete_rows` moves no reference.

A row or column is an index into the table that was read, from 0. A line is a row's number in Excel,
from 1. A saved value is a formula's last result, which is stale if the edits would change it.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.tables.edits import Edits, NewCell
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import cell_text
from toolkit.wording import counted, listed
from toolkit.writing.edited_tables import traces
from toolkit.writing.edited_tables.formulas import TOKEN, copied_formula
from toolkit.writing.edited_tables.grid import Coordinates, Grid, cell_name
from toolkit.writing.edited_tables.moving import move_references
from toolkit.writing.edited_tables.package import CONTENT_TYPES, WORKBOOK, Package, add_child
from toolkit.writing.edited_tables.references import CannotMoveError, RowShift
from toolkit.writing.edited_tables.staleness import Staleness, drop_saved_values

ENDINGS = {"spreadsheetml.sheet.main+xml": ".xlsx", "sheet.macroEnabled.main+xml": ".xlsm"}


class EditedWorkbook:
    """A workbook with its new rows and cells in place. `saved` then deletes the dropped rows."""

    def __init__(self, sheet: Sheet, edits: Edits) -> None:
        assert sheet.tab is not None
        self.sheet = sheet
        self.edits = edits
        self.tab = sheet.tab
        self.package = package = Package(sheet.source.data)
        self.grids = {title: Grid(package, part) for title, part in package.sheets().items()}
        self.grid, self.lines = self.grids[self.tab], sheet.cells.index.tolist()
        self.obstacle = ""  # why the workbook cannot be written, if it cannot
        self.insertion = self._insert_rows()
        self.deletion = RowShift(
            self.tab, [*self.grids], (self.lines[row] for row in edits.dropped)
        )
        self.removed_lines = {self.lines[row] for row in (*edits.dropped, *edits.vacated)}
        changed = self._write_cells()
        whole_rows = [*self.deletion.deleted, *self.insertion.added_rows]
        self.staleness = Staleness(package, self.tab, changed, whole_rows)

    def stale_cells(self) -> set[tuple[int, int]]:
        """Return the rows and columns of the remaining cells whose saved values are stale."""
        rows = {line: row for row, line in enumerate(self.lines) if row not in self.edits.dropped}
        return {
            (rows[line], column)
            for area in self.staleness.stale
            if area.tab == self.tab.casefold()
            for column, origin in enumerate(self.sheet.origins)
            if area.left <= origin + 1 <= area.right
            for line in range(area.top, area.bottom + 1)
            if line in rows
        }

    def saved(self, suffix: str) -> bytes:
        """Delete the dropped rows, and return the bytes of the new workbook. Refuse if it would
        still hold a copy of a removed person's data, or if a formula cannot follow its rows."""
        package, deletion = self.package, self.deletion
        self._require_ending(suffix)
        removed_texts = self._removed_texts()
        if self.removed_lines:
            copy = traces.lasting_copy(
                package, self.tab, self.removed_lines
            ) or traces.hidden_sheet_with(package, self.tab, removed_texts)
            if copy:
                raise self._refusal(f"{copy} would keep those who are removed")
        # Drop the results that are out of date, and then delete the rows and close the gaps.
        for title, grid in self.grids.items():
            stale = (area for area in self.staleness.stale if area.tab == title.casefold())
            drop_saved_values(grid.root, stale)
        traces.drop_stale_chart_caches(package, self.staleness)
        self.grid.delete_rows(deletion.deleted)
        self._move_references(deletion)
        if self.obstacle:
            raise self._refusal(self.obstacle)
        self.grid.renumber(deletion)
        traces.scrub_removed_text(package, package.sheets()[self.tab], removed_texts)
        _ask_for_recalculation(package)
        if deletion.broken:
            broken = counted(deletion.broken, "reference")
            note(f"In the new workbook, {broken} to a removed row became #REF!, as in Excel.")
        if hidden := traces.hidden_sheets(package):
            note(f"The new workbook keeps its hidden sheets whole: {listed(hidden, 50)}.")
        others = [title for title in self.grids if title not in (self.tab, *hidden)]
        if self.removed_lines and others:
            note(f"No one was removed from the other sheets: {listed(others)}.")
        return package.saved()

    def _coordinates(self, row: int, column: int) -> Coordinates:
        """Return Excel's row and column, from 1, for a cell of the table."""
        return self.lines[row], self.sheet.origins[column] + 1

    def _insert_rows(self) -> RowShift:
        """Add an empty row for each new one, below the table's last."""
        old = len(self.lines) - self.edits.added
        insertion = RowShift(self.tab, [*self.grids], (), self.lines[old - 1], self.edits.added)
        self._move_references(insertion)
        self.grid.renumber(insertion)
        self.lines[old:] = insertion.added_rows
        return insertion

    def _move_references(self, shift: RowShift) -> None:
        """Move the references with their rows. If one cannot be moved, keep the first reason for
        `saved` to raise, since `stale_cells` must work even so."""
        try:
            move_references(self.package, shift)
        except CannotMoveError as why:
            self.obstacle = self.obstacle or f"{why}, so it cannot follow the rows"

    def _write_cells(self) -> set[Coordinates]:
        """Write the new and changed cells, and return their coordinates."""
        sheet, edits, grid = self.sheet, self.edits, self.grid
        cells = edits.cells | edits.new_rows(sheet)
        changes = {
            self._coordinates(row, index): new for row in cells for index, new in cells[row].items()
        }
        # A total that is a typed number, and no formula, would now be wrong, so it is emptied.
        totals = [
            (self.insertion.row(line), sheet.origins[index] + 1)
            for line, columns in edits.emptied.items()
            for index in columns
        ]
        if typed := [place for place in totals if not grid.formula(place)]:
            changes |= dict.fromkeys(typed, NewCell())
            note("The file's typed totals would be out of date, so they were emptied.")
        self._note_lost_formulas(changes)
        grid.unmerge(set(changes), set(self.deletion.deleted))
        # Ids and managers become plain values, since a formula such as `=ROW()` would change them.
        for row in range(len(self.lines)):
            for column in edits.fixed:
                grid.freeze_value(self._coordinates(row, column))
        styles = {
            # The format is what shows 7 as 00007, or a number as a date.
            place: grid.style(self._coordinates(*new.copied_from))
            for place, new in changes.items()
            if new.copied_from and (new.text != cell_text(new.value) or isinstance(new.value, date))
        }
        computed = self._computed_columns() if edits.added else {}
        for place, new in changes.items():
            grid.write(place, new, styles.get(place))
        # An added row takes its column's usual formula wherever it has no value of its own.
        for line in self.insertion.added_rows:
            for column, formula in computed.items():
                if not changes.get((line, column), NewCell()).text:
                    grid.write_formula(
                        (line, column), copied_formula(formula, line - self.insertion.after)
                    )
        grid.unlink(set(changes))
        return set(changes)

    def _note_lost_formulas(self, changed: Iterable[Coordinates]) -> None:
        """Tell the user which formulas the changed cells overwrite, other than in removed
        people's rows."""
        lost = [
            cell_name(line, column)
            for line, column in sorted(changed)
            if line not in self.removed_lines and self.grid.formula((line, column))
        ]
        if lost:
            note(f"A new value has replaced the formula that stood in {listed(lost)}.")

    def _computed_columns(self) -> dict[int, str]:
        """Return, by column, the formula to fill down into added rows, as the last old row would
        have it. It must read other cells, and be shared by at least half of the rows."""
        old = self.lines[: len(self.lines) - self.edits.added]
        computed = {}
        for column in (origin + 1 for origin in self.sheet.formula_columns):
            formulas = (
                copied_formula(self.grid.formula((line, column)), old[-1] - line) for line in old
            )
            ((commonest, count),) = Counter(formulas).most_common(1)
            reads_cells = any(
                token["area"] or token["selection"] for token in TOKEN.finditer(commonest)
            )
            if reads_cells and 2 * count >= len(old):
                computed[column] = commonest
        return computed

    def _removed_texts(self) -> set[str]:
        """Return the texts that only the rows of removed people held."""
        cells, gone = self.sheet.cells, sorted({*self.edits.dropped, *self.edits.vacated})
        kept = cells.drop(cells.index[gone])
        return set(cells.iloc[gone].to_numpy().flat) - set(kept.to_numpy().flat) if gone else set()

    def _require_ending(self, suffix: str) -> None:
        """Refuse an ending that belies the workbook's type, since Excel would not open it."""
        types = [entry.get("ContentType", "") for entry in self.package.xml(CONTENT_TYPES)]
        required = next(
            (ENDINGS[end] for end in ENDINGS for name in types if name.endswith(end)), None
        )
        if required is None:
            raise self._refusal("it is a template. Save it as a workbook first")
        if required != suffix:
            has = "has" if required == ".xlsm" else "has no"
            raise self._refusal(
                f"it {has} macros, so its copy opens only with the ending {required}"
            )

    def _refusal(self, cause: str) -> InputError:
        return self.sheet.source.error(
            f"the new chart cannot be written as this workbook: {cause}. "
            "Write it as .csv for a file of plain values."
        )


def _ask_for_recalculation(package: Package) -> None:
    """Have the workbook computed when it opens. Saved values, such as a total, may be out of date,
    and so is the order to compute them in."""
    package.remove("xl/calcChain.xml")
    book = package.xml(WORKBOOK)
    if (settings := book.find("{*}calcPr")) is None:
        # The schema fixes the order of the elements: the new one must follow the last of these.
        before = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")
        list(book.iterchildren(*before))[-1].addnext(settings := add_child(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")
