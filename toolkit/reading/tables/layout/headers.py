"""Where a table starts, below its titles and comments.

A line is passed over only where the rest of the table has no use for it: a line that names what
other rows name is a row.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice, pairwise

from toolkit.reading.tables.layout.comments import Record

IsHeader = Callable[[list[str]], bool]

SAMPLE = 200  # records that decide the separator and where the table starts
HEADER_WITHIN = 30


def usual_width(records: list[Record]) -> int:
    """Return the commonest number of cells in a row that has more than one."""
    rows = [record for record in records if not record.marked] or records
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_header(records: list[Record], is_header: IsHeader) -> Record | None:
    """Return the first row that `is_header` accepts, unless rows of data stand above it: so
    `Employee,Manager` is no header below `Manager,CEO`."""
    width = usual_width(records)
    uses = Counter(cell for record in records for cell in set(record.filled))
    found: list[Record] = []
    named_above: set[str] = set()
    for record in records[:HEADER_WITHIN]:
        cells, is_full = record.cells, len(record.filled) == len(record.cells) == width > 1
        if not record.may_be_comment(width) and is_header(cells) and not named_above & {*cells}:
            found.append(record)
        elif is_full and all(uses[cell] > 1 for cell in cells[:2]):
            break
        elif is_full:
            named_above.update(cells)
    return next((each for each in found if len(each.cells) >= width), next(iter(found), None))


def lines_of_title(records: list[Record], text: str) -> int:
    """Return how many lines stand above the rows of a table that has no header."""
    width = usual_width(records)
    above = 0
    numbered = all(row.cells[0][:1].isdigit() for row in records[3:] or records[-1:])
    for record, following in pairwise(records):
        cells, filled = record.cells, record.filled
        alone, is_odd = len(filled) == 1, len(cells) != width
        is_wordy = numbered and not filled[0][0].isdigit()
        is_title = (alone and is_odd) or (is_wordy and (alone or is_odd or record.marked))
        is_aside = (is_title and width > 1) or record.may_be_comment(width)
        names = filled[: 1 if is_odd else 2]
        if is_aside and not any(_named_twice(name, text) for name in names):
            above = record.line
        elif len(cells) != width and counts_rows(cells, text, record.line):
            return record.line
        elif alone and len(following.cells) == 1 < width and filled[0].isdigit():
            # The number of nodes, above that of the edges.
            return following.line if counts_rows(following.cells, text, following.line) else above
        elif not record.marked:
            break
    return above


def counts_rows(cells: list[str], text: str, line: int) -> bool:
    """Return whether a line gives the number of rows below it. Contests open with `n` or `n m`.
    Then come m rows, n rows, or the n - 1 of a tree."""
    if not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return False
    rows = sum(1 for row in text.split("\n")[line:] if row.strip())
    is_tree = len(cells) == 1 and "\t" not in text  # with tabs, that would be a chart's top
    return int(cells[-1]) in (rows, rows + is_tree)


def _named_twice(cell: str, text: str) -> bool:
    word = re.escape(cell)
    within = r"[^\s,;|\"]"
    uses = re.finditer(rf"(?i){word}(?<!{within}{word})(?!{within})", text)
    return len(list(islice(uses, 2))) > 1
