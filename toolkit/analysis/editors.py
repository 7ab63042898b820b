"""Which edits a problem has: those of its kind, or else the closing of one of its places."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from toolkit.errors import InputError
from toolkit.model import Problem, ProblemGraph
from toolkit.model.abilities import Editable
from toolkit.model.editing import FIXED, Edit, Editor
from toolkit.model.variants import WithoutPlaces
from toolkit.search.arrays import Array


def editor_of(problem: Problem, nodes: bool = False) -> Editor:
    part = "nodes" if nodes else None
    if isinstance(problem, Editable):
        editor = problem.editor(part)
    else:
        editor = None if part else PlaceEditor(problem)
    if editor is None:
        raise InputError(f"{problem.name}: `{part}=True` applies only to a graph. Leave it out.")
    return editor


class PlaceEditor(Editor):
    """Closes one place, so that no move may enter it. This needs nothing but a problem's rules."""

    removal = "close"
    removes_edges = True

    def __init__(self, problem: Problem) -> None:
        self.problem, self.columns = problem, problem.place_columns
        self._numbers: dict[Hashable, int] = {}
        self._states: list[Any] = []  # one on each place, by its number

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        return self.problem.corridor().size

    def cells(self, edit: Edit) -> tuple[object, ...]:
        return self.problem.place_cells(self._states[edit.part])

    def edited(self, edits: Sequence[Edit]) -> Problem:
        closed = {self.problem.place(self._states[edit.part]) for edit in edits}
        return WithoutPlaces(self.problem, closed)

    def parts(self, graph: ProblemGraph) -> Array:
        numbers = np.array([self._number(graph.state(vertex)) for vertex in range(graph.size)])
        numbers[graph.goals] = FIXED
        parts: Array = numbers[graph.heads]
        return parts

    def _number(self, state: Any) -> int:
        number = self._numbers.setdefault(self.problem.place(state), len(self._states))
        if number == len(self._states):
            self._states.append(state)
        return number
