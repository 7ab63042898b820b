"""Edits to one sheet of a workbook, made in its XML.

Loading and saving with openpyxl would lose every formula's saved value, and shapes on other
sheets, and its `delete_rows` moves no reference.
"""

from collections.abc import Iterator
from copy import deepcopy
from datetime import date, time, timedelta

from openpyxl.formula.translate import Translator
from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from toolkit.files.cells import cell_text, workbook_text
from toolkit.files.rewriting.edits import Edits, NewCell
from toolkit.files.rewriting.package import WORKBOOK, Element, Package, child, remove
from toolkit.files.rewriting.references import Shift
from toolkit.files.rewriting.staleness import drop_stale_values
from toolkit.files.sheet import Sheet
from toolkit.notes import note
from toolkit.wording import counted

FORMULAS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2", "{*}definedName")
STRINGS = "xl/sharedStrings.xml"

Place = tuple[int, int]  # a row and a column, from 1


def rewritten_workbook(sheet: Sheet, edits: Edits) -> bytes:
    assert sheet.tab is not None
    package = Package(sheet.source.data)
    part, lines = package.sheets()[sheet.tab], sheet.cells.index.tolist()
    grid, old = _Grid(package, part), len(lines) - edits.added
    sheets = {title: package.xml(name) for title, name in package.sheets().items()}
    for root in sheets.values():
        _spell_out_shared(root)
    if edits.added:
        _move_references(package, part, room := Shift(sheet.tab, (), lines[old - 1], edits.added))
        grid.shift(room)
        lines[old:] = range(room.after + 1, room.after + 1 + room.added)
    shift = Shift(sheet.tab, (lines[row] for row in edits.dropped))

    def place(row: int, column: int) -> Place:
        return lines[row], sheet.origins[column] + 1

    cells = edits.cells | edits.new_rows(sheet)
    changes = {place(row, at): new for row in cells for at, new in cells[row].items()}
    grid.unmerge(set(changes), set(shift.deleted))
    for row, column in ((row, at) for row in range(len(lines)) for at in edits.fixed):
        grid.fix(place(row, column))
    styles = {
        # The format is what shows 7 as 00007, or a number as a date.
        at: grid.style(place(*new.copied_from))
        for at, new in changes.items()
        if new.copied_from and (new.text != cell_text(new.value) or isinstance(new.value, date))
    }
    for at, new in changes.items():
        grid.write(at, new, styles.get(at))
    grid.unlink(set(changes))
    drop_stale_values(sheets, sheet.tab, {row for row, _ in changes}.union(shift.deleted))
    grid.shift(shift)
    _move_references(package, part, shift)
    package.drop_unused_links(part)
    _forget_unused_strings(package)
    _ask_for_recalculation(package)
    if shift.broken:
        broken = counted(shift.broken, "reference")
        note(f"In the new workbook, {broken} to a removed row became #REF!, as in Excel.")
    return package.saved()


class _Grid:
    def __init__(self, package: Package, part: str) -> None:
        self.root = package.xml(part)
        settings = package.xml(WORKBOOK).find("{*}workbookPr")
        from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self.rows: dict[int, Element] = {}
        number = 0
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            self.rows[number := int(row.get("r", number + 1))] = row
            for column, cell in _cells(row):  # a cell may leave its place unsaid
                cell.set("r", f"{get_column_letter(column)}{number}")

    def cell(self, place: Place) -> Element:
        """The cell there, which is made if there is none."""
        row, column = self.rows[place[0]], place[1]
        before = [cell for at, cell in _cells(row) if at <= column]
        name = f"{get_column_letter(column)}{place[0]}"
        if before and before[-1].get("r") == name:
            return before[-1]
        row.insert(len(before), cell := child(row, "c", r=name))
        row.attrib.pop("spans", None)
        return cell

    def style(self, place: Place) -> str | None:
        return self.cell(place).get("s")  # type: ignore[no-any-return]

    def fix(self, place: Place) -> None:
        """Put a formula's value in its place."""
        if self.rows[place[0]].find("{*}c/{*}f") is not None:
            cell = self.cell(place)
            for formula in cell.findall("{*}f"):
                cell.remove(formula)

    def write(self, place: Place, new: NewCell, style: str | None) -> None:
        cell, value = self.cell(place), new.value
        style, name = style or cell.get("s"), cell.get("r")
        cell.clear()
        cell.attrib.update({"r": name} | ({"s": style} if style else {}))
        if isinstance(value, date | time | timedelta):
            value = to_excel(value, self.epoch)  # type: ignore[no-untyped-call]
        if type(value) in (int, float):
            child(cell, "v").text = str(value)
        elif value is not None:
            cell.set("t", "inlineStr")  # never a formula
            child(child(cell, "is"), "t").text = workbook_text(new.text)

    def unmerge(self, changed: set[Place], deleted: set[int]) -> None:
        """Where a merged cell would change for some of its rows only, give each row its own."""
        for merge in list(self.root.iter("{*}mergeCell")):
            column, first, _, last = (side or 0 for side in range_boundaries(merge.get("ref")))
            rows = [row for row in range(first, last + 1) if row in self.rows]
            if first in deleted or any((row, column) in changed for row in rows):
                for row in rows[1:] if first in self.rows else ():
                    old, copy = self.cell((row, column)), deepcopy(self.cell((first, column)))
                    copy.set("r", old.get("r"))
                    self.rows[row].replace(old, copy)
                remove(merge)

    def unlink(self, changed: set[Place]) -> None:
        """A new manager's email must not lead to the old one."""
        names = {f"{get_column_letter(column)}{row}" for row, column in changed}
        for link in list(self.root.iter("{*}hyperlink")):
            if link.get("ref") in names:
                remove(link)

    def shift(self, shift: Shift) -> None:
        """A new row is empty, with the formats of the one above it."""
        for number in shift.deleted:
            row = self.rows.pop(number)
            row.getparent().remove(row)
        self.rows = {shift.row(number): row for number, row in self.rows.items()}
        for number in range(shift.after + 1, shift.after + 1 + shift.added):
            self.rows[number] = deepcopy(self.rows[number - 1])
            self.rows[number - 1].addnext(self.rows[number])
            self.rows[number].attrib.pop("hidden", None)
            for cell in self.rows[number].iterfind("{*}c"):
                cell[:] = []
                cell.attrib.pop("t", None)
        for number, row in self.rows.items():
            row.set("r", str(number))
            for cell in row.iterfind("{*}c"):
                cell.set("r", cell.get("r").rstrip("0123456789") + str(number))


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        yield column, cell


def _spell_out_shared(root: Element) -> None:
    """A formula that was filled down is stored once, in a cell that may be about to go."""
    firsts: dict[str, Translator] = {}
    for formula in root.iterfind(".//{*}f[@t='shared']"):
        cell, group = formula.getparent().get("r"), formula.get("si")
        if formula.text:
            firsts[group] = Translator("=" + formula.text, cell)
        formula.text = firsts[group].translate_formula(cell)[1:]
        formula.attrib.clear()


def _move_references(package: Package, part: str, shift: Shift) -> None:
    """In formulas, names and charts, and in the sheet's tables, notes, links and formats."""
    if not (shift.deleted or shift.added):
        return
    attached = [name for name in package.related(part).values() if name.endswith((".xml", ".vml"))]
    own = [part, *(name for name in attached if "pivot" not in name)]
    for name in own:
        for element in list(package.xml(name).iter()):
            _move_areas(element, shift)
    sheets = package.sheets().values()
    for name in package.names:
        if name in (*sheets, WORKBOOK) or name.startswith("xl/charts/chart"):
            for formula in package.xml(name).iter(*FORMULAS):
                formula.text = formula.text and shift.formula(formula.text, name == part)
        elif name.startswith("xl/pivotCache/pivotCacheDefinition"):
            for source in package.xml(name).iter("{*}worksheetSource"):
                if source.get("sheet") == shift.tab:
                    _move_areas(source, shift)


def _move_areas(element: Element, shift: Shift) -> None:
    tag = str(element.tag).rpartition("}")[2]
    if tag == "Row":  # of a note's box, from 0
        if (moved := shift.area(str(int(element.text) + 1))) is None:
            remove(element.getparent().getparent())
        else:
            element.text = str(int(moved) - 1)
    elif tag == "sqref":
        element.text = shift.areas(element.text)
        if not element.text:
            remove(element.getparent())
    for name in ("ref", "sqref") if tag != "selection" else ():
        if name in element.attrib:
            element.set(name, areas := shift.areas(element.get(name)))
            is_one_cell = len(set(areas.split(":"))) == 1
            if not areas or (tag == "mergeCell" and is_one_cell):
                remove(element)


def _forget_unused_strings(package: Package) -> None:
    """Text is stored apart from its cells, and that of removed people must not stay behind."""
    if STRINGS in package.names:
        sheets = map(package.xml, package.sheets().values())
        used = {int(v.text) for root in sheets for v in root.iterfind(".//{*}c[@t='s']/{*}v")}
        for number, string in enumerate(package.xml(STRINGS).iterfind("{*}si")):
            if number not in used:
                string.clear()
                child(string, "t")


def _ask_for_recalculation(package: Package) -> None:
    """Saved values, such as a total, may be out of date, and so is the order to compute them in."""
    package.remove("calcChain.xml")
    book = package.xml(WORKBOOK)
    if (settings := book.find("{*}calcPr")) is None:
        before = ("{*}sheets", "{*}functionGroups", "{*}externalReferences", "{*}definedNames")
        list(book.iterchildren(*before))[-1].addnext(settings := child(book, "calcPr"))
    settings.set("fullCalcOnLoad", "1")
