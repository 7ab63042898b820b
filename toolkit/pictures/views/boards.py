"""A puzzle as the boards along its solution."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.analysis.places import through_places
from toolkit.errors import InputError
from toolkit.model import Path, Problem
from toolkit.model.looks import Board, Spot, Square, Terrain
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.fonts import width
from toolkit.pictures.rendering.frames import in_rows
from toolkit.pictures.sketches import step_captions
from toolkit.pictures.views.heat_map import TRAIL
from toolkit.type_names import AnyState

MOST_BOARDS, MOST_SQUARES = 240, 100_000  # in one picture
GAP, CAPTION, ONE_BOARD = 16, 18, 560

MOVED = s.Key("just moved", s.PAPER, s.INK, s.Scene(0, 0, [s.Box(2, 2, 14, 14, None, s.INK)]))
EXIT = s.Key("exit", None, icon=s.Scene(0, 0, [s.Polygon([(5, 3), (15, 9), (5, 15)], s.VERMILION)]))


def board_of(problem: Problem, state: AnyState) -> Board:
    """Return a state as a board. For a maze, that is the slice (floor) that the player is on."""
    look = problem.look(state)
    if isinstance(look, Spot):
        return _slice_as_board(look)
    assert isinstance(look, Board)
    return look


def _slice_as_board(spot: Spot) -> Board:
    """Return the slice (floor) of a maze that the player is on, as a board. The number in each
    `Square` picks its colour."""
    level, row, column = spot.cell
    grounds = {
        Terrain.WALL: Square("#", is_wall=True),
        Terrain.FLOOR: Square(),
        Terrain.PERMEABLE: Square("P", 4, meaning="permeable wall", moves=False),
        Terrain.WATER: Square("~", 8, meaning="water", moves=False),
    }
    rows = [[grounds[ground] for ground in line] for line in spot.terrain[level].tolist()]
    if spot.markers:
        for number, marker in enumerate(spot.markers.kinds):
            if marker:
                square = Square(marker.symbol, 9 + number, meaning=marker.label, moves=False)
                for y, x in np.argwhere(spot.markers.numbers[level] == number).tolist():
                    rows[y][x] = Square() if (level, y, x) in spot.taken else square
    for _, y, x in (goal for goal in spot.goals if goal[0] == level):
        rows[y][x] = Square("G", 2, meaning="goal", moves=False)
    rows[row][column] = Square("@", 1, meaning="player")
    return Board(rows)


def draw_start(problem: Problem) -> s.Picture:
    """Draw the unsolved board, beside its goal if it does not show that itself."""
    board, goal = board_of(problem, problem.start), problem.goal_look()
    scene = board_scene(board, ONE_BOARD)
    if goal:
        beside, left = board_scene(goal, ONE_BOARD // 2), scene.width + 2 * GAP
        shapes: list[s.Shape] = [
            scene,
            s.Text(left, 7, "goal", 11, centred=False),
            beside.at(left, CAPTION),
        ]
        scene = s.Scene(left + beside.width, max(scene.height, beside.height + CAPTION), shapes)
    return s.Picture(scene, board_legend([board]))


def draw_route(
    paths: Paths, path: Path | None, size: int = ONE_BOARD, has_shares: bool = True
) -> s.Picture:
    """Draw the start's board, with a path over it and each square's share of all the paths."""
    problem = paths.problem
    board = board_of(problem, problem.start)
    side, scene = square_side(board, size), board_scene(board, size)

    def square_of(state: AnyState) -> tuple[int, int]:
        if (square := board_of(problem, state).player) is None:
            raise InputError(
                f"{problem.name}: a map needs to know where the player stands on the board. In "
                "your own rules, `place` says that, as a (row, column) within `look`, from 0. "
                "Leave out `view=`, or correct `place`."
            )
        return square

    def centre(state: AnyState) -> s.Point:
        row, column = square_of(state)
        return (column + 0.5) * side, (row + 0.5) * side

    square_of(problem.start)  # fails early if the board has no player
    crossed = through_places(paths.counted, square_of) if has_shares else []
    heats = {square_of(state): s.heat_level(through, paths.count) for state, through in crossed}
    frames = []
    for (row, column), heat in heats.items():
        # A frame leaves the square's own colour in sight.
        for inset, fill in ((0.04, s.HEAT[heat]), (0.16, fill_of(board.rows[row][column]))):
            x, y, inner = (column + inset) * side, (row + inset) * side, (1 - 2 * inset) * side
            frames.append(s.Box(x, y, inner, inner, fill))
    run = [*map(centre, path.replayed_states())] if path else []
    route = [s.Lines([run], s.BLUE, max(2, side / 12))] if path else []
    labels = [shape for shape in scene.shapes if isinstance(shape, s.Text)]
    ground = [shape for shape in scene.shapes if not isinstance(shape, s.Text)]
    shades = [s.Key(s.HEAT_NAMES[heat], s.HEAT[heat]) for heat in sorted(set(heats.values()))]
    return s.Picture(
        scene._replace(shapes=[*ground, *frames, *route, *labels]),
        [*board_legend([board]), *shades, *([TRAIL] if path else [])],
        locate=lambda state: (*centre(state), 0),
        notes=[f"Frames: the share of the {paths.noun}s that cross each square.", f"Path: {path}"]
        if path and has_shares
        else [],
    )


def board_scene(board: Board, size: int = 320) -> s.Scene:
    """Draw a board about `size` pixels wide. The squares of one piece are joined."""
    rows, side = board.rows, square_side(board, size)
    across = len(rows[0]) * side
    down = len(rows) * side
    gap = max(1, side // 18)
    boxes: list[s.Shape] = [s.Box(-gap, -gap, across + 2 * gap, down + 2 * gap, s.WALL)]
    labels = []
    seen = set()
    for row, squares in enumerate(rows):
        for column, square in enumerate(squares):
            x, y, inner = column * side + gap, row * side + gap, side - 2 * gap
            fill = fill_of(square)
            # A piece's square reaches back over the gap to the same piece's other squares.
            left = square.piece is not None and column and squares[column - 1].piece == square.piece
            up = square.piece is not None and row and rows[row - 1][column].piece == square.piece
            reach = side if left else 0
            boxes.append(s.Box(x - reach, y, inner + reach, inner, fill))
            if up:
                reach = reach if rows[row - 1][column - 1].piece == square.piece else 0
                boxes.append(s.Box(x - reach, y - side, inner + reach, inner + side, fill))
            is_lettered = square.text.strip() and not square.is_wall
            if is_lettered and (square.piece is None or square.piece not in seen):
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
    """Return an outline around what moved between two boards: each movable square whose text is
    new, and the rest of its piece."""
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
    marked = arrived | {at for at, square in now.items() if square.piece in pieces}
    side = square_side(after, size)
    runs = [
        [((x + a) * side, (y + b) * side) for a, b in edge]
        for x, y in sorted(marked)
        for (right, down), edge in _EDGES.items()
        if (x + right, y + down) not in marked
    ]
    return s.Lines(runs, s.INK, max(2, side / 9))


# For the step (right, down) to a neighbour, the two corners of the side that a square shares with
# it.
_EDGES = {
    (0, -1): ((0, 0), (1, 0)),
    (1, 0): ((1, 0), (1, 1)),
    (0, 1): ((0, 1), (1, 1)),
    (-1, 0): ((0, 0), (0, 1)),
}


def step_scene(
    boards: Sequence[Board] | Mapping[int, Board], step: int, size: int = 320
) -> s.Scene:
    """Draw the board after so many moves, with an outline around what has just moved."""
    scene = board_scene(boards[step], size)
    outline = [moved_outline(boards[step - 1], boards[step], size)] if step else []
    return scene._replace(shapes=[*scene.shapes, *outline])


def draw_boards(problem: Problem, path: Path | None) -> s.Picture:
    """Draw the boards along a path, and the goal. A long path shows an even selection."""
    states, moves = (path.replayed_states(), path.moves) if path else ([problem.start], ())
    first, captions = board_of(problem, problem.start), step_captions(moves)
    most = max(2, min(MOST_BOARDS, MOST_SQUARES // (len(first.rows) * len(first.rows[0]))))
    shown, size = evenly_spaced(len(states), most), max(96, min(200, 20 * len(first.rows)))
    boards = {
        at: board_of(problem, states[at]) for step in shown for at in (max(0, step - 1), step)
    }
    panels = [(captions[step], step_scene(boards, step, size)) for step in shown]
    if goal := problem.goal_look():
        panels.insert(1 if not path else len(panels), ("goal", board_scene(goal, size)))
    scene = in_rows(panels, GAP, 11)
    notes = [] if len(shown) == len(states) else [f"{len(shown)} of the {len(states):,} boards."]
    return s.Picture(scene, board_legend(boards[step] for step in shown), notes=notes)


def board_legend(boards: Iterable[Board]) -> list[s.Key]:
    """Return a key for each colour on some boards, which names the pieces that have it."""
    boards = list(boards)
    squares = {square for board in boards for row in board.rows for square in row}
    groups: dict[str, dict[str, None]] = {}
    for square in sorted(squares, key=lambda square: (len(square.text), square.text)):
        if square.colour is not None:
            groups.setdefault(fill_of(square), {})[square.meaning or square.text] = None
    keys = [s.Key(" ".join(names), fill) for fill, names in groups.items()]
    keys += [s.Key("wall", s.INK)] if any(square.is_wall for square in squares) else []
    keys += [s.Key("empty", s.PAPER, s.GREY), *([MOVED] if boards[1:] else [])]
    return keys + ([EXIT] if boards[0].exits else [])


def evenly_spaced(size: int, most: int) -> list[int]:
    """Return up to `most` indexes below `size`, evenly spread, with the first and the last."""
    if size <= most:
        return list(range(size))
    return [at * (size - 1) // (most - 1) for at in range(most)]


def square_side(board: Board, size: int) -> int:
    """Return the pixels to a square, at least 14, for a board whose longer side is about `size`."""
    return max(14, size // max(len(board.rows), len(board.rows[0])))


def fill_of(square: Square) -> str:
    if square.colour is not None:
        return s.piece_colour(square.colour)
    return s.INK if square.is_wall else s.PAPER
