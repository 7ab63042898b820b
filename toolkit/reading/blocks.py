"""Sliding blocks: Klotski, Rush Hour and their relatives."""

import re
from collections import Counter

from toolkit.model import Problem
from toolkit.reading.boards import ParsedBoard, option_board, parse_board, toml_board
from toolkit.reading.kind import Confidence, Kind, Suggestion
from toolkit.reading.option_types import GoalsOption, OptionValues, StartOption
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile, is_toml

Squares = frozenset[tuple[int, int]]

EMPTY, WALL = ".", "#"
# Six rows of six, or the 36 cells in one word, as databases have them between two figures.
CELL = r"[ ,;\t]?[A-Za-z._#]"
RUSH_HOUR = re.compile(
    rf"(?m)^(?:(?:[ \t]*(?:{CELL}){{6}}[ \t]*(?:/|\n|\Z)){{6}}"
    r"|[0-9 ]*?([A-Za-z._#]{36})[0-9 ]*$)"
)
SUGGESTION = Suggestion(
    "Rush Hour", r"\A\s*(?:(?:-?[0-9]++|[A-Za-z.])[\s,;/]*+){36}\Z", " and a letter for each car"
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    """Recognise a Rush Hour board: its car is there, and each piece has two or three cells."""
    if not source.is_text or len(source.data) > 1000:
        return Confidence.NONE
    sizes = Counter(re.sub(r"[^A-Za-z]|o|x", "", _plain_board(source) or ""))
    fitting = sum(size in (2, 3) for size in sizes.values())
    return Confidence.certain_if(bool(sizes.keys() & {"A", "X", "a"}) and 2 * fitting > len(sizes))


def _plain_board(source: Source) -> str | None:
    """Return the board of a file that has only a title besides."""
    found = RUSH_HOUR.search(source.text)
    if not found or source.text[found.end() :].strip() or found.start() > 200:
        return None
    cells = re.sub(r"[\s,;/]", "", found[1] or found[0])
    return "/".join(cells[top : top + 6] for top in range(0, 36, 6))


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    from toolkit.problems.blocks.layout import Layout, Piece
    from toolkit.problems.blocks.rules import Blocks

    spec = TomlFile(source).allow("start", "goal", "slide", "metric") if is_toml(source) else None
    if spec:
        lengthwise = spec.choice("slide", ("any", "lengthwise"), "any") == "lengthwise"
        metric = spec.choice("metric", ("step", "slide", "piece"), "step")
        first = toml_board(spec, "start")
    else:
        lengthwise, metric = True, "slide"
        first = parse_board(_plain_board(source) or source.text, f"{source.name}: the board")
    if start is not None:
        first = option_board(start, f"{source.name}: `start=`", first)
        if first.shape[0] == 1 and first.columns > 16:
            raise first.error(f"has {first.columns} cells in one row. Give 36, or join rows by /.")
    board = _parts(first, lengthwise)
    walls = board.pop(WALL, frozenset())
    for name, squares in board.items():
        _require_sound(first, name, squares, lengthwise)
    lasts = [option_board(goal, f"{source.name}: `goal=`", first) for goal in goals]
    if spec and not lasts and ("goal" in spec.values or not lengthwise):
        lasts = [toml_board(spec, "goal")]
    for last in lasts:
        last.require_shape_of(first)
    targets = [_targets(last, _parts(last, lengthwise), board, walls) for last in lasts]
    targets = targets or [_right_edge(first, board, by_its_row=not spec)]

    def number(square: tuple[int, int]) -> int:
        return square[0] * first.columns + square[1]

    ends = [{name: number(square) for name, square in target.items()} for target in targets]
    pieces = [
        Piece(name, _shape(squares), number(min(squares)), any(name in end for end in ends))
        for name, squares in board.items()
    ]
    box = *first.shape, frozenset(map(number, walls))
    return Blocks(Layout(*box, pieces, ends, lengthwise, metric))


def _parts(board: ParsedBoard, lengthwise: bool) -> dict[str, Squares]:
    """Return the squares of each piece and of the wall. Rush Hour boards write o for . and x for
    #."""
    cells = ["." if cell == "_" else cell for cell in board.cells]
    capitals = not any(cell.islower() for cell in cells if cell not in ("o", "x"))
    if lengthwise and (capitals or EMPTY not in cells):
        cells = [{"o": EMPTY, "x": WALL}.get(cell, cell) for cell in cells]
    parts: dict[str, set[tuple[int, int]]] = {}
    for at, cell in enumerate(cells):
        if cell != EMPTY:
            parts.setdefault(cell, set()).add(divmod(at, board.columns))
    return {name: frozenset(squares) for name, squares in parts.items()}


def _shape(squares: Squares) -> tuple[tuple[int, int], ...]:
    top, left = min(squares)
    return tuple(sorted((row - top, column - left) for row, column in squares))


def _require_sound(board: ParsedBoard, name: str, squares: Squares, lengthwise: bool) -> None:
    joined = [min(squares)]
    apart = set(squares) - {min(squares)}
    for row, column in joined:
        near = apart & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        joined += near
        apart -= near
    if apart:
        row, column = min(apart)
        raise board.error(
            f"has piece {name} in two parts; one is at row {row + 1}, column {column + 1}. "
            "Pieces cannot overlap or be split: give each its own letter."
        )
    rows, columns = (len(set(axis)) for axis in zip(*squares, strict=True))
    if lengthwise and (rows > 1) == (columns > 1):
        raise board.error(
            f"has piece {name}, which has no length to slide along. "
            'Make it a straight bar of two or more cells, or set slide = "any".'
        )


def _targets(
    goal: ParsedBoard, wanted: dict[str, Squares], board: dict[str, Squares], walls: Squares
) -> dict[str, tuple[int, int]]:
    targets = {}
    for written, squares in wanted.items():
        if written == WALL:
            continue
        name = written if written in board else written.swapcase()
        if name not in board:
            raise goal.error(
                f"has piece {written}, which the start lacks. Use the start's letters."
            )
        if _shape(squares) != _shape(board[name]):
            raise goal.error(f"gives piece {name} another shape. Draw it as in the start.")
        if squares & walls:
            raise goal.error(f"has piece {name} overlapping a wall. Move it to open cells.")
        targets[name] = min(squares)
    if not targets:
        raise goal.error("has no piece. Draw the pieces that matter where they must end.")
    return targets


def _right_edge(
    start: ParsedBoard, board: dict[str, Squares], by_its_row: bool
) -> dict[str, tuple[int, int]]:
    """Return the goal of Rush Hour. Databases call its car A, and the printed cards X."""
    level = {
        name: min(squares)[0]
        for name, squares in board.items()
        if len({row for row, _ in squares}) == 1
    }
    cars = [name for name in level if name.upper() in ("A", "X")]
    if by_its_row and len(cars) == 1 and level[cars[0]] != (start.shape[0] - 1) // 2:
        raise start.error(
            f"has car {cars[0]} outside the exit's row. Call the red car so, or give `goal=`."
        )
    if len(cars) > 1:
        cars = [name for name in cars if level[name] == (start.shape[0] - 1) // 2]
    if len(cars) != 1:
        raise start.error("needs one level piece A or X to bring to the right edge, or a `goal`.")
    return {cars[0]: (level[cars[0]], start.columns - len(board[cars[0]]))}


KIND = Kind(
    "blocks",
    "Sliding blocks",
    read,
    recognise_file=recognise_file,
    suggestion=SUGGESTION,
    content_keys=("start", "goal"),
)
