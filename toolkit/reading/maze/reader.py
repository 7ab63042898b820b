"""From any form of maze to its rules."""

from dataclasses import replace
from typing import Any

from toolkit.model.level_text import LevelText
from toolkit.model.looks import Cell
from toolkit.model.origin import Choices
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.rules import Maze
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.level_text import level_on_lines
from toolkit.reading.maze.formats import arrays, movingai, text, wall_diagrams
from toolkit.reading.maze.inferred_legend import with_inferred_legend
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.maze.options import MazeOptions, checked_options
from toolkit.reading.source import Source

MOST_CELLS_AS_TEXT = 10_000  # beyond which no one asks for levels like it


def read_maze(given: Any, options: dict[str, Any], needs_ends: bool) -> Maze:
    rows = None if isinstance(given, Source) else given
    source, how = checked_options(given if rows is None else Source("rows", b""), options)
    if source.suffix == ".scen":
        raise source.error("this file lists scenarios. Give it to `scenarios`, on its own.")
    finds_ends = needs_ends and how.start is None and not how.goals
    grid, marked = _grid(source, rows, how, finds_ends)
    if not grid.terrain.any():
        raise source.error("the maze is all wall. Say which mark is the floor, with `legend=`.")
    if grid.tiling or how.turn_cost:
        from toolkit.problems.maze.game import Game

        maze: Maze = Game(grid, how.permeability, how.turn_cost, how.facing)
    else:
        maze = Maze(grid, how.permeability)
    maze.record(marked.choices if marked else Choices())
    if rows is None:

        def write_with_walls(edited: Grid, walls: list[Cell], name: str) -> bytes:
            from toolkit.reading.maze.write_back import Writer

            writer = Writer(
                given, source, marked, lambda other: _grid(other, None, how, finds_ends)[0]
            )
            return writer.with_walls(edited, walls, name)

        maze.write_with_walls = write_with_walls
        if marked and not how.layers:
            maze.set_level_text(_level_text(given, source, marked))
    return maze


def _level_text(file: Source, cells: Source, marked: MarkedGrid) -> LevelText | None:
    """Return the rows of a flat maze that has one character for each cell, and None for others."""
    slices, height, width = marked.numbers.shape
    if (
        slices > 1
        or marked.fences is not None
        or not (file.is_text and marked.lines)
        or height * width > MOST_CELLS_AS_TEXT
    ):
        return None
    rows = range(marked.lines[0] - 1, marked.lines[-1])
    own = cells.text.split("\n")[rows.start : rows.stop]
    if own != file.text.split("\n")[rows.start : rows.stop] or [*map(len, own)] != [width] * height:
        return None

    def marks(role: Role) -> str:
        present = [name for name in marked.names if marked.symbols[name] == Tile(role)]
        return "".join(present) or {Role.WALL: "#", Role.FLOOR: "."}[role]

    # Any blank in it is floor, and none lies outside the level.
    return level_on_lines(file, rows, marks(Role.WALL), marks(Role.FLOOR) + " ")


def _grid(
    source: Source, rows: Any, how: MazeOptions, finds_ends: bool
) -> tuple[Grid, MarkedGrid | None]:
    if how.layers and not (rows is None and source.is_text and _is_tiled_map(source)):
        raise source.error("`layers=` applies only to a Tiled map. Leave it out.")
    has_own_marks = rows is None and source.is_text and not how.legend and not how.cell_costs
    if has_own_marks and movingai.recognises(source):
        return _with_options(source, movingai.read_grid(source), how), None
    marked = _marks(source, rows, how, finds_ends)
    grid = marked.grid(start_given=how.start is not None)
    if marked.fences is not None and source.is_text:
        grid = wall_diagrams.as_drawn(source, grid)
    return _with_options(source, grid, how), marked


def _marks(source: Source, rows: Any, how: MazeOptions, finds_ends: bool) -> MarkedGrid:
    """Read the maze's cells in whichever form it has. The rarer readers are imported only when they
    are needed."""
    if how.cell_costs and how.legend:
        raise source.error("with `cell_costs=True` every cell is a number. Drop the legend.")
    if not how.cell_costs:
        for option in ("decimal", "separator", "sheet"):
            if getattr(how, option) is not None:
                raise source.error(f"`{option}=` applies to a maze only with `cell_costs=True`.")
    if how.cell_size is not None and not source.is_picture:
        raise source.error("`cell_size=` applies only to a picture. Leave it out.")
    if rows is None and source.is_text:
        rows = arrays.nested_lists(source)
    if rows is not None:
        return arrays.read_marks(source, rows, how)
    if source.is_picture:
        from toolkit.reading.maze.formats import images

        return images.read_marks(source, how.legend, how.cell_size, finds_ends)
    if how.cell_costs:
        from toolkit.reading.maze.formats import cost_grids

        return cost_grids.read_marks(source, how.decimal, how.separator, how.sheet)
    if text.may_be_from_tiled(source):
        from toolkit.reading.maze.formats import tiled

        if _is_tiled_map(source):
            return tiled.read_map(source, how.legend, how.layers)
        if tiled.is_csv(source, how.legend):
            return tiled.read_csv(source, how.legend)
    if wall_diagrams.recognises(source, how.legend):
        return with_inferred_legend(wall_diagrams.read_marks(source, how.legend), how)
    return text.read_marks(source, how)


def _is_tiled_map(source: Source) -> bool:
    from toolkit.reading.maze.formats import tiled

    return source.suffix in (".tmx", ".tmj") or tiled.is_map(source)


def _with_options(source: Source, grid: Grid, how: MazeOptions) -> Grid:
    if how.start is not None:
        grid = replace(grid, start=grid.locate(how.start, f"{source.name}: `start={{}}`"))
    if how.goals:
        cells = dict.fromkeys(
            grid.locate(goal, f"{source.name}: `goal={{}}`") for goal in how.goals
        )
        grid = replace(grid, goals=list(cells))
    if how.diagonal and len(grid.terrain) > 1:
        raise source.error("`diagonal=True` needs a flat maze, and this has slices. Leave it out.")
    return replace(grid, diagonal=True) if how.diagonal else grid
