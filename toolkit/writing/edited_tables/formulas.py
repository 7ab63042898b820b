"""The references in a formula, such as `Staff!$D$2:$D$6`, `Rate` or `Table1[salary]`."""

import re
from typing import NamedTuple

from openpyxl.utils import column_index_from_string, get_column_letter

from toolkit.writing.new_workbook import MAX_ROWS

MAX_COLUMNS = 16_384

COLUMN, ROW = r"\$?(?:[A-W][A-Z]{2}|X[A-F][A-Z]|[A-Z]{1,2})", r"\$?[0-9]+"  # up to column XFD
CELL = COLUMN + ROW
END = r"(?![\w.(\[!])"  # so that LOG10( is a function, and Q1.total a name
# A sheet whose name could be a cell's always stands in quotes.
TAB = rf"(?:'(?:[^']|'')+'|(?!{CELL}:)(?:\[[0-9]+\])?[\w.]+(?::[\w.]+)?|\[[0-9]+\])!"
IN_BRACKETS = r"(?:'.|[^\[\]'])*"
# One token of a formula: a text, reference, function or name. Operators are skipped.
TOKEN = re.compile(
    rf"""(?P<text>"(?:[^"]|"")*")
    |(?P<tab>{TAB})?(?:
        (?P<error>\#[A-Z][A-Z0-9/_]*[!?]?)
        |(?P<area>{CELL}(?::(?P<second_tab>{TAB})?{CELL})?|{COLUMN}:{COLUMN}|{ROW}:{ROW}){END}
        |(?P<function>[\w.]+)\(
        |(?P<table>[\w.\\]*)(?P<selection>\[(?:'.|[^\[\]']|\[{IN_BRACKETS}\])*\])
        |(?P<number>[0-9.]+(?:E[-+]?[0-9]+)?)
        |(?P<name>[\w.\\?]+)
    )
    |(?P<unknown>[!'"\[\]])""",
    re.IGNORECASE | re.VERBOSE,
)
CORNER = re.compile(rf"({COLUMN})?({ROW})?", re.IGNORECASE)


class Area(NamedTuple):
    """A rectangle of cells, counted from 1. `tab` is a sheet's name in lower case."""

    tab: str
    top: int
    bottom: int
    left: int
    right: int

    @classmethod
    def of(cls, tab: str, text: str) -> "Area":
        """Read an area such as `B2`, `B2:C5`, `B:C` or `2:5`."""
        columns, rows = zip(*corners_of(text), strict=True)
        across = [column_index_from_string(letters.lstrip("$")) for letters in columns if letters]
        down = [int(row.lstrip("$")) for row in rows if row]
        across, down = across or [1, MAX_COLUMNS], down or [1, MAX_ROWS]
        return cls(tab.casefold(), min(down), max(down), min(across), max(across))


def corners_of(area: str) -> list[tuple[str, str]]:
    """Split a reference. `$B2:C$5` has the corners `$B`, `2` and `C`, `$5`. A part that is left out
    is empty."""
    return [CORNER.findall(corner)[0] for corner in area.split(":")]


def tab_of(prefix: str | None) -> str:
    """Return the sheet that a reference names. `'Ann''s team'!` names the sheet `ann's team`. Names
    match in any letter case."""
    name = (prefix or "").removesuffix("!").casefold()
    return name[1:-1].replace("''", "'") if name.startswith("'") else name


def area_text(token: re.Match[str]) -> str:
    """Return an area without its sheets. `D4:Staff!D6` is the area `D4:D6`."""
    return token["area"].replace(token["second_tab"] or "", "")


def copied_formula(formula: str, rows: int, columns: int = 0) -> str:
    """Return a formula as it reads when copied so many rows down and columns to the right."""

    def moved_corner(column: str, row: str) -> str:
        """Shift the parts of a cell's name that have no `$`. They wrap round at the sheet's
        edges."""
        if column and "$" not in column:
            column = get_column_letter(
                (column_index_from_string(column) + columns - 1) % MAX_COLUMNS + 1
            )
        return column + (str((int(row) + rows - 1) % MAX_ROWS + 1) if row.isdigit() else row)

    def moved_token(token: re.Match[str]) -> str:
        if not token["area"]:
            return token[0]
        return with_area(
            token, ":".join(moved_corner(*corner) for corner in corners_of(area_text(token)))
        )

    return TOKEN.sub(moved_token, formula)


def with_area(reference: re.Match[str], area: str) -> str:
    """Return a reference to another area of the same sheet."""
    return (reference["tab"] or "") + area.replace(":", ":" + (reference["second_tab"] or ""))
