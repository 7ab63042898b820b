"""A Sokoban file with more walls in one of its levels, and all else as it was."""

from collections.abc import Callable

from toolkit.errors import InputError
from toolkit.model.level_text import Changes
from toolkit.notes import collecting_notes
from toolkit.reading.sokoban.collection import Row
from toolkit.reading.source import Source, suffix_of

STRUCTURED_FORMATS = {".slc", ".toml"}


def file_with_walls(
    file: Source,
    find_rows: Callable[[Source], list[Row]],
    translation: dict[str, str],
    walls: Changes,
    name: str,
) -> bytes:
    """Return the file's bytes with new `walls`, given by (row, column) in the level, to be saved
    as `name`. `find_rows` finds the level in a file. The result is read again as a check, since
    a row's characters are not always its cells."""
    if suffix_of(name) != file.suffix and {suffix_of(name), file.suffix} & STRUCTURED_FORMATS:
        raise file.error(
            f"the level is written as it came. End the name of `write=` in {file.suffix or '.xsb'}."
        )
    refusal = file.error(
        "this layout cannot be written. Give the level as plain rows, with no run lengths or tabs."
    )
    rows = find_rows(file)
    if any(mark.isdigit() or mark == "|" for row in rows for mark in row.cells):
        raise refusal
    wall = next((letter for letter, mark in translation.items() if mark == "#"), "#")
    written = file.with_characters(
        {(rows[y].line - 1, rows[y].column + rows[y].stride * x): wall for y, x in walls}
    )
    expected = [
        "".join(walls.get((y, x), mark) for x, mark in enumerate(row.cells))
        for y, row in enumerate(rows)
    ]
    try:
        with collecting_notes():
            reread_rows = find_rows(Source(file.name, written, file.encoding))
    except InputError:
        raise refusal from None
    if [row.cells for row in reread_rows] != expected:
        raise refusal
    return written
