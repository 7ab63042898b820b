"""Which formulas have another value after an edit, so that their saved values are stale.

A tab is a sheet's name, and an `Area` is a rectangle of cells on one tab.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from toolkit.writing.edited_tables.formulas import IN_BRACKETS, TOKEN, Area, area_text, tab_of
from toolkit.writing.edited_tables.package import WORKBOOK, Element, Package

# Functions whose inputs are not written in the formula, or depend on where rows are.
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
        self._changed_areas: set[Area] = set()
        for row, column in changed:
            self._rows_by_column[self._tab, column].add(row)
        self.stale = self._propagate(package)

    def affects(self, formula: str) -> bool:
        """Return whether a formula that stands in no cell, such as a chart's, reads what
        differs."""
        return any(map(self._differs, self._inputs(formula, Area("", 0, 0, 0, 0))))

    def _propagate(self, package: Package) -> list[Area]:
        """Return the areas that the stale formulas fill, by passing over the formulas until no more
        turn stale. An array formula fills several cells."""
        # For each formula: the area that it fills, and the areas that it reads.
        unchecked: list[tuple[Area, list[Area | None]]] = []
        for title, part in package.sheets().items():
            for formula in package.xml(part).iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
                filled = Area.of(title, formula.get("ref") or formula.getparent().get("r"))
                unchecked.append(
                    (filled, [*self._inputs(formula.text, filled)] if formula.text else [None])
                )
        stale: list[Area] = []
        while True:
            still_current = []
            unaffected: set[Area | None] = set()
            for filled, inputs in unchecked:
                if any(area not in unaffected and self._differs(area) for area in inputs):
                    stale.append(filled)
                    for column in range(filled.left, filled.right + 1):
                        rows = range(filled.top, filled.bottom + 1)
                        self._rows_by_column[filled.tab, column].update(rows)
                else:
                    still_current.append((filled, inputs))
                    # A range that many formulas read is looked at once in each pass.
                    unaffected.update(area for area in inputs if area and area.top < area.bottom)
            if len(still_current) == len(unchecked):
                return stale
            unchecked = still_current[::-1]  # a chain of formulas may run down a column, or up it

    def _differs(self, area: Area | None) -> bool:
        """Return whether an input of a formula has changed. None stands for an input that cannot be
        traced."""
        if area is None or area in self._changed_areas:
            return True
        rows = range(area.top, area.bottom + 1)
        # The sets of changed rows that could touch the area: whole rows, and those of each of its
        # columns. Each is tested for overlap by looping over the smaller side.
        candidates = [self._rows] if area.tab == self._tab else []
        candidates += (
            changed_rows
            for (tab, column), changed_rows in self._rows_by_column.items()
            if tab == area.tab and area.left <= column <= area.right
        )
        for changed_rows in candidates:
            few, many = (
                (rows, changed_rows) if len(rows) < len(changed_rows) else (changed_rows, rows)
            )
            if any(row in many for row in few):
                self._changed_areas.add(area)
                return True
        return False

    def _inputs(
        self, formula: str, home: Area, within: tuple[str, ...] = ()
    ) -> Iterator[Area | None]:
        """Yield the areas that a formula reads, or None for one that cannot be traced. The formula
        stands in `home`, and `within` are the defined names that led to it."""
        for token in TOKEN.finditer(formula):
            tab = tab_of(token["tab"]) or home.tab
            name = (token["name"] or token["function"] or "").casefold()
            # One end of a range such as D4:INDEX(...), whose other end is computed.
            is_joined = ":" in (formula[: token.start()][-1:], formula[token.end() :][:1])
            if token["unknown"] or (token["function"] and name in UNTRACEABLE):
                yield None
            elif token["area"] and not tab.startswith("["):  # which is another workbook
                is_plain = tab in self._tabs and not is_joined
                # A name's relative reference depends on the cell that uses the name.
                is_plain &= not within or "$" in token["area"]
                yield Area.of(tab, area_text(token)) if is_plain else None
            elif token["selection"] or name in self._tables:
                yield self._part_of_table(token["table"] or name, token["selection"] or "", home)
            elif name not in within:
                for meaning in self._names.get(name, ()):
                    yield from self._inputs(meaning, home, (*within, name))

    def _part_of_table(self, name: str, selection: str, home: Area) -> Area | None:
        """Return the cells that a reference to a table means. `Table1[salary]` is a column, and
        `[@salary]` that column's cell in the own row."""
        enclosing = (
            table
            for table in self._tables.values()
            if table.area.tab == home.tab
            and table.area.top <= home.top <= table.area.bottom
            and table.area.left <= home.left <= table.area.right
        )
        # A reference with no name means the table that the formula stands in (`home`).
        if (table := self._tables.get(name.casefold()) if name else next(enclosing, None)) is None:
            return None
        area = table.area
        # The column titles in the brackets, in which an apostrophe escapes the next character.
        words = re.findall(rf"\[@?({IN_BRACKETS})\]", selection)
        named = {re.sub("'(.)", r"\1", word).casefold() for word in words}
        if columns := [
            area.left + offset for offset, title in enumerate(table.columns) if title in named
        ]:
            area = area._replace(left=columns[0], right=columns[-1])
        return (
            area._replace(top=home.top, bottom=home.bottom) if OWN_ROW.search(selection) else area
        )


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
    """Return the area and the column titles of each Excel table, by its name. Names and titles
    are in lower case."""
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
