"""A maze as a heat map: the share of all shortest paths through each cell."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any

import numpy as np

from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Problem
from toolkit.model.looks import Cell, Fence, Spot, Terrain
from toolkit.pictures import icons
from toolkit.pictures import scene as s

GROUND = {
    Terrain.WALL: s.Key("wall", s.WALL),
    Terrain.FLOOR: s.Key("floor", s.FAINT),
    Terrain.PERMEABLE: s.Key("permeable wall", s.SKY),
    Terrain.WATER: s.Key("water", "#56b4e9"),
}
WALL_USED = s.Key("permeable wall used", "#1a9bf0")
FORCED = s.Key("on every path", s.HEAT[-1], icon=s.Scene(0, 0, [s.Dot(9, 9, 2.5, s.PAPER)]))
TRAP = s.Key("trap: coming here can lose the game", s.FAINT, icon=icons.trap(s.SWATCH))
HEAT = [*map(s.Key, s.HEAT_NAMES[:-1], s.HEAT), FORCED]
MOST_CELLS, MOST_ICONS = 4_200_000, 20_000
GAP, CAPTION = 14, 18
ROOMY = 6  # pixels to a cell, below which it can show only its colour


@dataclass(frozen=True)
class Panels:
    """Where the slices lie. Solid ones are left out."""

    side: int
    corners: Mapping[int, s.Point]
    width: float
    height: float

    @classmethod
    def of(cls, terrain: Array) -> "Panels":
        levels = np.flatnonzero(terrain.any(axis=(1, 2))).tolist()
        _, rows, columns = terrain.shape
        fit_in_a_row = len(levels) * columns <= 60
        across = len(levels) if fit_in_a_row else ceil(sqrt(len(levels) * rows / columns))
        across = min(across, len(levels))
        down = ceil(len(levels) / across)
        side = max(1, min(32, 1100 // (across * columns), 1100 // (down * rows)))
        caption = CAPTION if len(terrain) > 1 else 0
        step_x, step_y = (
            max(columns * side, 48 if caption else 0) + GAP,
            rows * side + GAP + caption,
        )
        corners = {
            level: (at % across * step_x, at // across * step_y + caption)
            for at, level in enumerate(levels)
        }
        return cls(side, corners, across * step_x - GAP, down * step_y - GAP)

    def corner(self, cell: Cell) -> s.Point:
        left, top = self.corners[cell[0]]
        return left + cell[2] * self.side, top + cell[1] * self.side

    def centre(self, cell: Cell) -> s.Point:
        left, top = self.corner(cell)
        return left + self.side / 2, top + self.side / 2


def cell_of(problem: Problem[Any], state: Any) -> Cell:
    look = problem.look(state)
    assert isinstance(look, Spot)
    return look.cell


def shares(paths: Paths | None) -> dict[Cell, s.Key]:
    if not paths:
        return {}
    places = paths.through_places
    return {
        cell_of(paths.problem, at): HEAT[s.heat(through, paths.count)] for at, through in places
    }


def draw_map(
    problem: Problem[Any],
    spot: Spot,
    shading: Mapping[Cell, s.Key],
    ramp: list[s.Key],
    traps: list[Cell],
    note: str,
) -> s.Picture:
    """`ramp` has all the keys that `shading` may use, in order."""
    if spot.terrain.size > MOST_CELLS:
        raise TooLargeError(f"a picture holds {MOST_CELLS:,} cells. Use `chokepoints` for a table.")
    panels, (grounds, numbers) = Panels.of(spot.terrain), _grounds(spot)
    keys, side = [*grounds, *ramp, WALL_USED], panels.side
    number_of = {key.label: number for number, key in enumerate(keys)}
    marks: list[s.Shape] = []
    for cell, key in shading.items():
        x, y = panels.centre(cell)
        if numbers[cell] == Terrain.FLOOR or side < ROOMY:
            numbers[cell] = number_of[key.label]
        else:  # the ground stays in sight as a frame
            marks.append(s.Box(x - side * 0.3, y - side * 0.3, side * 0.6, side * 0.6, key.fill))
        if spot.terrain[cell] == Terrain.PERMEABLE and ramp is HEAT:
            numbers[cell] = number_of[WALL_USED.label]
        if key is FORCED and side >= ROOMY:
            marks.append(s.Dot(x, y, side / 8, s.PAPER))
    used = {*np.unique(numbers).tolist(), *(number_of[key.label] for key in shading.values())}
    things, legend = _things(spot, panels)
    marks += [*things, *(icons.trap(side).at(*panels.corner(cell)) for cell in traps)]
    ends = {**dict.fromkeys(spot.goals, "G"), **({spot.cell: "S"} if problem.has_ends else {})}
    for cell, letter in ends.items():
        radius = max(7, side * (0.3 if cell in traps else 0.4))
        marks.append(s.Dot(*panels.centre(cell), radius, s.INK))
        marks.append(s.Text(*panels.centre(cell), letter, radius * 1.3, s.PAPER))
    shapes: list[s.Shape] = []
    for level, (left, top) in panels.corners.items():
        shapes.append(s.Cells(left, top, side, numbers[level], [k.fill or s.PAPER for k in keys]))
        if spot.fences is not None:
            shapes.append(_fences(spot.fences[level], side).at(left, top))
        if len(spot.terrain) > 1:
            shapes.append(s.Text(left, top - 9, f"slice {level + 1}", 11, s.WALL, centred=False))
    shown = {keys[number].label: keys[number] for number in sorted(used)}
    return s.Picture(
        s.Scene(panels.width, panels.height, shapes + marks),
        [*shown.values(), *legend, *([TRAP] if traps else [])],
        lambda state: (*panels.centre(cell := cell_of(problem, state)), cell[0]),
        note,
    )


def _grounds(spot: Spot) -> tuple[list[s.Key], Array]:
    """The kinds of ground, and which of them each cell is."""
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


def _things(spot: Spot, panels: Panels) -> tuple[list[s.Shape], list[s.Key]]:
    shapes: list[s.Shape] = []
    legend = []
    for number, marker in enumerate(spot.markers.kinds) if spot.markers else ():
        if (
            spot.markers
            and marker
            and (figure := icons.icon(marker, max(panels.side, ROOMY))).shapes
        ):
            cells = np.argwhere(spot.markers.numbers == number)[:MOST_ICONS].tolist()
            shapes += (figure.at(*panels.corner(cell)) for cell in cells)
            if not marker.shape.is_ground:
                legend.append(s.Key(marker.label, s.FAINT, icon=icons.icon(marker, s.SWATCH)))
    return shapes, sorted(legend, key=lambda key: key.label)


def _fences(fences: Array, side: int) -> s.Scene:
    height, width = (cells * side for cells in fences.shape)
    runs = [[(0, 0), (width, 0), (width, height), (0, height), (0, 0)]]
    for fence, (back_x, back_y) in ((Fence.EAST, (0, side)), (Fence.SOUTH, (side, 0))):
        for y, x in ((np.argwhere(fences & fence) + 1) * side).tolist():
            runs.append([(x - back_x, y - back_y), (x, y)])
    return s.Scene(width, height, [s.Lines(runs, s.INK, max(1, side / 8))])
