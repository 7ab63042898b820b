"""The moves of a game level, for all its cells at once.

Costs, one-way cells, ice and portals only change the edges between cells, and the facing
multiplies the cells by five. What is held stays out of this graph: an edge says which keys it
needs, and a vertex what is picked up there.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from toolkit.model import Array, Exact, ProblemGraph
from toolkit.model.costs import EXACT_SUM, as_integers
from toolkit.model.looks import Terrain
from toolkit.problems.maze.grid import FLAT, Grid
from toolkit.problems.maze.tiles import Role

CLOCKWISE = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


@dataclass(frozen=True, eq=False)
class Board:
    """Vertex `v` is the open cell `v // len(facings)`, with the facing `v % len(facings)`.

    What is held has a bit for each key, and above them one for each coin. An edge is open to
    one who holds all of `needs` and, where `lacks` is not 0, not all of `lacks`.
    """

    graph: ProblemGraph
    facings: list[str]
    tolls: Array
    needs: Array
    lacks: Array
    picks_up: Array  # for each vertex: the number of a bit, or -1
    keys: list[str]
    coins: int


def build_board(grid: Grid, turn_cost: Exact, facing: str) -> Board:
    level = _Level(grid)
    cells = grid.graph()
    steps = np.flatnonzero(level.allows(cells))
    tails, heads, moves = cells.tails[steps], cells.heads[steps], cells.moves[steps]
    firsts, lasts, needs, lacks = level.slides(tails, heads, moves)
    ends = heads[lasts]
    amounts = [
        *(tile.cost for tile in level.tiles),
        Fraction(turn_cost, 2) if grid.diagonal else turn_cost,
    ]
    prices, scale = as_integers(amounts)
    if int(prices.max()) * 5 * grid.step_cost((0, 1, 1)) * cells.size >= EXACT_SUM:
        prices = prices.astype(object)
    costs = prices[level.numbers[ends]] * (1 if cells.costs is None else cells.costs[steps][firsts])
    graph = replace(
        cells,
        tails=tails[firsts],
        heads=level.twins()[ends],
        moves=moves[firsts],
        costs=costs,
        unit=grid.unit(scale.denominator),
    )
    tolls = (grid.terrain.ravel()[grid.open_cells] == Terrain.PERMEABLE)[ends].view(np.int8)
    board = Board(graph, [""], tolls, needs, lacks, level.picks_up(), level.keys, level.coins)
    return (
        _with_facings(board, prices[-1] * grid.step_cost(FLAT["N"]), facing) if turn_cost else board
    )


class _Level:
    """Each open cell's tile."""

    def __init__(self, grid: Grid) -> None:
        self.grid, tiling = grid, grid.tiling_or_plain
        self.tiles, self.numbers = tiling.tiles, tiling.numbers.ravel()[grid.open_cells]
        self.keys = sorted({tile.name for tile in self.tiles if tile.role == Role.KEY})
        self.coins = int(self.has(Role.COIN).sum())
        locks = [1 << self.keys.index(t.name) if t.role == Role.DOOR else 0 for t in self.tiles]
        self.locks = np.array(locks, np.int64)

    def has(self, role: Role, name: str | None = None) -> Array:
        wanted = [tile.role == role and name in (None, tile.name) for tile in self.tiles]
        marks: Array = np.array(wanted)[self.numbers]
        return marks

    def allows(self, cells: ProblemGraph) -> Array:
        """A one-way cell is left only in its direction, and not entered against it."""
        allowed = np.ones(len(cells.tails), bool)
        steps = np.array(list(self.grid.steps.values()))
        for way in {tile.name for tile in self.tiles if tile.role == Role.ONE_WAY}:
            points = self.has(Role.ONE_WAY, way)
            along, against = (steps == FLAT[way]).all(axis=1), steps @ FLAT[way] < 0
            allowed &= ~points[cells.tails] | along[cells.moves]
            allowed &= ~(points[cells.heads] & against[cells.moves])
        return allowed

    def slides(self, tails: Array, heads: Array, moves: Array) -> tuple[Array, Array, Array, Array]:
        """Each move as its first and last step, and the keys that it needs and lacks.

        A slide that comes to a door is two moves: one with the key, and one that stops short.
        """
        steps, locks = np.arange(len(tails)), self._locks_of(tails, heads, moves)
        if not (icy := self.has(Role.ICE)[heads]).any():
            return steps, steps, locks, np.zeros_like(locks)
        leaving = np.full((len(self.numbers), len(self.grid.steps)), -1)
        free = ~self.has(Role.PERMEABLE)[heads]
        leaving[tails[free], moves[free]] = steps[free]
        onward = np.where(icy, leaving[heads, moves], -1)
        run_end = np.where((onward >= 0) & (locks[onward] == 0), onward, steps)
        while ((further := run_end[run_end]) != run_end).any():  # each round doubles the reach
            run_end = further
        found, firsts, lasts, needs = [], steps, run_end, locks
        while len(firsts):
            at_door = onward[lasts] >= 0
            lacks = np.where(at_door, locks[onward[lasts]], 0)
            found.append((firsts, lasts, needs, lacks))
            firsts, needs = firsts[at_door], (needs | lacks)[at_door]
            lasts = run_end[onward[lasts[at_door]]]
        firsts, lasts, needs, lacks = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(firsts, kind="stable")
        return firsts[order], lasts[order], needs[order], lacks[order]

    def twins(self) -> Array:
        """Where entering each cell puts the player."""
        twins = np.arange(len(self.numbers))
        for name in {tile.name for tile in self.tiles if tile.role == Role.PORTAL}:
            ends = np.flatnonzero(self.has(Role.PORTAL, name))
            twins[ends] = ends[::-1]
        return twins

    def picks_up(self) -> Array:
        of_tiles = [self.keys.index(t.name) if t.role == Role.KEY else -1 for t in self.tiles]
        bits: Array = np.array(of_tiles, np.int32)[self.numbers]
        bits[self.has(Role.COIN)] = len(self.keys) + np.arange(self.coins)
        return bits

    def _locks_of(self, tails: Array, heads: Array, moves: Array) -> Array:
        """The doors that each step enters or, on a diagonal, passes the corner of."""
        locks: Array = self.locks[self.numbers][heads]
        if self.grid.diagonal and self.locks.any():
            of_cells = self.locks[self.grid.tiling_or_plain.numbers.ravel()]
            here, width = self.grid.open_cells[tails], self.grid.terrain.shape[2]
            _, down, right = np.array(list(self.grid.steps.values()))[moves].T
            sides = of_cells[here + down * width] | of_cells[here + right]
            locks |= np.where(down * right, sides, 0)
        return locks


def _with_facings(board: Board, turn_price: int, facing: str) -> Board:
    """`turn_price` is for the least turn there is. A move up or down keeps the facing."""
    graph = board.graph
    ways = [way for way in CLOCKWISE if way in graph.labels]
    facings, count = ["", *ways], len(ways) + 1

    def turns(before: str, move: str) -> int:
        gap = abs(ways.index(before) - ways.index(move)) if before and move in ways else 0
        return min(gap, len(ways) - gap)

    # A row for each edge, and a column for each facing that it is taken with.
    turned = np.array([[turns(before, move) for before in facings] for move in graph.labels])
    after = np.array(
        [[facings.index(m if m in ways else f) for f in facings] for m in graph.labels]
    )
    assert graph.costs is not None
    tails = (graph.tails[:, None] * count + np.arange(count)).ravel()
    order = np.argsort(tails, kind="stable")
    costs = graph.costs[:, None] + (turned.astype(graph.costs.dtype) * turn_price)[graph.moves]
    edges = order // count
    graph = replace(
        graph,
        size=graph.size * count,
        tails=tails[order],
        heads=(graph.heads[:, None] * count + after[graph.moves]).ravel()[order],
        moves=graph.moves[edges],
        costs=costs.ravel()[order],
        start=(graph.start or 0) * count + facings.index(facing),
        goals=(graph.goals[:, None] * count + np.arange(count)).ravel(),
    )
    conditions = board.tolls[edges], board.needs[edges], board.lacks[edges]
    return Board(
        graph, facings, *conditions, np.repeat(board.picks_up, count), board.keys, board.coins
    )
