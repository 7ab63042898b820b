"""How a kind describes its single edits. `analysis/edits.py` works out what each one does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from toolkit.model.problem import Problem
from toolkit.search.arrays import Array
from toolkit.search.graph import ProblemGraph

FIXED = -1  # the part of an edge that no edit takes away


class Edit(NamedTuple):
    """An action, such as "block", and the editor's own number for the part that it changes."""

    action: str
    part: int


class Openings(NamedTuple):
    """Edits that each add one new place to a map, which no shortest path crosses twice.

    `edges` has the moves into and out of the new places. Their vertices are numbered on from
    those of the map's graph, and `parts` has the part that each of them belongs to.
    """

    action: str
    edges: ProblemGraph
    parts: Array


class Editor(ABC):
    """Lists and applies the single edits of a problem, such as blocking one cell.

    A *part* is what one edit changes, such as a cell or a link, and is known by a number. Any
    edit can be judged by solving `edited` anew. It is far quicker to say which edges a removal
    takes away, or which an opening adds, where that is all that they do.
    """

    columns: tuple[str, ...]  # the names of what `cells` gives
    removal: str  # the action that takes a part away
    size: int  # about how many states one search handles
    is_picklable = False  # True if it can be pickled, so that other processes can solve its edits

    @abstractmethod
    def cells(self, edit: Edit) -> tuple[object, ...]:
        """Return the cells that name an edit's part in a table."""

    @abstractmethod
    def edited(self, edits: Sequence[Edit]) -> Problem:
        """Return a copy of the problem with all these edits made."""

    @property
    def removes_edges(self) -> bool:
        """Whether a removal does no more than take away the edges that `parts` gives it."""
        return False

    def parts(self, graph: ProblemGraph) -> Array:
        """Return, for each edge of one of the problem's graphs, the number of the part whose
        removal takes it away, or `FIXED` if there is none."""
        return np.full(len(graph.tails), FIXED)

    def openings(self) -> Openings | None:
        """Return the edits that add a place, such as opening a wall, if the kind has any."""
        return None

    def every_edit(self, problem: Problem) -> list[Edit]:
        """Return all the edits of the problem, whether or not they touch its shortest paths."""
        parts = set(self.parts(problem.whole_graph()).tolist()) - {FIXED}
        return [Edit(self.removal, part) for part in sorted(parts)]

    def edits_to_solve(self, corridor: ProblemGraph, crossed: Sequence[int]) -> list[Edit]:
        """Return the edits that could matter, but that only solving `edited` can judge.

        `corridor` is a graph that holds every shortest path, and `crossed` has its vertices that
        are on one.
        """
        return []

    def untried_places(self) -> Sequence[int]:
        """Return the places of a map that no edit changes, whatever a change there would do."""
        return []

    @property
    def untried(self) -> str:
        """The parts that no edit changes, besides the start and the goals, in a word or two."""
        return ""

    def written(self, removals: Sequence[Edit], name: str) -> bytes | None:
        """Return the edited problem in the form that it came in, for a file of this name."""
        return None
