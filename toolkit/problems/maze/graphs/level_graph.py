"""The moves of a game level, for all its cells at once.

Costs, one-way cells, ice and portals only change the edges between cells, and the facing
multiplies the cells by four or five. What is held stays out of this graph: an edge says which keys
it needs, and a vertex what is picked up there.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt

import numpy as np

from toolkit.model import Array, Exact, ProblemGraph
from toolkit.problems.maze.graphs.cell_graph import cell_graph
from toolkit.problems.maze.grid import COMPASS, DIAGONAL, Grid
from toolkit.problems.maze.position import Position
from toolkit.problems.maze.tiles import Role
from toolkit.search.amounts import Amount
from toolkit.search.costs import EXACT_SUM, Unit, as_costs, as_length, computed_costs

CLOCKWISE = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


NO_ITEM = -1  # in `item_at`: nothing is picked up at the vertex
MAX_COSTS_PER_MOVE = 5  # a step, and four eighths of a turn


@dataclass(frozen=True, eq=False)
class LevelGraph:
    """The graph of a level's moves, with the keys that each edge requires.

    Vertex `v` is the open cell `v // len(facings)`, with the facing `v % len(facings)`. A set of
    items has a bit for each key, and above them one for each coin. The player may take an edge
    while holding all of its `needs`. A slide that stops at a locked door has that door's key in
    `lacks`, and is possible only without it.
    """

    graph: ProblemGraph
    facings: list[str]  # play starts with the first
    needs: Array
    lacks: Array
    item_at: Array  # for each vertex: the number of a bit, or NO_ITEM
    keys: list[str]
    coins: int

    @property
    def required_items(self) -> int:
        """The set of items needed to win: every coin and, where there is no goal, every key."""
        all_keys = (1 << len(self.keys)) - 1
        all_items = (1 << len(self.keys) + self.coins) - 1
        return all_items - all_keys if len(self.graph.goals) else all_items

    def item_bit_at(self, vertex: int) -> int:
        """Return the bit that is picked up at a vertex, or 0."""
        return 0 if (bit := self.item_at.item(vertex)) == NO_ITEM else 1 << bit


def is_open(held: int, needs: int, lacks: int) -> bool:
    """Return whether a player who holds these items may take an edge with these conditions."""
    has_all_needed = held & needs == needs
    return has_all_needed and not (lacks and held & lacks == lacks)


def level_graph(grid: Grid, turn_cost: Exact, facing: str) -> LevelGraph:
    """Return the graph of a level's moves: the steps between its cells, changed by the rule of
    each tile. `turn_cost` is for a quarter turn, and `facing` is the direction at the start."""
    tiles, cells = _CellTiles(grid), cell_graph(grid)
    # Drop the steps that one-way cells forbid, and join those across ice. Move i then runs from the
    # step first_steps[i] to last_steps[i].
    steps = cells.with_edges(tiles.allows(cells))
    first_steps, last_steps, needs, lacks = tiles.slides(steps.tails, steps.heads, steps.moves)
    entered, ends = steps.heads[first_steps], steps.heads[last_steps]
    # Bring the costs of the tiles and of a turn to one unit. A move costs the length of a step
    # times the cost of the tile that it ends on.
    smallest_turn = Fraction(turn_cost, 2) if grid.diagonal else turn_cost
    tile_costs, unit = _scaled_costs(
        grid, [*(tile.cost for tile in tiles.tiles), smallest_turn], cells.size
    )
    straight, step_costs = grid.step_cost(COMPASS["N"]), steps.edge_costs[first_steps]
    if unit.is_computed:  # the costs are floats, and not exact integers
        straight, step_costs = 1, np.where(step_costs == straight, 1, sqrt(2))
    graph = replace(
        cells,
        tails=steps.tails[first_steps],
        heads=tiles.destinations()[ends],
        moves=steps.moves[first_steps],
        costs=tile_costs[tiles.numbers[ends]] * step_costs,
        unit=unit,
        amounts=tiles.mechanics_used(entered, ends),
    )
    level = LevelGraph(graph, [""], needs, lacks, tiles.item_at(), tiles.keys, tiles.coins)
    if turn_cost:
        level = _with_facings(level, tile_costs[-1] * straight, facing)  # `smallest_turn`, scaled
    if unit.is_computed:  # only now are the edges' own costs known
        costs, unit = computed_costs(level.graph.edge_costs)
        return replace(level, graph=replace(level.graph, costs=costs, unit=unit))
    return level


def _scaled_costs(grid: Grid, costs: list[Exact], cell_count: int) -> tuple[Array, Unit]:
    """Return the costs as the graph holds them, and that graph's unit. Exact costs are scaled to
    integers, as 0.5 and 2 are to 1 and 4. They are Python integers if a path's sum could be too
    large to stay exact."""
    scaled, scale = as_costs([*map(as_length, costs)], are_written=True)
    if scale.is_computed:
        return np.array(costs, float), scale
    max_move_cost = int(scaled.max()) * MAX_COSTS_PER_MOVE * grid.step_cost(DIAGONAL["SE"])
    dtype = object if max_move_cost * cell_count >= EXACT_SUM else scaled.dtype
    return scaled.astype(dtype), grid.unit(scale.denominator)


class _CellTiles:
    """The tile of each open cell, and what it does to the steps between cells.

    Open cell `c` has the tile `tiles[numbers[c]]`. A set of keys has a bit for each of `keys`,
    and `door_keys` has the set that each tile needs, which is 0 unless it is a door.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid, tiling = grid, grid.tiling_or_plain
        self.tiles, self.numbers = tiling.tiles, tiling.numbers.ravel()[grid.open_cells]
        self.keys = sorted({tile.name for tile in self.tiles if tile.role == Role.KEY})
        self.coins = int(self.mask(Role.COIN).sum())
        door_keys = [1 << self.keys.index(t.name) if t.role == Role.DOOR else 0 for t in self.tiles]
        self.door_keys = np.array(door_keys, np.int64)

    def mask(self, role: Role, name: str | None = None) -> Array:
        """Return a mask of the open cells whose tile has this role, and this name if given."""
        is_match = [
            tile.role == role and (name is None or tile.name == name) for tile in self.tiles
        ]
        cells: Array = np.array(is_match)[self.numbers]
        return cells

    def mechanics_used(self, first_cells: Array, last_cells: Array) -> dict[str, Amount]:
        """Return, for each mechanic such as "ice" or "door a", a 1 for each move that uses it.
        Move i enters `first_cells[i]` first and `last_cells[i]` last. Any cell between those is
        ice, as the first then is."""
        are_costs = self.grid.tiling_or_plain.are_costs
        amounts = {}
        for name in dict.fromkeys(tile.mechanic for tile in self.tiles if not are_costs):
            if name is not None:
                has_mechanic = np.array([tile.mechanic == name for tile in self.tiles])[
                    self.numbers
                ]
                amounts[name] = Amount(
                    (has_mechanic[first_cells] | has_mechanic[last_cells]).view(np.int8)
                )
        return amounts

    def allows(self, cells: ProblemGraph) -> Array:
        """Return a mask of the edges of `cells` that one-way cells allow. Such a cell can be
        left only in its direction, and cannot be entered against it."""
        allowed = np.ones(len(cells.tails), bool)
        steps = np.array(list(self.grid.steps.values()))
        for direction in {tile.name for tile in self.tiles if tile.role == Role.ONE_WAY}:
            is_one_way = self.mask(Role.ONE_WAY, direction)
            along, against = (
                (steps == COMPASS[direction]).all(axis=1),
                steps @ COMPASS[direction] < 0,
            )
            allowed &= ~is_one_way[cells.tails] | along[cells.moves]
            allowed &= ~(is_one_way[cells.heads] & against[cells.moves])
        return allowed

    def slides(self, tails: Array, heads: Array, moves: Array) -> tuple[Array, Array, Array, Array]:
        """Join steps into moves: a step onto ice goes straight on until it leaves the ice or is
        blocked. Any other step is a move by itself.

        Step i goes from the cell `tails[i]` to `heads[i]`, in the direction `moves[i]`. The four
        arrays returned have an entry for each move: the index of its first step, that of its
        last, the keys that must be held (`needs`), and the key that must not be (`lacks`).

        A slide towards door A gives two moves. One stops before the door and lacks key a. The
        other enters it and needs key a.
        """
        step_numbers, door_keys = np.arange(len(tails)), self._keys_needed(tails, heads, moves)
        if not (enters_ice := self.mask(Role.ICE)[heads]).any():
            return step_numbers, step_numbers, door_keys, np.zeros_like(door_keys)
        # step_from[cell, direction] is the step by which a slide goes on from there, and
        # next_step[i] is the one that follows step i. Both are -1 where the slide stops.
        step_from = np.full((len(self.numbers), len(self.grid.steps)), -1)
        can_slide_into = ~self.mask(Role.PERMEABLE)[heads]
        step_from[tails[can_slide_into], moves[can_slide_into]] = step_numbers[can_slide_into]
        next_step = np.where(enters_ice, step_from[heads, moves], -1)
        # run_end[i] becomes the last step of the slide from step i, short of any door. It begins
        # one step ahead, and each round of the loop doubles how far it has looked.
        run_end = np.where((next_step >= 0) & (door_keys[next_step] == 0), next_step, step_numbers)
        while ((further := run_end[run_end]) != run_end).any():
            run_end = further
        # Each round records the slides so far as moves. Those that stopped at a door then go on
        # through it for the next round, in which they need its key.
        batches = []
        first_steps = step_numbers
        last_steps = run_end
        needs = door_keys
        while len(first_steps):
            at_door = next_step[last_steps] >= 0
            lacks = np.where(at_door, door_keys[next_step[last_steps]], 0)
            batches.append((first_steps, last_steps, needs, lacks))
            first_steps, needs = first_steps[at_door], (needs | lacks)[at_door]
            last_steps = run_end[next_step[last_steps[at_door]]]
        first_steps, last_steps, needs, lacks = map(np.concatenate, zip(*batches, strict=True))
        order = np.argsort(first_steps, kind="stable")
        return first_steps[order], last_steps[order], needs[order], lacks[order]

    def destinations(self) -> Array:
        """Return where entering each cell puts the player: there, unless it is a portal."""
        destinations = np.arange(len(self.numbers))
        for name in {tile.name for tile in self.tiles if tile.role == Role.PORTAL}:
            ends = np.flatnonzero(self.mask(Role.PORTAL, name))
            destinations[ends] = ends[::-1]
        return destinations

    def item_at(self) -> Array:
        """Return, for each open cell, the number of its item's bit, or NO_ITEM. Keys come first,
        and then each coin has a bit of its own."""
        bit_of_tile = [
            self.keys.index(t.name) if t.role == Role.KEY else NO_ITEM for t in self.tiles
        ]
        bits: Array = np.array(bit_of_tile, np.int32)[self.numbers]
        bits[self.mask(Role.COIN)] = len(self.keys) + np.arange(self.coins)
        return bits

    def _keys_needed(self, tails: Array, heads: Array, moves: Array) -> Array:
        """Return the keys of the doors that each step enters, or passes the corner of."""
        door_keys: Array = self.door_keys[self.numbers][heads]
        if self.grid.diagonal and self.door_keys.any():
            # A diagonal passes two cells: one above or below where it starts, and one beside it.
            key_of_cell = self.door_keys[self.grid.tiling_or_plain.numbers.ravel()]
            here, width = self.grid.open_cells[tails], self.grid.terrain.shape[2]
            _, down, right = np.array(list(self.grid.steps.values()))[moves].T
            sides = key_of_cell[here + down * width] | key_of_cell[here + right]
            door_keys |= np.where(down * right, sides, 0)  # only on diagonals
        return door_keys


def _with_facings(level: LevelGraph, turn_cost: int, facing: str) -> LevelGraph:
    """Return a level with a vertex for each facing on each cell, and with the costs of turning.

    `turn_cost` is the cost of the smallest turn. A move up or down keeps the facing.
    """
    graph = level.graph
    directions = [direction for direction in CLOCKWISE if direction in graph.labels]
    facings = [*dict.fromkeys([facing, *directions])]
    count = len(facings)

    def turns(before: str, move: str) -> int:
        """Return how many of the smallest turns lead from a facing to a move's direction, the
        shorter way round. With no facing yet, or for a move up or down, it is 0."""
        gap = (
            abs(directions.index(before) - directions.index(move))
            if before and move in directions
            else 0
        )
        return min(gap, len(directions) - gap)

    def position(vertex: int) -> Position:
        return Position(graph.state(vertex // count).cell, facing=facings[vertex % count])

    # A row for each move, and a column for each facing that it is taken with.
    turn_counts = np.array([[turns(before, move) for before in facings] for move in graph.labels])
    facing_after = np.array(
        [[facings.index(m if m in directions else f) for f in facings] for m in graph.labels]
    )
    assert graph.costs is not None and graph.places is not None
    # Copy each edge once for each facing. Vertex v with facing f becomes v * count + f.
    tails = (graph.tails[:, None] * count + np.arange(count)).ravel()
    heads = (graph.heads[:, None] * count + facing_after[graph.moves]).ravel()
    costs = graph.costs[:, None] + (turn_counts.astype(graph.costs.dtype) * turn_cost)[graph.moves]
    order = np.argsort(tails, kind="stable")
    edges = order // count  # for each new edge, the old one that it copies
    turning = replace(
        graph.with_copied_edges(tails[order], heads[order], lambda values: values[edges]),
        size=graph.size * count,
        state=position,
        costs=costs.ravel()[order],
        start=(graph.start or 0) * count,
        goals=(graph.goals[:, None] * count + np.arange(count)).ravel(),
        places=graph.places.repeat(count),
        bases=None,  # nothing is spent here, so each vertex is its own state
    )
    conditions = level.needs[edges], level.lacks[edges], level.item_at.repeat(count)
    return LevelGraph(turning, facings, *conditions, level.keys, level.coins)
