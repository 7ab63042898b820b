"""The moves of a game level, for all its cells at once.

Costs, one-way cells, ice and portals only change the edges between cells, and the facing
multiplies the cells by four or five. What is held stays out of this graph: an edge says which keys
it needs, and a vertex what is picked up there.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import sqrt

import numpy as np

from toolkit.model import Array, Exact, ProblemGraph
from toolkit.problems.maze.graphs.cell_graph import cell_graph
from toolkit.problems.maze.grid import DIAGONAL, FLAT, Grid
from toolkit.problems.maze.position import Position
from toolkit.problems.maze.tiles import Role
from toolkit.search.amounts import Amount
from toolkit.search.costs import EXACT_SUM, Unit, as_costs, as_length, computed_costs

CLOCKWISE = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


NOTHING = -1  # is picked up at most vertices
MOST_TURNS_AND_STEP = 5  # the prices that one move can add up: a step, and four eighths of a turn


@dataclass(frozen=True, eq=False)
class LevelGraph:
    """A level's moves, with the conditions on them.

    Vertex `v` is the open cell `v // len(facings)`, with the facing `v % len(facings)`.
    What is held has a bit for each key, and above them one for each coin. An edge is open to
    one who holds all of `needs` and, where `lacks` is not 0, not all of `lacks`.
    """

    graph: ProblemGraph
    facings: list[str]  # play starts with the first
    needs: Array
    lacks: Array
    picks_up: Array  # for each vertex: the number of a bit, or NOTHING
    keys: list[str]
    coins: int

    @property
    def wanted(self) -> int:
        """The bits that end the game: every coin and, where there is no goal, every key."""
        keys = len(self.keys)
        return (1 << keys + self.coins) - (1 << keys if len(self.graph.goals) else 1)

    @cached_property
    def _first_edges(self) -> memoryview:
        return np.searchsorted(self.graph.tails, np.arange(self.graph.size + 1)).data

    def edges_from(self, vertex: int) -> range:
        return range(self._first_edges[vertex], self._first_edges[vertex + 1])

    def gain_at(self, vertex: int) -> int:
        """Return the bit that is picked up at a vertex, or 0."""
        return 0 if (bit := self.picks_up.item(vertex)) == NOTHING else 1 << bit


def is_open(held: int, needs: int, lacks: int) -> bool:
    """Return whether one who holds these things may take an edge with these conditions."""
    has_all_needed = held & needs == needs
    return has_all_needed and not (lacks and held & lacks == lacks)


def level_graph(grid: Grid, turn_cost: Exact, facing: str) -> LevelGraph:
    tiles, cells = _Tiles(grid), cell_graph(grid)
    steps = cells.with_edges(tiles.allows(cells))
    firsts, lasts, needs, lacks = tiles.slides(steps.tails, steps.heads, steps.moves)
    entered, ends = steps.heads[firsts], steps.heads[lasts]
    least_turn = Fraction(turn_cost, 2) if grid.diagonal else turn_cost
    prices, unit = _prices(grid, [*(tile.cost for tile in tiles.tiles), least_turn], cells.size)
    straight, step_costs = grid.step_cost(FLAT["N"]), steps.edge_costs[firsts]
    if unit.is_computed:
        straight, step_costs = 1, np.where(step_costs == straight, 1, sqrt(2))
    graph = replace(
        cells,
        tails=steps.tails[firsts],
        heads=tiles.twins()[ends],
        moves=steps.moves[firsts],
        costs=prices[tiles.numbers[ends]] * step_costs,
        unit=unit,
        amounts=tiles.used_by(entered, ends),
    )
    level = LevelGraph(graph, [""], needs, lacks, tiles.picks_up(), tiles.keys, tiles.coins)
    if turn_cost:
        level = _with_facings(level, prices[-1] * straight, facing)
    if unit.is_computed:  # only now are the edges' own costs known
        costs, unit = computed_costs(level.graph.edge_costs)
        return replace(level, graph=replace(level.graph, costs=costs, unit=unit))
    return level


def _prices(grid: Grid, costs: list[Exact], cells: int) -> tuple[Array, Unit]:
    """Return the costs of a level's tiles as its graph holds them, and that graph's unit."""
    prices, scale = as_costs([*map(as_length, costs)], are_written=True)
    if scale.is_computed:
        return np.array(costs, float), scale
    dearest = int(prices.max()) * MOST_TURNS_AND_STEP * grid.step_cost(DIAGONAL["SE"])
    return prices.astype(object) if dearest * cells >= EXACT_SUM else prices, grid.unit(
        scale.denominator
    )


class _Tiles:
    """The tile of each open cell, and what it does to the steps between cells."""

    def __init__(self, grid: Grid) -> None:
        self.grid, tiling = grid, grid.tiling_or_plain
        self.tiles, self.numbers = tiling.tiles, tiling.numbers.ravel()[grid.open_cells]
        self.keys = sorted({tile.name for tile in self.tiles if tile.role == Role.KEY})
        self.coins = int(self.has(Role.COIN).sum())
        locks = [1 << self.keys.index(t.name) if t.role == Role.DOOR else 0 for t in self.tiles]
        self.locks = np.array(locks, np.int64)

    def has(self, role: Role, name: str | None = None) -> Array:
        """Return a mask of the open cells whose tile has this role, and this name if given."""
        wanted = [tile.role == role and name in (None, tile.name) for tile in self.tiles]
        marks: Array = np.array(wanted)[self.numbers]
        return marks

    def used_by(self, firsts: Array, lasts: Array) -> dict[str, Amount]:
        """Return which tiles each move uses, from the first and the last cell that it enters.
        Any cell between those is ice, as the first then is."""
        are_costs = self.grid.tiling_or_plain.are_costs
        amounts = {}
        for name in dict.fromkeys(tile.mechanic for tile in self.tiles if not are_costs):
            if name is not None:
                is_it = np.array([tile.mechanic == name for tile in self.tiles])[self.numbers]
                amounts[name] = Amount((is_it[firsts] | is_it[lasts]).view(np.int8))
        return amounts

    def allows(self, cells: ProblemGraph) -> Array:
        """Return a mask of the steps that are left, given that a one-way cell is left only in its
        direction, and not entered against it."""
        allowed = np.ones(len(cells.tails), bool)
        steps = np.array(list(self.grid.steps.values()))
        for way in {tile.name for tile in self.tiles if tile.role == Role.ONE_WAY}:
            points = self.has(Role.ONE_WAY, way)
            along, against = (steps == FLAT[way]).all(axis=1), steps @ FLAT[way] < 0
            allowed &= ~points[cells.tails] | along[cells.moves]
            allowed &= ~(points[cells.heads] & against[cells.moves])
        return allowed

    def slides(self, tails: Array, heads: Array, moves: Array) -> tuple[Array, Array, Array, Array]:
        """Return each move's first and last step, and the keys that it needs and lacks.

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
        found = []
        firsts = steps
        lasts = run_end
        needs = locks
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
        """Return where entering each cell puts the player: there, unless it is a portal."""
        twins = np.arange(len(self.numbers))
        for name in {tile.name for tile in self.tiles if tile.role == Role.PORTAL}:
            ends = np.flatnonzero(self.has(Role.PORTAL, name))
            twins[ends] = ends[::-1]
        return twins

    def picks_up(self) -> Array:
        of_tiles = [self.keys.index(t.name) if t.role == Role.KEY else NOTHING for t in self.tiles]
        bits: Array = np.array(of_tiles, np.int32)[self.numbers]
        bits[self.has(Role.COIN)] = len(self.keys) + np.arange(self.coins)
        return bits

    def _locks_of(self, tails: Array, heads: Array, moves: Array) -> Array:
        """Return the keys of the doors that each step enters, or passes the corner of."""
        locks: Array = self.locks[self.numbers][heads]
        if self.grid.diagonal and self.locks.any():
            of_cells = self.locks[self.grid.tiling_or_plain.numbers.ravel()]
            here, width = self.grid.open_cells[tails], self.grid.terrain.shape[2]
            _, down, right = np.array(list(self.grid.steps.values()))[moves].T
            sides = of_cells[here + down * width] | of_cells[here + right]
            locks |= np.where(down * right, sides, 0)
        return locks


def _with_facings(level: LevelGraph, turn_price: int, facing: str) -> LevelGraph:
    """Return a level with a vertex for each facing on each cell, and with the costs of turning.

    `turn_price` is for the least turn there is. A move up or down keeps the facing.
    """
    graph = level.graph
    ways = [way for way in CLOCKWISE if way in graph.labels]
    facings = [*dict.fromkeys([facing, *ways])]
    count = len(facings)

    def turns(before: str, move: str) -> int:
        gap = abs(ways.index(before) - ways.index(move)) if before and move in ways else 0
        return min(gap, len(ways) - gap)

    def position(vertex: int) -> Position:
        return Position(graph.state(vertex // count).cell, facing=facings[vertex % count])

    # A row for each move, and a column for each facing that it is taken with.
    turned = np.array([[turns(before, move) for before in facings] for move in graph.labels])
    after = np.array(
        [[facings.index(m if m in ways else f) for f in facings] for m in graph.labels]
    )
    assert graph.costs is not None and graph.places is not None
    tails = (graph.tails[:, None] * count + np.arange(count)).ravel()
    heads = (graph.heads[:, None] * count + after[graph.moves]).ravel()
    costs = graph.costs[:, None] + (turned.astype(graph.costs.dtype) * turn_price)[graph.moves]
    order = np.argsort(tails, kind="stable")
    edges = order // count
    turning = replace(
        graph.rewired(tails[order], heads[order], lambda values: values[edges]),
        size=graph.size * count,
        state=position,
        costs=costs.ravel()[order],
        start=(graph.start or 0) * count,
        goals=(graph.goals[:, None] * count + np.arange(count)).ravel(),
        places=graph.places.repeat(count),
        bases=None,
    )
    conditions = level.needs[edges], level.lacks[edges], level.picks_up.repeat(count)
    return LevelGraph(turning, facings, *conditions, level.keys, level.coins)
