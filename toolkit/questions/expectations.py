"""How a level misses what a manifest or the command line expects of it."""

from collections.abc import Iterator

from toolkit.analysis.paths import Paths
from toolkit.batch.jobs import Expected
from toolkit.errors import suggest
from toolkit.model import Problem
from toolkit.model.spending import mechanics_instead_of
from toolkit.questions.mechanics import way_without
from toolkit.questions.stuck import Traps
from toolkit.search.costs import is_same_length
from toolkit.wording import counted, readable


def shortest_count(paths: Paths) -> int:
    return next(iter(paths.by_length.values()), 0)


def missed_by(paths: Paths, expected: Expected) -> Iterator[str]:
    """Yield a sentence for each expectation that is not met."""
    if expected.length is not None and not is_same_length(
        paths.length, expected.length, paths.graph.unit
    ):
        found = (
            "there is no solution" if paths.length is None else f"it is {readable(paths.length)}"
        )
        yield f"Expected length {readable(expected.length)}, but {found}."
    yield from _missed_counts(paths, expected)
    if expected.solvable is True and not paths:
        yield "Expected a solution, but there is none."
    if expected.solvable is False and paths:
        yield "Expected no solution, but there is one."
    if expected.can_get_stuck is not None:
        yield from _missed_traps(paths.problem, expected.can_get_stuck)
    if paths:
        for mechanic in expected.needs or ():
            yield from _missed_need(paths.problem, mechanic)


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


def _missed_traps(problem: Problem, can_get_stuck: bool) -> Iterator[str]:
    way = Traps.of(problem).way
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
