"""A maze's edits: a floor or permeable cell is blocked, and a wall or permeable cell is opened.

A *place* is a cell's index in the flattened grid. A `corridor` is a graph that holds every shortest
path of the maze before the edit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from toolkit.errors import InputError, no_such_link
from toolkit.model import Array, Problem, ProblemGraph
from toolkit.model.capabilities import MapProblem
from toolkit.model.editing import FIXED, Edit, Editor, Openings
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import Grid, Tiling, fence_bit
from toolkit.problems.maze.tiles import ITEMS, Role, Tile

BLOCK, OPEN = "block", "open"
# From the edited map, its new walls and the name of a file, to what that file should hold.
WallWriter = Callable[[Grid, list[Cell], str], bytes]


class CellEditor(Editor):
    """Blocks or opens one cell of a maze. An edit's part is the place of that cell, and `with_grid`
    returns the maze on an edited grid."""

    removal = BLOCK

    def __init__(
        self,
        maze: MapProblem,
        grid: Grid,
        with_grid: Callable[[Grid], MapProblem],
        write: WallWriter | None,
    ) -> None:
        self.maze, self.grid, self.with_grid, self.write = maze, grid, with_grid, write
        self.columns, self.size = maze.place_columns, len(grid.open_cells)
        self.has_ice = Role.ICE in grid.roles

    def cells(self, edit: Edit) -> tuple[object, ...]:
        return self.maze.place_row(edit.part)

    def edited(self, edits: Sequence[Edit]) -> Problem:
        return self.with_grid(self._grid_with(edits))

    def untried_places(self) -> list[int]:
        return np.flatnonzero(~(self._blockable | openable_mask(self.grid))).tolist()

    @property
    def untried(self) -> str:
        """What the edits leave alone in this maze, in words for a report."""
        tiling = self.grid.tiling
        if self.grid.fences is not None:
            return "the walls between cells"
        return "game tiles" if tiling and not tiling.are_costs else ""

    def written(self, removals: Sequence[Edit], name: str) -> bytes | None:
        """Return the contents of the maze's file with these cells blocked, or None if it came
        from no file."""
        walls = [self.grid.cell_at(edit.part) for edit in removals]
        return self.write(self._grid_with(removals), walls, name) if self.write else None

    @property
    def removes_edges(self) -> bool:
        """A new wall can also stop a slide, or forbid a diagonal past its corner."""
        return not (self.grid.diagonal or self.has_ice)

    def parts(self, graph: ProblemGraph) -> Array:
        """Return, for each edge, the place whose blocking removes it, or `FIXED` if that cell
        cannot be blocked."""
        return np.where(self._blockable[graph.entered_places], graph.entered_places, FIXED)

    def openings(self) -> Openings | None:
        """Return the moves that opening each wall would add, or None if an opening can do more than
        add moves. They come from a copy of the maze with no walls."""
        if not self._openings_only_add:
            return None
        graph, is_wall = self.maze.map_graph, self.grid.terrain.ravel() == Terrain.WALL
        opened = self.with_grid(_with_cells(self.grid, [], np.flatnonzero(is_wall))).map_graph
        assert opened.places is not None
        # These three have an entry for each vertex of `opened`. `old_number` is its vertex in
        # `graph`, if it was open.
        was_open, is_openable = ~is_wall[opened.places], openable_mask(self.grid)[opened.places]
        old_number = np.cumsum(was_open) - 1
        # The edges of `opened` that enter an opening from an open cell, and that leave one for one.
        into = np.flatnonzero(was_open[opened.tails] & is_openable[opened.heads])
        out_of = np.flatnonzero(is_openable[opened.tails] & was_open[opened.heads])
        # An opened cell is numbered after the vertices of the present graph.
        tails = np.append(old_number[opened.tails[into]], graph.size + opened.tails[out_of])
        heads = np.append(graph.size + opened.heads[into], old_number[opened.heads[out_of]])
        edges = np.append(into, out_of)
        return Openings(
            OPEN,
            opened.with_copied_edges(tails, heads, lambda values: values[edges]),
            opened.places,
        )

    def edits_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> list[Edit]:
        """Return the edits whose effect can be found only by solving the edited maze. `crossed`
        has the vertices of the corridor that lie on a shortest path."""
        return [
            *(Edit(BLOCK, place) for place in self._blocks_to_solve(corridor, crossed).tolist()),
            *(Edit(OPEN, place) for place in self._openings_to_solve(corridor).tolist()),
        ]

    def every_edit(self, problem: Problem) -> list[Edit]:
        return [
            *(Edit(BLOCK, place) for place in np.flatnonzero(self._blockable).tolist()),
            *(Edit(OPEN, place) for place in np.flatnonzero(openable_mask(self.grid)).tolist()),
        ]

    def _blocks_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> Array:
        """Return the places where a new wall may do more than remove the moves into its cell, so
        that the maze must be solved again."""
        if self.has_ice:  # a new wall anywhere may stop a slide
            return np.flatnonzero(self._blockable)
        # A wall on or beside a shortest path may forbid a diagonal past its corner.
        is_crossed = np.zeros(self.grid.terrain.shape, bool)
        if self.grid.diagonal and corridor.places is not None:
            is_crossed.flat[corridor.places[list(crossed)]] = True
            is_crossed |= _count_neighbours(is_crossed) > 0
        return np.flatnonzero(self._blockable & is_crossed.ravel())

    def _openings_to_solve(self, corridor: ProblemGraph) -> Array:
        """Return the places whose opening could matter, and which `openings` does not cover."""
        grid = self.grid
        if self._openings_only_add:  # which leaves only the goals, as no path goes on from one
            goals = grid.open_cells[grid.vertices(grid.goals)]
            return np.sort(goals[openable_mask(grid)[goals]])
        # A dead end is no way through, but it can end a slide, or let one step on a portal again.
        min_neighbours = 1 if grid.roles & {Role.ICE, Role.PORTAL} else 2
        is_open = grid.terrain != Terrain.WALL
        is_passage = (is_open | (_count_neighbours(is_open) >= min_neighbours)).ravel()
        return np.flatnonzero(
            openable_mask(grid) & is_passage & self._could_shorten(corridor.least_cost)
        )

    def _could_shorten(self, least_cost: float | None) -> Array | bool:
        """Return a mask of the places whose opening could shorten or tie the way. On a plain map
        with diagonals, a new way must come from one cell around the opening, and go on from
        another, in no more than the present length."""
        grid, graph = self.grid, self.maze.map_graph
        if grid.tiling or graph.size != len(grid.open_cells) or least_cost is None:
            return True
        # For each cell: the least distance from the start in its 3×3 block, plus the least to a
        # goal.
        totals = np.zeros(grid.terrain.shape[1:])
        for distances in (graph.distances, graph.remaining):
            cell_distances = np.full(grid.terrain.size, np.inf)
            cell_distances[grid.open_cells] = distances
            padded = np.pad(cell_distances.reshape(totals.shape), 1, constant_values=np.inf)
            totals += np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).min(axis=(2, 3))
        return (totals < least_cost).ravel()

    @cached_property
    def _openings_only_add(self) -> bool:
        """Whether a path crosses an opening at most once, by moves that change nothing else."""
        have_costs = all(tile.cost for tile in self.grid.tiling_or_plain.tiles)
        are_small_integers = self.maze.map_graph.edge_costs.dtype.kind == "i"
        return (
            self.removes_edges and have_costs and are_small_integers and not self.maze.carries_items
        )

    @cached_property
    def _blockable(self) -> Array:
        """A mask of the places that can become walls. The start, the goals and game tiles cannot,
        but any other open cell of a grid of costs can."""
        grid = self.grid
        mask: Array = np.isin(grid.terrain, (Terrain.FLOOR, Terrain.PERMEABLE))
        if grid.tiling and not grid.tiling.are_costs:
            mask &= np.array([tile.is_plain for tile in grid.tiling.tiles])[grid.tiling.numbers]
        for cell in filter(None, (grid.start, *grid.goals)):
            mask[cell] = False
        return mask.ravel()

    def _grid_with(self, edits: Sequence[Edit]) -> Grid:
        walls = [edit.part for edit in edits if edit.action == BLOCK]
        return _with_cells(self.grid, walls, [edit.part for edit in edits if edit.action == OPEN])


def openable_mask(grid: Grid) -> Array:
    """Return a mask of the places that are the maze's own walls, solid or permeable."""
    mask: Array = np.isin(grid.terrain, (Terrain.WALL, Terrain.PERMEABLE)).ravel()
    mask[[*grid.avoided]] = False
    return mask


def with_closures(
    grid: Grid, places: Sequence[int], links: Sequence[tuple[int, int]], name: str
) -> Grid:
    """Return a map with walls on some places, and thin walls between some pairs of them."""
    cells = [*map(grid.cell_at, places)]
    goals = [goal for goal in grid.goals if goal not in cells]
    for cell in cells:
        is_an_end = cell == grid.start or (cell in grid.goals and not goals)
        if is_an_end or grid.tiling_or_plain.at(cell).role in {*ITEMS, Role.PORTAL}:
            what = "the start or the last goal" if is_an_end else "a key, a coin or a portal"
            raise InputError(
                f"{name}: {grid.cell_name(cell)} is {what}, and cannot become a wall. Leave it out "
                "of `avoid=`."
            )
    fences = grid.fences
    for one, other in (sorted(map(grid.cell_at, link)) for link in links):
        step = other[0] - one[0], other[1] - one[1], other[2] - one[2]
        if step not in grid.steps.values():
            raise no_such_link(name, grid.cell_name(one), grid.cell_name(other))
        if len(grid.terrain) > 1 or grid.diagonal:
            raise InputError(
                f"{name}: only a flat maze with no diagonals can have a wall between two cells. "
                "Close a cell with `avoid=`."
            )
        fences = np.zeros(grid.terrain.shape, np.uint8) if fences is None else fences.copy()
        fences[one] |= fence_bit(step)
    return replace(
        _with_cells(grid, places, []), goals=goals, fences=fences, avoided=[*grid.avoided, *places]
    )


def _with_cells(grid: Grid, walls: Sequence[int] | Array, floors: Sequence[int] | Array) -> Grid:
    """Return a copy of the grid in which the places `walls` are walls, and `floors` are floor."""
    terrain, tiling = grid.terrain.copy(), grid.tiling
    terrain.flat[walls], terrain.flat[floors] = Terrain.WALL, Terrain.FLOOR
    if tiling:
        numbers = tiling.numbers.astype(np.int32)
        numbers.flat[walls], numbers.flat[floors] = len(tiling.tiles), len(tiling.tiles) + 1
        tiles = [*tiling.tiles, Tile(Role.WALL), Tile(Role.FLOOR)]
        tiling = Tiling(numbers, tiles, [*tiling.marks, "#", "."], tiling.are_costs)
    return replace(grid, terrain=terrain, tiling=tiling)


def _count_neighbours(mask: Array) -> Array:
    """Return how many of the cells that share a side with each are marked."""
    padded = np.pad(mask, 1).astype(np.int8)
    shifted = [np.roll(padded, shift, axis) for axis in range(3) for shift in (1, -1)]
    counts = np.asarray(np.sum(shifted, axis=0, dtype=np.int8))
    return counts[1:-1, 1:-1, 1:-1]
