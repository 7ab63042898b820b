"""Finds where a table starts, below its titles and comments.

A line is skipped only if its names occur nowhere else in the table. If they do, it is a row.
A `Record` is one line split into `cells`, of which `filled` are those that are not empty.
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
    rows = [record for record in records if not record.starts_like_comment] or records
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_header(records: list[Record], is_header: IsHeader) -> Record | None:
    """Return the first row that `is_header` accepts, unless rows of data stand above it: so
    `Employee,Manager` is no header below `Manager,CEO`."""
    width = usual_width(records)
    uses = Counter(cell for record in records for cell in set(record.filled))
    candidates: list[Record] = []
    cells_above: set[str] = set()
    for record in records[:HEADER_WITHIN]:
        cells, is_full = (
            record.cells,
            width > 1 and len(record.filled) == len(record.cells) == width,
        )
        if not record.may_be_comment(width) and is_header(cells) and not cells_above & {*cells}:
            candidates.append(record)
        elif is_full and all(uses[cell] > 1 for cell in cells[:2]):
            break  # its names occur in other rows too, so the data has begun
        elif is_full:
            cells_above.update(cells)
    # Prefer a header that is as wide as the rows.
    return next(
        (candidate for candidate in candidates if len(candidate.cells) >= width),
        next(iter(candidates), None),
    )


def count_title_lines(records: list[Record], text: str) -> int:
    """Return how many lines to skip above the rows of a table that has no header.

    Those are titles such as `Road network`, comments, and the counts with which a contest's
    input begins, such as `4 5` above five rows. `records` are the first rows of `text`.
    """
    width = usual_width(records)
    title_lines = 0
    # Whether the rows begin with digits. The first three records may be titles, and do not count.
    are_rows_numbered = all(row.cells[0][:1].isdigit() for row in records[3:] or records[-1:])
    for record, following in pairwise(records):
        cells, filled = record.cells, record.filled
        has_one_cell, has_odd_width = len(filled) == 1, len(cells) != width
        is_text_above_numbers = are_rows_numbered and not filled[0][0].isdigit()
        # A title is a lone cell on a short line. Above rows of numbers, it is also any text that
        # is not shaped like a row.
        is_title = (has_one_cell and has_odd_width) or (
            is_text_above_numbers and (has_one_cell or has_odd_width or record.starts_like_comment)
        )
        may_be_skipped = (is_title and width > 1) or record.may_be_comment(width)
        # The cells that would be names if this were a row. If one occurs again, it is a row.
        names = filled[: 1 if has_odd_width else 2]
        if may_be_skipped and not any(_occurs_twice(name, text) for name in names):
            title_lines = record.line  # skip it, and look at the next
        elif has_odd_width and states_row_count(cells, text, record.line):
            return record.line  # the rows begin just below their count
        elif has_one_cell and len(following.cells) == 1 and width > 1 and filled[0].isdigit():
            # A lone number above another may count the nodes, if the second counts the edges.
            return (
                following.line
                if states_row_count(following.cells, text, following.line)
                else title_lines
            )
        elif not record.starts_like_comment:
            break  # the first row of data
    return title_lines


def states_row_count(cells: list[str], text: str, line: int) -> bool:
    """Return whether a line gives the number of rows below it. Contests open with `n` or `n m`.
    Then come m rows, n rows, or the n - 1 of a tree."""
    if not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return False
    rows = sum(1 for row in text.split("\n")[line:] if row.strip())
    may_be_tree = len(cells) == 1 and "\t" not in text  # with tabs, that would be a chart's top
    return int(cells[-1]) == rows or (may_be_tree and int(cells[-1]) == rows + 1)


def _occurs_twice(cell: str, text: str) -> bool:
    """Return whether a cell's text stands at least twice in the file, in any letter case, and
    each time between separators, quotes or spaces."""
    word = re.escape(cell)
    cell_character = r"[^\s,;|\"]"
    uses = re.finditer(rf"(?i){word}(?<!{cell_character}{word})(?!{cell_character})", text)
    return len(list(islice(uses, 2))) > 1
