"""Where a table starts, below whatever titles and comments stand above it."""

import re
from collections import Counter
from collections.abc import Callable

IsHeader = Callable[[list[str]], bool]  # is given a row's cells as `name_key` spells them
Record = tuple[int, list[str]]  # the line that it ends on, and its cells

SAMPLE = 200  # records that decide the separator and where the table starts
HEADER_WITHIN = 30


def name_key(name: str) -> str:
    """A column's name without its case, punctuation or unit: `Time (min)` is `time`."""
    return re.sub(r"\([^()]*\)|\[[^\[\]]*\]|[\W_]", "", name.casefold())


def given_keys(*names: str | None) -> list[str]:
    """The keys of the columns that the user gave by name, and not by number."""
    return [key for name in names if name and not (key := name_key(str(name))).isdigit()]


def is_comment(cells: list[str]) -> bool:
    """A line that starts with # or %, unless that begins a first cell, or a Markdown fence."""
    marked = r"[#%]\s" if len(cells) > 1 and cells[0] not in ("#", "%") else "[#%]|```"
    return bool(re.match(marked, cells[0]))


def usual_width(records: list[Record]) -> tuple[int, int]:
    """The commonest number of cells, and how many records have it."""
    widths = Counter(len(cells) for _, cells in records if not is_comment(cells))
    return max(widths.items(), key=lambda item: item[::-1], default=(0, 0))


def find_header(records: list[Record], is_header: IsHeader) -> Record | None:
    """A commented line is the header only where it is as wide as the rows. A row that shares a
    cell with a like row above it is data, as `Employee,Manager` is below `Manager,CEO`."""
    width, _ = usual_width(records)
    for at, (line, cells) in enumerate(records[:HEADER_WITHIN]):
        if (len(cells) == width or not is_comment(cells)) and is_header([*map(name_key, cells)]):
            alike = (above for _, above in records[:at] if len(above) == len(cells) and all(above))
            if not any(set(above) & set(cells) for above in alike):
                return line, cells
    return None


def table_top(
    records: list[Record], is_header: IsHeader, text: str, one_column: bool
) -> tuple[list[str] | None, int]:
    """The header, if there is one, and how many lines stand above the data."""
    if header := find_header(records, is_header):
        return header[1], header[0]
    (width, _), skipped = usual_width(records), 0
    numbered = all(cells[0][:1].isdigit() for _, cells in records[3:] or records[-1:])
    for line, cells in records:
        first, alone = next(filter(None, cells), ""), sum(map(bool, cells)) == 1
        odd = alone and len(cells) < width
        odd |= numbered and first[:1].isalpha() and (alone or len(cells) != width)
        # A top with a blank manager looks like a title too, but someone reports to it.
        word = rf"(?<![^\s,;|\"]){re.escape(first)}(?![^\s,;|\"])"
        is_title = odd and not one_column and len(re.findall(word, text)) < 2
        if not (
            is_comment(cells) or is_title or (len(cells) < width and counts_rows(cells, text, line))
        ):
            break
        skipped = line
    return None, skipped


def counts_rows(cells: list[str], text: str, line: int) -> bool:
    """Contests open with `n` or `n m`. Then come m rows, n rows, or the n - 1 of a tree."""
    if not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return False
    rows = sum(1 for row in text.split("\n")[line:] if row.strip())
    is_tree = len(cells) == 1 and "\t" not in text  # with tabs, that would be a chart's top
    return int(cells[-1]) in (rows, rows + is_tree)
