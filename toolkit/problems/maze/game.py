"""A maze with game tiles or turn costs. `graphs/level_graph.py` has the rule of each tile."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Self

import numpy as np

from toolkit.model import Array, Facts, Move, ProblemGraph
from toolkit.model.looks import Cell, Markers, Spot, Terrain
from toolkit.problems.maze.graphs.cell_graph import check_cell_limit
from toolkit.problems.maze.graphs.item_search import ItemSearch
from toolkit.problems.maze.graphs.level_graph import NO_ITEM, LevelGraph, is_open, level_graph
from toolkit.problems.maze.grid import Grid, moved
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.problems.maze.rules import Maze
from toolkit.problems.maze.symbols import markers_of
from toolkit.problems.maze.tiles import ITEMS, Role
from toolkit.search.budgets import BudgetSearch
from toolkit.search.costs import Exact, as_length
from toolkit.search.pareto import ParetoSearch

IRREVERSIBLE = {Role.ONE_WAY, Role.ICE, Role.PORTAL}


class Game(Maze):
    """A game level. To win, collect every coin and reach a goal; with no goal, collect every
    item."""

    places_recur = True

    def __init__(self, grid: Grid, budget: int, turn_cost: Exact = 0, facing: str = "") -> None:
        super().__init__(grid, budget)
        self.turn_cost, self.facing = turn_cost, facing
        self.carries_items = bool(grid.roles & ITEMS)
        self.has_passing_moves = bool(grid.roles & {Role.ICE, Role.PORTAL})
        self.has_ends = bool(grid.start and (grid.goals or self.carries_items))

    @cached_property
    def start(self) -> Position:  # type: ignore[override]
        vertex = self.map_graph.start or 0
        cell, _, _, facing = self.map_graph.state(vertex)
        return Position(cell, held=self._level.item_bit_at(vertex), facing=facing)

    def is_goal(self, state: Position) -> bool:
        has_all = state.held & self._level.required_items == self._level.required_items
        return has_all and (not self.grid.goals or super().is_goal(state))

    def unlimited_moves(self, state: Position) -> Iterator[Move[Position]]:
        """Yield the label, next state, cost and mechanics used of each move that the keys held
        allow, whatever the budget."""
        level, graph, held = self._level, self.map_graph, state.held
        # A cell has one vertex for each facing, and this is the first of them.
        vertex = self._cell_numbers.item(state.cell) * len(level.facings)
        for edge in graph.leaving(vertex + level.facings.index(state.facing)):
            if is_open(held, level.needs.item(edge), level.lacks.item(edge)):
                head = graph.heads.item(edge)
                cell, _, _, facing = graph.state(head)
                yield (
                    graph.labels[graph.moves.item(edge)],
                    Position(cell, 0, held | level.item_bit_at(head), facing),
                    graph.unit.length(graph.edge_costs.item(edge)),
                    [name for name, amount in graph.amounts.items() if amount.values.item(edge)],
                )

    @property
    def can_always_return(self) -> bool:
        return super().can_always_return and not self.grid.roles & IRREVERSIBLE

    @property
    def is_symmetric(self) -> bool:
        return not (self.facing or self.grid.roles & (IRREVERSIBLE | ITEMS))

    @property
    def map_graph(self) -> ProblemGraph:
        return self._level.graph

    @cached_property
    def budget_search(self) -> BudgetSearch:
        if self.carries_items:
            return ItemSearch(self._level)
        return ParetoSearch(self.map_graph, PERMEABLE)

    def with_places(self, start: int | None, goals: Sequence[int]) -> Self:
        """Return the level with other ends. It shares the moves, which do not depend on them."""
        other, level = super().with_places(start, goals), self._level
        grid, facings = other.grid, len(level.facings)
        start_vertex = None if grid.start is None else self._cell_numbers.item(grid.start) * facings
        goal_vertices = [self._cell_numbers.item(goal) * facings for goal in grid.goals]
        ends = (
            start_vertex,
            [vertex + facing for vertex in goal_vertices for facing in range(facings)],
        )
        other._level = replace(level, graph=level.graph.with_ends(*ends))
        other._cell_numbers = self._cell_numbers
        return other

    def roaming_graph(self) -> ProblemGraph:
        """Return the graph of where the player can go. Coins open nothing, so they count as
        floor."""
        level = self._level
        if not (level.coins and self.grid.start):
            return self.whole_graph()
        keys = np.where(level.item_at < len(level.keys), level.item_at, NO_ITEM)
        search = ItemSearch(replace(level, item_at=keys, coins=0))
        return search.graph(self.budget, None, self.max_states)

    def why_unsolvable(self) -> str:
        if self.has_tolls and self.budget_search.least_budget(self.max_states) < inf:
            return super().why_unsolvable()
        if not self.grid.goals:
            return "No route collects every key and coin."
        return f"No route reaches a goal{' with every coin' if self._level.coins else ''}."

    def why_illegal(self, state: Position, move: str) -> str:
        """Return which tile forbids a move, unless a wall or the budget does, as in a plain
        maze."""
        step, tiling = self.grid.steps.get(move.upper()), self.grid.tiling_or_plain
        if step is None or self.grid.obstacle(state.cell, step):
            return super().why_illegal(state, move)
        here, there = tiling.at(state.cell), tiling.at(moved(state.cell, step))
        if here.role == Role.ONE_WAY and here.name != move.upper():
            return f"this cell can be left only to the {here.name}"
        if there.role == Role.ONE_WAY:
            return "it enters a one-way cell against its direction"
        if there.role == Role.PERMEABLE:
            return super().why_illegal(state, move)
        return "a door is locked"

    def assumptions(self) -> Facts:
        turning = {"turn_cost": as_length(self.turn_cost), "facing": self.facing}
        stated = {name: value for name, value in turning.items() if value}
        return super().assumptions() | stated | self.map_graph.unit.facts()

    def state_name(self, state: Position) -> str:
        """Name a state as in "2,3 facing N with a, coin 1"."""
        level = self._level
        items = [
            *(key or "key" for key in level.keys),
            *(f"coin {n + 1}" for n in range(level.coins)),
        ]
        held = [item for bit, item in enumerate(items) if state.held >> bit & 1]
        facing = f" facing {state.facing}" if state.facing else ""
        return super().state_name(state) + facing + (f" with {', '.join(held)}" if held else "")

    def look(self, state: Position) -> Spot:
        taken = [cell for bit, cell in self._items if state.held >> bit & 1]
        return super().look(state)._replace(markers=self._markers, taken=taken)

    def passes(self, state: Position, move: str) -> Sequence[Cell]:
        """Return the ice that a slide passes over, and the portal that a jump starts from."""
        end, tiling = self.successors(state)[move].cell, self.grid.tiling_or_plain
        cells = [moved(state.cell, self.grid.steps[move])]
        while cells[-1] != end and tiling.at(cells[-1]).role == Role.ICE:
            cells.append(moved(cells[-1], self.grid.steps[move]))
        return cells[:-1] if cells[-1] == end else cells

    @cached_property
    def _items(self) -> list[tuple[int, Cell]]:
        """The bit and the cell of each key and coin."""
        bits = self._level.item_at[:: len(self._level.facings)]
        return [
            (bits.item(vertex), self.grid.cell(vertex))
            for vertex in np.flatnonzero(bits >= 0).tolist()
        ]

    @cached_property
    def _level(self) -> LevelGraph:
        check_cell_limit(self.grid, self.max_states)
        return level_graph(self.grid, self.turn_cost, self.facing)

    @cached_property
    def _markers(self) -> Markers:
        return markers_of(self.grid)

    @cached_property
    def _cell_numbers(self) -> Array:
        """For each cell, its number among the open cells."""
        numbers: Array = np.cumsum(self.grid.terrain != Terrain.WALL) - 1
        return numbers.reshape(self.grid.terrain.shape)
