"""The reader of sliding-block puzzles, such as Klotski and Rush Hour. `read` is the way in."""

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
# Six rows of six, or the 36 cells in one word, as databases have them between two numbers.
CELL = r"[ ,;\t]?[A-Za-z._#]"
RUSH_HOUR = re.compile(
    rf"(?m)^(?:(?:[ \t]*(?:{CELL}){{6}}[ \t]*(?:/|\n|\Z)){{6}}"
    r"|[0-9 ]*?([A-Za-z._#]{36})[0-9 ]*$)"
)


def recognise_file(source: Source, options: OptionValues) -> Confidence:
    """Recognise a Rush Hour board: its car is there, and each piece has two or three cells."""
    if not source.is_text or len(source.data) > 1000:
        return Confidence.NONE
    sizes = Counter(re.sub(r"[^A-Za-z]|o|x", "", _rush_hour_board(source) or ""))
    vehicle_count = sum(size in (2, 3) for size in sizes.values())
    return Confidence.certain_if(
        bool(sizes.keys() & {"A", "X", "a"}) and 2 * vehicle_count > len(sizes)
    )


def _rush_hour_board(source: Source) -> str | None:
    """Return the 6×6 board that ends a file, with its rows joined by `/`, or None if there is
    none. A short title may come before it."""
    match = RUSH_HOUR.search(source.text)
    if not match or source.text[match.end() :].strip() or match.start() > 200:
        return None
    cells = re.sub(r"[\s,;/]", "", match[1] or match[0])
    return "/".join(cells[top : top + 6] for top in range(0, 36, 6))


def read(source: Source, *, start: StartOption = None, goals: GoalsOption = ()) -> Problem:
    """Read a puzzle from TOML, or a plain Rush Hour board. In Rush Hour a piece slides only
    along its length (`lengthwise`), and the default goal is the red car at the right edge."""
    from toolkit.problems.blocks.layout import Layout, Piece
    from toolkit.problems.blocks.rules import Blocks

    spec = TomlFile(source).allow("start", "goal", "slide", "metric") if is_toml(source) else None
    if spec:
        lengthwise = spec.choice("slide", ("any", "lengthwise"), "any") == "lengthwise"
        metric = spec.choice("metric", ("step", "slide", "piece"), "step")
        start_board = toml_board(spec, "start")
    else:
        lengthwise, metric = True, "slide"
        start_board = parse_board(
            _rush_hour_board(source) or source.text, f"{source.name}: the board"
        )
    if start is not None:
        start_board = option_board(start, f"{source.name}: `start=`", start_board)
        if start_board.shape[0] == 1 and start_board.columns > 16:
            raise start_board.error(
                f"has {start_board.columns} cells in one row. Give 36, or join rows by /."
            )
    piece_squares = _squares_by_piece(start_board, lengthwise)
    walls = piece_squares.pop(WALL, frozenset())
    for name, squares in piece_squares.items():
        _check_piece(start_board, name, squares, lengthwise)
    goal_boards = [option_board(goal, f"{source.name}: `goal=`", start_board) for goal in goals]
    if spec and not goal_boards and ("goal" in spec.values or not lengthwise):
        goal_boards = [toml_board(spec, "goal")]
    for goal_board in goal_boards:
        goal_board.require_shape_of(start_board)
    targets = [
        _goal_positions(goal_board, _squares_by_piece(goal_board, lengthwise), piece_squares, walls)
        for goal_board in goal_boards
    ]
    targets = targets or [_rush_hour_goal(start_board, piece_squares, must_be_in_exit_row=not spec)]

    def cell_index(square: tuple[int, int]) -> int:
        return square[0] * start_board.columns + square[1]

    goal_cells = [
        {name: cell_index(square) for name, square in target.items()} for target in targets
    ]
    pieces = [
        Piece(
            name,
            _shape(squares),
            cell_index(min(squares)),
            any(name in cells for cells in goal_cells),
        )
        for name, squares in piece_squares.items()
    ]
    wall_cells = frozenset(map(cell_index, walls))
    return Blocks(Layout(*start_board.shape, wall_cells, pieces, goal_cells, lengthwise, metric))


def _squares_by_piece(board: ParsedBoard, lengthwise: bool) -> dict[str, Squares]:
    """Return the squares of each piece by its letter, and those of the walls under `#`.

    Rush Hour boards may write `o` for an empty cell and `x` for a wall.
    """
    cells = ["." if cell == "_" else cell for cell in board.cells]
    is_upper_case = not any(cell.islower() for cell in cells if cell not in ("o", "x"))
    if lengthwise and (is_upper_case or EMPTY not in cells):
        cells = [{"o": EMPTY, "x": WALL}.get(cell, cell) for cell in cells]
    pieces: dict[str, set[tuple[int, int]]] = {}
    for index, cell in enumerate(cells):
        if cell != EMPTY:
            pieces.setdefault(cell, set()).add(divmod(index, board.columns))
    return {name: frozenset(squares) for name, squares in pieces.items()}


def _shape(squares: Squares) -> tuple[tuple[int, int], ...]:
    """Return a piece's squares as offsets from the first one in reading order."""
    top, left = min(squares)
    return tuple(sorted((row - top, column - left) for row, column in squares))


def _check_piece(board: ParsedBoard, name: str, squares: Squares, lengthwise: bool) -> None:
    """Refuse a piece that is not connected, or that must slide lengthwise and is not a bar."""
    # A breadth-first search over the piece's squares: `reached` grows as it is iterated.
    reached = [min(squares)]
    unreached = set(squares) - {min(squares)}
    for row, column in reached:
        near = unreached & {
            (row - 1, column),
            (row + 1, column),
            (row, column - 1),
            (row, column + 1),
        }
        reached += near
        unreached -= near
    if unreached:
        row, column = min(unreached)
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


def _goal_positions(
    goal: ParsedBoard,
    goal_pieces: dict[str, Squares],
    start_pieces: dict[str, Squares],
    walls: Squares,
) -> dict[str, tuple[int, int]]:
    """Return, for each piece on a goal board, the (row, column) where its first square in
    reading order must end."""
    targets = {}
    for letter, squares in goal_pieces.items():
        if letter == WALL:
            continue
        name = letter if letter in start_pieces else letter.swapcase()
        if name not in start_pieces:
            raise goal.error(f"has piece {letter}, which the start lacks. Use the start's letters.")
        if _shape(squares) != _shape(start_pieces[name]):
            raise goal.error(f"gives piece {name} another shape. Draw it as in the start.")
        if squares & walls:
            raise goal.error(f"has piece {name} overlapping a wall. Move it to open cells.")
        targets[name] = min(squares)
    if not targets:
        raise goal.error("has no piece. Draw the pieces that matter where they must end.")
    return targets


def _rush_hour_goal(
    start: ParsedBoard, pieces: dict[str, Squares], must_be_in_exit_row: bool
) -> dict[str, tuple[int, int]]:
    """Return the default goal, as the red car's letter and the (row, column) of its left end
    when it touches the right edge. Databases call that car A, and puzzle cards call it X."""
    row_of_horizontal = {
        name: min(squares)[0]
        for name, squares in pieces.items()
        if len({row for row, _ in squares}) == 1
    }
    exit_row = (start.shape[0] - 1) // 2
    cars = [name for name in row_of_horizontal if name.upper() in ("A", "X")]
    if must_be_in_exit_row and len(cars) == 1 and row_of_horizontal[cars[0]] != exit_row:
        raise start.error(
            f"has car {cars[0]} outside the exit's row. Call the red car so, or give `goal=`."
        )
    if len(cars) > 1:
        cars = [name for name in cars if row_of_horizontal[name] == exit_row]
    if len(cars) != 1:
        raise start.error("needs one level piece A or X to bring to the right edge, or a `goal`.")
    return {cars[0]: (row_of_horizontal[cars[0]], start.columns - len(pieces[cars[0]]))}


KIND = Kind(
    "blocks",
    "Sliding blocks",
    read,
    recognise_file=recognise_file,
    suggestion=Suggestion(
        "Rush Hour",
        r"\A\s*(?:(?:-?[0-9]++|[A-Za-z.])[\s,;/]*+){36}\Z",
        " and a letter for each car",
    ),
    content_keys=("start", "goal"),
)
