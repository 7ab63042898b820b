"""How many states lie at each distance from the start, found with no graph."""

from collections.abc import Callable
from typing import Any, NamedTuple

from toolkit import progress
from toolkit.errors import TooLargeError
from toolkit.search.graph import MAX_STATES
from toolkit.search.memory import MemoryWatch
from toolkit.search.packed.frontiers import search_from
from toolkit.search.packed.rules import PackedRules, in_words
from toolkit.search.state_space import StateSpace, hashable

# For each state that the limit allows in a graph: those that may be held at once, and counted.
HELD_PER_STATE, COUNTED_PER_STATE = 30, 1000
STATES_PER_FRONTIER = 25  # that take as long as the least frontier does in arrays
MOST_NEEDLESS = 1_000_000  # numbered states, before they are forgotten
MOST_FARTHEST = 1000
TASK = "Counting states"


class Counts(NamedTuple):
    """`farthest` has the states at the greatest distance, or the first thousand of them."""

    by_distance: list[int]
    farthest: list[Any]


def packed_growth(rules: PackedRules, max_states: int) -> Counts:
    by_distance = [1]
    counted = 1
    require_room = _room_for(max_states)
    rules = in_words(rules)
    search = search_from(rules, rules.start, rules.successors, is_traced=False)
    most_counted = max_states * (COUNTED_PER_STATE if rules.is_vectorized else HELD_PER_STATE)

    def watch(more: int) -> None:
        require_room(max(search.held + more, rules.numbered))
        progress.report(TASK, counted + more)

    while size := len(search.advance(watch)):
        by_distance.append(size)
        counted += size
        is_too_deep = len(by_distance) * STATES_PER_FRONTIER > max(max_states, MAX_STATES)
        if is_too_deep or counted > most_counted:
            raise _no_end_in_sight(by_distance)
        search.forget_early_frontiers(min(max_states, MOST_NEEDLESS))
    last = search.frontiers[-2][:MOST_FARTHEST]
    return Counts(by_distance, [rules.unpack(last, index) for index in range(len(last))])


def plain_growth(space: StateSpace[Any], max_states: int) -> Counts:
    """Count by trying every move. Any state may come again, so all of them are kept."""
    require_room = _room_for(max_states)
    reached, frontier = {hashable(space.start)}, [space.start]
    by_distance = []
    size = 1
    while True:
        by_distance.append(len(frontier))
        following = []
        for state in frontier:
            for move in space.moves(state):
                try:
                    reached.add(move[1])
                except TypeError:
                    hashable(move[1])
                    raise
                if len(reached) > size:
                    following.append(move[1])
                    size += 1
                    if not size % 64:
                        require_room(size)
                        progress.report(TASK, size)
        if not following:
            return Counts(by_distance, frontier[:MOST_FARTHEST])
        if len(by_distance) > max_states:
            raise _no_end_in_sight(by_distance)
        frontier = following


def _room_for(max_states: int) -> Callable[[int], None]:
    """Return a function that refuses to hold too many states, or to fill the memory."""
    most, memory = HELD_PER_STATE * max_states, MemoryWatch(max_states)

    def require_room(states: int) -> None:
        if states > most:
            raise TooLargeError(
                f"counting needs more than {most:,} states at once, which is {HELD_PER_STATE} "
                "times `max_states=`. Raise that, or try a smaller problem."
            )
        memory.check(states)

    return require_room


def _no_end_in_sight(by_distance: list[int]) -> TooLargeError:
    return TooLargeError(
        f"after {sum(by_distance):,} states at {len(by_distance):,} distances, there are still "
        "more. If they have an end, raise `max_states=`."
    )
