"""The levels of a file, among its titles, comments and notes."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from toolkit.reading.source import Source

MARKS = r"[-_ #@+$*.pPbB0-9()|]"
# In these patterns, `-` and `_` are floor, digits and brackets are run lengths, `|` ends a row, and
# `[^\W\d_]` is any letter.
# A proper row, such as `#@ $.#` or `4#`. It begins and ends with a wall, or a crate on a goal (*).
ROW = re.compile(rf"[-_ 0-9(]*[#*]({MARKS}*[#*])?[-_ 0-9)|]*")
# Level characters with no wall at the ends, as `  $ .`; or anything between walls, as `#@ x.#`.
DRAWING = re.compile(r"[-_ #@+$*.0-9()|]*[#@+$*.][-_ #@+$*.0-9()|]*|[-_ ]*#\S.*#[-_ ]*")
MISTYPED_ROW = re.compile(r"(?!.*([^\W\d_]{2}|[0-9])).*#.*")  # has a wall, and no word or number
# A row with words after it, such as `#@$.#  the start`. Group 1 is the row.
ROW_WITH_NOTE = re.compile(r"([-_ ]*#[-_ #@+$*.]{2,}#) +[^#]*[^\W\d_]{2}[^#]*")
# From `Comment:` to its own `Comment-End:`. One that has no end is a line like any other.
COMMENT_BLOCK = re.compile(r"(?im)^comments?:[ \t]*\n(?:(?!comments?:).*\n)*?comment[-_ ]?end:?.*$")
# Between two walls, and with no word in it, a line is a row whatever its letters.
WALLED_ROW = re.compile(r"(?!.*[^\W\d_]{3})[-_ ]*#.*#[-_ ]*")
# A level's number or a divider, made of characters that rows have too: `# 12`, `3.`, `***`, `...`.
TITLE = re.compile(r" *# ?[0-9]+|[-_ 0-9.()]*[0-9)]\.?|\*+|\.\.\.")


class Row(NamedTuple):
    line: int  # in the file, from 1
    cells: str
    column: int = 0  # at which the cells begin in the line
    stride: int = 1  # from one cell to the next


_levels_cache: WeakKeyDictionary[Source, dict[str, list[list[Row]]]] = WeakKeyDictionary()


def find_levels(source: Source, translation: dict[str, str]) -> list[list[Row]]:
    """Return each level's rows. `translation` maps a legend's characters to the standard ones."""
    # The result is cached, since a collection is asked for each of its levels in turn.
    cached = _levels_cache.setdefault(source, {})
    if (key := repr(translation)) not in cached:
        is_xml = source.suffix == ".slc" or "<SokobanLevels" in source.text[:2000]
        cached[key] = (
            _levels_in_xml(source, translation) if is_xml else _levels_in_text(source, translation)
        )
    return cached[key]


def _levels_in_xml(source: Source, translation: dict[str, str]) -> list[list[Row]]:
    """Return each level's rows from an .slc file, where a `<Level>` has an `<L>` for each row."""
    from toolkit.reading.safe_xml import parse_xml, require_known_tags

    root = parse_xml(source)
    require_known_tags(source, root, "LevelCollection Level L", "Title Description Email Url")
    # The XML parser gives no positions, so the text is searched for where each row's cells begin.
    starts = (
        (line, tag.end())
        for line, text in enumerate(source.text.split("\n"), 1)
        for tag in re.finditer(r"<L(?:[\s/][^>]*)?>", text)
    )

    def row_of(cells: str) -> Row:
        line, column = next(starts, (1, 0))
        return Row(line, _translated(cells, translation), column)

    return [
        [row_of(row.text or "") for row in level.iter("L")] or [Row(1, "")]
        for level in root.iter("Level")
    ]


def _levels_in_text(source: Source, translation: dict[str, str]) -> list[list[Row]]:
    """Return each level's rows from plain text. A level is a run of consecutive lines that look
    like rows. Comment blocks, and all that follows a `;` on a line, are ignored."""
    # A comment block becomes empty lines, so that the line numbers stay right.
    text = COMMENT_BLOCK.sub(lambda notes: "\n" * notes[0].count("\n"), source.text)
    blocks: list[list[Row]] = [[]]
    for line, written in enumerate(text.expandtabs().split("\n"), 1):
        cells = _translated(written.partition(";")[0], translation).rstrip()
        if noted := ROW_WITH_NOTE.fullmatch(cells):
            cells = noted[1]
        is_drawn = any(
            pattern.fullmatch(cells) for pattern in (ROW, DRAWING, MISTYPED_ROW, WALLED_ROW)
        )
        if is_drawn and not TITLE.fullmatch(cells):
            blocks[-1].append(Row(line, cells))
        elif blocks[-1]:
            blocks.append([])
    return [_without_gaps(rows) for rows in blocks if _is_level(rows)]


def _without_gaps(rows: list[Row]) -> list[Row]:
    """Close up a level that has a space between all its cells: `# @ $ . #` becomes `#@$.#`. Such
    spaces cannot be floor, since the wall would then have holes."""
    indent = min(len(row.cells) - len(row.cells.lstrip()) for row in rows)
    if any(row.cells[indent + 1 :: 2].strip() for row in rows):
        return rows
    return [Row(row.line, row.cells[indent::2], indent, 2) for row in rows]


def _translated(line: str, translation: dict[str, str]) -> str:
    """Return a row in the standard characters. A line that would not begin with a wall is a
    title, and is returned unchanged."""
    row = line.translate(str.maketrans(translation)) if translation else line
    return (
        row if row.lstrip(" -_").startswith(("#", "*")) and "#" in row.lstrip(" -_")[1:] else line
    )


def _is_level(rows: list[Row]) -> bool:
    """Return whether some rows are a level, and not a banner of # around a title. A banner has
    too few rows, or has words and no pieces."""
    text = "|".join(row.cells for row in rows)
    has_pieces = re.search("[@+$.]", text) or not re.search("[A-Za-z]{3}", text)
    is_tall = text.count("|") >= 2 or re.search(r"#[-_ .$*]*[@+][-_ .$*]*#", text)
    return "#" in text and bool(is_tall and has_pieces)
