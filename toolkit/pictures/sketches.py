"""Pictures made of characters, for a terminal."""

from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

import numpy as np

from toolkit.model import Array, Path, Problem
from toolkit.model.looks import Board, Cell, Characters, Fence, Spot, Terrain
from toolkit.type_names import AnyState

POSTS = " ╵╷│╴┘┐┤╶└┌├─┴┬┼"  # by their arms: 1 is up, 2 down, 4 left and 8 right


class Sketch(NamedTuple):
    lines: list[str]
    legend: str
    colours: dict[str, str]  # by character


class Bar(NamedTuple):
    label: str
    value: int
    share: float  # of the longest bar


def binned(counts: Sequence[int], most: int, origin: int = 0) -> list[Bar]:
    """Sum counts by distance into at most `most` bars. `counts[i]` is for the distance `origin +
    i`, so [1, 2, 3, 4] in two bars gives "0-1" with 3 and "2-3" with 7."""
    span = max(1, ceil(len(counts) / most))
    sums = {first: sum(counts[first : first + span]) for first in range(0, len(counts), span)}
    bars = []
    for first, total in sums.items():
        last = min(first + span, len(counts)) - 1
        label = f"{origin + first}" + (f"-{origin + last}" if first != last else "")
        bars.append(Bar(label, total, total / max(1, *sums.values())))
    return bars


def side_by_side(panels: list[list[str]], width: int) -> list[str]:
    """Return the lines of some panels of text, in as few rows as fit the width."""
    step = max(len(line) for panel in panels for line in panel) + 3
    across = max(1, (width + 3) // step)
    lines = []
    for first in range(0, len(panels), across):
        for parts in zip_longest(*panels[first : first + across], fillvalue=""):
            lines.append("".join(part.ljust(step) for part in parts).rstrip())
        lines.append("")
    return lines[:-1]


def step_captions(moves: Sequence[str]) -> list[str]:
    return ["start", *(f"{step}. {move}" for step, move in enumerate(moves, 1))]


def state_lines(problem: Problem, state: AnyState) -> list[str]:
    """Return a state as text: the rows of its board, or its name if it has no board."""
    look = problem.look(state)
    if not isinstance(look, Board):
        return [problem.state_name(state)]
    width = max(len(square.text) for row in look.rows for square in row)
    return [" ".join((square.text or ".").rjust(width) for square in row) for row in look.rows]


def map_sketch(path: Path, width: int, height: int) -> Sketch | None:
    """Draw a path on its maze, with a panel for each slice (floor) that it visits. Return None
    if the problem is no maze, or the drawing exceeds `width` by `height` characters."""
    spot = path.problem.look(path.problem.start)
    if (
        not isinstance(spot, Spot)
        or spot.terrain.shape[1] > height
        or spot.terrain.shape[2] > width
    ):
        return None
    cells: list[Cell] = [path.problem.look(state)[0] for state in path.replayed_states()]  # type: ignore[misc]
    panels = []
    characters = spot.characters
    for level in sorted({cell[0] for cell in cells}):
        # Later marks cover earlier ones: terrain, special ground, path, items, goals, start.
        marks = np.array(characters)[spot.terrain[level]]
        _draw_markers(marks, spot, level, on_the_ground=True)
        for cell in (cell for cell in cells if cell[0] == level):
            marks[cell[1:]] = (
                characters.through_wall
                if spot.terrain[cell] == Terrain.PERMEABLE
                else characters.path
            )
        _draw_markers(marks, spot, level, on_the_ground=False)
        for letter, ends in ((characters.goal, spot.goals), (characters.start, [spot.cell])):
            for cell in (cell for cell in ends if cell[0] == level):
                marks[cell[1:]] = letter
        rows = ["".join(row) for row in marks]
        if spot.fences is not None:
            rows = _with_thin_walls(rows, spot.fences[level], characters)
        panels.append(([f"slice {level + 1}"] if len(spot.terrain) > 1 else []) + rows)
    lines = side_by_side(panels, width)
    if len(lines) > height or max(map(len, lines)) > width:
        return None
    legend = [f"{characters.path} path"]
    if (spot.terrain == Terrain.PERMEABLE).any():
        legend.append(f"{characters.through_wall} permeable wall used")
    markers = [marker for marker in spot.markers.kinds if marker] if spot.markers else []
    legend += dict.fromkeys(f"{m.symbol} {m.label}" for m in markers if not m.symbol.isdigit())
    colours = {characters.start: "green", characters.goal: "green", characters.path: "yellow"}
    return Sketch(lines, ", ".join(legend), colours | {characters.through_wall: "cyan"})


def _draw_markers(marks: Array, spot: Spot, level: int, on_the_ground: bool) -> None:
    """Write the symbols of a slice's special cells into `marks`: those of the ground, such as
    ice, or else those that stand on it. The path is drawn between the two."""
    if spot.markers:
        for number, marker in enumerate(spot.markers.kinds):
            if marker and marker.shape.is_ground == on_the_ground:
                marks[spot.markers.numbers[level] == number] = marker.symbol


def _with_thin_walls(rows: list[str], fences: Array, characters: Characters) -> list[str]:
    """Return some rows with thin walls between their cells, in box-drawing characters if the maze's
    own walls were."""
    is_box = "\u2500" <= characters.wall <= "\u257f"
    horizontal, vertical = ("─", "│") if is_box else ("-", "|")
    # beside[y, x] and above[y, x] say whether a wall is left of, or above, the cell (y, x).
    beside = np.pad(fences & Fence.EAST > 0, ((0, 0), (1, 0)), constant_values=True)
    above = np.pad(fences & Fence.SOUTH > 0, ((1, 0), (0, 0)), constant_values=True)
    ups, lefts = np.pad(beside, ((1, 1), (0, 0))), np.pad(above, ((0, 0), (1, 1)))
    # For each corner between cells, the walls that meet there, as an index into POSTS.
    arms = ups[:-1] + 2 * ups[1:] + 4 * lefts[:, :-1] + 8 * lefts[:, 1:]
    # Cells go at odd rows and columns, corners at even ones, and walls in between.
    marks = np.full((2 * len(rows) + 1, 2 * len(rows[0]) + 1), " ")
    marks[::2, ::2] = np.array(list(POSTS))[arms] if is_box else "+"
    marks[::2, 1::2][above] = horizontal
    marks[1::2, ::2][beside] = vertical
    marks[1::2, 1::2] = [list(row.replace(characters.floor, " ")) for row in rows]
    return ["".join(line) for line in marks]
