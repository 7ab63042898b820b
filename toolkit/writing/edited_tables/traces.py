"""The copies of cells that a workbook keeps elsewhere. Those of removed people must not stay."""

from collections.abc import Collection

from toolkit.writing.edited_tables.package import WORKBOOK, Package, add_child, remove, tag_of
from toolkit.writing.edited_tables.staleness import Staleness

STRINGS = "xl/sharedStrings.xml"
# Copies that cannot be cleaned without computing as Excel does.
STORES = {"xl/model/": "its data model", "xl/revisions/": "its history of changes"}


def lasting_copy(package: Package, tab: str, deleted: Collection[int]) -> str | None:
    """Describe the part of the workbook that would still hold a copy of the deleted rows of the
    sheet `tab`, such as a pivot table. Return None if there is none."""
    for title, sheet in package.sheets().items():
        for part in package.related(sheet).values():
            if part.startswith("xl/pivotTables/") and _may_summarise(package, part, tab):
                cells = package.xml(part).find("{*}location").get("ref")
                return f"the pivot table at {title}!{cells}"
            if part.startswith("xl/drawings/drawing") and title == tab:
                for picture in package.xml(part).iter("{*}pic"):
                    # The rows of its top and bottom corners. A picture that starts in a deleted row
                    # and ends by the next one may be that person's photo.
                    rows = [int(row.text) + 1 for row in picture.getparent().iter("{*}row")]
                    if rows and rows[0] in deleted and rows[-1] <= rows[0] + 1:
                        return f"the picture in row {rows[0]}"
    stores = (
        description
        for prefix, description in STORES.items()
        for name in package.names
        if name.startswith(prefix)
    )
    return next(stores, None)


def _may_summarise(package: Package, pivot_table: str, tab: str) -> bool:
    """Return whether a pivot table may draw on the sheet `tab`. It may if its source names no
    sheet."""
    caches = map(package.xml, package.related(pivot_table).values())
    sheets = [
        source.get("sheet", tab) for cache in caches for source in cache.iter("{*}worksheetSource")
    ]
    return not sheets or tab in sheets


def drop_stale_chart_caches(package: Package, staleness: Staleness) -> None:
    """Drop a chart's own copy of the cells that it shows. Spreadsheets fill it again."""
    for part in package.charts():
        for formula in list(package.xml(part).iter("{*}f")):
            if staleness.affects(formula.text or ""):
                for other in list(formula.itersiblings()):
                    if tag_of(other).endswith("Cache") or tag_of(other) == "lvl":
                        other.getparent().remove(other)


def scrub_removed_text(package: Package, sheet: str, texts: Collection[str]) -> None:
    """Remove text that no cell holds any more: from the shared strings, from the filters that list
    `texts`, and from the hyperlinks' addresses. Also remove the thumbnail, which is a picture of
    the old cells."""
    tables = [part for part in package.related(sheet).values() if part.startswith("xl/tables/")]
    for part in (sheet, *tables):
        for choice in list(package.xml(part).iter("{*}filter", "{*}customFilter")):
            if choice.get("val") in texts:
                remove(choice)
    package.drop_unused_links(sheet)
    for part in package.names:
        if part.startswith("docProps/thumbnail"):
            package.remove(part)
    if STRINGS in package.names:
        sheets = map(package.xml, package.sheets().values())
        # A cell of the type `s` holds an index into the shared strings. Unused strings are blanked
        # and not deleted, so that the indexes stay right.
        used = {
            int(value.text) for root in sheets for value in root.iterfind(".//{*}c[@t='s']/{*}v")
        }
        for number, string in enumerate(package.xml(STRINGS).iterfind("{*}si")):
            if number not in used:
                string.clear()
                add_child(string, "t")


def hidden_sheets(package: Package) -> list[str]:
    sheets = package.xml(WORKBOOK).iter("{*}sheet")
    return [sheet.get("name") for sheet in sheets if sheet.get("state", "visible") != "visible"]


def hidden_sheet_with(package: Package, tab: str, texts: Collection[str]) -> str | None:
    """Name a hidden sheet besides `tab` in which one of some texts is typed, if there is one."""
    hidden = sorted({*hidden_sheets(package)} - {tab})
    if not hidden:
        return None
    strings = package.xml(STRINGS).iterfind("{*}si") if STRINGS in package.names else []
    shared = ["".join(string.itertext()) for string in strings]
    for title in hidden:
        for cell in package.xml(package.sheets()[title]).iter("{*}c"):
            text = "".join(cell.itertext()).strip()
            if cell.get("t") == "s" and text:
                text = shared[int(text)].strip()
            if text and text in texts:
                return f"the hidden sheet {title}"
    return None
