"""Judges an edit the plain way: change the problem, and solve it again."""

from collections.abc import Sequence
from typing import NamedTuple

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import TooLargeError
from toolkit.model import Cost, Problem
from toolkit.model.editing import Edit, Editor

STATES_PER_SEARCH = 1000  # that setting one up is worth
SOLVED_STATES = 40  # over all the edits that are solved anew, for each state of the limit


class Outcome(NamedTuple):
    """The shortest paths of an edited problem."""

    length: Cost | None
    path_count: int


class Effort:
    """Refuses a round of searches before it begins, if it would pass the limit."""

    def __init__(self, problem: Problem, most: int | None = None) -> None:
        self.name, self.most = problem.name, most or SOLVED_STATES * problem.max_states
        self._spent = 0

    def spend(self, searches: int, states: int) -> None:
        self._spent += searches * (states + STATES_PER_SEARCH)
        if self._spent > self.most:
            raise TooLargeError(
                f"{self.name}: each of {searches:,} edits needs a search of its own, which is too "
                "many for a problem of this size. Cut it down, or raise `max_states=`."
            )


def edits_to_solve(editor: Editor, paths: ShortestPaths) -> list[Edit]:
    """Return the edits that could matter, and that only a new search can judge."""
    crossed = [] if editor.removes_edges else [*paths.through_vertices]
    return editor.edits_to_solve(paths.graph, crossed)


def solved_with(editor: Editor, edits: Sequence[Edit]) -> Outcome:
    paths = shortest_paths(editor.edited(edits))
    return Outcome(paths.length, paths.count)


def each_solved(editor: Editor, edits: Sequence[Edit]) -> dict[Edit, Outcome]:
    """Return the outcome of each edit on its own."""
    found = {}
    for done, edit in enumerate(edits):
        progress.report("Trying edits", done, len(edits))
        found[edit] = solved_with(editor, [edit])
    return found
