"""Every place in a workbook that points at a sheet's rows, moved with those rows."""

from collections.abc import Iterator

from toolkit.writing.edited_tables.formulas import Area, copied
from toolkit.writing.edited_tables.package import WORKBOOK, Element, Package, remove, tag_of
from toolkit.writing.edited_tables.references import CannotMove, Shift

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


def move_references(package: Package, shift: Shift) -> None:
    """Raise `CannotMove`, with the cell or name, where a reference cannot be moved for certain."""
    if not (shift.deleted or shift.added):
        return
    for title, part in _parts_with_formulas(package):
        is_own = title.casefold() == shift.tab
        for element in list(package.xml(part).iter()):
            try:
                _move_formulas(element, shift, is_own)
            except CannotMove as why:
                raise CannotMove(f"the formula of {_whereabouts(element, title)} {why}") from None
        if is_own:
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
        attached = [each for each in package.related(sheet).values() if "pivot" not in each]
        yield from ((title, each) for each in (sheet, *attached) if each.endswith((".xml", ".vml")))
    yield from (("", part) for part in (WORKBOOK, *package.charts()))


def _move_formulas(element: Element, shift: Shift, is_own: bool) -> None:
    tag = tag_of(element)
    for name in FORMULA_ATTRIBUTES.get(tag, ()):
        if element.get(name):
            element.set(name, shift.formula(element.get(name), is_own))
    if tag not in FORMULA_TAGS:
        return
    if is_own and element.get("t") == "dataTable":
        raise CannotMove("is a data table")
    if is_own and element.get("ref"):
        filled = Area.of("", element.get("ref"))
        rows = shift.last_row(filled.bottom, grows=False) - shift.row(filled.top)
        if rows not in (filled.bottom - filled.top, -1):
            raise CannotMove("fills several rows, of which some would go")
    if not element.text:
        return
    if tag_of(element.getparent()) == "c":
        own_row = Area.of("", element.getparent().get("r")).top
        element.text = shift.formula(element.text, is_own, own_row)
    elif is_own and (rows_ruled := _rows_ruled_by(element)):
        _move_rule(element, shift, rows_ruled)
    else:
        element.text = shift.formula(element.text, is_own)


def _rows_ruled_by(formula: Element) -> list[range]:
    """Return the rows that a format, a validation or a table's column formula applies to."""
    for holder in formula.iterancestors():
        if areas := holder.get("sqref") or holder.findtext("{*}sqref"):
            ruled = [Area.of("", each) for each in areas.split()]
            return [range(each.top, each.bottom + 1) for each in sorted(ruled)]
        if tag_of(holder) == "table" and tag_of(formula) == "calculatedColumnFormula":
            table = Area.of("", holder.get("ref"))
            return [range(table.top + int(holder.get("headerRowCount", 1)), table.bottom + 1)]
        if tag_of(holder) in ("worksheet", "table"):
            break
    return []


def _move_rule(formula: Element, shift: Shift, ruled: list[range]) -> None:
    """Move a rule of formatting or validation. A rule's formula is written for the first of its
    rows. If that row goes, it is first rewritten for the next one."""
    remaining = [row for rows in ruled if (row := shift.first_remaining(rows[0])) in rows]
    if remaining:
        broken = shift.broken
        formula.text = shift.formula(copied(formula.text, min(remaining) - ruled[0][0]), True)
        if shift.broken > broken:
            raise CannotMove("points at a row that would go")


def _whereabouts(element: Element, title: str) -> str:
    for holder in (element, *element.iterancestors()):
        if tag_of(holder) in ("definedName", "tableColumn"):
            return f"the name {holder.get('name')}"
        if cells := holder.get("sqref") or holder.get("ref") or holder.get("r"):
            return f"{title}!{cells}"
    return f"a chart or shape{title and ' on ' + title}"


def _move_areas(element: Element, shift: Shift) -> None:
    """Move what says where a note, picture, table, link or format stands."""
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
        element.set("ref", copied(element.get("ref"), shift.row(filled.top) - filled.top))
