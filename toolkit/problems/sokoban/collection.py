"""The levels of a file, among its titles, comments and notes."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from toolkit.errors import TooLargeError
from toolkit.files.source import Source

MOST_CELLS = 10_000  # of one level
MARKS = r"[-_ #@+$*.pPbB0-9()|]"
# It begins and ends with a wall, or with a crate that serves as one.
ROW = re.compile(rf"[-_ 0-9(]*[#*]({MARKS}*[#*])?[-_ 0-9)|]*")
# What is drawn beside or between such rows, or is a row with a slip in it.
DRAWN = re.compile(r"[-_ #@+$*.0-9()|]*[#@+$*.][-_ #@+$*.0-9()|]*|[-_ ]*#\S.*#[-_ ]*")
SLIP = re.compile(r"(?!.*([^\W\d_]{2}|[0-9])).*#.*")  # has a wall, and no word or number
NOTE_BESIDE = re.compile(r"([-_ ]*#[-_ #@+$*.]{2,}#) +[^#]*[^\W\d_]{2}[^#]*")
NOTES = re.compile(r"(?im)^comments?:[ \t]*\n(?s:.*?)^comment[-_ ]?end:?.*$")
RUN = re.compile(r"([0-9]+)(?:\(([^()]*)\)|([^0-9()]))")


class Row(NamedTuple):
    line: int
    cells: str


_found: WeakKeyDictionary[Source, list[list[Row]]] = WeakKeyDictionary()


def find_levels(source: Source) -> list[list[Row]]:
    """Each level's rows as they are written."""
    if source not in _found:  # a collection is asked for each of its levels in turn
        text = NOTES.sub(lambda notes: "\n" * notes[0].count("\n"), source.text)
        blocks: list[list[Row]] = [[]]
        for line, written in enumerate(text.expandtabs().split("\n"), 1):
            cells = written.partition(";")[0].rstrip()
            cells = noted[1] if (noted := NOTE_BESIDE.fullmatch(cells)) else cells
            is_title = re.fullmatch(r" *# ?[0-9]+|[-_ 0-9.()]*[0-9)]\.?|\*+|\.\.\.", cells)
            if not is_title and any(each.fullmatch(cells) for each in (ROW, DRAWN, SLIP)):
                blocks[-1].append(Row(line, cells))
            elif blocks[-1]:
                blocks.append([])
        _found[source] = [rows for rows in blocks if _is_level(rows)]
    return _found[source]


def _is_level(rows: list[Row]) -> bool:
    """A banner of # around a title has one row at a time, or nothing to play with."""
    text = "|".join(row.cells for row in rows)
    has_pieces = re.search("[@+$.]", text) or not re.search("[A-Za-z]{3}", text)
    is_tall = text.count("|") >= 2 or re.search(r"#[-_ .$*]*[@+][-_ .$*]*#", text)
    return "#" in text and bool(is_tall and has_pieces)


def expanded(text: str) -> str:
    """`3#2(-$)` is `###-$-$`."""
    size = 0

    def repeated(run: re.Match[str]) -> str:
        nonlocal size
        part = run[3] or run[2]
        size += int(run[1][:9]) * len(part)
        if size > 100 * MOST_CELLS:
            raise TooLargeError("the run lengths give over 1,000,000 characters. Correct them.")
        return part * int(run[1][:9])

    runs = 1
    while runs:
        text, runs = RUN.subn(repeated, text)
    return text
