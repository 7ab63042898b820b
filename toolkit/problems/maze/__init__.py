"""Mazes: text in slices, micromouse files and MovingAI maps."""

import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Annotated, Any

import numpy as np

from toolkit.files.source import Source
from toolkit.model import Facts
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.kinds import LOOSELY
from toolkit.problems.maze import arrays, micromouse, movingai, text
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.legend import symbols_for
from toolkit.problems.maze.rules import Maze
from toolkit.problems.options import Goals, Option, Start, reading

ENDINGS = (".map", ".maze", ".scen")

Permeability = Annotated[
    int,
    Option(
        "Permeable cells that a maze path may enter; 0 by default.",
        "K",
        ("-k", "--permeability"),
        manifest=("permeability", "k", "budget"),
    ),
]
Legend = Annotated[
    str | Mapping[Any, str] | None,
    reading("A maze's own characters: X=wall,o=floor.", "MAP", implies_kind=True),
]


def recognises(source: Source, options: dict[str, Any]) -> float:
    if not source.is_text:
        return False
    if movingai.recognises(source) or micromouse.recognises(source):
        return True
    return LOOSELY if text.recognises(source) else False


def recognises_object(source: Any, options: dict[str, Any]) -> bool:
    return isinstance(source, list | tuple | np.ndarray)


def question_file(source: Source, max_states: int) -> list[Facts]:
    """A `.scen` file brings its own questions."""
    from toolkit.problems.maze.scenarios import solve_scenarios

    return solve_scenarios(source, max_states)


QUESTION_FILES = {".scen": question_file}


def read(
    source: Any,
    *,
    permeability: Permeability = 0,
    start: Start = None,
    goals: Goals = (),
    diagonal: Annotated[bool, Option("Give a flat maze 8-way moves.")] = False,
    legend: Legend = None,
) -> Maze:
    given, source = source, source if isinstance(source, Source) else Source("rows", b"")
    if not isinstance(permeability, Integral) or permeability < 0:
        raise source.error(f"`permeability=` is {permeability!r}. Give a whole number, 0 or more.")
    if source.suffix == ".scen":
        raise source.error("this file lists scenarios. Give it to `scenarios`, on its own.")
    is_map = given is source and legend is None and movingai.recognises(source)
    if given is not source:
        grid = arrays.read_marks(source, given).grid(
            {" ": Terrain.FLOOR} | symbols_for(legend), start is not None
        )
    elif is_map:
        grid = movingai.read_grid(source)
    elif legend is None and micromouse.recognises(source):
        grid = micromouse.read_grid(source)
    else:
        grid = text.read_grid(source, legend, start_given=start is not None)
    if start is not None:
        grid = replace(grid, start=locate(source, grid, start, "start"))
    if goals:
        cells = dict.fromkeys(locate(source, grid, goal, "goal") for goal in goals)
        grid = replace(grid, goals=list(cells))
    if diagonal:
        if len(grid.terrain) > 1:
            raise source.error(
                "`diagonal=True` needs a flat maze, and this has slices. Leave it out."
            )
        grid = replace(grid, diagonal=True)
    if not is_map and not grid.start:
        raise source.error("the maze has no start. Mark a cell S, or give `start='ROW,COLUMN'`.")
    if not is_map and not grid.goals:
        raise source.error("the maze has no goal. Mark a cell G, or give `goal='ROW,COLUMN'`.")
    return Maze(grid, int(permeability))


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
