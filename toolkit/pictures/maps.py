"""A maze as a heat map: the share of all shortest paths through each cell."""

from math import ceil, sqrt
from typing import Any

import numpy as np

from toolkit.analysis.paths import ShortestPaths
from toolkit.errors import TooLargeError
from toolkit.model import Array, Problem
from toolkit.model.looks import Cell, Fence, Spot, Terrain
from toolkit.pictures import scene as s

GROUND = {
    Terrain.WALL: s.Key("wall", s.WALL),
    Terrain.FLOOR: s.Key("floor", s.FAINT),
    Terrain.PERMEABLE: s.Key("permeable wall", s.SKY),
    Terrain.WATER: s.Key("water", "#56b4e9"),
}
KEYS = [
    *GROUND.values(),
    *map(s.Key, s.HEAT_NAMES, s.HEAT),
    s.Key("permeable wall used", "#1a9bf0"),
]
PALETTE = [key.fill or s.PAPER for key in KEYS]
MOST_CELLS = 4_200_000
GAP, CAPTION = 14, 18


def draw_map(problem: Problem[Any], spot: Spot, paths: ShortestPaths | None) -> s.Picture:
    terrain = spot.terrain
    if terrain.size > MOST_CELLS:
        raise TooLargeError(f"a picture holds {MOST_CELLS:,} cells. Use `chokepoints` for a table.")
    levels = np.flatnonzero(terrain.any(axis=(1, 2))).tolist()  # solid slices are left out
    _, rows, columns = terrain.shape
    across = (
        len(levels) if len(levels) * columns <= 60 else ceil(sqrt(len(levels) * rows / columns))
    )
    across = min(across, len(levels))
    side = max(1, min(32, 1100 // (across * columns), 1100 // (ceil(len(levels) / across) * rows)))
    caption = CAPTION * (len(terrain) > 1)
    step_x = max(columns * side, 48 * bool(caption)) + GAP
    step_y = rows * side + GAP + caption
    corners = {
        level: (at % across * step_x, at // across * step_y + caption)
        for at, level in enumerate(levels)
    }

    def centre(cell: Cell) -> s.Point:
        left, top = corners[cell[0]]
        return left + (cell[2] + 0.5) * side, top + (cell[1] + 0.5) * side

    def cell_of(state: Any) -> Cell:
        look = problem.look(state)
        assert isinstance(look, Spot)
        return look.cell

    colours, marks, roomy = terrain.copy(), list[s.Shape](), side >= 6
    used_keys: set[int] = set()
    for state, through in paths.through_places if paths else ():
        assert paths
        cell = cell_of(state)
        colours[cell] = len(GROUND) + s.heat(through, paths.count)
        used_keys.add(int(colours[cell]))
        x, y = centre(cell)
        if terrain[cell] == Terrain.PERMEABLE:
            inner = s.Box(x - side / 4, y - side / 4, side / 2, side / 2, PALETTE[colours[cell]])
            colours[cell] = len(PALETTE) - 1
            marks += [inner] * roomy
        if through == paths.count and roomy:
            marks.append(s.Dot(x, y, side / 8, s.PAPER))
    ends = [(spot.cell, "S")] * problem.has_ends + [(goal, "G") for goal in spot.goals]
    for cell, letter in ends:
        radius = max(7, side * 0.4)
        marks += [
            s.Dot(*centre(cell), radius, s.INK),
            s.Text(*centre(cell), letter, radius * 1.3, s.PAPER),
        ]
    shapes: list[s.Shape] = []
    for level, (left, top) in corners.items():
        shapes.append(s.Cells(left, top, side, colours[level], PALETTE))
        if spot.fences is not None:
            shapes.append(_fences(spot.fences[level], side).at(left, top))
        if caption:
            shapes.append(s.Text(left, top - 9, f"slice {level + 1}", 11, s.WALL, centred=False))
    height = ceil(len(levels) / across) * step_y - GAP
    return s.Picture(
        s.Scene(across * step_x - GAP, height, shapes + marks),
        [KEYS[number] for number in sorted(used_keys | set(np.unique(colours).tolist()))],
        lambda state: (*centre(cell_of(state)), cell_of(state)[0]),
        "Shading: the share of all shortest paths that cross each cell." if paths else "",
    )


def _fences(fences: Array, side: int) -> s.Scene:
    height, width = (cells * side for cells in fences.shape)
    runs = [[(0, 0), (width, 0), (width, height), (0, height), (0, 0)]]
    for fence, (back_x, back_y) in ((Fence.EAST, (0, side)), (Fence.SOUTH, (side, 0))):
        for y, x in ((np.argwhere(fences & fence) + 1) * side).tolist():
            runs.append([(x - back_x, y - back_y), (x, y)])
    return s.Scene(width, height, [s.Lines(runs, s.INK, max(1, side / 8))])
