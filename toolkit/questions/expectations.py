"""How a level misses what a manifest or the command line expects of it."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from toolkit.analysis.needs import way_without
from toolkit.analysis.paths import Paths
from toolkit.errors import TooLargeError, suggest
from toolkit.model import Problem
from toolkit.model.spending import mechanics_instead_of
from toolkit.questions.stuck import StuckReport
from toolkit.reading.batches.jobs import Expected
from toolkit.search.costs import is_same_length
from toolkit.wording import counted, readable


def shortest_count(paths: Paths) -> int:
    return next(iter(paths.by_length.values()), 0)


def judged(paths: Paths, expected: Expected) -> tuple[list[str], list[str]]:
    """Return a sentence for each expectation that is not met, and for each that takes too many
    states to decide."""
    missed = [*_missed_length(paths, expected.length), *_missed_counts(paths, expected)]
    if expected.solvable is True and not paths:
        missed.append("Expected a solution, but there is none.")
    if expected.solvable is False and paths:
        missed.append("Expected no solution, but there is one.")
    searches = {}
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


def _missed_length(paths: Paths, wanted: Decimal | tuple[Decimal, Decimal] | None) -> Iterator[str]:
    if wanted is None:
        return
    ends = wanted if isinstance(wanted, tuple) else (wanted,)
    is_at_an_end = any(is_same_length(paths.length, end, paths.graph.unit) for end in ends)
    expectation = f"Expected length {' to '.join(map(readable, ends))}"
    if paths.length is None:
        yield f"{expectation}, but there is no solution."
    elif not (is_at_an_end or Fraction(ends[0]) < Fraction(paths.length) < Fraction(ends[-1])):
        yield f"{expectation}, but it is {readable(paths.length)}."


def _missed_counts(paths: Paths, expected: Expected) -> Iterator[str]:
    count = shortest_count(paths)
    wanted_counts = {1} if expected.unique else set()
    if expected.path_count is not None:
        wanted_counts.add(expected.path_count)
    for wanted in sorted(wanted_counts):
        missed = f"Expected {counted(wanted, 'shortest path')}, but found {readable(count)}"
        if not paths.is_counted:
            yield missed + (" or more." if count > wanted else ", and could not count them all.")
        elif count != wanted:
            yield f"{missed}."
    if expected.unique is False and count == 1 and paths.is_counted:
        yield "Expected several shortest paths, but found 1."


def missed_distinct_count(count: int, wanted: int | None) -> Iterator[str]:
    if wanted is not None and count != wanted:
        yield f"Expected {counted(wanted, 'distinct solution')}, but found {readable(count)}."


def _missed_traps(problem: Problem, can_get_stuck: bool) -> Iterator[str]:
    way = StuckReport.of(problem).way
    if can_get_stuck and way is None:
        yield "Expected that the player can get stuck, but they cannot."
    elif not can_get_stuck and way is not None:
        how = f"after {way}" if way.moves else "from the start"
        yield f"Expected that the player cannot get stuck, but they are {how}."


def _missed_need(problem: Problem, mechanic: str) -> Iterator[str]:
    if skipping := way_without(problem, mechanic):
        others = mechanics_instead_of(problem, mechanic)
        hint = "" if others is None else f" No move uses it.{suggest(mechanic, others)}"
        yield f"Expected that {mechanic} is needed, but {skipping} does without it.{hint}"
