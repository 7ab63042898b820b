"""Which lines of a table are comments. One begins with # or %, but so may a name."""

import re
from typing import NamedTuple

NUMBERED_ID = re.compile(r"[#%] ?[0-9]+")
# Where spaces separate the cells, a comment may be as wide as a row, but its mark is no name.
LONE_MARK = re.compile(r"(?m)^[ \t]*([#%]+(?=\s|$)|%%).*")


class Record(NamedTuple):
    """One row of a table as it stands in the file, with its line number."""

    line: int
    cells: list[str]
    text: str = ""  # its first line as written, in which a quoted # is no mark

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def starts_like_comment(self) -> bool:
        return self.text.lstrip(" ").startswith(("#", "%"))

    def may_be_comment(self, width: int) -> bool:
        """Return whether the line begins with # or %, and is not a full row of `width` cells. A
        spreadsheet pads a comment with empty cells, so those do not count."""
        cells = self.cells
        if not self.starts_like_comment or NUMBERED_ID.fullmatch(cells[0]):
            return False
        if width == 1:
            return bool(LONE_MARK.match(cells[0])) or len(cells) > 1
        return len(cells) < width or any(cells[width:]) or (len(self.filled) == 1 and width > 2)


def without_comments(records: list[Record], width: int) -> list[Record]:
    """Drop the comments. A line that looks like one is kept as a short row if one of its first
    two cells also occurs in an ordinary row."""
    suspects = {record.line for record in records if record.may_be_comment(width)}
    if not suspects:
        return records
    ordinary_cells = {
        cell.strip() for record in records if record.line not in suspects for cell in record.cells
    }
    ordinary_cells.discard("")
    return [
        record
        for record in records
        if record.line not in suspects
        or (
            len(record.cells) <= width
            and not ordinary_cells.isdisjoint(map(str.strip, record.cells[:2]))
        )
    ]
