"""The scenes that a page shows one at a time, and where each state stands in them."""

from collections import defaultdict
from collections.abc import Hashable
from itertools import chain, count
from typing import Any

import numpy as np

from toolkit.model import Facts
from toolkit.model.looks import Board, Cell, Square
from toolkit.pictures.page.links import MOST_EDGES
from toolkit.pictures.page.shapes import ShapeTable, packed_integers
from toolkit.pictures.rendering import icons
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.fonts import width as width_of
from toolkit.pictures.subject import Subject
from toolkit.pictures.views import boards, heat_map, path_graph
from toolkit.pictures.views.edit_colours import edit_keys
from toolkit.type_names import AnyState

SIDE = 24  # of a map's cell
SQUARES_TO_A_STATE = 20  # of a board, that take as much of the page as a state of a map
TRAIL = s.Key("the chosen path: bold up to the marker", None, icon=s.stroke_icon(s.BLUE, 4))
MARKER = s.Key(
    "where the player is",
    None,
    icon=s.Scene(0, 0, [s.Dot(9, 9, 7, s.INK), s.Dot(9, 9, 6, s.PAPER), s.Dot(9, 9, 4.5, s.BLUE)]),
)
STAIRS = [
    s.Key(
        "the path goes up a slice",
        None,
        icon=s.Scene(0, 0, [s.Polygon([(9, 2), (2, 15), (16, 15)], s.BLUE)]),
    ),
    s.Key(
        "the path goes down a slice",
        None,
        icon=s.Scene(0, 0, [s.Polygon([(9, 16), (2, 3), (16, 3)], s.BLUE)]),
    ),
]


class Stage:
    """The picture of a page. This one has no scenes, for a problem that is too large to draw.

    A *snapshot* is what the page needs to show one state. The stage numbers the distinct ones.
    """

    form, state_size = "none", 1  # what one state adds to the page, as against a map's

    def __init__(self, subject: Subject, shapes: ShapeTable) -> None:
        self.subject = subject
        self.problem = subject.problem
        self.shapes = shapes
        self._snapshots: dict[Any, int] = {}

    def snapshot(self, state: AnyState) -> int:
        """Return the number of a state's snapshot."""
        return self._snapshots.setdefault(self.appearance(state), len(self._snapshots))

    def appearance(self, state: AnyState) -> Hashable:
        """Return a value that two states share only if they are shown alike."""
        return None

    def mark(self, edge: int, before: AnyState, move: str) -> int | None:
        """Return the shape that shows a move, where the line between its two points will not do."""
        return None

    def payload(self) -> Facts:
        """Return the scenes, and what there is to say of all the snapshots that were asked for."""
        return {"form": self.form, "scenes": [], "legend": [], "notes": []}


class MapStage(Stage):
    """The picture of a maze, with a scene for each slice. The page draws the ends, keys and
    coins."""

    form = "map"

    def __init__(self, subject: Subject, shapes: ShapeTable) -> None:
        super().__init__(subject, shapes)
        heat_map.require_drawable(spot := subject.look)
        levels = np.flatnonzero(spot.terrain.any(axis=(1, 2))).tolist()
        self.scene_of = {level: scene for scene, level in enumerate(levels)}

    def appearance(self, state: AnyState) -> Hashable:
        spot: Any = self.problem.look(state)
        return spot.cell, tuple(spot.taken)

    def mark(self, edge: int, before: AnyState, move: str) -> int | None:
        """For a move that passes over cells, this is the line as far as it does not jump."""
        if not (self.problem.has_passing_moves and (cells := self.problem.passes(before, move))):
            return None
        end = heat_map.cell_of(self.problem, self.problem.successors(before)[move])
        is_jump = not heat_map.is_beside(cells[-1], end)
        run = [heat_map.cell_of(self.problem, before), cells[-1] if is_jump else end]
        return self.shapes.number(s.Lines([[self._point(cell)[1:] for cell in run]], s.BLUE))

    def _point(self, cell: Cell) -> tuple[int, int, int]:
        return self.scene_of[cell[0]], cell[2] * SIDE + SIDE // 2, cell[1] * SIDE + SIDE // 2

    def payload(self) -> Facts:
        subject, number = self.subject, self.shapes.number
        distinct_taken = dict.fromkeys(taken for _, taken in self._snapshots)
        sets = {taken: at for at, taken in enumerate(distinct_taken)}
        items = {cell: at for at, cell in enumerate(sorted(set().union(*sets)))}
        spot = subject.look._replace(taken=[*items])
        shaded, legend = heat_map.draw_slices(self.problem, spot, subject.annotations, SIDE, False)
        no_marks = heat_map.Annotations({}, [], [], [])
        plain, plain_legend = heat_map.draw_slices(self.problem, spot, no_marks, SIDE, False)
        legend += [TRAIL, MARKER, *(STAIRS if len(shaded) > 1 else [])] if subject.paths else []
        ends = {**dict.fromkeys(spot.goals, "G"), spot.cell: "S"} if self.problem.has_ends else {}
        badges = {
            letter: s.Scene(0, 0, heat_map.end_badge(letter, 0, 0, 0.4 * SIDE)) for letter in "SG"
        }
        figures = (
            icons.icon(spot.markers.kinds[spot.markers.numbers[cell]], SIDE) for cell in items
        )
        return {
            "form": self.form,
            "scenes": [*map(number, shaded.values())],
            "legend": self.shapes.legend(legend),
            "notes": subject.annotations.notes,
            "plain": {
                "scenes": [*map(number, plain.values())],
                "legend": self.shapes.legend([*plain_legend, MARKER]),
            },
            "side": SIDE,
            "slices": list(shaded),
            "depth": len(spot.terrain),
            "first": self.scene_of[spot.cell[0]],
            "ends": [(*self._point(cell), number(badges[letter])) for cell, letter in ends.items()],
            "items": [
                (*self._point(cell), number(icon))
                for cell, icon in zip(items, figures, strict=True)
            ],
            "taken": [[items[cell] for cell in taken] for taken in sets],
            "snapshots": packed_integers(
                [
                    each
                    for cell, taken in self._snapshots
                    for each in (*self._point(cell), sets[taken])
                ]
            ),
        }


class BoardStage(Stage):
    """The picture of a puzzle. Its one scene is empty, and the page draws each board on it."""

    form = "boards"

    def __init__(self, subject: Subject, shapes: ShapeTable) -> None:
        super().__init__(subject, shapes)
        self.state_size = 1 + sum(map(len, subject.look.rows)) // SQUARES_TO_A_STATE
        self._squares = defaultdict(count(1).__next__, {Square(): 0})
        self.snapshot(self.problem.start)

    def appearance(self, state: AnyState) -> Hashable:
        rows = boards.board_of(self.problem, state).rows
        return len(rows[0]), tuple(map(self._squares.__getitem__, chain.from_iterable(rows)))

    def payload(self) -> Facts:
        """Boards that differ in size are filled up to the largest."""
        columns = max(width for width, _ in self._snapshots)
        rows = max(len(squares) // width for width, squares in self._snapshots)
        numbers = np.zeros((len(self._snapshots), rows, columns), np.int32)
        for snapshot, (width, squares) in enumerate(self._snapshots):
            numbers[snapshot, : len(squares) // width, :width] = np.reshape(squares, (-1, width))
        changes = (numbers != numbers[0]).any(axis=0)
        empty = Board([[Square()] * columns] * rows, self.subject.look.exits)
        every_square = Board([[*self._squares]], empty.exits)
        goal = self.problem.goal_look()
        return {
            "form": self.form,
            "scenes": [self.shapes.number(boards.board_scene(empty))],
            "legend": self.shapes.legend(
                boards.board_legend([every_square] * min(2, len(numbers)))
            ),
            "notes": [],
            "goal": goal and self.shapes.number(boards.board_scene(goal, 160)),
            "side": boards.square_side(empty, 320),
            "size": (rows, columns),
            "squares": [
                {
                    "text": "" if each.is_wall else each.text.strip(),
                    "width": round(width_of(each.text, 1), 2),
                    "fill": boards.fill_of(each),
                    "piece": each.piece,
                    "corner": each.corner,
                    "moves": each.moves,
                }
                for each in self._squares
            ],
            # Walls never change, so each snapshot has only the squares that do.
            "firstBoard": numbers[0].ravel().tolist(),
            "changing": np.flatnonzero(changes).tolist(),
            "snapshots": packed_integers(numbers[:, changes]),
        }


class PointStage(Stage):
    """One picture, in which each state stands at a point."""

    picture: s.Picture

    def appearance(self, state: AnyState) -> Hashable:
        assert self.picture.locate
        x, y, _ = self.picture.locate(state)
        return 0, max(0, round(x)), round(y), 0

    def payload(self) -> Facts:
        legend = [*self.picture.legend]
        if self.subject.paths:
            is_network = self.subject.is_network
            legend += [TRAIL, MARKER._replace(label="the node reached") if is_network else MARKER]
        return {
            "form": self.form,
            "scenes": [self.shapes.number(self.picture.scene)],
            "legend": self.shapes.legend(legend),
            "notes": self.picture.notes,
            "snapshots": packed_integers([*chain.from_iterable(self._snapshots)]),
        }


class NetworkStage(PointStage):
    """The DAG of the paths, in rows from the top down."""

    form = "network"

    def __init__(self, subject: Subject, shapes: ShapeTable) -> None:
        super().__init__(subject, shapes)
        self.problem.require_ends()
        assert subject.paths is not None
        self.picture = path_graph.draw_dag(subject.paths, None, edit_keys(subject.edits or []))

    def mark(self, edge: int, before: AnyState, move: str) -> int:
        return self.shapes.number(s.Lines([self.picture.polylines[edge]], s.BLUE, 5))


class NetworkMapStage(PointStage):
    """The whole network, at its coordinates."""

    form = "network map"

    def __init__(self, subject: Subject, shapes: ShapeTable) -> None:
        super().__init__(subject, shapes)
        assert subject.network_map
        self.map = subject.network_map
        is_described = len(self.map.tails) <= MOST_EDGES
        self.picture = self.map.picture(subject.paths, None, has_nodes=not is_described)
