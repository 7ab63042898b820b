"""A puzzle as the boards along its solution."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

from toolkit.model import Path, Problem
from toolkit.model.looks import Board, Square
from toolkit.pictures import scene as s
from toolkit.pictures.fonts import width
from toolkit.pictures.sketches import step_captions

MOST_BOARDS = 240
GAP, CAPTION = 16, 18
MOVED = s.Key("just moved", s.PAPER, s.INK, s.Scene(0, 0, [s.Box(2, 2, 14, 14, None, s.INK)]))
EXIT = s.Key("exit", None, icon=s.Scene(0, 0, [s.Polygon([(5, 3), (15, 9), (5, 15)], s.VERMILION)]))


def board_of(problem: Problem, state: Any) -> Board:
    board = problem.look(state)
    assert isinstance(board, Board)
    return board


def board_scene(board: Board, size: int = 320) -> s.Scene:
    rows, side = board.rows, _side(board, size)
    across, down, gap = len(rows[0]) * side, len(rows) * side, max(1, side // 18)
    boxes: list[s.Shape] = [s.Box(-gap, -gap, across + 2 * gap, down + 2 * gap, s.WALL)]
    labels, seen = [], set()
    for row, squares in enumerate(rows):
        for column, square in enumerate(squares):
            x, y, inner = column * side + gap, row * side + gap, side - 2 * gap
            fill = _fill(square)
            # A piece's square reaches back over the gap to the same piece's other squares.
            left = square.piece is not None and column and squares[column - 1].piece == square.piece
            up = square.piece is not None and row and rows[row - 1][column].piece == square.piece
            reach = side if left else 0
            boxes.append(s.Box(x - reach, y, inner + reach, inner, fill))
            if up:
                reach = reach if rows[row - 1][column - 1].piece == square.piece else 0
                boxes.append(s.Box(x - reach, y - side, inner + reach, inner + side, fill))
            if square.text.strip(" #") and (square.piece is None or square.piece not in seen):
                size_that_fits = min(side * 0.55, 0.9 * inner / max(width(square.text, 1), 0.1))
                labels.append(s.Text(x + inner / 2, y + inner / 2, square.text, size_that_fits))
            if square.corner:
                labels.append(
                    s.Text(x + gap, y + side * 0.14, square.corner, side * 0.24, s.WALL, False)
                )
            seen.add(square.piece)
    for row in board.exits:
        tip = [
            (across + gap, (row + 0.1) * side),
            (across + side / 2, (row + 0.5) * side),
            (across + gap, (row + 0.9) * side),
        ]
        boxes.append(s.Polygon(tip, s.VERMILION))
    return s.Scene(across + (side / 2 if board.exits else 0), down, [*boxes, *labels])


def moved_outline(before: Board, after: Board, size: int = 320) -> s.Lines:
    """Around each piece that has come to a square."""
    now, then = (
        {(x, y): square for y, row in enumerate(each.rows) for x, square in enumerate(row)}
        for each in (after, before)
    )
    arrived = {
        at
        for at, square in now.items()
        if square.moves and square.text.strip() and square.text != then.get(at, Square()).text
    }
    pieces = {now[at].piece for at in arrived} - {None}
    marked, side = (
        arrived | {at for at, square in now.items() if square.piece in pieces},
        _side(after, size),
    )
    runs = [
        [((x + a) * side, (y + b) * side) for a, b in edge]
        for x, y in sorted(marked)
        for (right, down), edge in _EDGES.items()
        if (x + right, y + down) not in marked
    ]
    return s.Lines(runs, s.INK, max(2, side / 9))


_EDGES = {
    (0, -1): ((0, 0), (1, 0)),
    (1, 0): ((1, 0), (1, 1)),
    (0, 1): ((0, 1), (1, 1)),
    (-1, 0): ((0, 0), (0, 1)),
}


def step_scene(boards: Sequence[Board], step: int, size: int = 320) -> s.Scene:
    scene = board_scene(boards[step], size)
    outline = [moved_outline(boards[step - 1], boards[step], size)] if step else []
    return scene._replace(shapes=[*scene.shapes, *outline])


def draw_boards(problem: Problem, path: Path | None) -> s.Picture:
    states, moves = (path.replayed(), path.moves) if path else ([problem.start], ())
    boards, captions = [board_of(problem, state) for state in states], step_captions(moves)
    shown, size = evenly(len(states), MOST_BOARDS), max(96, min(200, 20 * len(boards[0].rows)))
    panels = [(captions[step], step_scene(boards, step, size)) for step in shown]
    if goal := problem.goal_look():
        panels.insert(1 if not path else len(panels), ("goal", board_scene(goal, size)))
    step_x = max(max(width(caption, 11), board.width) for caption, board in panels) + GAP
    step_y = max(board.height for _, board in panels) + GAP + CAPTION
    across = max(1, min(len(panels), int(1150 // step_x)))
    shapes: list[s.Shape] = []
    for at, (caption, board) in enumerate(panels):
        x, y = at % across * step_x, at // across * step_y
        shapes += [s.Text(x, y + 7, caption, 11, centred=False), board.at(x, y + CAPTION)]
    scene = s.Scene(across * step_x - GAP, ceil(len(panels) / across) * step_y - GAP, shapes)
    notes = [] if len(shown) == len(states) else [f"{len(shown)} of the {len(states):,} boards."]
    return s.Picture(scene, board_legend(boards[step] for step in shown), notes=notes)


def board_legend(boards: Iterable[Board]) -> list[s.Key]:
    boards = list(boards)
    squares = {square for board in boards for row in board.rows for square in row}
    groups: dict[str, dict[str, None]] = {}
    for square in sorted(squares, key=lambda square: (len(square.text), square.text)):
        if square.colour is not None:
            groups.setdefault(_fill(square), {})[square.meaning or square.text] = None
    keys = [s.Key(" ".join(names), fill) for fill, names in groups.items()]
    keys += [s.Key("wall", s.INK)] if any(square.text == "#" for square in squares) else []
    keys += [s.Key("empty", s.PAPER, s.GREY), *([MOVED] if boards[1:] else [])]
    return keys + ([EXIT] if boards[0].exits else [])


def evenly(size: int, most: int) -> list[int]:
    """Up to `most` indexes below `size`, evenly spread, with the first and the last."""
    if size <= most:
        return list(range(size))
    return [at * (size - 1) // (most - 1) for at in range(most)]


def _side(board: Board, size: int) -> int:
    return max(14, size // max(len(board.rows), len(board.rows[0])))


def _fill(square: Square) -> str:
    if square.colour is not None:
        return s.PIECES[square.colour % len(s.PIECES)]
    return s.INK if square.text == "#" else s.PAPER
