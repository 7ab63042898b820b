"""Mazes of an exact length: lay the path, grow dead ends, then open the loops that do no harm.

A `shape` is (slices, rows, columns). The `budget` is how many permeable cells a path may enter.
"""

import random
from collections.abc import Iterator
from functools import partial
from math import prod

import numpy as np

from toolkit.analysis.paths import shortest_paths
from toolkit.batch.workers import Workers
from toolkit.errors import InputError, TooLargeError
from toolkit.generate.levels import Level, UnmetOrderError, distinct, parse_size, spread_over
from toolkit.model import Array
from toolkit.model.looks import Terrain
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.rules import Maze

MOST_CELLS = 300_000
MAX_WALK_STEPS = 600_000  # steps of the walk that lays one maze's path
LOOP_TRIALS = 30
OUTSIDE = 9  # the terrain of the shell around the maze


def generate_mazes(
    size: str | int = 9,
    *,
    permeability: int = 0,
    length: str | int | None = None,
    unique: bool = False,
    count: int | None = None,
    seed: int = 0,
    jobs: int | Workers = 1,
) -> list[Level]:
    """Make different mazes that have an exact shortest length.

    Parameters
    ----------
    size : int or str
        9 for 9 by 9, "5x7" for rows and columns, or "3x5x7" with slices.
    permeability : int
        The budget at which that is the length. With a smaller one, the way is longer.
    length : int or str, optional
        The length, or a range such as "10..48" to rise through.
    unique : bool
        Give each just one shortest path.
    count : int, optional
        How many to make. By default it is one, or one for each length of a range.
    seed : int
        The same seed gives the same levels.
    jobs : int
        How many processes to use.

    Returns
    -------
    list of Level

    Examples
    --------
    >>> (level,) = toolkit.generate_mazes(7, length=16, unique=True)
    >>> toolkit.shortest_paths(toolkit.loads(level.text))
    ShortestPaths(length=16, count=1)
    """
    shape = (1, *parse_size(size, 3))[-3:]
    if prod(shape) > MOST_CELLS:
        raise TooLargeError(
            f"`size={size!r}` has over {MOST_CELLS:,} cells. Ask for a smaller maze."
        )
    if length is None:
        length = max(permeability + 1, min(sum(shape), (prod(shape) + 1) // 2))
    lengths = spread_over(length, count, "length")
    if lengths[-1] > (longest := _longest_possible(shape)):
        raise UnmetOrderError(
            f"no maze of this size has a shortest path of over {longest} moves. "
            "Lower `length=`, or raise `size=`."
        )
    if permeability < 0 or lengths[0] <= permeability:
        raise InputError(
            f"a path of {lengths[0]} moves cannot need a budget of {permeability}. "
            "Give a `permeability=` of 0 or more, and a `length=` above it."
        )
    texts = distinct(
        partial(_make_maze, shape, permeability, unique), lengths, seed, Workers.of(jobs)
    )
    return [Level("maze", ".txt", text, {"permeability": permeability}) for text in texts]


def _longest_possible(shape: tuple[int, ...]) -> int:
    """Return a length that no shortest path in a maze of this shape can exceed.

    A *link* joins two neighbouring cells. A shortest path never touches itself, so each link
    that it does not take has a wall at one end, and one wall serves at most `most_links` links.
    For a path of n cells, that gives links - (n - 1) <= most_links * (cells - n).
    """
    cells, most_links = prod(shape), sum(min(side - 1, 2) for side in shape)
    links = sum(cells - cells // side for side in shape)
    return (
        min(cells, (most_links * cells - links - 1) // (most_links - 1)) - 1
        if most_links > 1
        else cells - 1
    )


def _make_maze(shape: tuple[int, ...], budget: int, unique: bool, length: int, seed: str) -> str:
    """Return the text of a random maze whose shortest path has this length, and needs all the
    budget."""
    rng = random.Random(seed)
    builder = _MazeBuilder(shape, rng)
    path = builder.lay_path(length)
    builder.grow_dead_ends(path)
    for cell in rng.sample(path[1:-1], budget):
        builder.cells[cell] = Terrain.PERMEABLE
    # Add loops: open a few walls at a time, and close them again if that spoils the maze.
    walls = [cell for cell in builder.inside if builder.cells[cell] == Terrain.WALL]
    walls = rng.sample(walls, len(walls) // 3)  # more would leave a room, not a maze
    batch_size = 1 + len(walls) // (3 * LOOP_TRIALS)
    for trial in range(LOOP_TRIALS):
        opened = walls[trial * batch_size : (trial + 1) * batch_size]
        for cell in opened:
            permeable = budget and rng.random() < 0.5
            builder.cells[cell] = Terrain.PERMEABLE if permeable else Terrain.FLOOR
        if opened and not _meets_requirements(builder.grid(path), budget, length, unique):
            for cell in opened:
                builder.cells[cell] = Terrain.WALL
    grid = builder.grid(path)
    marks = np.array(list("0-P"))[grid.terrain]
    marks[grid.start], marks[grid.goals[0]] = "S", "G"
    return "\n".join("".join("".join(row) + "\n" for row in rows) for rows in marks)


def _meets_requirements(grid: Grid, budget: int, length: int, unique: bool) -> bool:
    """Return whether the maze has this length at this budget, and not at a smaller one."""
    paths = shortest_paths(Maze(grid, budget))
    if paths.length != length or (unique and paths.count > 1):
        return False
    return not budget or shortest_paths(Maze(grid, budget - 1)).length != length


class _MazeBuilder:
    """A maze under construction. Its cells are one flat array, padded with a shell of `OUTSIDE`, so
    that each neighbour of a cell lies at a fixed offset."""

    def __init__(self, shape: tuple[int, ...], rng: random.Random) -> None:
        self.rng = rng
        padded: Array = np.pad(np.zeros(shape, np.uint8), 1, constant_values=OUTSIDE)
        self.shape, self.cells = padded.shape, bytearray(padded.tobytes())
        self.inside = np.flatnonzero(padded == Terrain.WALL).tolist()
        self.offsets = [sign * stride for stride in padded.strides for sign in (1, -1)]

    def grid(self, path: list[int]) -> Grid:
        """Return a copy of the maze without its shell, with the ends of this path as start and
        goal."""
        terrain = np.frombuffer(self.cells, np.uint8).reshape(self.shape)[1:-1, 1:-1, 1:-1]
        ends = np.array(np.unravel_index([path[0], path[-1]], self.shape)).T - 1
        start, goal = map(tuple, ends.tolist())
        return Grid(terrain.copy(), start, [goal])

    def can_open(self, cell: int) -> bool:
        """Return whether a wall touches just one open cell, so that opening it makes no loop."""
        if self.cells[cell] != Terrain.WALL:
            return False
        return [self.cells[cell + offset] for offset in self.offsets].count(Terrain.FLOOR) == 1

    def lay_path(self, length: int) -> list[int]:
        """Open a walk of `length` moves that never touches itself, and so is the only way
        between its ends. Return its cells. It is found by a random depth-first search, which
        starts anew elsewhere when it has taken too many steps."""
        longest = 0
        steps_left = MAX_WALK_STEPS
        while steps_left > 0:
            # Freely at first. A long path needs a walk that keeps close to where it has been.
            hugging = steps_left < MAX_WALK_STEPS * 0.98
            path = [self.rng.choice(self.inside)]
            self.cells[path[0]] = Terrain.FLOOR
            stack = [self._openable_neighbours(path[0], hugging)]
            for _ in range(min(steps_left, 20 * min(length, len(self.inside)))):
                steps_left -= 1
                if (cell := next(stack[-1], None)) is not None:
                    self.cells[cell] = Terrain.FLOOR
                    path.append(cell)
                    stack.append(self._openable_neighbours(cell, hugging))
                    longest = max(longest, len(path) - 1)
                    if longest == length:
                        return path
                elif len(path) > 1:
                    self.cells[path.pop()] = Terrain.WALL
                    stack.pop()
            for cell in path:
                self.cells[cell] = Terrain.WALL
        raise UnmetOrderError(
            f"no maze of this size was found with a shortest path of {length} moves; "
            f"the closest had {longest}. Lower `length=`, or raise `size=`."
        )

    def _openable_neighbours(self, cell: int, hugging: bool) -> Iterator[int]:
        """Return the walls next to a cell that `can_open`, in random order. With `hugging`,
        those with the least room around them come first, which packs a path tightly."""
        options = [cell + offset for offset in self.offsets if self.can_open(cell + offset)]
        self.rng.shuffle(options)
        if hugging and len(options) > 1:
            options.sort(key=self._free_space)
        return iter(options)

    def _free_space(self, cell: int) -> int:
        """Return how many of a cell's neighbours are walls that touch nothing open. With none,
        return the largest number possible, so that a dead end is sorted last."""
        walls = [cell + o for o in self.offsets if self.cells[cell + o] == Terrain.WALL]
        room = sum(all(self.cells[w + o] != Terrain.FLOOR for o in self.offsets) for w in walls)
        return room or len(self.offsets)  # a dead end comes last

    def grow_dead_ends(self, path: list[int]) -> None:
        """Grow random branches from the path, until no wall can be opened without making a loop."""
        tips = self.rng.sample(path, len(path))
        while tips:
            if (cell := next(self._openable_neighbours(tips[-1], False), None)) is None:
                tips.pop()
                continue
            self.cells[cell] = Terrain.FLOOR
            tips.append(cell)
            if self.rng.random() < 0.2:  # go on from somewhere else, so that branches spread
                other = self.rng.randrange(len(tips))
                tips[-1], tips[other] = tips[other], tips[-1]
