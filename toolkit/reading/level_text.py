"""Finds a level's rows among the other lines of its file, such as a title or a comment."""

import re
from functools import partial
from itertools import pairwise

from toolkit.model.level_text import Changes, LevelText
from toolkit.reading.source import Source

WORDS = re.compile(r"\s[A-Za-z][a-z]{2}|^[A-Za-z][a-z]{2,}[ :]")  # as a title or a comment has


def find_level(file: Source, walls: str, floors: str) -> LevelText:
    """Find the level among the other lines of its file. `walls` and `floors` are the characters
    that stand for wall and for floor."""
    lines = file.text.split("\n")
    rows = _extend_to_similar_lines(
        lines, _obvious_rows(lines, walls, floors), may_be_trimmed=" " in floors
    )
    return level_on_lines(file, rows, walls, floors)


def level_on_lines(file: Source, rows: range, walls: str, floors: str) -> LevelText:
    """Return the level that stands on these lines of a file, which count from 0."""
    lines = file.text.split("\n")
    before = "".join(line + "\n" for line in lines[: rows.start])
    after = "".join("\n" + line for line in lines[rows.stop :])
    save = partial(_file_with_changes, file, rows.start)
    return LevelText(file.name, lines[rows.start : rows.stop], save, walls, floors, before, after)


def _file_with_changes(file: Source, top: int, changes: Changes, name: str) -> bytes:
    """Return the file's bytes with some of the level's cells changed. The level begins on line
    `top`, from 0. `name`, the file to be written, makes no difference to plain text."""
    return file.with_characters({(top + y, x): mark for (y, x), mark in changes.items()})


def _obvious_rows(lines: list[str], walls: str, floors: str) -> range:
    """Return the range from the first to the last line that looks like a row and not a title."""
    text = "\n".join(lines)
    widths = [0, *map(len, lines), 0]  # padded, so that every line has two neighbours
    rows = [
        index
        for index, line in enumerate(lines)
        if line.strip()
        and not WORDS.search(line)
        and _is_row(line, walls + floors, widths[index : index + 3])
    ]
    for end, inwards in ((0, 1), (-1, -1)):  # drop titles from the top, then from the bottom
        while len(rows) > 2 and _is_title(
            lines[rows[end]], lines[rows[end] + inwards], text, walls
        ):
            del rows[end]
    return range(rows[0], rows[-1] + 1) if rows else range(len(lines))


def _extend_to_similar_lines(lines: list[str], rows: range, may_be_trimmed: bool) -> range:
    """Extend a range of rows up and down, over the lines that resemble them.

    Such a line is as wide as its neighbour, or uses only the rows' characters. Where floor is a
    space, which an editor may have trimmed, any line with no word or number counts too.
    """
    marks = set("".join(lines[rows.start : rows.stop]))

    def is_similar(line: str, neighbour: str) -> bool:
        is_trimmed = may_be_trimmed and not re.search(r"[0-9]|[^\W_]{2}|[-=;]{3}", line)
        fits = is_trimmed or len(line) == len(neighbour) or marks.issuperset(line)
        return bool(line.strip()) and fits

    first, last = rows[0], rows[-1]
    while first > 0 and is_similar(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and is_similar(lines[last + 1], lines[last]):
        last += 1
    return range(first, last + 1)


def _is_row(line: str, marks: str, widths: list[int]) -> bool:
    """Return whether a line has two or more of these marks, or is as wide as a neighbour.
    `widths` are those of the line above, the line itself and the line below."""
    return widths.count(len(line)) > 1 or sum(map(line.count, marks)) > 1


def _is_title(line: str, neighbour: str, text: str, walls: str) -> bool:
    """Return whether the first or last line is a title. It is if it has a word of letters found
    nowhere else, and its neighbour is a solid wall or has another width."""
    unique_letters = {
        mark for mark in line if mark.isalnum() and text.count(mark) == line.count(mark)
    }
    is_walled_off = bool(neighbour.strip()) and not neighbour.strip().strip(walls)
    has_word = len(unique_letters) > 2 and any({*pair} <= unique_letters for pair in pairwise(line))
    return has_word and (is_walled_off or len(line) != len(neighbour))
