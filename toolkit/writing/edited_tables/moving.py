"""Every place in a workbook that points at a sheet's rows, moved with those rows.

A part is one XML file within the workbook. `on_the_tab` says whether an element belongs to the
sheet whose rows move.
"""

from collections.abc import Iterator

from toolkit.writing.edited_tables.formulas import Area, copied_formula
from toolkit.writing.edited_tables.package import WORKBOOK, Element, Package, remove, tag_of
from toolkit.writing.edited_tables.references import CannotMoveError, RowShift

FORMULA_TAGS = {
    "f",
    "formula",
    "formula1",
    "formula2",
    "definedName",
    "calculatedColumnFormula",
    "totalsRowFormula",
    "FmlaLink",
    "FmlaRange",
}
# The elements that hold a formula in an attribute: links, colour scales, shapes and controls.
FORMULA_ATTRIBUTES = {
    "hyperlink": ("location",),
    "cfvo": ("val",),
    "sp": ("textlink",),
    "formControlPr": ("fmlaLink", "fmlaRange"),
}


def move_references(package: Package, shift: RowShift) -> None:
    """Move every reference to the shifted rows. Raise `CannotMoveError`, with the cell or name,
    where one cannot be moved for certain."""
    if not (shift.deleted or shift.added):
        return
    for title, part in _parts_with_formulas(package):
        on_the_tab = title.casefold() == shift.tab
        for element in list(package.xml(part).iter()):
            try:
                _move_formulas(element, shift, on_the_tab)
            except CannotMoveError as why:
                raise CannotMoveError(
                    f"the formula of {_describe_location(element, title)} {why}"
                ) from None
        if on_the_tab:
            for element in list(package.xml(part).iter()):
                _move_areas(element, shift)
    for part in package.names:
        if part.startswith("xl/pivotCache/pivotCacheDefinition"):
            package.xml(part).set("refreshOnLoad", "1")
            for source in package.xml(part).iter("{*}worksheetSource"):
                if source.get("sheet", "").casefold() == shift.tab:
                    _move_areas(source, shift)


def _parts_with_formulas(package: Package) -> Iterator[tuple[str, str]]:
    """Yield each part with the title of the sheet that it belongs to, if it does."""
    for title, sheet in package.sheets().items():
        attached = [name for name in package.related(sheet).values() if "pivot" not in name]
        yield from ((title, name) for name in (sheet, *attached) if name.endswith((".xml", ".vml")))
    yield from (("", part) for part in (WORKBOOK, *package.charts()))


def _move_formulas(element: Element, shift: RowShift, on_the_tab: bool) -> None:
    """Move the references in any formula that an XML element holds, in an attribute or as its
    text. Refuse a data table, and an array formula whose number of rows would change, unless all
    go."""
    tag = tag_of(element)
    for name in FORMULA_ATTRIBUTES.get(tag, ()):
        if element.get(name):
            element.set(name, shift.formula(element.get(name), on_the_tab))
    if tag not in FORMULA_TAGS:
        return
    if on_the_tab and element.get("t") == "dataTable":
        raise CannotMoveError("is a data table")
    # An array formula has the cells that it fills in `ref`.
    if on_the_tab and element.get("ref"):
        filled = Area.of("", element.get("ref"))
        rows = shift.last_row(filled.bottom, grows=False) - shift.row(filled.top)
        if rows not in (filled.bottom - filled.top, -1):  # all its rows stay, or all go
            raise CannotMoveError("fills several rows, of which some would go")
    if not element.text:
        return
    if tag_of(element.getparent()) == "c":  # a cell's own formula
        own_row = Area.of("", element.getparent().get("r")).top
        element.text = shift.formula(element.text, on_the_tab, own_row)
    elif on_the_tab and (rule_rows := _rows_of_rule(element)):
        _move_rule(element, shift, rule_rows)
    else:
        element.text = shift.formula(element.text, on_the_tab)


def _rows_of_rule(formula: Element) -> list[range]:
    """Return the rows that a format, a validation or a table's column formula applies to."""
    for ancestor in formula.iterancestors():
        if areas := ancestor.get("sqref") or ancestor.findtext("{*}sqref"):
            ruled = [Area.of("", area) for area in areas.split()]
            return [range(area.top, area.bottom + 1) for area in sorted(ruled)]
        if tag_of(ancestor) == "table" and tag_of(formula) == "calculatedColumnFormula":
            table = Area.of("", ancestor.get("ref"))
            return [range(table.top + int(ancestor.get("headerRowCount", 1)), table.bottom + 1)]
        if tag_of(ancestor) in ("worksheet", "table"):
            break
    return []


def _move_rule(formula: Element, shift: RowShift, ruled: list[range]) -> None:
    """Move a rule of formatting or validation. A rule's formula is written for the first of its
    rows. If that row goes, it is first rewritten for the next one."""
    # The first row that stays in each of the ranges that the rule applies to.
    remaining = [row for rows in ruled if (row := shift.first_remaining(rows[0])) in rows]
    if remaining:
        broken = shift.broken
        formula.text = shift.formula(
            copied_formula(formula.text, min(remaining) - ruled[0][0]), on_the_tab=True
        )
        if shift.broken > broken:
            raise CannotMoveError("points at a row that would go")


def _describe_location(element: Element, title: str) -> str:
    """Say where a formula stands, for an error message: `Staff!B2`, `the name Rate`, or a chart
    or shape. `title` is its sheet's, if it has one."""
    for ancestor in (element, *element.iterancestors()):
        if tag_of(ancestor) in ("definedName", "tableColumn"):
            return f"the name {ancestor.get('name')}"
        if cells := ancestor.get("sqref") or ancestor.get("ref") or ancestor.get("r"):
            return f"{title}!{cells}"
    return f"a chart or shape on {title}" if title else "a chart or shape"


def _move_areas(element: Element, shift: RowShift) -> None:
    """Update the cells or rows to which an element is anchored, as a note, picture, table, link
    or format is. Remove the element if they are all gone; a picture only moves."""
    tag = tag_of(element)
    if tag == "Row":  # of a note's box, from 0
        if (moved := shift.area(str(int(element.text) + 1))) is None:
            remove(element.getparent().getparent())
        else:
            element.text = str(int(moved) - 1)
    elif tag == "row" and tag_of(element.getparent()) in ("from", "to"):  # of a drawing, from 0
        element.text = str(shift.row(int(element.text) + 1) - 1)
    elif tag == "sqref":
        element.text = shift.areas(element.text)
        if not element.text:
            remove(element.getparent())
    if tag not in ("selection", "f"):
        for name in ("ref", "sqref"):
            if name in element.attrib:
                element.set(name, areas := shift.areas(element.get(name)))
                is_one_cell = len(set(areas.split(":"))) == 1
                if not areas or (tag == "mergeCell" and is_one_cell):
                    remove(element)
    if tag == "f" and "ref" in element.attrib:  # an array does not grow with the table
        filled = Area.of("", element.get("ref"))
        element.set("ref", copied_formula(element.get("ref"), shift.row(filled.top) - filled.top))
