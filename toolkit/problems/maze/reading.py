"""From any form of maze to its rules."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from toolkit.files.source import Source
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze import micromouse, movingai, text
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.marks import Marked
from toolkit.problems.maze.rules import Maze
from toolkit.problems.maze.settings import Settings, settle


def read_maze(given: Any, options: dict[str, Any]) -> Maze:
    is_file = isinstance(given, Source)
    source, how = settle(given if is_file else Source("rows", b""), options)
    if source.suffix == ".scen":
        raise source.error("this file lists scenarios. Give it to `scenarios`, on its own.")
    has_own_marks = is_file and source.is_text and not how.legend and not how.cell_costs
    is_map, assumed = has_own_marks and movingai.recognises(source), {}
    if is_map:
        grid = movingai.read_grid(source)
    elif has_own_marks and micromouse.recognises(source):
        grid = micromouse.read_grid(source)
    else:
        marked = _marks(source, None if is_file else given, how)
        grid, assumed = marked.grid(start_given=how.start is not None), marked.assumed
    grid = _with_options(source, grid, how)
    if not grid.start and not (is_map and not how.turn_cost):
        raise source.error("the maze has no start. Mark a cell S, or give `start='ROW,COLUMN'`.")
    if grid.tiling or how.turn_cost:
        from toolkit.problems.maze.game import Game

        maze: Maze = Game(grid, how.permeability, how.turn_cost, how.facing)
    else:
        maze = Maze(grid, how.permeability)
    if not (maze.has_ends or is_map):
        raise source.error("the maze has no goal. Mark a cell G, or give `goal='ROW,COLUMN'`.")
    maze.read_as = assumed
    return maze


def _marks(source: Source, rows: Any, how: Settings) -> Marked:
    """Each reader but that of text is imported when it is needed."""
    if how.cell_costs and how.legend:
        raise source.error("with `cell_costs=True` every cell is a number. Drop the legend.")
    for option in ("decimal", "separator", "sheet") if not how.cell_costs else ():
        if getattr(how, option) is not None:
            raise source.error(f"`{option}=` applies to a maze only with `cell_costs=True`.")
    if how.cell_size is not None and not source.is_picture:
        raise source.error("`cell_size=` applies only to a picture. Leave it out.")
    if rows is not None:
        from toolkit.problems.maze import arrays

        return arrays.read_marks(source, rows, how.legend, how.cell_costs)
    if source.is_picture:
        from toolkit.problems.maze import images

        return images.read_marks(source, how.legend, how.cell_size)
    if how.cell_costs:
        from toolkit.problems.maze import costs

        return costs.read_marks(source, how.decimal, how.separator, how.sheet)
    if text.may_be_from_tiled(source):
        from toolkit.problems.maze import tiled

        if source.suffix in (".tmx", ".tmj") or tiled.is_map(source):
            return tiled.read_map(source, how.legend)
        if tiled.is_csv(source, has_legend=True):
            return tiled.read_csv(source, how.legend)
    return text.read_marks(source, how.legend, how.may_have_title)


def _with_options(source: Source, grid: Grid, how: Settings) -> Grid:
    if how.start is not None:
        grid = replace(grid, start=locate(source, grid, how.start, "start"))
    if how.goals:
        cells = dict.fromkeys(locate(source, grid, goal, "goal") for goal in how.goals)
        grid = replace(grid, goals=list(cells))
    if how.diagonal and len(grid.terrain) > 1:
        raise source.error("`diagonal=True` needs a flat maze, and this has slices. Leave it out.")
    return replace(grid, diagonal=True) if how.diagonal else grid


def locate(source: Source, grid: Grid, name: Any, option: str) -> Cell:
    """The cell that the user names, counting from 1."""
    written = ",".join(map(str, name)) if isinstance(name, tuple | list | np.ndarray) else str(name)
    parts = re.split(r"[,;\s]+", written.strip("()[] "))
    given = f"`{option}={written!r}`"
    flat = len(grid.terrain) == 1
    if flat and len(parts) == 2:
        parts.insert(0, "1")
    if len(parts) != 3 or not all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts):
        form = "ROW,COLUMN" if flat else "SLICE,ROW,COLUMN"
        raise source.error(f"{given} is not a cell. Write {form}, counted from 1.")
    cell = int(parts[0]) - 1, int(parts[1]) - 1, int(parts[2]) - 1
    if not grid.holds(cell):
        corners = [grid.cell_name(corner) for corner in ((0, 0, 0), grid.last_cell)]
        raise source.error(f"{given} is outside the maze. Cells run from {' to '.join(corners)}.")
    if grid.terrain[cell] == Terrain.WALL:
        raise source.error(f"{given} is inside a wall. Choose an open cell.")
    return cell
