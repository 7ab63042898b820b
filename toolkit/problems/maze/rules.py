"""A maze: each move is a step to the next cell, and a permeable wall uses 1 of a budget.

The graph of (cell, permeability used) comes from `Maze.budget_search`, which passes the graph of
the cells to `layered_graph` in `toolkit/search/layers.py`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Self

import numpy as np

from toolkit.errors import InputError, too_many_states
from toolkit.model import Array, Exact, Facts, Move, Path, ProblemGraph
from toolkit.model.capabilities import BudgetedProblem, Editable, HasPathColumns, MapProblem
from toolkit.model.editing import Editor
from toolkit.model.looks import Cell, Characters, Spot, Terrain
from toolkit.model.networks import network_facts
from toolkit.problems.maze.editing import CellEditor, WallWriter, with_closures
from toolkit.problems.maze.graphs.cell_graph import check_cell_limit
from toolkit.problems.maze.graphs.plain_search import PlainMazeSearch
from toolkit.problems.maze.grid import Grid, moved
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.problems.maze.symbols import characters_of
from toolkit.results.columns import Implied
from toolkit.search.budgets import Budget, BudgetSearch


class Maze(MapProblem[Position], BudgetedProblem[Position], HasPathColumns, Editable):
    """The problem of walking from the start to a goal through at most `budget` permeable walls."""

    kind = "maze"
    spends, budget_name, lists_every_budget = PERMEABLE, "permeability", True
    places_recur = False
    write_with_walls: WallWriter | None = None  # for a maze that came from a file

    def __init__(self, grid: Grid, budget: int = 0) -> None:
        self.grid, self.budget = grid, budget
        self.separator = " " if grid.diagonal else ""
        self.has_ends = bool(grid.start and grid.goals)
        self.has_one_end = bool(grid.start) != bool(grid.goals)
        self.place_columns = (
            "slice" if len(grid.terrain) > 1 else Implied("slice"),
            "row",
            "column",
        )
        self.path_columns = (self._implied_unless_permeable("permeability_used"),)

    # The rules

    @cached_property
    def start(self) -> Position:  # type: ignore[override]
        assert self.grid.start
        return Position(self.grid.start)

    def is_goal(self, state: Position) -> bool:
        return state.cell in self._goals

    def unlimited_moves(self, state: Position) -> Iterator[Move[Position]]:
        """Yield the label, next state, cost and mechanic of each step, whatever the budget. The
        mechanic is `PERMEABLE` for a step into a permeable wall."""
        grid = self.grid
        for label, step in grid.steps.items():
            if not grid.obstacle(state.cell, step):
                cell, cost = moved(state.cell, step), grid.unit().length(grid.step_cost(step))
                is_permeable = int(grid.terrain[cell]) == Terrain.PERMEABLE
                yield label, Position(cell), cost, PERMEABLE if is_permeable else None

    def spent_by(self, state: Position) -> int:
        return state.used

    def with_spent(self, state: Position, spent: Exact) -> Position:
        return Position(state.cell, int(spent), state.held, state.facing)

    def at_budget(self, budget: Budget | None) -> Self:
        if budget is None or budget % 1:
            raise InputError(f"{self.name}: `permeability=` counts walls. Give a whole number.")
        return super().at_budget(int(budget))

    @property
    def has_tolls(self) -> bool:
        return self.grid.has_permeable_walls

    @property
    def can_always_return(self) -> bool:
        """Whether every move can be undone. A step out of water cannot, and nor can a step that
        spends the budget or leaves a permeable start."""
        terrain = self.grid.terrain
        has_irreversible_toll = self.has_tolls and (
            self.budget or terrain[self.start.cell] == Terrain.PERMEABLE
        )
        return not has_irreversible_toll and Terrain.WATER.value not in terrain

    # The graphs

    @cached_property
    def budget_search(self) -> BudgetSearch:
        """The search that builds the graph of (cell, permeability used)."""
        check_cell_limit(self.grid, self.max_states)
        return PlainMazeSearch(self.grid)

    @property
    def map_graph(self) -> ProblemGraph:
        assert isinstance(self.budget_search, PlainMazeSearch)
        return self.budget_search.ranges.cells

    def whole_graph(self) -> ProblemGraph:
        """Return every state that the start reaches or, with no start, the graph of all cells."""
        if self.grid.start:
            return super().whole_graph()
        if self.map_graph.size > self.max_states:
            raise too_many_states(self.max_states, "the map")
        return self.map_graph

    # Places, which are the cells

    def place(self, state: Position) -> Cell:
        return state.cell

    def place_cells(self, state: Position) -> tuple[int, ...]:
        return tuple(index + 1 for index in state.cell)

    def find_place(self, name: object, hint: bool = True) -> int:
        return int(np.ravel_multi_index(self.grid.locate(name), self.grid.terrain.shape))

    def place_row(self, place: int) -> tuple[int, ...]:
        return tuple(index + 1 for index in self.grid.cell_at(place))

    def place_rows(self, places: Array) -> Sequence[Sequence[object]]:
        return [(axis + 1).tolist() for axis in np.unravel_index(places, self.grid.terrain.shape)]

    def place_name(self, place: int) -> tuple[int, ...]:
        """Return a place's cell as the user counts it: from 1, and with no slice in a flat maze."""
        return self.grid.without_flat_slice(self.place_row(place))

    def place_text(self, place: int) -> str:
        return self.grid.cell_name(self.grid.cell_at(place))

    def without(self, places: Sequence[int], links: Sequence[tuple[int, int]]) -> Self:
        other = self._with_grid(with_closures(self.grid, places, links, self.name))
        other.has_one_end, other.write_with_walls = self.has_one_end, None
        return other

    def end_places(self) -> list[int]:
        return np.flatnonzero(np.isin(self.grid.terrain, (Terrain.FLOOR, Terrain.WATER))).tolist()

    @property
    def is_symmetric(self) -> bool:
        return Terrain.WATER.value not in self.grid.terrain

    def with_places(self, start: int | None, goals: Sequence[int]) -> Self:
        grid = self.grid
        start_cell = grid.start if start is None else grid.cell_at(start)
        goal_cells = [*map(grid.cell_at, dict.fromkeys(goals))] or grid.goals
        return self._with_grid(replace(grid, start=start_cell, goals=goal_cells))

    def editor(self, part: str | None) -> Editor | None:
        if part is not None:
            return None
        return CellEditor(self, self.grid, self._with_grid, self.write_with_walls)

    # Text and pictures

    def assumptions(self) -> Facts:
        key = "permeability" if self.budget else self._implied_unless_permeable("permeability")
        diagonal = {"diagonal": True} if self.grid.diagonal else {}
        return {key: self.budget, **diagonal, **super().assumptions()}

    def facts(self, graph: ProblemGraph) -> Facts:
        """Return how many states have used 0, 1, 2... of the budget. A maze with no start is
        described as a network instead."""
        if not self.grid.start:
            return network_facts(graph, is_directed=not self.is_symmetric)
        layers = [graph.size] if graph.spent is None else np.bincount(graph.spent).tolist()
        return {"by_layer": layers}

    def path_cells(self, path: Path) -> tuple[int]:
        return (path.end.used,)

    def state_name(self, state: Position) -> str:
        cell = self.grid.cell_name(state.cell)
        return f"{cell} used {state.used}" if state.used else cell

    def look(self, state: Position) -> Spot:
        grid = self.grid
        return Spot(state.cell, grid.terrain, grid.fences, grid.goals, characters=self._characters)

    def require_ends(self) -> None:
        """Raise `InputError` if the start or the goal is missing, and say how to give it."""
        if not self.has_ends:
            missing = "no goal. Mark a cell G" if self.grid.start else "no start. Mark a cell S"
            options = "`goal='ROW,COLUMN'`" if self.grid.start else "`start='ROW,COLUMN'`"
            if not (self.grid.start or self.grid.goals or self.carries_items):
                missing = "no start and no goal. Mark them S and G"
                options = "`start=` and `goal=`, as ROW,COLUMN"
            raise InputError(f"{self.name}: the maze has {missing}, or give {options}.")

    def why_unsolvable(self) -> str:
        if (least := self.budget_search.least_budget(self.max_states)) == inf:
            return "The goal is sealed off: no budget reaches it."
        return f"The goal needs a permeability budget of at least {int(least)}."

    def why_illegal(self, state: Position, move: str) -> str:
        if (step := self.grid.steps.get(move.upper())) is None:
            return f"a move is one of {', '.join(self.grid.steps)}"
        over_budget = f"it enters a permeable wall, and the budget of {self.budget} is used up"
        return self.grid.obstacle(state.cell, step) or over_budget

    @cached_property
    def _characters(self) -> Characters:
        return characters_of(self.grid)

    @cached_property
    def _goals(self) -> frozenset[Cell]:
        return frozenset(self.grid.goals)

    def _implied_unless_permeable(self, name: str) -> str:
        """Return the name of a column or fact, marked as `Implied` (it goes without saying) if
        the maze has no permeable walls."""
        return name if self.grid.has_permeable_walls else Implied(name)

    def _with_grid(self, grid: Grid) -> Self:
        """Return the same problem on another grid."""
        has_ends = bool(grid.start and (grid.goals or self.has_ends))
        return self.changed(grid=grid, has_ends=has_ends, has_one_end=not has_ends)
