"""Which edits a problem has: those of its kind, those of its level's text, or else the closing of
one of its places.

A *part* is what one edit changes, such as a cell or a link, and is known by its number. A *place*
is what a state stands on, such as a cell or a node, whatever is held or spent.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Array, Problem, ProblemGraph
from toolkit.model.capabilities import Editable
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.model.level_text import LevelText, RowColumn
from toolkit.model.stops import Via, via
from toolkit.model.variants import WithoutPlaces
from toolkit.type_names import AnyState


def part_to_edit(nodes: bool, links: bool, add: object = None) -> str | None:
    """Return which parts of a graph the user wants closed, if not the usual ones."""
    if sum([nodes, links, add is not None]) > 1:
        raise InputError("`nodes=True`, `links=True` and `add=` each choose the edits. Give one.")
    if nodes:
        return "nodes"
    return "links" if links else None


def editor_of(problem: Problem, part: str | None = None) -> Editor:
    """Return the editor for a problem. `part` is "nodes" or "links" to close those of a graph,
    and None for the usual edits."""
    if isinstance(problem, Via) and isinstance(problem.original, Editable):
        return StopsEditor(problem, editor_of(problem.original, part))
    if isinstance(problem, Editable):
        editor = problem.editor(part)
    elif problem.origin.level_text:
        editor = None if part else TextEditor(problem.origin.level_text, problem.corridor().size)
    else:
        editor = None if part else PlaceEditor(problem)
    if editor is None:
        raise InputError(f"{problem.name}: `{part}=True` applies only to a graph. Leave it out.")
    return editor


class TextEditor(Editor):
    """Writes a wall on a floor cell of a level's text, or the reverse, and loads it again."""

    columns = ("row", "column")
    removal = "block"
    is_picklable = True

    def __init__(self, level: LevelText, size: int) -> None:
        self.level = level
        self.size = size
        self._cells = list(level.cells)

    def cells(self, edit: Edit) -> tuple[object, ...]:
        """Return the row and the column of an edit's square, counted from 1."""
        return tuple(index + 1 for index in self._cells[edit.part])

    def edited(self, edits: Sequence[Edit]) -> Problem:
        problem: Problem = self.level.problem_with(self._changes(edits))
        return problem

    def edits_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> list[Edit]:
        return self.every_edit()

    def every_edit(self, problem: Problem | None = None) -> list[Edit]:
        """Return a "block" for each floor square and an "open" for each wall. A square's part is
        its index among all the squares."""
        level = self.level
        level.require_known_marks()
        actions = dict.fromkeys(level.floors, "block") | dict.fromkeys(level.walls, "open")
        marks = enumerate(level.cells.values())
        return [Edit(actions[mark], part) for part, mark in marks if mark in actions]

    @property
    def untried(self) -> str:
        return "squares other than wall and floor"

    def written(self, removals: Sequence[Edit], name: str) -> bytes:
        return self.level.save(self._changes(removals), name)

    def _changes(self, edits: Sequence[Edit]) -> dict[RowColumn, str]:
        """Return the character that each edit writes, by the row and column of its square."""
        marks = {"block": self.level.walls[0], "open": self.level.floors[0]}
        return {self._cells[edit.part]: marks[edit.action] for edit in edits}


class PlaceEditor(Editor):
    """Closes one place, so that no move may enter it. This needs nothing but a problem's rules."""

    removal = "close"
    removes_edges = True

    def __init__(self, problem: Problem) -> None:
        self.problem, self.columns = problem, problem.place_columns
        self._numbers: dict[Hashable, int] = {}
        self._states: list[AnyState] = []  # one on each place, by its number

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        return self.problem.corridor().size

    def cells(self, edit: Edit) -> tuple[object, ...]:
        return self.problem.place_cells(self._states[edit.part])

    def edited(self, edits: Sequence[Edit]) -> Problem:
        closed = {self.problem.place(self._states[edit.part]) for edit in edits}
        return WithoutPlaces(self.problem, closed, spares_goals=True)

    def parts(self, graph: ProblemGraph) -> Array:
        """Return, for each edge, the number of the place that it enters, or `FIXED` if it enters
        a goal."""
        numbers = np.array(
            [self._place_number(graph.state(vertex)) for vertex in range(graph.size)]
        )
        numbers[graph.goals] = FIXED
        return numbers.take(graph.heads)

    def _place_number(self, state: AnyState) -> int:
        """Return the number of a state's place. A place that is new gets the next number."""
        number = self._numbers.setdefault(self.problem.place(state), len(self._states))
        if number == len(self._states):
            self._states.append(state)
        return number


class StopsEditor(Editor):
    """The edits of a map, for a path with stops. It may cross a part twice, so each is solved."""

    def __init__(self, problem: Via, editor: Editor) -> None:
        self.problem, self.editor = problem, editor
        self.columns, self.removal = editor.columns, editor.removal
        self.size = editor.size * (len(problem.stops) + 1)

    def cells(self, edit: Edit) -> tuple[object, ...]:
        return self.editor.cells(edit)

    def edited(self, edits: Sequence[Edit]) -> Problem:
        return via(self.editor.edited(edits), self.problem.stops)

    def every_edit(self, problem: Problem) -> list[Edit]:
        return self.editor.every_edit(self.problem.original)

    def edits_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> list[Edit]:
        """Return every edit, less the removals that touch no shortest path, where that can be
        told. `corridor` is a graph that holds those paths, and `crossed` has its vertices that
        they cross."""
        edits = self.every_edit(self.problem)
        if not self.editor.removes_edges or corridor.places is None:
            return edits
        is_crossed = np.isin(corridor.tails, crossed) & np.isin(corridor.heads, crossed)
        parts = set(self.editor.parts(corridor)[is_crossed].tolist())
        edits = [edit for edit in edits if edit.action != self.removal or edit.part in parts]
        others = self.editor.edits_to_solve(corridor, crossed)
        return [*dict.fromkeys([*edits, *others])]

    def untried_places(self) -> Sequence[int]:
        return self.editor.untried_places()

    @property
    def untried(self) -> str:
        return self.editor.untried
