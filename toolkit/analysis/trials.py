"""Judges an edit the plain way: change the problem, and solve it again."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from toolkit import progress
from toolkit.analysis.paths import ShortestPaths, shortest_paths
from toolkit.errors import InputError, TooLargeError, mistake_in_rules
from toolkit.model import MAX_STATES, Cost, Problem
from toolkit.model.editing import Edit, Editor
from toolkit.notes import collecting_notes, note
from toolkit.search.costs import exact
from toolkit.wording import counted

STATES_PER_SEARCH = 1000  # that setting one up is worth
SOLVED_STATES = 40  # over all the edits that are solved anew, for each state of the limit
MOST_MISTAKES = 5
MOST_SECONDS, TELLING_SECONDS = 600, 5  # at the usual limit; and before the time is estimated
# Does some work on each item, and yields the index and the result of each as it finishes.
Map = Callable[[Callable[[Any], Any], Sequence[Any], str], Iterator[tuple[int, Any]]]


def one_by_one(
    work: Callable[[Any], Any], items: Sequence[Any], task: str
) -> Iterator[tuple[int, Any]]:
    for index, item in enumerate(items):
        progress.report(task, index, len(items))
        yield index, work(item)


class Outcome(NamedTuple):
    """The shortest paths of an edited problem."""

    length: Cost | None
    path_count: int

    def is_as_long_as(self, paths: ShortestPaths) -> bool:
        return exact(self.length) == exact(paths.length)  # one may be a float, and one a Decimal


class Effort:
    """Refuses a round of searches that would pass the limit. `map` says who does them."""

    def __init__(self, problem: Problem, most: int | None = None, map: Map = one_by_one) -> None:
        self.name, self.most = problem.name, most or SOLVED_STATES * problem.max_states
        self.most_seconds = MOST_SECONDS * max(1, problem.max_states / MAX_STATES)
        self.map, self._spent = map, 0

    def require_time(self, seconds: float, done: int, total: int) -> None:
        """Refuse once the searches so far show that all of them would take too long."""
        if seconds > TELLING_SECONDS and (in_all := seconds / done * total) > self.most_seconds:
            raise TooLargeError(
                f"{self.name}: {total:,} searches would take about {in_all / 60:,.0f} minutes. "
                "Cut the level down, give more `jobs=`, or raise `max_states=`."
            )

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


def solved_with(
    editor: Editor, edits: Sequence[Edit], mistakes: list[str] | None = None
) -> Outcome | None:
    """Return the outcome of some edits together, or None if the rules refuse the edited level."""
    with unless_refused(mistakes):
        paths = shortest_paths(editor.edited(edits))
        return Outcome(paths.length, paths.count)
    return None


@contextmanager
def unless_refused(mistakes: list[str] | None = None) -> Iterator[None]:
    """Pass over an error of the reader or of the user's rules, which a changed level may cause.

    One of the rules is added to `mistakes`.
    """
    try:
        with collecting_notes(), progress.reporting_to(None):
            yield
    except (TooLargeError, MemoryError):
        raise
    except Exception as error:
        if (mistake := mistake_in_rules(error)) and mistakes is not None:
            mistakes.append(str(mistake))
        if not (mistake or isinstance(error, InputError)):
            raise


def each_solved(editor: Editor, edits: Sequence[Edit], effort: Effort) -> dict[Edit, Outcome]:
    """Return the outcome of each edit on its own."""
    solve = partial(_tried, editor)
    outcomes = (effort.map if editor.can_travel else one_by_one)(solve, edits, "Trying edits")
    found, mistakes, began = {}, Counter[str](), monotonic()
    for done, (index, (outcome, errors)) in enumerate(outcomes, 1):
        effort.require_time(monotonic() - began, done, len(edits))
        mistakes.update(errors)
        if outcome is not None:
            found[edits[index]] = outcome
    # An error may be the rules' way to refuse a level, but it may as well be a bug in them.
    for mistake, count in sorted(mistakes.items())[:MOST_MISTAKES]:
        note(f"Left out: {counted(count, 'edit')} that gave an error. {mistake}")
    return found


def _tried(editor: Editor, edit: Edit) -> tuple[Outcome | None, list[str]]:
    mistakes: list[str] = []
    return solved_with(editor, [edit], mistakes), mistakes
