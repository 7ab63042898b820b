"""Which lines of a table are comments. One begins with # or %, but so may a name."""

import re
from typing import NamedTuple

NUMBERED_ID = re.compile(r"[#%] ?[0-9]+")
# Where spaces separate the cells, a comment may be as wide as a row, but its mark is no name.
LONE_MARK = re.compile(r"(?m)^[ \t]*([#%]+(?=\s|$)|%%).*")


class Record(NamedTuple):
    line: int
    cells: list[str]
    text: str = ""  # its first line as written, in which a quoted # is no mark

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def marked(self) -> bool:
        return self.text.lstrip(" ").startswith(("#", "%"))

    def may_be_comment(self, width: int) -> bool:
        """Return whether it is marked, and is no full row. A spreadsheet pads a comment with empty
        cells."""
        cells = self.cells
        if not self.marked or NUMBERED_ID.fullmatch(cells[0]):
            return False
        if width == 1:
            return bool(LONE_MARK.match(cells[0])) or len(cells) > 1
        return len(cells) < width or any(cells[width:]) or len(self.filled) == 1 < width - 1


def without_comments(records: list[Record], width: int) -> list[Record]:
    """Return the rows. A marked line is a short row all the same if others name what it names."""
    suspects = {each.line for each in records if each.may_be_comment(width)}
    if not suspects:
        return records
    named = {cell.strip() for each in records if each.line not in suspects for cell in each.cells}
    named.discard("")
    return [
        each
        for each in records
        if each.line not in suspects
        or (len(each.cells) <= width and not named.isdisjoint(map(str.strip, each.cells[:2])))
    ]
