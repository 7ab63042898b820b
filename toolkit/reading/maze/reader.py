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
from toolkit.reading.option_types import OptionValues
from toolkit.reading.source import Source

MAX_CELLS_AS_TEXT = 10_000  # a larger maze keeps no `LevelText`, and so cannot be varied as text


def read_maze(original: Any, keywords: OptionValues, needs_ends: bool) -> Maze:
    """Return the maze in `original`, which is a `Source`, a list of rows or an array. `keywords`
    are the user's options. With `needs_ends` False, no start and goal are looked for in a
    picture's border."""
    rows = None if isinstance(original, Source) else original
    source, options = checked_options(original if rows is None else Source("rows", b""), keywords)
    if source.suffix == ".scen":
        raise source.error("this file lists scenarios. Give it to `scenarios`, on its own.")
    finds_ends = needs_ends and options.start is None and not options.goals
    grid, marked = _read_grid(source, rows, options, finds_ends)
    if not grid.terrain.any():
        raise source.error("the maze is all wall. Say which mark is the floor, with `legend=`.")
    if grid.tiling or options.turn_cost:
        from toolkit.problems.maze.game import Game

        maze: Maze = Game(grid, options.permeability, options.turn_cost, options.facing)
    else:
        maze = Maze(grid, options.permeability)
    maze.record(marked.choices if marked else Choices())
    if rows is None:

        def write_with_walls(edited: Grid, walls: list[Cell], name: str) -> bytes:
            from toolkit.reading.maze.write_back import MazeWriter

            return MazeWriter(
                original,
                source,
                marked,
                reread=lambda other: _read_grid(other, None, options, finds_ends)[0],
            ).with_walls(edited, walls, name)

        maze.write_with_walls = write_with_walls
        if marked and not options.layers:
            maze.set_level_text(_level_text(original, source, marked))
    return maze


def _level_text(file: Source, cells: Source, marked: MarkedGrid) -> LevelText | None:
    """Return the rows of a flat maze that has one character for each cell, and None for others."""
    slices, height, width = marked.numbers.shape
    if (
        slices > 1
        or marked.fences is not None
        or not (file.is_text and marked.lines)
        or height * width > MAX_CELLS_AS_TEXT
    ):
        return None
    rows = range(marked.lines[0] - 1, marked.lines[-1])
    lines = cells.text.split("\n")[rows.start : rows.stop]
    if (
        lines != file.text.split("\n")[rows.start : rows.stop]
        or [*map(len, lines)] != [width] * height
    ):
        return None

    def marks(role: Role) -> str:
        present = [name for name in marked.names if marked.symbols[name] == Tile(role)]
        return "".join(present) or {Role.WALL: "#", Role.FLOOR: "."}[role]

    # Any blank in it is floor, and none lies outside the level.
    return level_on_lines(file, rows, marks(Role.WALL), marks(Role.FLOOR) + " ")


def _read_grid(
    source: Source, rows: Any, options: MazeOptions, finds_ends: bool
) -> tuple[Grid, MarkedGrid | None]:
    """Return the grid, and the marks that it was made from, which are None for a MovingAI map.
    `rows` is a list or an array that the caller gave, or None to read the source. With
    `finds_ends`, two openings in a picture's border may serve as start and goal."""
    if options.layers and not (rows is None and source.is_text and _is_tiled_map(source)):
        raise source.error("`layers=` applies only to a Tiled map. Leave it out.")
    has_no_legend = (
        rows is None and source.is_text and not options.legend and not options.cell_costs
    )
    if has_no_legend and movingai.recognises(source):
        return _apply_options(source, movingai.read_grid(source), options), None
    marked = _read_marks(source, rows, options, finds_ends)
    grid = marked.grid(start_given=options.start is not None)
    if marked.fences is not None and source.is_text:
        grid = wall_diagrams.as_drawn(source, grid)
    return _apply_options(source, grid, options), marked


def _read_marks(source: Source, rows: Any, options: MazeOptions, finds_ends: bool) -> MarkedGrid:
    """Read the maze's cells in whichever form it has. The rarer readers are imported only when they
    are needed."""
    if options.cell_costs and options.legend:
        raise source.error("with `cell_costs=True` every cell is a number. Drop the legend.")
    if not options.cell_costs:
        for option in ("decimal", "separator", "sheet"):
            if getattr(options, option) is not None:
                raise source.error(f"`{option}=` applies to a maze only with `cell_costs=True`.")
    if options.cell_size is not None and not source.is_picture:
        raise source.error("`cell_size=` applies only to a picture. Leave it out.")
    if rows is None and source.is_text:
        rows = arrays.nested_lists(source)
    if rows is not None:
        return arrays.read_marks(source, rows, options)
    if source.is_picture:
        from toolkit.reading.maze.formats import images

        return images.read_marks(source, options.legend, options.cell_size, finds_ends)
    if options.cell_costs:
        from toolkit.reading.maze.formats import cost_grids

        return cost_grids.read_marks(source, options.decimal, options.separator, options.sheet)
    if text.may_be_from_tiled(source):
        from toolkit.reading.maze.formats import tiled

        if _is_tiled_map(source):
            return tiled.read_map(source, options.legend, options.layers)
        if tiled.is_csv(source, options.legend):
            return tiled.read_csv(source, options.legend)
    if wall_diagrams.recognises(source, options.legend):
        return with_inferred_legend(wall_diagrams.read_marks(source, options.legend), options)
    return text.read_marks(source, options)


def _is_tiled_map(source: Source) -> bool:
    from toolkit.reading.maze.formats import tiled

    return source.suffix in (".tmx", ".tmj") or tiled.is_map(source)


def _apply_options(source: Source, grid: Grid, options: MazeOptions) -> Grid:
    """Return the grid with the user's `start`, `goals` and `diagonal` in place of its own."""
    if options.start is not None:
        grid = replace(grid, start=grid.locate(options.start, f"{source.name}: `start={{}}`"))
    if options.goals:
        cells = dict.fromkeys(
            grid.locate(goal, f"{source.name}: `goal={{}}`") for goal in options.goals
        )
        grid = replace(grid, goals=list(cells))
    if options.diagonal and len(grid.terrain) > 1:
        raise source.error("`diagonal=True` needs a flat maze, and this has slices. Leave it out.")
    return replace(grid, diagonal=True) if options.diagonal else grid
