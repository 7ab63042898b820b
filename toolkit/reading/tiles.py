"""The reader of sliding-tile puzzles: any rectangle, any tiles, one blank."""

import re
from collections import Counter

from toolkit.model import Problem
from toolkit.problems.tiles.packing import BLANK
from toolkit.reading.boards import ParsedBoard, option_board, parse_board, split_board, toml_board
from toolkit.reading.kind import Confidence, Kind
from toolkit.reading.option_types import GoalsOption, OptionValues, StartOption
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml
from toolkit.wording import listed

NUMBERS_ONLY = re.compile(r"[0-9._\s,;|/\[\]()\"]*")
TITLE_LINE = (
    r"(?![^\n]*([,;|\t]\S|\b(source|from|src)\b))"  # no table's header, such as `from,to`
    r"[^\n]*[^\W\d_]{3}[^\n]*\n"  # a line with three letters in a row
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    """Recognise a plain file of the numbers 1, 2, 3... and a blank, or a square of nearly those."""
    if not source.is_text or len(source.data) > 20_000:
        return Confidence.NONE
    text = _board_text(source.text)
    if not NUMBERS_ONLY.fullmatch(text):
        return Confidence.NONE
    rows = split_board(text)
    cells = [_tile_name(cell) for row in rows for cell in row]
    missing_count = len({BLANK, *map(str, range(1, len(cells)))} - set(cells))
    is_square = len(rows) > 2 and len(rows) == len(rows[0])
    return Confidence.certain_if(len(cells) > 3 and missing_count <= (1 if is_square else 0))


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    """Read a puzzle from TOML or from a plain board. `start` and `goals` replace the file's own.
    With no goal anywhere, the goal is the numbers in order and then the blank."""
    from toolkit.problems.tiles.rules import Tiles

    goal_boards = []
    if is_toml(source):
        spec = TomlFile(source).allow("start", "goal")
        start_board = toml_board(spec, "start")
        goal_boards = [toml_board(spec, "goal")] if "goal" in spec.values else []
    else:
        start_board = _reshape_to_square(
            parse_board(_board_text(source.text), f"{source.name}: the board")
        )
    if start is not None:
        start_board = option_board(start, f"{source.name}: `start=`", start_board)
    goal_boards = [
        option_board(goal, f"{source.name}: `goal=`", start_board) for goal in goals
    ] or goal_boards
    start_board = normalise_tiles(start_board)
    goal_boards = [*map(normalise_tiles, goal_boards)] or [_sorted_board(start_board)]
    # Letter case is ignored only where the boards would otherwise differ.
    if any(Counter(start_board.cells) != Counter(goal_board.cells) for goal_board in goal_boards):
        start_board, *goal_boards = (
            board._replace(cells=tuple(map(str.upper, board.cells)))
            for board in (start_board, *goal_boards)
        )
    for goal_board in goal_boards:
        goal_board.require_shape_of(start_board)
        if extra := Counter(goal_board.cells) - Counter(start_board.cells):
            missing = Counter(start_board.cells) - Counter(goal_board.cells)
            raise goal_board.error(
                f"has different tiles from the start: it adds {listed([*extra.elements()])} and "
                f"lacks {listed([*missing.elements()])}. Give both the same tiles."
            )
    return Tiles(
        start_board.cells, [goal_board.cells for goal_board in goal_boards], start_board.columns
    )


def _board_text(text: str) -> str:
    """Return just the board of a plain file, with its blank as a dot if it is written x, - or *."""
    text = re.sub(rf"(?i)\A(?:{TITLE_LINE}|\s*\n){{0,3}}", "", text)  # up to 3 titles or blanks
    # A first line such as `4` or `4 4` is the size, if that many rows follow it.
    size, _, rest = text.strip().partition("\n")
    if re.fullmatch(r"([3-9])( \1)?\s*", size) and len(rest.strip().split("\n")) == int(size[0]):
        text = rest
    # One x, - or * among numbers is the blank, unless it is the sign of -1.
    return (
        re.sub(r"[-xX*]", ".", text)
        if re.fullmatch(r"[\d\s,]*[-xX*][\d\s,]*", text) and "-1" not in text
        else text
    )


def _reshape_to_square(board: ParsedBoard) -> ParsedBoard:
    """Break a square board into rows, since benchmarks write it on one line."""
    side = round(len(board.cells) ** 0.5)
    return board._replace(columns=side) if board.shape == (1, side * side) and side > 2 else board


def _tile_name(cell: str) -> str:
    """Return a cell's standard spelling: `07` becomes `7`, and `0`, `.` and `_` become BLANK."""
    if cell.isdecimal():
        return cell.lstrip("0") or BLANK
    return BLANK if not cell.strip("._") else cell


def normalise_tiles(board: ParsedBoard) -> ParsedBoard:
    """Return the board with each tile in its standard spelling. It must have exactly one blank."""
    cells = tuple(map(_tile_name, board.cells))
    if cells.count(BLANK) != 1:
        raise board.error(
            f"has {cells.count(BLANK)} blanks. Write exactly one, as . or _ or 0; "
            "for more, use the blocks kind."
        )
    return board._replace(cells=cells)


def _sorted_board(start: ParsedBoard) -> ParsedBoard:
    """Return the default goal: 1, 2, 3... and then the blank. The start must have those tiles."""
    cells = (*map(str, range(1, len(start.cells))), BLANK)
    if missing := [cell for cell in cells if cell not in start.cells]:
        raise start.error(
            f"has no goal, and is not numbered 1 to {len(cells) - 1}: it lacks {listed(missing)}. "
            "Correct the numbers, or give `goal=`."
        )
    return start._replace(cells=cells)


KIND = Kind(
    "tiles", "Sliding tiles", read, recognise_file=recognise_file, content_keys=("start", "goal")
)
