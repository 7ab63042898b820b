"""Which formulas have another value after an edit, so that their saved values are stale."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from toolkit.writing.edited_tables.formulas import IN_BRACKETS, Area, area_text, parts_of, tab_of
from toolkit.writing.edited_tables.package import WORKBOOK, Element, Package

# What these read does not stand in the formula, or depends on where rows are.
UNTRACEABLE = {"indirect", "offset", "row", "cell"}
OWN_ROW = re.compile(r"(?i)\[#This Row\]|\[@")


class ExcelTable(NamedTuple):
    area: Area
    columns: list[str]


class Staleness:
    """The cells that differ after an edit: those that were `changed`, and the formulas that read
    them or other such formulas. Where a formula cannot be traced, it counts as stale."""

    def __init__(
        self, package: Package, tab: str, changed: Iterable[tuple[int, int]], rows: Iterable[int]
    ) -> None:
        """`changed` has rows and columns of the sheet `tab`, and `rows` are deleted or new."""
        self._names, self._tables = _defined_names(package), _tables(package)
        self._tabs = [title.casefold() for title in package.sheets()]
        self._tab, self._rows = tab.casefold(), set(rows)
        self._rows_by_column: dict[tuple[str, int], set[int]] = defaultdict(set)
        self._known: set[Area] = set()
        for row, column in changed:
            self._rows_by_column[self._tab, column].add(row)
        self.stale = self._spread(package)

    def affects(self, formula: str) -> bool:
        """Return whether a formula that stands in no cell, such as a chart's, reads what
        differs."""
        return any(map(self._differs, self._inputs(formula, Area("", 0, 0, 0, 0))))

    def _spread(self, package: Package) -> list[Area]:
        """Return the areas that the stale formulas fill. An array formula fills several cells."""
        waiting: list[tuple[Area, list[Area | None]]] = []
        for title, part in package.sheets().items():
            for formula in package.xml(part).iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
                own = Area.of(title, formula.get("ref") or formula.getparent().get("r"))
                waiting.append(
                    (own, [*self._inputs(formula.text, own)] if formula.text else [None])
                )
        stale: list[Area] = []
        while True:
            fresh = []
            unaffected: set[Area | None] = set()
            for own, inputs in waiting:
                if any(each not in unaffected and self._differs(each) for each in inputs):
                    stale.append(own)
                    for column in range(own.left, own.right + 1):
                        rows = range(own.top, own.bottom + 1)
                        self._rows_by_column[own.tab, column].update(rows)
                else:
                    fresh.append((own, inputs))
                    # A range that many formulas read is looked at once in each pass.
                    unaffected.update(each for each in inputs if each and each.top < each.bottom)
            if len(fresh) == len(waiting):
                return stale
            waiting = fresh[::-1]  # a chain of formulas may run down a column, or up it

    def _differs(self, area: Area | None) -> bool:
        """Return whether an input of a formula has changed. None stands for an input that cannot be
        traced."""
        if area is None or area in self._known:
            return True
        rows = range(area.top, area.bottom + 1)
        candidates = [self._rows] if area.tab == self._tab else []
        candidates += (
            found
            for (tab, column), found in self._rows_by_column.items()
            if tab == area.tab and area.left <= column <= area.right
        )
        for found in candidates:
            few, many = (rows, found) if len(rows) < len(found) else (found, rows)
            if any(row in many for row in few):
                self._known.add(area)
                return True
        return False

    def _inputs(
        self, formula: str, own: Area, within: tuple[str, ...] = ()
    ) -> Iterator[Area | None]:
        """Yield the areas that a formula reads. `within` are the names that led to it."""
        for part in parts_of(formula):
            tab = tab_of(part["tab"]) or own.tab
            name = (part["name"] or part["function"] or "").casefold()
            is_joined = ":" in (formula[: part.start()][-1:], formula[part.end() :][:1])
            if part["unknown"] or (part["function"] and name in UNTRACEABLE):
                yield None
            elif part["area"] and not tab.startswith("["):  # which is another workbook
                is_plain = tab in self._tabs and not is_joined
                # A name's relative reference depends on the cell that uses the name.
                is_plain &= not within or "$" in part["area"]
                yield Area.of(tab, area_text(part)) if is_plain else None
            elif part["selection"] or name in self._tables:
                yield self._part_of_table(part["table"] or name, part["selection"] or "", own)
            elif name not in within:
                for meaning in self._names.get(name, ()):
                    yield from self._inputs(meaning, own, (*within, name))

    def _part_of_table(self, name: str, selection: str, own: Area) -> Area | None:
        """Return the cells that a reference to a table means. `Table1[salary]` is a column, and
        `[@salary]` that column's cell in the own row."""
        around = (
            table
            for table in self._tables.values()
            if table.area.tab == own.tab
            and table.area.top <= own.top <= table.area.bottom
            and table.area.left <= own.left <= table.area.right
        )
        if (table := self._tables.get(name.casefold()) if name else next(around, None)) is None:
            return None
        area = table.area
        words = re.findall(rf"\[@?({IN_BRACKETS})\]", selection)
        named = {re.sub("'(.)", r"\1", word).casefold() for word in words}
        if columns := [area.left + at for at, each in enumerate(table.columns) if each in named]:
            area = area._replace(left=columns[0], right=columns[-1])
        return area._replace(top=own.top, bottom=own.bottom) if OWN_ROW.search(selection) else area


def drop_saved_values(sheet: Element, areas: Iterable[Area]) -> None:
    """Drop the values that may be stale. Some spreadsheets show a saved value without computing it
    again."""
    columns_by_row = defaultdict(list)
    for area in areas:
        for row in range(area.top, area.bottom + 1):
            columns_by_row[str(row)].append(range(area.left, area.right + 1))
    if columns_by_row:
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            if row.get("r") in columns_by_row:
                for cell in row.iterfind("{*}c"):
                    column = Area.of("", cell.get("r")).left
                    if any(column in columns for columns in columns_by_row[row.get("r")]):
                        cell[:] = cell.findall("{*}f")
                        cell.attrib.pop("t", None)


def _defined_names(package: Package) -> dict[str, list[str]]:
    """Return each name's meanings. It may have one for each sheet."""
    names = defaultdict(list)
    for name in package.xml(WORKBOOK).iter("{*}definedName"):
        names[name.get("name").casefold()].append(name.text or "")
    return names


def _tables(package: Package) -> dict[str, ExcelTable]:
    return {
        table.get("displayName").casefold(): ExcelTable(
            Area.of(title, table.get("ref")),
            [column.get("name").casefold() for column in table.iter("{*}tableColumn")],
        )
        for title, sheet in package.sheets().items()
        for part in package.related(sheet).values()
        if part.startswith("xl/tables/")
        for table in [package.xml(part)]
    }
