"""Judges an edit the plain way: change the problem, and solve it again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import (
    InputError,
    ProgramError,
    TooLargeError,
    UnsolvableError,
    error_in_user_rules,
)
from toolkit.model import MAX_STATES, Cost, Problem
from toolkit.model.editing import Edit, Editor
from toolkit.notes import collecting_notes

STATES_PER_SEARCH = 1000  # setting up a search takes as long as this many states
SOLVED_STATES = 40  # over all the edits that are solved anew, for each state of the limit
MOST_SECONDS, SAMPLE_SECONDS = 600, 5  # at the usual limit; and before the time is estimated
# Does some work on each item, and yields the index and the result of each as it finishes.
Map = Callable[[Callable[[Any], Any], Sequence[Any], str], Iterator[tuple[int, Any]]]


def one_by_one(
    work: Callable[[Any], Any], items: Sequence[Any], task: str
) -> Iterator[tuple[int, Any]]:
    """Do the work on each item in this process, and yield its index and result. `task` names the
    work in the progress report."""
    for index, item in enumerate(items):
        progress.report(task, index, len(items))
        yield index, work(item)


class Outcome(NamedTuple):
    """The shortest paths of an edited problem."""

    length: Cost | None
    path_count: int

    def has_same_length_as(self, paths: ShortestPaths) -> bool:
        return paths.graph.unit.are_tied(self.length, paths.length)


NO_SOLUTION = Outcome(None, 0)


class Refusal(NamedTuple):
    """Why the reader, or the user's rules, would not take an edited level."""

    reason: str


class WorkLimit:
    """A limit on the states and the time that searches for edits may take in all. `map` runs those
    searches, here or in other processes."""

    def __init__(
        self, problem: Problem, max_work: int | None = None, map: Map = one_by_one
    ) -> None:
        self.name, self.max_work = problem.name, max_work or SOLVED_STATES * problem.max_states
        self.most_seconds = MOST_SECONDS * max(1, problem.max_states / MAX_STATES)
        self.map = map
        self._spent = 0

    def require_enough_time(self, seconds: float, done: int, total: int) -> None:
        """Refuse once the searches so far show that all of them would take too long."""
        if seconds > SAMPLE_SECONDS and (estimate := seconds / done * total) > self.most_seconds:
            raise TooLargeError(
                f"{self.name}: {total:,} searches would take about {estimate / 60:,.0f} minutes. "
                "Cut the level down, give more `jobs=`, or raise `max_states=`."
            )

    def spend(self, searches: int, states: int) -> None:
        """Count some searches, each of about this many states, and raise if the total passes the
        limit."""
        self._spent += searches * (states + STATES_PER_SEARCH)
        if self._spent > self.max_work:
            raise TooLargeError(
                f"{self.name}: each of {searches:,} edits needs a search of its own, which is too "
                "many for a problem of this size. Cut it down, or raise `max_states=`."
            )


def edits_to_solve(editor: Editor, paths: ShortestPaths) -> list[Edit]:
    """Return the edits that could matter, and that only a new search can judge."""
    # The vertices on shortest paths are needed only where a removal does more than take edges away.
    crossed = [] if editor.removes_edges else [*paths.through_vertices]
    return editor.edits_to_solve(paths.graph, crossed)


def outcome_of(problem: Problem) -> Outcome:
    paths = shortest_paths(problem)
    return Outcome(paths.length, paths.count)


def outcome_after(
    editor: Editor, edits: Sequence[Edit], judge: Callable[[Problem], Outcome] = outcome_of
) -> Outcome | Refusal:
    """Return the outcome of some edits together, or why the edited level has none."""
    try:
        with quietly():
            return judge(editor.edited(edits))
    except UnsolvableError:
        return NO_SOLUTION
    except InputError as error:
        return Refusal(str(error))
    except ProgramError as error:
        described = ", ".join(f"{edit.action} {editor.cells(edit)}" for edit in edits)
        raise ProgramError(
            f'with the edit {described}: {error} It may answer {{"error": TEXT}} to a level that '
            "an edit has broken, as by opening its outer wall."
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
    """Try a changed level with no notes or progress. An error in the user's rules becomes an
    `InputError`, since it may be their way to refuse that level."""
    try:
        with collecting_notes(), progress.reporting_to(None):
            yield
    except (TooLargeError, MemoryError):
        raise
    except Exception as error:
        raise error_in_user_rules(error) or error from None


def solve_each_edit(
    editor: Editor,
    edits: Sequence[Edit],
    effort: WorkLimit,
    judge: Callable[[Problem], Outcome] = outcome_of,
) -> dict[Edit, Outcome | Refusal]:
    """Return the outcome of each edit on its own, as `judge` finds it from the edited problem.
    Raise once it is clear that they would take too long."""
    solve_each = effort.map if editor.is_picklable else one_by_one
    work = partial(outcome_after, editor, judge=judge)
    outcomes = solve_each(work, [[edit] for edit in edits], "Trying edits")
    by_edit = {}
    began = monotonic()
    for done, (index, outcome) in enumerate(outcomes, 1):
        effort.require_enough_time(monotonic() - began, done, len(edits))
        by_edit[edits[index]] = outcome
    return by_edit
