"""The scenes that a page shows one at a time, and where each state stands in them."""

from typing import Any, NamedTuple

from toolkit.model import Facts
from toolkit.pictures import boards, maps, networks
from toolkit.pictures import scene as s
from toolkit.pictures.page.shapes import Shapes
from toolkit.pictures.subject import Subject

SIDE = 24  # of a map's cell
TRAIL = s.Key("the chosen path: bold as far as it is played", None, icon=s.stroke_icon(s.BLUE, 4))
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


class Stand(NamedTuple):
    scene: int = 0
    x: float = 0
    y: float = 0


class Stage:
    """One with no scenes, for a problem that is too large to draw."""

    form, state_size = "none", 1  # what one state adds to the page, as against a map's

    def __init__(self, subject: Subject, shapes: Shapes) -> None:
        self.subject, self.problem, self.shapes = subject, subject.problem, shapes
        self.scenes: list[int] = []
        self.more: Facts = {"legend": [], "notes": []}

    def stand(self, state: Any) -> Stand:
        return Stand()

    def mark(self, edge: int, before: Any, after: Any) -> int | None:
        """The shape that shows a move, where the line between its two points will not do."""
        return None

    def payload(self) -> Facts:
        return {"form": self.form, "scenes": self.scenes} | self.more


class MapStage(Stage):
    form = "map"

    def __init__(self, subject: Subject, shapes: Shapes) -> None:
        super().__init__(subject, shapes)
        slices, legend = maps.draw_slices(self.problem, subject.look, subject.marks, SIDE)
        self.numbers = {level: at for at, level in enumerate(slices)}
        self.scenes = [*map(shapes.number, slices.values())]
        legend += [TRAIL, MARKER, *(STAIRS if len(slices) > 1 else [])] if subject.paths else []
        self.more = {"legend": shapes.legend(legend), "notes": subject.marks.notes, "side": SIDE}
        self.more |= {"slices": list(slices), "first": self.numbers[subject.look.cell[0]]}

    def stand(self, state: Any) -> Stand:
        level, row, column = maps.cell_of(self.problem, state)
        return Stand(self.numbers[level], column * SIDE + SIDE // 2, row * SIDE + SIDE // 2)


class BoardStage(Stage):
    form = "boards"

    def __init__(self, subject: Subject, shapes: Shapes) -> None:
        super().__init__(subject, shapes)
        self.state_size = 4 + sum(map(len, subject.look.rows)) // 3
        self.boards: dict[Any, tuple[int, Any]] = {}
        self.stand(self.problem.start)
        goal = self.problem.goal_look()
        self.more |= {"goal": goal and shapes.number(boards.board_scene(goal, 160))}

    def stand(self, state: Any) -> Stand:
        if (key := (state, self.problem.state_name(state))) not in self.boards:
            self.boards[key] = len(self.scenes), (board := boards.board_of(self.problem, state))
            self.scenes.append(self.shapes.number(boards.board_scene(board)))
        return Stand(self.boards[key][0])

    def mark(self, edge: int, before: Any, after: Any) -> int:
        old, new = (boards.board_of(self.problem, each) for each in (before, after))
        return self.shapes.number(boards.moved_outline(old, new))

    def payload(self) -> Facts:
        legend = boards.board_legend(board for _, board in self.boards.values())
        return super().payload() | {"legend": self.shapes.legend(legend)}


class NetworkStage(Stage):
    form = "network"

    def __init__(self, subject: Subject, shapes: Shapes) -> None:
        super().__init__(subject, shapes)
        self.problem.require_ends()
        assert subject.paths is not None
        self.picture = picture = networks.draw_dag(subject.paths, None, subject.edits or {})
        self.scenes = [shapes.number(picture.scene)]
        legend = [*picture.legend, *([TRAIL, MARKER] if subject.paths else [])]
        self.more = {"legend": shapes.legend(legend), "notes": picture.notes}

    def stand(self, state: Any) -> Stand:
        assert self.picture.locate
        x, y, _ = self.picture.locate(state)
        return Stand(0, round(x), round(y))

    def mark(self, edge: int, before: Any, after: Any) -> int:
        return self.shapes.number(s.Lines([self.picture.runs[edge]], s.BLUE, 5))


class NetworkMapStage(Stage):
    form = "network map"

    def __init__(self, subject: Subject, shapes: Shapes) -> None:
        super().__init__(subject, shapes)
        assert subject.network_map
        self.map, picture = subject.network_map, subject.network_map.picture(subject.paths, None)
        self.scenes = [shapes.number(picture.scene)]
        legend = [*picture.legend, *([TRAIL, MARKER] if subject.paths else [])]
        self.more = {"legend": shapes.legend(legend), "notes": picture.notes}

    def stand(self, state: Any) -> Stand:
        x, y = self.map.point_of(state)
        return Stand(0, round(x, 1), round(y, 1))
