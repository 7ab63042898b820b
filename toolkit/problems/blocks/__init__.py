"""Sliding blocks: Klotski, Rush Hour and their relatives."""

from toolkit.files.source import Source
from toolkit.files.spec import Spec
from toolkit.problems.blocks.layout import Layout, Piece
from toolkit.problems.blocks.rules import Blocks
from toolkit.problems.boards import Written, option_board, spec_board

Squares = frozenset[tuple[int, int]]

EMPTY, WALL = ".", "#"


def read(source: Source, *, start: str | None = None, goal: str | None = None) -> Blocks:
    spec = Spec(source).allow("start", "goal", "slide", "metric")
    lengthwise = spec.choice("slide", ("any", "lengthwise"), "any") == "lengthwise"
    metric = spec.choice("metric", ("step", "slide", "piece"), "step")
    first = spec_board(spec, "start")
    if start is not None:
        first = option_board(start, f"{source.name}: --from", first)
        if first.shape[0] == 1 and first.columns > 16:
            raise first.error(f"has {first.columns} cells in one row. Give 36, or join rows by /.")
    board = _parts(first, lengthwise)
    walls = board.pop(WALL, frozenset())
    for name, squares in board.items():
        _require_sound(first, name, squares, lengthwise)
    if goal is None and lengthwise and "goal" not in spec.values:
        targets = _right_edge(first, board)
    else:
        flag = f"{source.name}: --to"
        last = spec_board(spec, "goal") if goal is None else option_board(goal, flag, first)
        last.require_shape_of(first)
        targets = _targets(last, _parts(last, lengthwise), board, walls)

    def number(square: tuple[int, int]) -> int:
        return square[0] * first.columns + square[1]

    goals = {name: number(square) for name, square in targets.items()}
    pieces = [
        Piece(name, _shape(squares), number(min(squares)), goals.get(name))
        for name, squares in board.items()
    ]
    return Blocks(Layout(*first.shape, frozenset(map(number, walls)), pieces, lengthwise, metric))


def _parts(board: Written, lengthwise: bool) -> dict[str, Squares]:
    """The squares of each piece and of the wall. Rush Hour boards write o for . and x for #."""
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


def _require_sound(board: Written, name: str, squares: Squares, lengthwise: bool) -> None:
    joined, apart = [min(squares)], set(squares) - {min(squares)}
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
    goal: Written, wanted: dict[str, Squares], board: dict[str, Squares], walls: Squares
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


def _right_edge(start: Written, board: dict[str, Squares]) -> dict[str, tuple[int, int]]:
    """The goal of Rush Hour. Databases call its car A, and the printed cards X."""
    level = {
        name: min(squares)[0]
        for name, squares in board.items()
        if len({row for row, _ in squares}) == 1
    }
    cars = [name for name in level if name.upper() in ("A", "X")]
    if len(cars) > 1:
        cars = [name for name in cars if level[name] == (start.shape[0] - 1) // 2]
    if len(cars) != 1:
        raise start.error("needs one level piece A or X to bring to the right edge, or a `goal`.")
    return {cars[0]: (level[cars[0]], start.columns - len(board[cars[0]]))}
