"""A maze whose permeable walls each use one unit of a budget."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from math import floor, inf
from typing import Self

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array, Exact, Facts, Move, Path, Problem, ProblemGraph
from toolkit.model.abilities import (
    Budgeted,
    Cuts,
    Edit,
    Editable,
    Gates,
    Paired,
    PathFigures,
    Spread,
)
from toolkit.model.looks import Cell, Spot, Terrain
from toolkit.problems.maze import editing
from toolkit.problems.maze.frontiers import swept
from toolkit.problems.maze.grid import Grid, moved
from toolkit.problems.maze.layers import Layers, Position
from toolkit.problems.maze.marks import Origin
from toolkit.problems.maze.tiles import Role


class Maze(Problem[Position], Budgeted, PathFigures, Paired, Editable):
    kind = "maze"
    budget_name = "permeability"
    places_recur = False
    path_columns = ("permeability_used",)
    place_columns = edit_columns = ("slice", "row", "column")
    removal = editing.BLOCK
    origin: Origin | None = None

    def __init__(self, grid: Grid, budget: int = 0) -> None:
        self.grid, self.budget = grid, budget
        self.goals = frozenset(grid.goals)
        self.separator = " " if grid.diagonal else ""
        self.has_ends = bool(grid.start and grid.goals)
        self.has_one_end = bool(grid.start) != bool(grid.goals)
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

    def within(self, slack: Exact) -> ProblemGraph:
        if not slack and (graph := self._swept(self.budget)):
            return graph
        layers = (
            self._layers_of(self.grid.hardened())
            if self.has_budget and not self.budget
            else self._layers
        )
        return layers.within(self.budget, layers.cells.unit.cost(slack), self.max_states)

    def front(self, up_to: Exact | None) -> ProblemGraph | None:
        return self._swept(inf if up_to is None else floor(up_to), every_budget=True)

    def _swept(self, budget: float, every_budget: bool = False) -> ProblemGraph | None:
        require_few_cells(self.grid, self.max_states)
        return swept(self.grid, budget, self.max_states, every_budget)

    def at_budget(self, budget: Exact) -> Self:
        maze = copy(self)  # shares the searches on the cells
        maze.budget = int(budget)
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

    # Pairs. An end is a cell's place in the flattened grid.

    def end(self, name: object, hint: bool) -> int:
        return int(np.ravel_multi_index(self.grid.locate(name), self.grid.terrain.shape))

    def end_cells(self, end: int) -> tuple[int, ...]:
        return tuple(at + 1 for at in self.grid.cell_at(end))

    def all_ends(self) -> list[int]:
        return np.flatnonzero(~editing.openable(self.grid)).tolist()

    @property
    def is_symmetric(self) -> bool:
        return not (self.grid.terrain == Terrain.WATER).any()

    def between(self, start: int, goal: int) -> "Maze":
        cell_at = self.grid.cell_at
        return self.remade(replace(self.grid, start=cell_at(start), goals=[cell_at(goal)]))

    def spread(self, start: int) -> Spread | None:
        vertex = int(np.searchsorted(self.grid.open_cells, start))
        if self.has_budget and self.budget:
            graph = self._layers.spread(vertex, self.budget, self.max_states)
            return Spread(graph, self.cells_of(graph))
        return Spread(self._toll_free.starting_at(vertex), self.grid.open_cells)

    # Edits

    @property
    def size(self) -> int:
        return len(self.grid.open_cells)

    def edit_cells(self, edit: Edit) -> tuple[int, ...]:
        return self.end_cells(edit.target)

    def edited(self, edits: Sequence[Edit]) -> "Maze":
        return self.remade(editing.with_edits(self.grid, edits))

    def cuts(self) -> Cuts | None:
        if self.grid.diagonal or Role.ICE in self.roles:
            return None
        targets = np.where(editing.blockable(self.grid), np.arange(self.grid.terrain.size), -1)
        outline = self._outline
        return Cuts(
            lambda graph: targets[self.cells_of(graph)[graph.heads]],
            outline,
            targets[self.grid.open_cells[outline.heads]],
        )

    @property
    def joins_at_openings(self) -> bool:
        """Whether a path crosses an opening once, by moves that change nothing else."""
        return not self.grid.diagonal

    def gates(self) -> Gates | None:
        return editing.gates_of(self) if self.joins_at_openings else None

    def other_edits(self, on_paths: list[Position]) -> list[Edit]:
        return editing.worth_solving(self, [state.cell for state in on_paths])

    def written(self, removals: Sequence[Edit], name: str) -> bytes | None:
        from toolkit.problems.maze.writing import Writer

        walls = [self.grid.cell_at(edit.target) for edit in removals]
        edited = editing.with_edits(self.grid, removals)
        return self.origin and Writer(*self.origin).with_walls(edited, walls, name)

    # What a game level does in its own way

    def remade(self, grid: Grid) -> "Maze":
        other = Maze(grid, self.budget)
        other.name, other.max_states = self.name, self.max_states
        return other

    @property
    def roles(self) -> set[Role]:
        return {tile.role for tile in self.grid.tiling_or_plain.tiles}

    @property
    def plain_board(self) -> tuple[ProblemGraph, Array]:
        """The moves before any budget, and the toll of each."""
        return self._layers.cells, self._layers.tolls

    def cells_of(self, graph: ProblemGraph) -> Array:
        """Each state's place in the flattened grid."""
        assert graph.bases is not None
        return graph.bases

    @property
    def _outline(self) -> ProblemGraph:
        return self.plain_board[0] if self.budget else self._toll_free

    @cached_property
    def _toll_free(self) -> ProblemGraph:
        graph, tolls = self.plain_board
        return graph.with_edges(tolls == 0) if tolls.any() else graph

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
