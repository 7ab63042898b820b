"""A puzzle as the boards along its solution."""

from math import ceil
from typing import Any

from toolkit.analysis.paths import Paths
from toolkit.model import Problem
from toolkit.model.looks import Board
from toolkit.pictures import scene as s
from toolkit.pictures.sketches import step_captions

MOST_BOARDS = 240
GAP, CAPTION = 16, 18


def board_scene(problem: Problem[Any], state: Any, size: int = 320) -> s.Scene:
    board = problem.look(state)
    assert isinstance(board, Board)
    rows = board.rows
    side = max(14, size // max(len(rows), len(rows[0])))
    width, height, gap = len(rows[0]) * side, len(rows) * side, max(1, side // 18)
    boxes, labels = [s.Box(-gap, -gap, width + 2 * gap, height + 2 * gap, s.WALL)], []
    seen = set()
    for row, squares in enumerate(rows):
        for column, square in enumerate(squares):
            x, y, inner = column * side + gap, row * side + gap, side - 2 * gap
            fill = s.INK if square.text == "#" else s.PAPER
            if square.colour is not None:
                fill = s.PIECES[square.colour % len(s.PIECES)]
            # A piece's square reaches back over the gap to the same piece's other squares.
            left = square.piece is not None and column and squares[column - 1].piece == square.piece
            up = square.piece is not None and row and rows[row - 1][column].piece == square.piece
            boxes.append(s.Box(x - side * left, y, inner + side * left, inner, fill))
            if up:
                joined = side * (left and rows[row - 1][column - 1].piece == square.piece)
                boxes.append(s.Box(x - joined, y - side, inner + joined, inner + side, fill))
            if square.text not in ("", " ", "#") and (
                square.piece is None or square.piece not in seen
            ):
                size_that_fits = min(side * 0.55, inner / (s.LETTER * len(square.text)))
                labels.append(s.Text(x + inner / 2, y + inner / 2, square.text, size_that_fits))
            seen.add(square.piece)
    return s.Scene(width, height, [*boxes, *labels])


def draw_boards(problem: Problem[Any], paths: Paths | None) -> s.Picture:
    path = paths[0] if paths else None
    states, moves = (path.states, path.moves) if path else ([problem.start], ())
    captions = step_captions(moves)
    shown = evenly(len(states), MOST_BOARDS)
    boards = [board_scene(problem, states[step], 96) for step in shown]
    words = max(len(captions[step]) for step in shown) * 11 * s.LETTER
    step_x, step_y = (
        max(words, *(board.width for board in boards)) + GAP,
        max(board.height for board in boards) + GAP + CAPTION,
    )
    across = max(1, min(len(boards), int(1150 // step_x)))
    shapes: list[s.Shape] = []
    for at, (step, board) in enumerate(zip(shown, boards, strict=True)):
        x, y = at % across * step_x, at // across * step_y
        shapes += [s.Text(x, y + 7, captions[step], 11, centred=False), board.at(x, y + CAPTION)]
    scene = s.Scene(across * step_x - GAP, ceil(len(boards) / across) * step_y - GAP, shapes)
    note = "" if len(shown) == len(states) else f"{len(shown)} of the {len(states):,} boards."
    return s.Picture(scene, board_legend(problem, [states[step] for step in shown]), note=note)


def board_legend(problem: Problem[Any], states: list[Any]) -> list[s.Key]:
    looks = (problem.look(state) for state in states)
    squares = list(
        {square for look in looks if isinstance(look, Board) for row in look.rows for square in row}
    )
    groups: dict[str, dict[str, None]] = {}
    for square in sorted(squares, key=lambda square: (len(square.text), square.text)):
        if square.colour is not None:
            groups.setdefault(s.PIECES[square.colour % len(s.PIECES)], {})[
                square.meaning or square.text
            ] = None
    keys = [s.Key(s.clipped(" ".join(names)), fill) for fill, names in groups.items()]
    walls = [s.Key("wall", s.INK)] * any(square.text == "#" for square in squares)
    return [*keys, *walls, s.Key("empty", s.PAPER, s.GREY)]


def evenly(size: int, most: int) -> list[int]:
    """Up to `most` indexes below `size`, evenly spread, with the first and the last."""
    if size <= most:
        return list(range(size))
    return [at * (size - 1) // (most - 1) for at in range(most)]
