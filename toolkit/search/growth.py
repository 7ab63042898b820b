"""How many states lie at each distance from the start, found with no graph."""

from collections.abc import Callable
from typing import NamedTuple

from toolkit import progress
from toolkit.errors import TooLargeError
from toolkit.search.graph import MAX_STATES
from toolkit.search.memory import MemoryWatch
from toolkit.search.packed.frontiers import search_from
from toolkit.search.packed.rules import PackedRules, in_words
from toolkit.search.state_space import StateSpace, require_hashable
from toolkit.type_names import AnyState

# Counting needs no edges, so it may hold, and count, this many times `max_states`.
HELD_PER_STATE, COUNTED_PER_STATE = 30, 1000
STATES_PER_FRONTIER = 25  # the overhead of one frontier in numpy, as a number of states
MOST_STALE_STATES = 1_000_000  # that stay numbered after the search has left them behind
MOST_FARTHEST = 1000
TASK = "Counting states"


class GrowthCounts(NamedTuple):
    """The number of states at each distance, and up to 1,000 of the farthest states."""

    by_distance: list[int]
    farthest: list[AnyState]


def packed_growth(rules: PackedRules, max_states: int) -> GrowthCounts:
    """Count the states at each distance, breadth first, on whole arrays of states.

    Where moves can be undone, only the last two frontiers are kept.
    """
    by_distance = [1]
    counted = 1
    check_limits = _limit_checker(max_states)
    rules = in_words(rules)
    search = search_from(rules, rules.start, rules.successors, is_traced=False)
    most_counted = max_states * (COUNTED_PER_STATE if rules.is_vectorized else HELD_PER_STATE)

    def on_progress(new_states: int) -> None:
        check_limits(max(search.held + new_states, rules.numbered))
        progress.report(TASK, counted + new_states)

    while size := len(search.advance(on_progress)):
        by_distance.append(size)
        counted += size
        is_too_deep = len(by_distance) * STATES_PER_FRONTIER > max(max_states, MAX_STATES)
        if is_too_deep or counted > most_counted:
            raise _endless_error(by_distance)
        search.forget_early_frontiers(min(max_states, MOST_STALE_STATES))
    last = search.frontiers[-2][:MOST_FARTHEST]  # the very last frontier is empty
    return GrowthCounts(by_distance, [rules.unpack(last, index) for index in range(len(last))])


def plain_growth(space: StateSpace[AnyState], max_states: int) -> GrowthCounts:
    """Count the states at each distance, breadth first, one state at a time.

    A move may lead back to any earlier state, so all of them are kept.
    """
    check_limits = _limit_checker(max_states)
    reached, frontier = {require_hashable(space.start)}, [space.start]
    by_distance = []
    size = 1
    while True:
        by_distance.append(len(frontier))
        next_frontier = []
        for state in frontier:
            for move in space.moves(state):
                try:
                    reached.add(move[1])
                except TypeError:
                    require_hashable(move[1])
                    raise
                if len(reached) > size:
                    next_frontier.append(move[1])
                    size += 1
                    if not size % 64:
                        check_limits(size)
                        progress.report(TASK, size)
        if not next_frontier:
            return GrowthCounts(by_distance, frontier[:MOST_FARTHEST])
        if len(by_distance) > max_states:
            raise _endless_error(by_distance)
        frontier = next_frontier


def _limit_checker(max_states: int) -> Callable[[int], None]:
    """Return a function that is told how many states are held, and raises `TooLargeError` if
    they are too many or fill the memory."""
    most, memory = HELD_PER_STATE * max_states, MemoryWatch(max_states)

    def check_limits(states: int) -> None:
        if states > most:
            raise TooLargeError(
                f"counting needs more than {most:,} states at once, which is {HELD_PER_STATE} "
                "times `max_states=`. Raise that, or try a smaller problem."
            )
        memory.check(states)

    return check_limits


def _endless_error(by_distance: list[int]) -> TooLargeError:
    return TooLargeError(
        f"after {sum(by_distance):,} states at {len(by_distance):,} distances, there are still "
        "more. If they have an end, raise `max_states=`."
    )
