"""Mazes: text in slices, micromouse files and MovingAI maps."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from toolkit.files.source import Source
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze import micromouse, movingai, text
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.rules import Maze

CellName = str | Sequence[int]


def recognises(source: Source, options: dict[str, Any]) -> bool:
    if not source.is_text or options.keys() & {"layout", "separator", "source_column"}:
        return False
    return "legend" in options or any(
        reader.recognises(source) for reader in (movingai, micromouse, text)
    )


def read(
    source: Source,
    *,
    permeability: int = 0,
    start: CellName | None = None,
    goal: CellName | None = None,
    legend: str | Mapping[str, str] | None = None,
    diagonal: bool = False,
) -> Maze:
    if not isinstance(permeability, Integral) or permeability < 0:
        raise source.error(f"the budget -k is {permeability!r}. Give a whole number, 0 or more.")
    is_map = legend is None and movingai.recognises(source)
    if is_map:
        grid = movingai.read_grid(source)
    elif legend is None and micromouse.recognises(source):
        grid = micromouse.read_grid(source)
    else:
        grid = text.read_grid(source, legend, start_given=start is not None)
    if start is not None:
        grid = replace(grid, start=locate(source, grid, start, "--from"))
    if goal is not None:
        grid = replace(grid, goals=[locate(source, grid, goal, "--to")])
    if diagonal:
        if len(grid.terrain) > 1:
            raise source.error("--diagonal needs a flat maze, and this has slices. Leave it out.")
        grid = replace(grid, diagonal=True)
    if not is_map and not grid.start:
        raise source.error("the maze has no start. Mark a cell S, or give --from ROW,COLUMN.")
    if not is_map and not grid.goals:
        raise source.error("the maze has no goal. Mark a cell G, or give --to ROW,COLUMN.")
    return Maze(grid, int(permeability))


def locate(source: Source, grid: Grid, name: CellName, flag: str) -> Cell:
    """The cell that the user names, counting from 1."""
    written = ",".join(map(str, name)) if isinstance(name, tuple | list) else str(name)
    parts = re.split(r"[,;\s]+", written.strip("()[] "))
    flat = len(grid.terrain) == 1
    if flat and len(parts) == 2:
        parts.insert(0, "1")
    if len(parts) != 3 or not all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts):
        form = "ROW,COLUMN" if flat else "SLICE,ROW,COLUMN"
        raise source.error(f"{flag} {written} is not a cell. Write {form}, counted from 1.")
    cell = int(parts[0]) - 1, int(parts[1]) - 1, int(parts[2]) - 1
    if not grid.holds(cell):
        corners = [grid.cell_name(corner) for corner in ((0, 0, 0), grid.last_cell)]
        raise source.error(
            f"{flag} {written} is outside the maze. Cells run from {' to '.join(corners)}."
        )
    if grid.terrain[cell] == Terrain.WALL:
        raise source.error(f"{flag} {written} is inside a wall. Choose an open cell.")
    return cell
