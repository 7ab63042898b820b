"""The levels of a file, among its titles, comments and notes."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from toolkit.reading.source import Source

MOST_CELLS = 10_000  # of one level
MARKS = r"[-_ #@+$*.pPbB0-9()|]"
# It begins and ends with a wall, or with a crate that serves as one.
ROW = re.compile(rf"[-_ 0-9(]*[#*]({MARKS}*[#*])?[-_ 0-9)|]*")
# What is drawn beside or between such rows, or is a row with a slip in it.
DRAWN = re.compile(r"[-_ #@+$*.0-9()|]*[#@+$*.][-_ #@+$*.0-9()|]*|[-_ ]*#\S.*#[-_ ]*")
SLIP = re.compile(r"(?!.*([^\W\d_]{2}|[0-9])).*#.*")  # has a wall, and no word or number
NOTE_BESIDE = re.compile(r"([-_ ]*#[-_ #@+$*.]{2,}#) +[^#]*[^\W\d_]{2}[^#]*")
# From `Comment:` to its own `Comment-End:`. One that has no end is a line like any other.
NOTES = re.compile(r"(?im)^comments?:[ \t]*\n(?:(?!comments?:).*\n)*?comment[-_ ]?end:?.*$")
# Between two walls, and with no word in it, a line is a row whatever its letters.
WALLED = re.compile(r"(?!.*[^\W\d_]{3})[-_ ]*#.*#[-_ ]*")
# A level's number or a rule between levels, made of the marks that rows have too.
TITLE = re.compile(r" *# ?[0-9]+|[-_ 0-9.()]*[0-9)]\.?|\*+|\.\.\.")


class Row(NamedTuple):
    line: int
    cells: str
    column: int = 0  # at which the cells begin in the line
    stride: int = 1  # from one cell to the next


_found: WeakKeyDictionary[Source, dict[str, list[list[Row]]]] = WeakKeyDictionary()


def find_levels(source: Source, letters: dict[str, str]) -> list[list[Row]]:
    """Return each level's rows. `letters` gives the usual mark for each of a legend's own."""
    known = _found.setdefault(source, {})  # a collection is asked for each of its levels in turn
    if (key := repr(letters)) not in known:
        is_xml = source.suffix == ".slc" or "<SokobanLevels" in source.text[:2000]
        known[key] = _in_xml(source, letters) if is_xml else _in_text(source, letters)
    return known[key]


def _in_xml(source: Source, letters: dict[str, str]) -> list[list[Row]]:
    from toolkit.reading.safe_xml import parse_xml, require_known

    root = parse_xml(source)
    require_known(source, root, "LevelCollection Level L", "Title Description Email Url")
    starts = (
        (line, tag.end())
        for line, text in enumerate(source.text.split("\n"), 1)
        for tag in re.finditer(r"<L(?:[\s/][^>]*)?>", text)
    )

    def row_of(cells: str) -> Row:
        line, column = next(starts, (1, 0))
        return Row(line, _translated(cells, letters), column)

    return [
        [row_of(row.text or "") for row in level.iter("L")] or [Row(1, "")]
        for level in root.iter("Level")
    ]


def _in_text(source: Source, letters: dict[str, str]) -> list[list[Row]]:
    text = NOTES.sub(lambda notes: "\n" * notes[0].count("\n"), source.text)
    blocks: list[list[Row]] = [[]]
    for line, written in enumerate(text.expandtabs().split("\n"), 1):
        cells = _translated(written.partition(";")[0], letters).rstrip()
        if noted := NOTE_BESIDE.fullmatch(cells):
            cells = noted[1]
        is_drawn = any(each.fullmatch(cells) for each in (ROW, DRAWN, SLIP, WALLED))
        if is_drawn and not TITLE.fullmatch(cells):
            blocks[-1].append(Row(line, cells))
        elif blocks[-1]:
            blocks.append([])
    return [_without_gaps(rows) for rows in blocks if _is_level(rows)]


def _without_gaps(rows: list[Row]) -> list[Row]:
    """Drop a space that stands between all cells. Were it floor, the wall would have holes."""
    indent = min(len(row.cells) - len(row.cells.lstrip()) for row in rows)
    if any(row.cells[indent + 1 :: 2].strip() for row in rows):
        return rows
    return [Row(row.line, row.cells[indent::2], indent, 2) for row in rows]


def _translated(line: str, letters: dict[str, str]) -> str:
    """Put a level's rows in the usual letters. A title may have the legend's letters in it too, but
    it has no wall at its start."""
    row = line.translate(str.maketrans(letters)) if letters else line
    return (
        row if row.lstrip(" -_").startswith(("#", "*")) and "#" in row.lstrip(" -_")[1:] else line
    )


def _is_level(rows: list[Row]) -> bool:
    """Return whether some rows are a level. A banner of # around a title has one row at a time, or
    nothing to play with."""
    text = "|".join(row.cells for row in rows)
    has_pieces = re.search("[@+$.]", text) or not re.search("[A-Za-z]{3}", text)
    is_tall = text.count("|") >= 2 or re.search(r"#[-_ .$*]*[@+][-_ .$*]*#", text)
    return "#" in text and bool(is_tall and has_pieces)
