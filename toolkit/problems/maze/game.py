"""A maze with game tiles or turn costs. `board.py` has the rules of each tile."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from math import inf
from typing import Any

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import Array, Exact, Facts, Move, ProblemGraph, explore_states
from toolkit.model.abilities import Spread
from toolkit.model.costs import as_length
from toolkit.model.looks import Markers, Spot
from toolkit.problems.maze.board import Board, build_board
from toolkit.problems.maze.grid import Grid, moved
from toolkit.problems.maze.layers import Position
from toolkit.problems.maze.markers import markers_of
from toolkit.problems.maze.rules import Maze, require_few_cells
from toolkit.problems.maze.tiles import Role
from toolkit.problems.maze.waypoints import Waypoints

ONE_WAYS, THINGS = {Role.ONE_WAY, Role.ICE, Role.PORTAL}, {Role.KEY, Role.COIN}

Packed = tuple[int, int, int]  # the board's vertex, what is held, and the budget used


class Game(Maze):
    def __init__(self, grid: Grid, budget: int, turn_cost: Exact = 0, facing: str = "") -> None:
        super().__init__(grid, budget)
        self.turn_cost, self.facing, self.places_recur = turn_cost, facing, True
        self.has_ends = bool(grid.start and (grid.goals or THINGS & self.roles))

    @cached_property
    def board(self) -> Board:
        require_few_cells(self.grid, self.max_states)
        return build_board(self.grid, self.turn_cost, self.facing)

    @cached_property
    def start(self) -> Position:  # type: ignore[override]
        return self._unpacked(self._first)

    def is_goal(self, state: Position) -> bool:
        return state.held & self._wanted == self._wanted and (
            not self.goals or state.cell in self.goals
        )

    def moves(self, state: Position) -> Iterator[Move[Position]]:
        facings, length = self.board.facings, self.board.graph.unit.length
        vertex = self._vertices.item(state.cell) * len(facings) + facings.index(state.facing)
        for label, after, cost in self._moves_within(self.budget)((vertex, state.held, state.used)):
            yield label, self._unpacked(after), length(cost)

    @property
    def can_always_return(self) -> bool:
        return super().can_always_return and not self.roles & ONE_WAYS

    def whole_graph(self) -> ProblemGraph:
        return self._board_alone().reachable() if self._is_only_board else self._explored(None)

    def within(self, slack: Exact) -> ProblemGraph:
        if self._is_only_board:
            return self._board_alone()
        return self._explored(self.board.graph.unit.cost(slack))

    def front(self, up_to: Exact | None) -> None:
        return None

    @property
    def last_useful_budget(self) -> int:
        if not self.has_budget or self.least_budget == inf:
            return 0
        graph = self.at_budget(self.board.graph.size << 64).corridor()
        assert graph.spent is not None
        return int(
            graph.spent[graph.goals][graph.distances[graph.goals] == graph.least_cost].max(
                initial=0
            )
        )

    @property
    def least_budget(self) -> float:
        moves = self._moves_within(inf)

        def tolled(state: Packed) -> Iterator[Move[Packed]]:
            return ((label, (to, held, 0), used) for label, (to, held, used), _ in moves(state))

        graph = explore_states(self._first, tolled, self._is_end, self.max_states, slack=0)
        return inf if graph.least_cost is None else graph.least_cost

    def why_unsolvable(self) -> str:
        if self.has_budget and self.least_budget < inf:
            return super().why_unsolvable()
        if not self.goals:
            return "No route collects every key and coin."
        return f"No route reaches a goal{' with every coin' if self.board.coins else ''}."

    def why_illegal(self, state: Position, move: str) -> str:
        step = self.grid.steps.get(move.upper())
        if step is None or self.grid.obstacle(state.cell, step):
            return super().why_illegal(state, move)
        here, there = (
            self.grid.tiling_or_plain.at(cell) for cell in (state.cell, moved(state.cell, step))
        )
        if here.role == Role.ONE_WAY and here.name != move.upper():
            return f"this cell can be left only to the {here.name}"
        if there.role == Role.ONE_WAY:
            return "it enters a one-way cell against its direction"
        return (
            super().why_illegal(state, move) if there.role == Role.PERMEABLE else "a door is locked"
        )

    def assumptions(self) -> Facts:
        turning = {"turn_cost": as_length(self.turn_cost), "facing": self.facing}
        return super().assumptions() | {name: value for name, value in turning.items() if value}

    def state_name(self, state: Position) -> str:
        keys = self.board.keys
        held = [keys[bit] or "key" for bit in range(len(keys)) if state.held >> bit & 1]
        held += [
            f"coin {n + 1}" for n in range(self.board.coins) if state.held >> len(keys) + n & 1
        ]
        facing = f" facing {state.facing}" if state.facing else ""
        return super().state_name(state) + facing + (f" with {', '.join(held)}" if held else "")

    def look(self, state: Position) -> Spot:
        return super().look(state)._replace(markers=self._markers)

    @property
    def is_symmetric(self) -> bool:
        return not (self.facing or self.roles & (ONE_WAYS | THINGS))

    def spread(self, start: int) -> Spread | None:
        if not self._is_only_board:
            return None
        facings = self.board.facings
        vertex = int(np.searchsorted(self.grid.open_cells, start)) * len(facings)
        graph = self._toll_free.starting_at(vertex + facings.index(self.facing))
        return Spread(graph, np.repeat(self.grid.open_cells, len(facings)))

    @property
    def joins_at_openings(self) -> bool:
        costs = self.board.graph.edge_costs
        are_plain = costs.dtype != object and all(
            tile.cost for tile in self.grid.tiling_or_plain.tiles
        )
        return super().joins_at_openings and are_plain and not self.roles & {Role.ICE, *THINGS}

    def remade(self, grid: Grid) -> "Game":
        other = Game(grid, self.budget, self.turn_cost, self.facing)
        other.name, other.max_states = self.name, self.max_states
        return other

    @property
    def plain_board(self) -> tuple[ProblemGraph, Array]:
        return self.board.graph, self.board.tolls

    def cells_of(self, graph: ProblemGraph) -> Array:
        assert graph.bases is not None
        cells: Array = self.grid.open_cells.take(
            graph.bases % self.board.graph.size // len(self.board.facings)
        )
        return cells

    @cached_property
    def _outline(self) -> ProblemGraph:
        return Game(self.grid, self.budget)._outline if self.turn_cost else super()._outline

    @cached_property
    def _first(self) -> Packed:
        vertex = self.board.graph.start or 0
        return vertex, self._picked_up(vertex), 0

    @cached_property
    def _wanted(self) -> int:
        """Every coin and, where there is no goal, every key."""
        keys, coins = len(self.board.keys), self.board.coins
        return (1 << keys + coins) - (1 << keys if self.goals else 1)

    @cached_property
    def _markers(self) -> Markers:
        return markers_of(self.grid)

    @cached_property
    def _vertices(self) -> Any:
        return (np.cumsum(self.grid.terrain != 0) - 1).reshape(self.grid.terrain.shape)

    @property
    def _is_only_board(self) -> bool:
        return not (self.board.keys or self.board.coins or (self.has_budget and self.budget))

    def _board_alone(self) -> ProblemGraph:
        graph = self.board.graph
        if graph.size > self.max_states:
            raise too_many_states(self.max_states)
        return replace(
            self._toll_free,
            state=lambda at: self._unpacked((at, 0, 0)),
            bases=np.arange(graph.size),
        )

    def _explored(self, slack: int | None) -> ProblemGraph:
        bound = None if slack is None else self._bound()
        moves = self._moves_within(self.budget)
        graph = explore_states(
            self._first, moves, self._is_end, self.max_states, slack=slack, lower_bound=bound
        )
        states, sets = [*map(graph.state, range(graph.size))], dict[int, int]()
        size = self.board.graph.size
        return replace(
            graph,
            state=lambda vertex: self._unpacked(states[vertex]),
            unit=self.board.graph.unit,
            spent=np.array([used for _, _, used in states]),
            bases=np.array(
                [at + size * sets.setdefault(held, len(sets)) for at, held, _ in states]
            ),
        )

    def _moves_within(self, budget: float) -> Callable[[Packed], Iterator[tuple[str, Packed, int]]]:
        exits = self._exits

        def moves(state: Packed) -> Iterator[tuple[str, Packed, int]]:
            vertex, held, used = state
            for label, head, cost, toll, needs, lacks, gain in exits(vertex):
                if held & needs == needs and (not lacks or ~held & lacks) and used + toll <= budget:
                    yield label, (head, held | gain, used + toll), cost

        return moves

    @cached_property
    def _exits(self) -> Callable[[int], list[tuple[Any, ...]]]:
        board, graph = self.board, self.board.graph
        assert graph.costs is not None
        first = np.searchsorted(graph.tails, np.arange(graph.size + 1)).data
        columns = graph.moves, graph.heads, graph.costs, board.tolls, board.needs, board.lacks

        @cache
        def exits(vertex: int) -> list[tuple[Any, ...]]:
            edges = slice(first[vertex], first[vertex + 1])
            rows = zip(*(column[edges].tolist() for column in columns), strict=True)
            return [(graph.labels[m], to, *rest, self._picked_up(to)) for m, to, *rest in rows]

        return exits

    def _bound(self) -> Callable[[Packed], Any] | None:
        usable = self.board.tolls <= min(self.budget, 1)
        if (waypoints := Waypoints.of(self.board, usable, self._wanted)) is None:
            return None

        def bound(state: Packed) -> Any:
            cost = 0 if self._is_end(state) else waypoints.costs(state[1])[state[0]]
            return cost if cost == inf else int(cost)

        return bound

    @cached_property
    def _is_end(self) -> Callable[[Packed], bool]:
        goals, wanted = set(self.board.graph.goals.tolist()), self._wanted
        return lambda state: state[1] & wanted == wanted and (state[0] in goals or not goals)

    def _picked_up(self, vertex: int) -> int:
        return 0 if (bit := self.board.picks_up.item(vertex)) < 0 else 1 << bit

    def _unpacked(self, state: Packed) -> Position:
        cell, facing = divmod(state[0], len(self.board.facings))
        return Position(self.grid.cell(cell), state[2], state[1], self.board.facings[facing])
