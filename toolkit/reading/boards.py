"""Boards as people write them: rows on lines or joined by `/`, for tiles, blocks and crosswords."""

import re
from typing import NamedTuple

from toolkit.errors import InputError
from toolkit.reading.toml_file import TomlFile
from toolkit.wording import counted

MAX_CELLS = 2500


class ParsedBoard(NamedTuple):
    """A board's cells in reading order, and where the user wrote it."""

    cells: tuple[str, ...]
    columns: int
    location: str  # begins each error message, as in "puzzle.toml, line 2: `start`"

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells) // self.columns, self.columns

    def error(self, message: str) -> InputError:
        return InputError(f"{self.location} {message}")

    def require_shape_of(self, other: "ParsedBoard") -> None:
        if self.shape != other.shape:
            raise self.error(
                "is {}×{}, and the start is {}×{}. Give both the same size; "
                "rows are joined by /.".format(*self.shape, *other.shape)
            )


def split_board(text: str) -> list[list[str]]:
    """Split a board into its cells. Cells are single characters, or words where a row has spaces,
    commas or the like."""
    lines = [line for line in re.split("[/\n]", text.replace("…", "...")) if line.strip(" \t,;")]
    rows = [re.findall(r"[^\s,;|\[\]()\"]+", line) for line in lines]
    return [list(row[0]) if len(row) == 1 else row for row in rows if row]


def parse_board(text: str, location: str) -> ParsedBoard:
    """Parse a rectangular board such as `12/3.`. `location` says where the user wrote it, and
    begins each error message."""
    if not (rows := split_board(text)):
        raise InputError(f"{location} is empty. Write the board's rows, joined by / or on lines.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"{location} has {counted(len(row), 'cell')} in row {number}, and {len(rows[0])} "
                "in row 1. Make all rows equally long."
            )
    if len(rows) * len(rows[0]) > MAX_CELLS:
        raise InputError(f"{location} has over {MAX_CELLS:,} cells, which is the limit.")
    return ParsedBoard(tuple(cell for row in rows for cell in row), len(rows[0]), location)


def toml_board(spec: TomlFile, key: str) -> ParsedBoard:
    """Parse the board that is the value of a TOML key."""
    # An error with no message gives just the file, the line and the key.
    return parse_board(spec.get(key, str), str(spec.error(key, "")).rstrip())


def option_board(text: object, location: str, template: ParsedBoard) -> ParsedBoard:
    """Parse an option's board. A single row with as many cells as `template` takes its shape."""
    board = parse_board(str(text), location)
    if board.shape == (1, len(template.cells)):
        return board._replace(columns=template.columns)
    return board
