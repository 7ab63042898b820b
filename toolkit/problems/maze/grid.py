"""The cells of a maze and the steps between them, whatever file they came from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from toolkit.errors import InputError, TooLargeError
from toolkit.model import Array, Cost, Unit
from toolkit.model.looks import Cell, Fence, Terrain
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.search.costs import Irrational

Step = tuple[int, int, int]

COMPASS = {"N": (0, -1, 0), "S": (0, 1, 0), "E": (0, 0, 1), "W": (0, 0, -1)}
VERTICAL = {"U": (-1, 0, 0), "D": (1, 0, 0)}
DIAGONAL = {"NE": (0, -1, 1), "NW": (0, -1, -1), "SE": (0, 1, 1), "SW": (0, 1, -1)}

# Their ratio is so close to √2 that sums order and tie exactly below STRAIGHT_COST moves.
STRAIGHT_COST, DIAGONAL_COST = 470_832, 665_857


class OctileUnit(Unit):
    """The unit of cost in a maze with diagonal moves, which keeps sums of 1 and √2 exact.

    A cost is `straights * STRAIGHT_COST + diagonals * DIAGONAL_COST`. The two constants are
    coprime, so a modular inverse recovers both counts.
    """

    def length(self, cost: float) -> Cost:
        """Return the length that an integer cost stands for, such as 2 + √2 for two straight
        steps and a diagonal."""
        if cost >= STRAIGHT_COST**2:
            raise TooLargeError(f"diagonal paths are exact only below {STRAIGHT_COST:,} moves.")
        cost = int(cost)
        diagonals = cost * pow(DIAGONAL_COST, -1, STRAIGHT_COST) % STRAIGHT_COST
        straights = (cost - diagonals * DIAGONAL_COST) // STRAIGHT_COST
        scale = self.denominator // STRAIGHT_COST
        return (
            Irrational((straights + diagonals * sqrt(2)) / scale)
            if diagonals
            else Unit(scale).length(straights)
        )

    def lengths(self, costs: Array) -> None:
        return None  # these costs can only be converted one at a time, by `length`


def moved(cell: Cell, step: Step) -> Cell:
    return cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]


class Tiling(NamedTuple):
    """The tile of every cell of a maze."""

    numbers: Array  # for each cell, the index of its tile
    tiles: Sequence[Tile]
    marks: Sequence[str]  # how each tile was written
    are_costs: bool = False  # True for a grid of numbers, whose cells are all floor with a cost

    def at(self, cell: Cell) -> Tile:
        return self.tiles[int(self.numbers[cell])]


@dataclass(frozen=True, eq=False)
class Grid:
    """A maze's map. `terrain` and `fences` are indexed by slice, row and column.

    A cell's *place* is its index in the flattened terrain.
    """

    terrain: Array
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    fences: Array | None = None  # thin walls: a bit for the south and the east side of each cell
    diagonal: bool = False
    tiling: Tiling | None = None  # only in a maze that has game tiles or costs
    marks: Mapping[Role, str] = field(default_factory=dict)  # how its file wrote each role
    avoided: Sequence[int] = ()  # the places that are walls only because the user closed them

    @cached_property
    def steps(self) -> dict[str, Step]:
        if self.diagonal:
            return COMPASS | DIAGONAL
        return COMPASS | (VERTICAL if len(self.terrain) > 1 else {})

    def with_solid_walls(self) -> "Grid":
        """Return the maze as it is with a budget of 0: each permeable wall turns solid, unless it
        is the start or a goal."""
        terrain = self.terrain * (self.terrain != Terrain.PERMEABLE)  # a solid wall is 0
        for cell in filter(None, (self.start, *self.goals)):
            terrain[cell] = self.terrain[cell]
        return replace(self, terrain=terrain)

    @cached_property
    def has_permeable_walls(self) -> bool:
        return Terrain.PERMEABLE.value in self.terrain

    @cached_property
    def roles(self) -> set[Role]:
        return {tile.role for tile in self.tiling_or_plain.tiles}

    def holds(self, cell: Cell) -> bool:
        """Return whether a cell lies within the grid's bounds."""
        return all(0 <= index < size for index, size in zip(cell, self.terrain.shape, strict=True))

    def cell_name(self, cell: Cell) -> str:
        """Write a cell as the user types it: from 1, and with no slice in a flat maze."""
        return ",".join(str(index + 1) for index in self.without_flat_slice(cell))

    def without_flat_slice(self, cell: tuple[int, ...]) -> tuple[int, ...]:
        """Drop the slice from a (slice, row, column) if the maze has only one."""
        return cell[1:] if len(self.terrain) == 1 else cell

    def locate(self, name: object, where: str = "{}") -> Cell:
        """Return the open cell that the user names, or raise `InputError`. The message begins with
        the template `where`, whose {} stands for the name."""
        subject = repr(cell_as_text(name)).join(where.rsplit("{}", 1))  # fills in the last {}
        if (cell := parse_cell(name, self.terrain.shape)) is None:
            form = "ROW,COLUMN" if len(self.terrain) == 1 else "SLICE,ROW,COLUMN"
            raise InputError(f"{subject} is not a cell. Write {form}, counted from 1.")
        if not self.holds(cell):
            last_cell = self.cell_at(self.terrain.size - 1)
            corners = " to ".join(map(self.cell_name, ((0, 0, 0), last_cell)))
            raise InputError(f"{subject} is outside the maze. Cells run from {corners}.")
        if self.terrain[cell] == Terrain.WALL:
            raise InputError(f"{subject} is inside a wall. Choose an open cell.")
        return cell

    def obstacle(self, cell: Cell, step: Step) -> str | None:
        """Return why a step is impossible at any budget, or None if it can be taken."""
        target = moved(cell, step)
        if not self.holds(target):
            return "it leaves the maze"
        ground = int(self.terrain[target])
        if ground == Terrain.WALL:
            return f"cell {self.cell_name(target)} is a wall"
        if ground == Terrain.WATER and self.terrain[cell] != Terrain.WATER:
            return "water cannot be entered from land"
        if step[1] and step[2]:  # a diagonal
            for first, second in straight_detours(step):
                side = moved(cell, first)
                blocked = self.obstacle(cell, first) or self.obstacle(side, second)
                if blocked or self.terrain[side] == Terrain.PERMEABLE:
                    return "it cuts a corner"
        elif self.fences is not None and self.fences[min(cell, target)] & fence_bit(step):
            return "a wall lies between the cells"
        return None

    def step_cost(self, step: Step) -> int:
        if not self.diagonal:
            return 1
        return DIAGONAL_COST if step[1] and step[2] else STRAIGHT_COST

    def unit(self, scale: int = 1) -> Unit:
        """Return the unit that turns integer costs into lengths, where tile costs have been
        multiplied by `scale`."""
        return OctileUnit(STRAIGHT_COST * scale) if self.diagonal else Unit(scale)

    @cached_property
    def tiling_or_plain(self) -> Tiling:
        """The maze's tiling or, if it has none, one that gives each terrain a plain tile."""
        roles = Role.WALL, Role.FLOOR, Role.PERMEABLE, Role.FLOOR  # for each Terrain
        return self.tiling or Tiling(self.terrain, [*map(Tile, roles)], "#.P~")

    @cached_property
    def open_cells(self) -> Array:
        """The place of each cell that is not a wall. These are the vertices of the cell graph."""
        return np.flatnonzero(self.terrain)

    def vertices(self, cells: Sequence[Cell]) -> Array:
        """Return the vertex of each of these open cells, which is its index in `open_cells`."""
        axes = np.array(cells, np.int64).reshape(-1, 3).T
        flat = np.atleast_1d(np.ravel_multi_index(axes, self.terrain.shape))
        return np.searchsorted(self.open_cells, flat)

    def cell(self, vertex: int) -> Cell:
        return self.cell_at(int(self.open_cells[vertex]))

    def cell_at(self, place: int) -> Cell:
        _, rows, columns = self.terrain.shape
        slice_index, rest = divmod(place, rows * columns)
        return slice_index, *divmod(rest, columns)


def cell_as_text(name: object) -> str:
    """Write a cell that the user gave as text: (2, 3) becomes "2,3"."""
    return ",".join(map(str, name)) if isinstance(name, tuple | list | np.ndarray) else str(name)


def parse_cell(name: object, shape: Sequence[int]) -> Cell | None:
    """Return the cell that the user writes, which may lie outside the maze, or None for anything
    else. Rows and columns count from 1 or, if negative, from the end."""
    parts = re.split(r"[,;\s]+", cell_as_text(name).strip("()[] "))
    if shape[0] == 1 and len(parts) == 2:
        parts.insert(0, "1")
    if len(parts) != 3 or not all(re.fullmatch(r"-?[0-9]{1,18}", part) for part in parts):
        return None
    slice_index, row, column = (
        number + size if number < 0 else number - 1
        for number, size in zip(map(int, parts), shape, strict=True)
    )
    return slice_index, row, column


def straight_detours(step: Step) -> list[tuple[Step, Step]]:
    """Return the two pairs of straight steps that lead where a diagonal step does."""
    down, across = (0, step[1], 0), (0, 0, step[2])
    return [(down, across), (across, down)]


def fence_bit(step: Step) -> int:
    """Return the bit of the thin wall that would lie across a straight step."""
    return int(Fence.EAST if step[2] else Fence.SOUTH)
