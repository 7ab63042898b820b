"""The distinct solutions: side by side on a map, or each as a row of boards."""

from itertools import islice
from math import ceil, sqrt

from toolkit.analysis.paths import DistinctPaths
from toolkit.model.looks import Spot
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import ROOM, in_rows
from toolkit.pictures.views import boards, heat_map
from toolkit.wording import counted, readable

MOST_MAPS, MOST_DEEP_MAPS = 24, 4
MOST_CELLS, MOST_BOARDS = 500_000, 500
GAP = 24
SMALLEST_SIDE = 8  # of a cell, unless the map would then not fit


def draw_solutions(paths: DistinctPaths, view: str | None) -> s.Picture:
    """Draw the first distinct solutions, as many as fit, each in a panel: as a route on the
    maze, as a route on one board (the view "map"), or as a board for each move."""
    problem = paths.problem
    look = problem.look(problem.start)
    if isinstance(look, Spot) and view != "boards":
        is_deep = len(look.terrain) > 3  # so that its slices fill the width
        most = min(MOST_DEEP_MAPS if is_deep else MOST_MAPS, MOST_CELLS // look.terrain.size)
        shown = [*islice(paths, max(2, most))]
        across = 1 if is_deep else ceil(sqrt(len(shown)))
        room = max(ROOM // across - GAP, SMALLEST_SIDE * max(look.terrain.shape))
        plain = heat_map.Annotations(shading={}, ramp=[], traps=[], notes=[])
        panels = [
            heat_map.draw_map(problem, look, plain, heat_map.trail_of(path), min(room, ROOM))
            for path in shown
        ]
    elif view == "map":
        shown = [*islice(paths, MOST_MAPS)]
        panels = [
            boards.draw_route(paths, path, size=ROOM // 3 - GAP, has_shares=False) for path in shown
        ]
    else:
        shown = [*islice(paths, max(2, MOST_BOARDS // len(paths[0])))]
        panels = [boards.draw_boards(problem, path) for path in shown]
    captions = [
        f"Solution {number}, for {counted(paths.count_equivalent_paths(path), 'path')}"
        for number, path in enumerate(shown, 1)
    ]
    notes = [*dict.fromkeys(note for panel in panels for note in panel.notes)]
    if len(shown) < paths.count:
        notes.append(f"The first {len(shown)} of {readable(paths.count)}. A page has them all.")
    legend = {key.label: key for panel in panels for key in panel.legend}
    scene = in_rows([*zip(captions, (panel.scene for panel in panels), strict=True)], GAP, 13)
    return s.Picture(scene, [*legend.values()], notes=notes)
