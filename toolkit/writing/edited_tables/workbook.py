"""Edits to one sheet of a workbook, made in its XML.

Loading and saving with openpyxl would lose every formula's saved value, and shapes on other
sheets, and its `delete_rows` moves no reference.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from openpyxl.utils import get_column_letter

from toolkit.errors import InputError
from toolkit.notes import note
from toolkit.reading.tables.edits import Edits, NewCell
from toolkit.reading.tables.sheet import Sheet
from toolkit.results.cells import cell_text
from toolkit.wording import counted, listed
from toolkit.writing.edited_tables import traces
from toolkit.writing.edited_tables.formulas import copied, parts_of
from toolkit.writing.edited_tables.grid import Grid, Place
from toolkit.writing.edited_tables.moving import move_references
from toolkit.writing.edited_tables.package import CONTENT_TYPES, WORKBOOK, Package, child
from toolkit.writing.edited_tables.references import CannotMove, Shift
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
        self.obstacle = ""  # to writing the workbook
        self.room = self._make_room()
        self.deletion = Shift(self.tab, [*self.grids], (self.lines[row] for row in edits.dropped))
        changed = self._write_cells()
        whole_rows = [*self.deletion.deleted, *self.lines[len(self.lines) - edits.added :]]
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
        package = self.package
        deletion = self.deletion
        part = self.package.sheets()[self.tab]
        self._require_ending(suffix)
        vacated = [self.lines[row] for row in self.edits.vacated]
        gone = {*deletion.deleted, *vacated}
        vanished = self._vanished_texts()
        if gone:
            store = traces.store_that_keeps(package, self.tab, gone)
            if store := store or traces.hidden_sheet_with(package, self.tab, vanished):
                raise self._refusal(f"{store} would keep those who are removed")
        for title, grid in self.grids.items():
            stale = (area for area in self.staleness.stale if area.tab == title.casefold())
            drop_saved_values(grid.root, stale)
        traces.drop_stale_chart_caches(package, self.staleness)
        self.grid.delete_rows(deletion.deleted)
        self._move_references(deletion)
        if self.obstacle:
            raise self._refusal(self.obstacle)
        self.grid.renumber(deletion)
        traces.forget(package, part, vanished)
        _ask_for_recalculation(package)
        if deletion.broken:
            broken = counted(deletion.broken, "reference")
            note(f"In the new workbook, {broken} to a removed row became #REF!, as in Excel.")
        if hidden := traces.hidden_sheets(package):
            note(f"The new workbook keeps its hidden sheets whole: {listed(hidden, 50)}.")
        if gone and (others := [each for each in self.grids if each not in (self.tab, *hidden)]):
            note(f"No one was removed from the other sheets: {listed(others)}.")
        return package.saved()

    def _place(self, row: int, column: int) -> Place:
        return self.lines[row], self.sheet.origins[column] + 1

    def _make_room(self) -> Shift:
        """Add an empty row for each new one, below the table's last."""
        old = len(self.lines) - self.edits.added
        room = Shift(self.tab, [*self.grids], (), self.lines[old - 1], self.edits.added)
        self._move_references(room)
        self.grid.renumber(room)
        self.lines[old:] = range(room.after + 1, room.after + 1 + room.added)
        return room

    def _move_references(self, shift: Shift) -> None:
        try:
            move_references(self.package, shift)
        except CannotMove as why:
            self.obstacle = self.obstacle or f"{why}, so it cannot follow the rows"

    def _write_cells(self) -> set[Place]:
        """Return the places whose cells were changed."""
        sheet, edits, grid = self.sheet, self.edits, self.grid
        cells = edits.cells | edits.new_rows(sheet)
        changes = {self._place(row, at): new for row in cells for at, new in cells[row].items()}
        totals = [
            (line, sheet.origins[at] + 1) for line in edits.emptied for at in edits.emptied[line]
        ]
        totals = [(self.room.row(line), column) for line, column in totals]
        if typed := [place for place in totals if not grid.formula(place)]:
            changes |= dict.fromkeys(typed, NewCell())
            note("The file's typed totals would be out of date, so they were emptied.")
        self._note_lost_formulas(changes)
        grid.unmerge(set(changes), set(self.deletion.deleted))
        for row in range(len(self.lines)):
            for column in edits.fixed:
                grid.fix(self._place(row, column))
        styles = {
            # The format is what shows 7 as 00007, or a number as a date.
            at: grid.style(self._place(*new.copied_from))
            for at, new in changes.items()
            if new.copied_from and (new.text != cell_text(new.value) or isinstance(new.value, date))
        }
        computed = self._computed_columns() if edits.added else {}
        for at, new in changes.items():
            grid.write(at, new, styles.get(at))
        for line in range(self.room.after + 1, self.room.after + 1 + self.room.added):
            for column, formula in computed.items():
                if not changes.get((line, column), NewCell()).text:
                    grid.write_formula((line, column), copied(formula, line - self.room.after))
        grid.unlink(set(changes))
        return set(changes)

    def _note_lost_formulas(self, changed: Iterable[Place]) -> None:
        gone = {*self.deletion.deleted, *(self.lines[row] for row in self.edits.vacated)}
        lost = [
            f"{get_column_letter(column)}{line}"
            for line, column in sorted(changed)
            if line not in gone and self.grid.formula((line, column))
        ]
        if lost:
            note(f"A new value has replaced the formula that stood in {listed(lost)}.")

    def _computed_columns(self) -> dict[int, str]:
        """Return, by column, the formula that most rows share, as the last row would have it."""
        old = self.lines[: len(self.lines) - self.edits.added]
        computed = {}
        for column in (origin + 1 for origin in self.sheet.formula_columns):
            formulas = (copied(self.grid.formula((line, column)), old[-1] - line) for line in old)
            ((usual, rows),) = Counter(formulas).most_common(1)
            reads_cells = any(part["area"] or part["selection"] for part in parts_of(usual))
            if reads_cells and 2 * rows >= len(old):
                computed[column] = usual
        return computed

    def _vanished_texts(self) -> set[str]:
        cells, gone = self.sheet.cells, sorted({*self.edits.dropped, *self.edits.vacated})
        kept = cells.drop(cells.index[gone])
        return set(cells.iloc[gone].to_numpy().flat) - set(kept.to_numpy().flat) if gone else set()

    def _require_ending(self, suffix: str) -> None:
        """Refuse an ending that belies the workbook's type, since Excel would not open it."""
        types = [each.get("ContentType", "") for each in self.package.xml(CONTENT_TYPES)]
        own = next((ENDINGS[end] for end in ENDINGS for each in types if each.endswith(end)), None)
        if own is None:
            raise self._refusal("it is a template. Save it as a workbook first")
        if own != suffix:
            has = "has" if own == ".xlsm" else "has no"
            raise self._refusal(f"it {has} macros, so its copy opens only with the ending {own}")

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
        before = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")
        list(book.iterchildren(*before))[-1].addnext(settings := child(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")
