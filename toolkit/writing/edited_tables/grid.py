"""The rows and cells of one sheet, in its XML.

In that XML, `c` is a cell, with the children `v` (value), `f` (formula) and `is` (inline string).
Its attributes are `r` (its name, such as B2), `s` (style) and `t` (type).
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import date, time, timedelta

from openpyxl.utils import coordinate_to_tuple, get_column_letter, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from toolkit.reading.tables.edits import NewCell
from toolkit.results.cells import workbook_text
from toolkit.writing.edited_tables.formulas import copied_formula
from toolkit.writing.edited_tables.package import WORKBOOK, Element, Package, add_child, remove
from toolkit.writing.edited_tables.references import RowShift

Coordinates = tuple[int, int]  # a row and a column, from 1


def cell_name(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


class Grid:
    """One sheet's XML, normalised so that every row and cell states its position, and every shared
    formula is written out in each cell."""

    def __init__(self, package: Package, part: str) -> None:
        self.root = package.xml(part)
        settings = package.xml(WORKBOOK).find("{*}workbookPr")
        from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        self.rows: dict[int, Element] = {}
        number = 0
        for row in self.root.iterfind("{*}sheetData/{*}row"):
            self.rows[number := int(row.get("r", number + 1))] = row
            row.set("r", str(number))
            for column, cell in _cells(row):  # a cell may leave its place unsaid
                cell.set("r", cell_name(number, column))
        _expand_shared_formulas(self.root)

    def cell(self, place: Coordinates) -> Element:
        """Return the cell there, which is made if there is none."""
        row, column = self.rows[place[0]], place[1]
        before = [cell for position, cell in _cells(row) if position <= column]
        name = cell_name(*place)
        if before and before[-1].get("r") == name:
            return before[-1]
        row.insert(len(before), cell := add_child(row, "c", r=name))
        row.attrib.pop("spans", None)
        return cell

    def style(self, place: Coordinates) -> str | None:
        return self.cell(place).get("s")  # type: ignore[no-any-return]

    def formula(self, place: Coordinates) -> str:
        """Return the formula there, or an empty string. An array formula, which fills other cells,
        does not count."""
        formula = self.rows[place[0]].find(f"{{*}}c[@r='{cell_name(*place)}']/{{*}}f")
        return "" if formula is None or formula.get("ref") else formula.text or ""

    def write_formula(self, place: Coordinates, formula: str) -> None:
        add_child(self.cell(place), "f").text = formula

    def freeze_value(self, place: Coordinates) -> None:
        """Drop a cell's formula, and keep the value that was saved with it."""
        if self.rows[place[0]].find("{*}c/{*}f") is not None:
            cell = self.cell(place)
            for formula in cell.findall("{*}f"):
                cell.remove(formula)

    def write(self, place: Coordinates, new: NewCell, style: str | None) -> None:
        """Replace a cell's content and formula with a new value. It keeps its style, unless
        `style` gives another. A date is written as Excel's serial number."""
        cell, value = self.cell(place), new.value
        style, name = style or cell.get("s"), cell.get("r")
        cell.clear()
        cell.attrib.update({"r": name} | ({"s": style} if style else {}))
        if isinstance(value, date | time | timedelta):
            value = to_excel(value, self.epoch)  # type: ignore[no-untyped-call]
        if isinstance(value, bool):
            cell.set("t", "b")
            add_child(cell, "v").text = str(int(value))
        elif type(value) in (int, float):
            add_child(cell, "v").text = str(value)
        elif value is not None:
            cell.set("t", "inlineStr")  # never a formula
            add_child(add_child(cell, "is"), "t").text = workbook_text(new.text)

    def unmerge(self, changed: set[Coordinates], deleted: set[int]) -> None:
        """Where a merged cell changes for some of its rows, give each row its own. Where it only
        loses its first row, it stays one cell, so that an amount is not there several times."""
        for merge in list(self.root.iter("{*}mergeCell")):
            column, first, _, last = (side or 0 for side in range_boundaries(merge.get("ref")))
            rows = [row for row in range(first, last + 1) if row in self.rows]
            is_split = any((row, column) in changed for row in rows)
            remaining = [row for row in rows if row not in deleted]
            # Only the first row holds the content. Copy it to every row of a split cell, or else to
            # the first row that remains.
            if first in self.rows:
                for row in rows if is_split else remaining[:1]:
                    if row != first:
                        old, copy = self.cell((row, column)), deepcopy(self.cell((first, column)))
                        copy.set("r", old.get("r"))
                        self.rows[row].replace(old, copy)
            if is_split:
                remove(merge)

    def unlink(self, changed: set[Coordinates]) -> None:
        """Drop a cell's hyperlink, so that a new manager's email does not lead to the old one."""
        names = {cell_name(*place) for place in changed}
        for link in list(self.root.iter("{*}hyperlink")):
            if link.get("ref") in names:
                remove(link)

    def delete_rows(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            row = self.rows.pop(number)
            row.getparent().remove(row)

    def renumber(self, shift: RowShift) -> None:
        """Give each row its new number. An added row is empty, and formatted as the one above."""
        self.rows = {shift.row(number): row for number, row in self.rows.items()}
        for number in shift.added_rows:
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
    """Yield each cell of a row with its column, from 1. A cell with no name follows the one
    before."""
    column = 0
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        yield column, cell


def _expand_shared_formulas(root: Element) -> None:
    """Give each cell its own formula. A formula that was filled down is stored once, in a cell that
    may be about to go."""
    originals: dict[str, tuple[str, int, int]] = {}
    for formula in root.iterfind(".//{*}f[@t='shared']"):
        row, column = coordinate_to_tuple(formula.getparent().get("r"))
        if formula.text:
            originals[formula.get("si")] = formula.text, row, column
        text, first_row, first_column = originals[formula.get("si")]
        formula.text = copied_formula(text, row - first_row, column - first_column)
        formula.attrib.clear()
