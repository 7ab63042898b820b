"""The search under lower bounds, for a space that is too large to cross from both ends.

It keeps only the states that could lie on a path of some length, and raises that length until a
path is found, as IDA* does. But it goes breadth first, and so finds them all.
"""

from collections.abc import Callable, Sequence

from toolkit import progress
from toolkit.errors import TooLargeError
from toolkit.search.arrays import Array
from toolkit.search.packed.frontiers import BreadthFirstSearch
from toolkit.search.packed.rules import PackedRules
from toolkit.search.packed.sorted_sets import union

LowerBound = Callable[[Array], Array]  # on the moves from each state to the goal; 0 only there

MOST_STATES = 150_000_000  # 8 bytes each, and under 4 GB with the working arrays


def states_within_bounds(
    rules: PackedRules, goal: Array, slack: int, bounds: Sequence[LowerBound]
) -> Array:
    """Return the states on the paths to `goal` that are at most `slack` moves longer than the
    shortest. The goal must be reachable.

    The rules are bipartite, and each bound has the parity of the true distance, so only every
    second length is tried.
    """
    length = max(int(bound(rules.start)[0]) for bound in bounds)
    # An empty last frontier means that no path is this short.
    while not len((search := _search_within(rules, bounds, length)).frontiers[-1]):
        length += 2
        del search  # which may take most of the memory
    if slack:
        search = _search_within(rules, bounds, length + slack)
    return union(search.leading_to(goal, rules.predecessors, slack))


def _search_within(
    rules: PackedRules, bounds: Sequence[LowerBound], length: int
) -> BreadthFirstSearch:
    """Search `length` moves deep, dropping each state that a bound shows to be too far from the
    goal for the moves left. The last frontier then has the goal, or is empty."""
    moves_left = length

    def hopeful_successors(states: Array) -> Array:
        states = rules.successors(states)
        for bound in bounds:
            states = states.compress(bound(states) <= moves_left)
        return states

    search = BreadthFirstSearch(rules, rules.start, hopeful_successors)
    while moves_left:
        progress.report(f"Looking for paths of {length} moves", length - moves_left, length)
        if search.size + 2 * len(search.frontiers[-1]) > MOST_STATES:
            raise TooLargeError(
                f"a solution needs at least {length} moves, and the search for them passes its "
                f"memory bound of {MOST_STATES:,} states. Try an easier start."
            )
        moves_left -= 1
        search.advance(watch=lambda size: None)
    return search
