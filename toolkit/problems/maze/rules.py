"""A maze whose permeable walls each use one unit of a budget."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Self

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Facts, Move, Path, Problem, ProblemGraph
from toolkit.model.abilities import Budgeted, PathFigures
from toolkit.model.looks import Cell, Spot, Terrain
from toolkit.problems.maze.grid import Grid, moved
from toolkit.problems.maze.layers import Layers, Position


class Maze(Problem[Position], Budgeted, PathFigures):
    kind = "maze"
    budget_name = "permeability"
    places_recur = False
    path_columns = ("permeability_used",)
    place_columns = ("slice", "row", "column")

    def __init__(self, grid: Grid, budget: int = 0) -> None:
        self.grid, self.budget = grid, budget
        self.goals = frozenset(grid.goals)
        self.separator = " " if grid.diagonal else ""
        self.has_ends = bool(grid.start and grid.goals)
        self.has_budget = bool((grid.terrain == Terrain.PERMEABLE).any())

    @cached_property
    def start(self) -> Position:  # type: ignore[override]
        assert self.grid.start
        return Position(self.grid.start, 0)

    def is_goal(self, state: Position) -> bool:
        return state.cell in self.goals

    def moves(self, state: Position) -> Iterator[Move[Position]]:
        for label, step in self.grid.steps.items():
            if not self.grid.obstacle(state.cell, step):
                cell = moved(state.cell, step)
                used = state.used + (int(self.grid.terrain[cell]) == Terrain.PERMEABLE)
                if used <= self.budget:
                    yield (
                        label,
                        Position(cell, used),
                        self.grid.unit().length(self.grid.step_cost(step)),
                    )

    def whole_graph(self) -> ProblemGraph:
        if self.grid.start:
            return self._layers.whole(self.budget, self.max_states)
        cells = self._layers.cells
        if cells.size > self.max_states:
            raise too_many_states(self.max_states, "the map")
        return replace(cells, state=lambda vertex: Position(cells.state(vertex), 0))

    def corridor(self) -> ProblemGraph:
        layers = (
            self._layers_of(self.grid.hardened())
            if self.has_budget and not self.budget
            else self._layers
        )
        return layers.corridor(self.budget, self.max_states)

    def budgets(self) -> Iterator["Maze"]:
        self.require_ends()
        return map(self.at_budget, range(self.last_useful_budget + 1))

    def at_budget(self, budget: int) -> Self:
        maze = copy(self)  # shares the searches on the cells
        maze.budget = budget
        return maze

    @property
    def last_useful_budget(self) -> int:
        return self._layers.last_useful_budget

    @property
    def least_budget(self) -> float:
        """What a solution needs; `inf` where no budget helps."""
        return self._layers.anywhere.least_budget

    @property
    def can_always_return(self) -> bool:
        """Water cannot be entered again, and nor can a permeable start without a budget."""
        terrain = self.grid.terrain
        spends = self.has_budget and (self.budget or terrain[self.start.cell] == Terrain.PERMEABLE)
        return not spends and not (terrain == Terrain.WATER).any()

    def assumptions(self) -> Facts:
        return (
            {"permeability": self.budget}
            | ({"diagonal": True} if self.grid.diagonal else {})
            | dict(self.read_as)
        )

    def facts(self, graph: ProblemGraph) -> Facts:
        layers = [graph.size] if graph.spent is None else np.bincount(graph.spent).tolist()
        return {"by_layer": layers}

    def path_cells(self, path: Path) -> tuple[int]:
        return (path.end.used,)

    def state_name(self, state: Position) -> str:
        cell = self.grid.cell_name(state.cell)
        return f"{cell} used {state.used}" if state.used else cell

    def place(self, state: Position) -> Cell:
        return state.cell

    def place_cells(self, state: Position) -> tuple[int, ...]:
        return tuple(at + 1 for at in state.cell)

    def look(self, state: Position) -> Spot:
        return Spot(state.cell, self.grid.terrain, self.grid.fences, self.grid.goals)

    def why_unsolvable(self) -> str:
        if (least := self.least_budget) == inf:
            return "The goal is sealed off: no budget reaches it."
        return f"The goal needs a permeability budget of at least {least:.0f}."

    def why_illegal(self, state: Position, move: str) -> str:
        if (step := self.grid.steps.get(move.upper())) is None:
            return f"a move is one of {', '.join(self.grid.steps)}"
        spent = f"it enters a permeable wall, and the budget of {self.budget} is used up"
        return self.grid.obstacle(state.cell, step) or spent

    @cached_property
    def _layers(self) -> Layers:
        return self._layers_of(self.grid)

    def _layers_of(self, grid: Grid) -> Layers:
        require_few_cells(grid, self.max_states)
        return Layers(grid)


def require_few_cells(grid: Grid, max_states: int) -> None:
    limit = max(max_states, MAX_STATES)
    if np.count_nonzero(grid.terrain) > limit or grid.terrain.size > 10 * limit:
        raise too_many_states(limit, "the graph of the maze's cells")
