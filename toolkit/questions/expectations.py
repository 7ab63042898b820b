"""Checks a level against what a manifest or the command line expects of it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from toolkit.analysis.paths import Paths
from toolkit.analysis.required_mechanics import shortest_path_without
from toolkit.errors import TooLargeError, suggest
from toolkit.model import Problem
from toolkit.model.spending import mechanics_if_unused
from toolkit.questions.stuck import StuckReport
from toolkit.reading.batches.jobs import Expected
from toolkit.search.costs import is_same_length
from toolkit.wording import counted, readable


def count_at_shortest_length(paths: Paths) -> int:
    """Return how many of the paths are shortest, where `paths` may hold longer ones too."""
    return next(iter(paths.by_length.values()), 0)


def check_expectations(paths: Paths, expected: Expected) -> tuple[list[str], list[str]]:
    """Return two lists of sentences: the expectations that are not met, and those that take too
    many states to decide."""
    missed = [*_missed_length(paths, expected.length), *_missed_counts(paths, expected)]
    if expected.solvable is True and not paths:
        missed.append("Expected a solution, but there is none.")
    if expected.solvable is False and paths:
        missed.append("Expected no solution, but there is one.")
    searches = {}  # generators, so that each search runs within the `try` below
    if expected.can_get_stuck is not None:
        searches["the player can get stuck"] = _missed_traps(paths.problem, expected.can_get_stuck)
    if paths:
        for mechanic in expected.needs or ():
            searches[f"{mechanic} is needed"] = _missed_need(paths.problem, mechanic)
    undecided = []
    for question, search in searches.items():
        try:
            missed += search
        except TooLargeError as error:
            undecided.append(f"undecided: whether {question}, since {error}")
    return missed, undecided


def _missed_length(
    paths: Paths, expected: Decimal | tuple[Decimal, Decimal] | None
) -> Iterator[str]:
    """Yield a sentence unless the length is the one expected, or within its inclusive range."""
    if expected is None:
        return
    bounds = expected if isinstance(expected, tuple) else (expected,)
    equals_a_bound = any(is_same_length(paths.length, bound, paths.graph.unit) for bound in bounds)
    expectation = f"Expected length {' to '.join(map(readable, bounds))}"
    if paths.length is None:
        yield f"{expectation}, but there is no solution."
    elif not (
        equals_a_bound or Fraction(bounds[0]) < Fraction(paths.length) < Fraction(bounds[-1])
    ):
        yield f"{expectation}, but it is {readable(paths.length)}."


def _missed_counts(paths: Paths, expected: Expected) -> Iterator[str]:
    """Yield a sentence for each way in which the number of shortest paths is not as expected.

    If the paths were too many to count, `count` is only a lower bound, and an expected number is
    always reported as missed.
    """
    count = count_at_shortest_length(paths)
    expected_counts = {1} if expected.unique else set()
    if expected.path_count is not None:
        expected_counts.add(expected.path_count)
    for expected_count in sorted(expected_counts):
        missed = f"Expected {counted(expected_count, 'shortest path')}, but found {readable(count)}"
        if not paths.is_counted:
            yield missed + (
                " or more." if count > expected_count else ", and could not count them all."
            )
        elif count != expected_count:
            yield f"{missed}."
    if expected.unique is False and count == 1 and paths.is_counted:
        yield "Expected several shortest paths, but found 1."


def missed_distinct_count(count: int, expected: int | None) -> Iterator[str]:
    """Yield a sentence if a number of distinct solutions is expected, and `count` is another."""
    if expected is not None and count != expected:
        yield f"Expected {counted(expected, 'distinct solution')}, but found {readable(count)}."


def _missed_traps(problem: Problem, can_get_stuck: bool) -> Iterator[str]:
    """Yield a sentence unless `can_get_stuck` rightly says whether the player can reach a state
    from which no goal can be reached."""
    path = StuckReport.of(problem).path_to_stuck
    if can_get_stuck and path is None:
        yield "Expected that the player can get stuck, but they cannot."
    elif not can_get_stuck and path is not None:
        when = f"after {path}" if path.moves else "from the start"
        yield f"Expected that the player cannot get stuck, but they are {when}."


def _missed_need(problem: Problem, mechanic: str) -> Iterator[str]:
    """Yield a sentence if some solution does without a mechanic that is expected to be needed.
    If no move uses it at all, its name may be misspelt, so suggest a similar one."""
    if bypass := shortest_path_without(problem, mechanic):
        others = mechanics_if_unused(problem, mechanic)
        hint = "" if others is None else f" No move uses it.{suggest(mechanic, others)}"
        yield f"Expected that {mechanic} is needed, but {bypass} does without it.{hint}"
