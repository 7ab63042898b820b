"""A maze's edits: a floor or permeable cell is blocked, and a wall or permeable cell is opened.
An edit's target is its cell's place in the flattened grid."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from toolkit.model import Array
from toolkit.model.abilities import Edit, Gates
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import Grid, Tiling
from toolkit.problems.maze.tiles import Role, Tile

if TYPE_CHECKING:
    from toolkit.problems.maze.rules import Maze

BLOCK, OPEN = "block", "open"


def with_edits(grid: Grid, edits: Sequence[Edit]) -> Grid:
    blocked, opened = ([e.target for e in edits if e.action == action] for action in (BLOCK, OPEN))
    return _with_cells(grid, blocked, opened)


def _with_cells(grid: Grid, walls: Sequence[int] | Array, floors: Sequence[int] | Array) -> Grid:
    terrain, tiling = grid.terrain.copy(), grid.tiling
    terrain.flat[walls], terrain.flat[floors] = Terrain.WALL, Terrain.FLOOR
    if tiling:
        numbers = tiling.numbers.astype(np.int32)
        numbers.flat[walls], numbers.flat[floors] = len(tiling.tiles), len(tiling.tiles) + 1
        tiles = [*tiling.tiles, Tile(Role.WALL), Tile(Role.FLOOR)]
        tiling = Tiling(numbers, tiles, [*tiling.marks, "#", "."], tiling.are_costs)
    return replace(grid, terrain=terrain, tiling=tiling)


def blockable(grid: Grid) -> Array:
    """The start, the goals and the game's tiles stay. In a grid of costs, every cell is floor."""
    marks: Array = np.isin(grid.terrain, (Terrain.FLOOR, Terrain.PERMEABLE))
    if grid.tiling and not grid.tiling.are_costs:
        marks &= np.array([tile.is_plain for tile in grid.tiling.tiles])[grid.tiling.numbers]
    for cell in filter(None, (grid.start, *grid.goals)):
        marks[cell] = False
    return marks.ravel()


def openable(grid: Grid) -> Array:
    marks: Array = np.isin(grid.terrain, (Terrain.WALL, Terrain.PERMEABLE))
    return marks.ravel()


def gates_of(maze: "Maze") -> Gates:
    """From the moves of the same maze with no walls at all, whose vertices are all the cells."""
    grid, (graph, tolls) = maze.grid, maze.plain_board
    is_wall = grid.terrain.ravel() == Terrain.WALL
    opened, opened_tolls = maze.remade(_with_cells(grid, [], np.flatnonzero(is_wall))).plain_board
    per_cell = opened.size // len(is_wall)  # facings
    cells = np.arange(opened.size) // per_cell
    was_open = ~is_wall[cells]
    old, is_gate = np.cumsum(was_open) - 1, openable(grid)[cells]
    into = np.flatnonzero(was_open[opened.tails] & is_gate[opened.heads])
    out_of = np.flatnonzero(is_gate[opened.tails] & was_open[opened.heads])
    edges = np.append(into, out_of)
    opened = replace(
        opened.with_edges(edges),
        tails=np.append(old[opened.tails[into]], graph.size + opened.tails[out_of]),
        heads=np.append(graph.size + opened.heads[into], old[opened.heads[out_of]]),
    )
    return Gates(OPEN, graph, tolls, maze.budget, opened, opened_tolls[edges], cells)


def worth_solving(maze: "Maze", on_paths: list[Cell]) -> list[Edit]:
    """The edits that neither cuts nor gates cover, less those that plainly change nothing."""
    grid, blocks = maze.grid, np.zeros(maze.grid.terrain.size, bool)
    if maze.roles & {Role.ICE}:  # a new wall anywhere may stop a slide
        blocks = blockable(grid)
    elif grid.diagonal:
        crossed = np.zeros(grid.terrain.shape, bool)
        for cell in on_paths:
            crossed[cell] = True
        blocks = blockable(grid) & (crossed | (_neighbours(crossed) > 0)).ravel()
    if maze.joins_at_openings:  # but for a goal, which has no way on from it
        opens = openable(grid) & np.isin(
            np.arange(blocks.size), grid.open_cells[grid.vertices(grid.goals)]
        )
    else:
        # A niche is no way through, but it can end a slide, or let one step on a portal again.
        fewest = 1 if maze.roles & {Role.ICE, Role.PORTAL} else 2
        is_open = grid.terrain != Terrain.WALL
        opens = (
            openable(grid) & (is_open | (_neighbours(is_open) >= fewest)).ravel() & _hopeful(maze)
        )
    return [
        Edit(action, at)
        for action, marks in ((BLOCK, blocks), (OPEN, opens))
        for at in np.flatnonzero(marks).tolist()
    ]


def _neighbours(marks: Array) -> Array:
    """How many of the cells that share a side with each are marked."""
    padded = np.pad(marks, 1).astype(np.int8)
    counts: Array = sum(np.roll(padded, way, axis) for axis in range(3) for way in (1, -1))  # type: ignore[assignment]
    return counts[1:-1, 1:-1, 1:-1]


def _hopeful(maze: "Maze") -> Array | bool:
    """On a plain map with diagonals, a new way must come from one cell around the opening, and go
    on from another, in no more than the present length."""
    grid, (graph, _) = maze.grid, maze.plain_board
    if (
        grid.tiling
        or graph.size != len(grid.open_cells)
        or (least := maze.corridor().least_cost) is None
    ):
        return True
    totals = np.zeros(grid.terrain.shape[1:])
    for distances in (graph.distances, graph.remaining):
        spread = np.full(grid.terrain.size, np.inf)
        spread[grid.open_cells] = distances
        padded = np.pad(spread.reshape(totals.shape), 1, constant_values=np.inf)
        totals += np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).min(axis=(2, 3))
    return (totals < least).ravel()
