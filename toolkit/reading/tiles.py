"""Sliding tiles: any rectangle, any tiles, one blank."""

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


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    """Recognise a plain file of the numbers 1, 2, 3... and a blank, or a square of nearly those."""
    if not source.is_text or len(source.data) > 20_000:
        return Confidence.NONE
    text = _plain_board(source.text)
    if not NUMBERS_ONLY.fullmatch(text):
        return Confidence.NONE
    rows = split_board(text)
    cells = [_tile(cell) for row in rows for cell in row]
    slips = len({BLANK, *map(str, range(1, len(cells)))} - set(cells))
    return Confidence.certain_if(len(cells) > 3 and slips <= (len(rows) == len(rows[0]) > 2))


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    from toolkit.problems.tiles.rules import Tiles

    lasts = []
    if is_toml(source):
        spec = TomlFile(source).allow("start", "goal")
        first = toml_board(spec, "start")
        lasts = [toml_board(spec, "goal")] if "goal" in spec.values else []
    else:
        first = _squared(parse_board(_plain_board(source.text), f"{source.name}: the board"))
    if start is not None:
        first = option_board(start, f"{source.name}: `start=`", first)
    lasts = [option_board(goal, f"{source.name}: `goal=`", first) for goal in goals] or lasts
    first = with_one_blank(first)
    lasts = [*map(with_one_blank, lasts)] or [_in_order(first)]
    if any(Counter(first.cells) != Counter(last.cells) for last in lasts):
        first, *lasts = (
            board._replace(cells=tuple(map(str.upper, board.cells))) for board in (first, *lasts)
        )
    for last in lasts:
        last.require_shape_of(first)
        if extra := Counter(last.cells) - Counter(first.cells):
            missing = Counter(first.cells) - Counter(last.cells)
            raise last.error(
                f"has different tiles from the start: it adds {listed([*extra.elements()])} and "
                f"lacks {listed([*missing.elements()])}. Give both the same tiles."
            )
    return Tiles(first.cells, [last.cells for last in lasts], first.columns)


def _plain_board(text: str) -> str:
    """Return the board without a title or a line that gives the size, and with a dot for a blank
    that is written x, - or *."""
    title = r"(?![^\n]*([,;|\t]\S|\b(source|from|src)\b))[^\n]*[^\W\d_]{3}[^\n]*\n"  # and no header
    text = re.sub(rf"(?i)\A(?:{title}|\s*\n){{0,3}}", "", text)
    size, _, rest = text.strip().partition("\n")
    if re.fullmatch(r"([3-9])( \1)?\s*", size) and len(rest.strip().split("\n")) == int(size[0]):
        text = rest
    return (
        re.sub(r"[-xX*]", ".", text)
        if re.fullmatch(r"[\d\s,]*[-xX*][\d\s,]*", text) and "-1" not in text
        else text
    )


def _squared(board: ParsedBoard) -> ParsedBoard:
    """Break a square board into rows, since benchmarks write it on one line."""
    side = round(len(board.cells) ** 0.5)
    return board._replace(columns=side) if board.shape == (1, side * side) and side > 2 else board


def _tile(cell: str) -> str:
    if cell.isdecimal():
        return cell.lstrip("0") or BLANK
    return BLANK if not cell.strip("._") else cell


def with_one_blank(board: ParsedBoard) -> ParsedBoard:
    cells = tuple(map(_tile, board.cells))
    if cells.count(BLANK) != 1:
        raise board.error(
            f"has {cells.count(BLANK)} blanks. Write exactly one, as . or _ or 0; "
            "for more, use the blocks kind."
        )
    return board._replace(cells=cells)


def _in_order(start: ParsedBoard) -> ParsedBoard:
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
