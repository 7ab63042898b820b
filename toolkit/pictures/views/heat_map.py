"""A maze as a heat map: the share of all shortest paths through each cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.analysis.places import through_passed_places
from toolkit.errors import TooLargeError
from toolkit.model import Array, Path, Problem
from toolkit.model.looks import Cell, Fence, Spot, Terrain
from toolkit.pictures.rendering import icons
from toolkit.pictures.rendering import scene as s
from toolkit.type_names import AnyState, CellValue

GROUND = {
    Terrain.WALL: s.Key("wall", s.WALL),
    Terrain.FLOOR: s.Key("floor", s.FAINT),
    Terrain.PERMEABLE: s.Key("permeable wall", s.SKY),
    Terrain.WATER: s.Key("water", "#56b4e9"),
}
WALL_USED = s.Key("permeable wall used", "#1a9bf0")
FORCED = s.Key("on every path", s.HEAT[-1], icon=s.Scene(0, 0, [s.Dot(9, 9, 2.5, s.PAPER)]))
TRAP = s.Key("trap: coming here can lose the game", s.FAINT, icon=icons.trap(s.SWATCH))
REACHED = s.Key("reached from the start", s.HEAT[2])
TRAIL = s.Key("the path", None, icon=s.stroke_icon(s.BLUE, 3))
ENDS = {"S": "start", "G": "goal"}
HEAT = [*map(s.Key, s.HEAT_NAMES[:-1], s.HEAT), FORCED]
MOST_CELLS, MOST_ICONS = 4_200_000, 20_000
ROOM, GAP, CAPTION = 1100, 14, 18
ROOMY = 6  # pixels to a cell, below which it can show only its colour


@dataclass(frozen=True)
class SliceLayout:
    """Where the slices (floors) of a maze lie in a picture. Those that are all wall are left
    out.

    `side` is a cell's size in pixels, and `corners` has each slice's top left corner, by its
    index. A cell is (slice, row, column).
    """

    side: int
    corners: Mapping[int, s.Point]
    width: float
    height: float

    @classmethod
    def of(cls, terrain: Array, room: int = ROOM) -> "SliceLayout":
        """Arrange the slices in one row if they are narrow, or else in a roughly square grid,
        with cells sized so that the whole is about `room` pixels each way at most."""
        levels = np.flatnonzero(terrain.any(axis=(1, 2))).tolist()
        _, rows, columns = terrain.shape
        fit_in_a_row = len(levels) * columns <= 60
        across = len(levels) if fit_in_a_row else ceil(sqrt(len(levels) * rows / columns))
        across = min(across, len(levels))
        down = ceil(len(levels) / across)
        side = max(1, min(32, room // (across * columns), room // (down * rows)))
        caption = CAPTION if len(terrain) > 1 else 0
        step_x = max(columns * side, 48 if caption else 0) + GAP
        step_y = rows * side + GAP + caption
        corners = {
            level: (index % across * step_x, index // across * step_y + caption)
            for index, level in enumerate(levels)
        }
        return cls(side, corners, across * step_x - GAP, down * step_y - GAP)

    def corner(self, cell: Cell) -> s.Point:
        left, top = self.corners[cell[0]]
        return left + cell[2] * self.side, top + cell[1] * self.side

    def centre(self, cell: Cell) -> s.Point:
        left, top = self.corner(cell)
        return left + self.side / 2, top + self.side / 2


def cell_of(problem: Problem, state: AnyState) -> Cell:
    look = problem.look(state)
    assert isinstance(look, Spot)
    return look.cell


def cell_named(columns: tuple[CellValue, ...]) -> Cell:
    """Return the cell that a table's slice, row and column name. Those count from 1, and the
    table of a level's text has no slice."""
    level, row, column = (1, *columns)[-3:]
    return level - 1, row - 1, column - 1


def crossings(paths: Paths | None) -> dict[Cell, int]:
    """Return how many of the paths cross each cell, whether they stop on it or pass over it."""
    if not paths:
        return {}
    stopping = {cell_of(paths.problem, state): count for state, count in paths.through_places}
    passing: dict[Any, int] = through_passed_places(paths.problem, paths.counted)
    return stopping | passing


def heat_keys(crossed: Mapping[Cell, int], total: int) -> dict[Cell, s.Key]:
    """Return each cell's legend entry, by the share of the `total` paths that cross it."""
    return {cell: HEAT[s.heat_level(count, total)] for cell, count in crossed.items()}


def trail_of(path: Path) -> list[list[Cell]]:
    """Return a path's cells as unbroken runs. A jump, or a change of slice, begins a new one."""
    problem, states = path.problem, path.replayed_states()
    runs = [[cell_of(problem, states[0])]]
    for before, move, after in zip(states, path.moves, states[1:], strict=False):
        for cell in (*problem.passes(before, move), cell_of(problem, after)):
            if is_beside(runs[-1][-1], cell):
                runs[-1].append(cell)
            else:
                runs.append([cell])
    return runs


def is_beside(one: Cell, other: Cell) -> bool:
    """Return whether two cells are in one slice and at most a king's move apart."""
    return one[0] == other[0] and abs(one[1] - other[1]) <= 1 and abs(one[2] - other[2]) <= 1


class Annotations(NamedTuple):
    """What to draw on top of a maze. `shading` gives cells a colour, as an entry of the legend,
    and `ramp` has all the entries that it may use, in order."""

    shading: Mapping[Cell, s.Key]
    ramp: list[s.Key]
    traps: list[Cell]
    notes: list[str]
    starts: Sequence[Cell] = ()  # in place of the problem's own ends


def draw_map(
    problem: Problem, spot: Spot, marks: Annotations, trail: list[list[Cell]], room: int = ROOM
) -> s.Picture:
    """Draw all the slices (floors) of a maze side by side. `trail` is a path to draw over them,
    as unbroken runs of cells."""
    panels = SliceLayout.of(spot.terrain, room)
    slices, legend = draw_slices(problem, spot, marks, panels.side)
    shapes: list[s.Shape] = []
    for level, (left, top) in panels.corners.items():
        shapes.append(slices[level].at(left, top))
        if len(spot.terrain) > 1:
            shapes.append(s.Text(left, top - 9, f"slice {level + 1}", 11, s.WALL, centred=False))
    runs = [[*map(panels.centre, run)] for run in trail]
    shapes += [
        s.Lines([run * 2 if len(run) == 1 else run for run in runs], colour, width)
        for colour, width in ((s.PAPER, 5), (s.BLUE, 3))  # a blue line with a white rim
        if trail
    ]
    return s.Picture(
        s.Scene(panels.width, panels.height, shapes),
        legend + ([TRAIL] if trail else []),
        locate=lambda state: (*panels.centre(cell := cell_of(problem, state)), cell[0]),
        notes=marks.notes,
    )


def draw_slices(
    problem: Problem, spot: Spot, marks: Annotations, side: int, draws_ends: bool = True
) -> tuple[dict[int, s.Scene], list[s.Key]]:
    """Draw each slice (floor) of a maze that is not all wall, with cells of `side` pixels.
    Return the scenes by the slice's index, and the legend.

    `spot` has the maze's terrain and its start. A scene is a grid of coloured cells, with thin
    walls, icons and the badges of the start and the goals on top.
    """
    require_drawable(spot)
    # `numbers` holds each cell's colour, as an index into the legend entries `keys`.
    (grounds, numbers), (_, rows, columns) = _ground_keys(spot), spot.terrain.shape
    keys = [*grounds, *marks.ramp, WALL_USED]
    shows_detail = side >= ROOMY and len(marks.shading) <= 2 * MOST_ICONS
    number_of = {key.label: number for number, key in enumerate(keys)}
    overlays: dict[int, list[s.Shape]] = {
        level: [] for level in np.flatnonzero(spot.terrain.any(axis=(1, 2))).tolist()
    }
    # Shade the cells: plain floor entirely, and other ground by a smaller square if there is room.
    for cell, key in marks.shading.items():
        x, y = (cell[2] + 0.5) * side, (cell[1] + 0.5) * side
        if numbers[cell] == Terrain.FLOOR or not shows_detail:
            numbers[cell] = number_of[key.label]
        else:  # the ground stays in sight as a frame
            overlays[cell[0]].append(
                s.Box(x - side * 0.3, y - side * 0.3, side * 0.6, side * 0.6, key.fill)
            )
        if spot.terrain[cell] == Terrain.PERMEABLE and marks.ramp is HEAT:
            numbers[cell] = number_of[WALL_USED.label]
        if key is FORCED and shows_detail:
            overlays[cell[0]].append(s.Dot(x, y, side / 8, s.PAPER))
    used = {*np.unique(numbers).tolist(), *(number_of[key.label] for key in marks.shading.values())}
    # Add the icons of special cells and traps, and then the badges S and G.
    marker_icons, legend = _marker_icons(spot, side)
    ends = {**dict.fromkeys(spot.goals, "G"), spot.cell: "S"} if problem.has_ends else {}
    ends = dict.fromkeys(marks.starts, "S") or ends
    for cell, icon in (
        *marker_icons,
        *((cell, icons.trap(side)) for cell in marks.traps[:MOST_ICONS]),
    ):
        overlays[cell[0]].append(icon.at(cell[2] * side, cell[1] * side))
    if draws_ends:
        for cell, letter in ends.items():
            radius = max(
                7, side * (0.3 if cell in marks.traps else 0.4), side * max(rows, columns) / 110
            )
            overlays[cell[0]] += end_badge(
                letter, (cell[2] + 0.5) * side, (cell[1] + 0.5) * side, radius
            )
    # Put each slice together.
    palette = [key.fill or s.PAPER for key in keys]
    scenes = {}
    for level, shapes in overlays.items():
        fences = [] if spot.fences is None else [_fences(spot.fences[level], side)]
        scenes[level] = s.Scene(
            columns * side,
            rows * side,
            [s.Cells(0, 0, side, numbers[level], palette), *fences, *shapes],
        )
    # The legend has the colours in use, once for each label, and then the icons.
    legend += [TRAP] if marks.traps else []
    legend += (
        []
        if spot.fences is None
        else [s.Key("wall between cells", None, icon=s.stroke_icon(s.INK, 3))]
    )
    legend += [
        s.Key(ENDS[end], None, icon=s.Scene(0, 0, end_badge(end, 9, 9, 8)))
        for end in ENDS
        if end in ends.values()
    ]
    return scenes, [
        *{keys[number].label: keys[number] for number in sorted(used)}.values(),
        *legend,
    ]


def require_drawable(spot: Spot) -> None:
    if spot.terrain.size > MOST_CELLS:
        raise TooLargeError(f"a picture holds {MOST_CELLS:,} cells. Use `chokepoints` for a table.")


def end_badge(letter: str, x: float, y: float, radius: float) -> list[s.Shape]:
    return [s.Dot(x, y, radius, s.INK), s.Text(x, y, letter, radius * 1.3, s.PAPER)]


def _ground_keys(spot: Spot) -> tuple[list[s.Key], Array]:
    """Return a legend entry for each kind of ground, and each cell's index in that list. The
    plain terrains come first, and then special ground such as ice, which overrides them."""
    keys, numbers = list(GROUND.values()), spot.terrain.astype(np.uint16)
    if spot.markers:
        tints = [
            s.Key(marker.label, icons.ground_colour(marker))
            if marker and marker.shape.is_ground
            else None
            for marker in spot.markers.kinds
        ]
        keys += dict.fromkeys(filter(None, tints))
        tinted = np.array([keys.index(tint) if tint else 0 for tint in tints])[spot.markers.numbers]
        numbers = np.where(tinted, tinted, numbers)
    return keys, numbers


def _marker_icons(spot: Spot, side: int) -> tuple[list[tuple[Cell, s.Scene]], list[s.Key]]:
    """Return the icon on each special cell, such as a key that is still there, and their legend."""
    shapes: list[tuple[Cell, s.Scene]] = []
    legend = []
    taken = set(spot.taken)
    if spot.markers:
        for number, marker in enumerate(spot.markers.kinds):
            if marker and (icon := icons.icon(marker, max(side, ROOMY))).shapes:
                cells = np.argwhere(spot.markers.numbers == number)[:MOST_ICONS].tolist()
                shapes += ((tuple(cell), icon) for cell in cells if tuple(cell) not in taken)
                if not marker.shape.is_ground:
                    legend.append(s.Key(marker.label, s.FAINT, icon=icons.icon(marker, s.SWATCH)))
    return shapes, sorted(legend, key=lambda key: key.label)


def _fences(fences: Array, side: int) -> s.Scene:
    """Draw a slice's border and its thin walls. `fences` has bit flags for each cell, which say
    whether it has a wall to the east and to the south."""
    height, width = (cells * side for cells in fences.shape)
    runs = [[(0, 0), (width, 0), (width, height), (0, height), (0, 0)]]
    for fence, (back_x, back_y) in ((Fence.EAST, (0, side)), (Fence.SOUTH, (side, 0))):
        for y, x in ((np.argwhere(fences & fence) + 1) * side).tolist():
            runs.append([(x - back_x, y - back_y), (x, y)])
    return s.Scene(width, height, [s.Lines(runs, s.INK, max(1, side / 8))])
