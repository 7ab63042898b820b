"""Finds a level's rows among the other lines of its file, such as a title or a comment."""

import re
from functools import partial
from itertools import pairwise

from toolkit.model.level_text import Changes, LevelText
from toolkit.reading.source import Source

WORDS = re.compile(r"\s[A-Za-z][a-z]{2}|^[A-Za-z][a-z]{2,}[ :]")  # as a title or a comment has


def find_level(file: Source, walls: str, floors: str) -> LevelText:
    """Find the level among the other lines of its file."""
    lines = file.text.split("\n")
    rows = _with_alike(lines, _plain_rows(lines, walls, floors), may_be_trimmed=" " in floors)
    return level_on_lines(file, rows, walls, floors)


def level_on_lines(file: Source, rows: range, walls: str, floors: str) -> LevelText:
    """Return the level that stands on these lines of a file, which count from 0."""
    lines = file.text.split("\n")
    before = "".join(line + "\n" for line in lines[: rows.start])
    after = "".join("\n" + line for line in lines[rows.stop :])
    save = partial(_saved, file, rows.start)
    return LevelText(file.name, lines[rows.start : rows.stop], save, walls, floors, before, after)


def _saved(file: Source, top: int, changes: Changes, name: str) -> bytes:
    return file.with_characters({(top + y, x): mark for (y, x), mark in changes.items()})


def _plain_rows(lines: list[str], walls: str, floors: str) -> range:
    """Return the lines from the first that looks like a row, and like no title, to the last."""
    text = "\n".join(lines)
    widths = [0, *map(len, lines), 0]
    rows = [
        at
        for at, line in enumerate(lines)
        if line.strip()
        and not WORDS.search(line)
        and _is_row(line, walls + floors, widths[at : at + 3])
    ]
    for end, inwards in ((0, 1), (-1, -1)):
        while len(rows) > 2 and _is_title(
            lines[rows[end]], lines[rows[end] + inwards], text, walls
        ):
            del rows[end]
    return range(rows[0], rows[-1] + 1) if rows else range(len(lines))


def _with_alike(lines: list[str], rows: range, may_be_trimmed: bool) -> range:
    """Take in each further line that is as wide as the row beside it, or is made only of the
    rows' marks, whatever it spells. Where floor `may_be_trimmed` from the end of a line, take in
    any with no word or number too."""
    marks = set("".join(lines[rows.start : rows.stop]))

    def is_alike(line: str, beside: str) -> bool:
        is_trimmed = may_be_trimmed and not re.search(r"[0-9]|[^\W_]{2}|[-=;]{3}", line)
        fits = is_trimmed or len(line) == len(beside) or marks.issuperset(line)
        return bool(line.strip()) and fits

    first, last = rows[0], rows[-1]
    while first > 0 and is_alike(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and is_alike(lines[last + 1], lines[last]):
        last += 1
    return range(first, last + 1)


def _is_row(line: str, marks: str, widths: list[int]) -> bool:
    """Return whether a line has a wall or floor in it, or is as wide as one beside it."""
    return widths.count(len(line)) > 1 or sum(map(line.count, marks)) > 1


def _is_title(line: str, beside: str, text: str, walls: str) -> bool:
    """Return whether an outermost line has a word of letters of its own, and does not fit on it."""
    own = {mark for mark in line if mark.isalnum() and text.count(mark) == line.count(mark)}
    is_walled_off = bool(beside.strip()) and not beside.strip().strip(walls)
    has_word = len(own) > 2 and any({*pair} <= own for pair in pairwise(line))
    return has_word and (is_walled_off or len(line) != len(beside))
