"""A breadth-first search that keeps its frontiers as sorted arrays, and no edges.

A *frontier* is the set of the states at one distance. Where moves can be undone, its neighbours lie
in it, in the one before or in the next, so the earlier ones need not be looked at.
"""

from collections.abc import Callable, Iterator

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.packed.reversibility import imbalances, require_promise_between, scrambled
from toolkit.search.packed.rules import PackedRules
from toolkit.search.packed.sorted_sets import among, membership, new_states, union, without

Expand = Callable[[Array], Array]  # gives the neighbours of some states, in any order
Watch = Callable[[int], None]  # is told of a number of states, and may refuse so many


class BreadthFirstSearch:
    """`frontiers` begins with the `sources`. The rules' states are single words."""

    def __init__(self, rules: PackedRules, sources: Array, expand: Expand) -> None:
        self.rules, self.expand = rules, expand
        self.frontiers = [np.sort(sources)]
        self.size = len(sources)  # of all frontiers so far
        # With one source, no move then stays within a frontier.
        self._alternates = rules.is_bipartite and len(sources) == 1
        self._reached = [*self.frontiers]  # all of them, joined into a few sets

    def advance(self, watch: Watch) -> Array:
        """Add the next frontier, and return it. `watch` is told of its size while it grows."""
        frontier = new_states(self._neighbours(watch), self._known(), watch)
        watch(len(frontier))
        self.frontiers.append(frontier)
        self.size += len(frontier)
        if not self.rules.is_reversible:
            self._reached.append(frontier)
            # Merge sets of similar size, so that there are only a few to look states up in.
            while len(self._reached) > 1 and len(self._reached[-2]) <= 2 * len(self._reached[-1]):
                self._reached[-2:] = [union(self._reached[-2:])]
        return frontier

    @property
    def held(self) -> int:
        """How many states the search needs to go on."""
        return sum(map(len, self.frontiers[-2:])) if self.rules.is_reversible else self.size

    def forget_early_frontiers(self, spare: int) -> None:
        """Drop all but the last two frontiers, to save memory.

        Rules that number their states forget the dropped ones too. That takes time, so it waits
        until they hold `spare` more than twice the states that are needed.
        """
        del self.frontiers[:-2]
        if self.rules.is_reversible and self.rules.numbered > 2 * self.held + spare:
            self.frontiers = self.rules.keep_only(self.frontiers)

    def leading_to(self, ends: Array, step_back: Expand, slack: int) -> list[Array]:
        """Trace paths back from `ends` to the sources. `step_back` gives states' predecessors.

        Item k of the result has the states that are k moves before an end, and near enough to
        the sources for the whole path to be no longer than the search is deep. A path may be up
        to `slack` moves shorter than that.
        """
        found = [ends]
        for depth in reversed(range(len(self.frontiers) - 1)):
            chunks = (step_back(chunk) for _, chunk in self.rules.chunks(found[-1]))
            near = new_states(chunks, known=(), watch=lambda size: None)
            in_time = self.frontiers[max(0, depth - slack) : depth + 1]
            found.append(union(among(near, each) for each in in_time))
        return found

    def _known(self) -> list[Array]:
        """Return the sets that a move from the last frontier may lead back into."""
        if not self.rules.is_reversible:
            return self._reached
        return self.frontiers[-2:-1] if self._alternates else self.frontiers[-2:]

    def _neighbours(self, watch: Watch) -> Iterator[Array]:
        """Yield the neighbours of the last frontier a chunk at a time, with repeats. `watch` is
        called between chunks, so that it can stop the search."""
        for _, chunk in self.rules.chunks(self.frontiers[-1]):
            yield self.expand(chunk)
            watch(0)


class CheckedSearch(BreadthFirstSearch):
    """A search of rules that are only said to be reversible.

    The moves from one frontier into the next must be matched by those of the next back into it, and
    the moves within a frontier by each other. A checksum tells that with no list of moves. Only if
    it fails, as it also does where two moves lead to one state, are the moves compared one by one.
    """

    def __init__(self, rules: PackedRules, sources: Array, keeps_last_moves: bool) -> None:
        super().__init__(rules, sources, rules.successors)
        self._keeps_last_moves = keeps_last_moves
        self._last_moves: list[tuple[Array, Array, Array]] = []  # each chunk, and its arcs
        self._onward = 0  # the checksum of the moves into the last frontier

    def require_last_moves_undone(self, corridor: Array) -> None:
        """Refuse moves into the last frontier that cannot be undone, as far as that can be told
        without expanding it. `corridor` has the states on the paths found, sorted.

        Two signs lead to a full check. A move enters the corridor from a state that tracing back
        did not find. Or a state of the last frontier is also in a much earlier one.
        """
        *earlier, last = self.frontiers
        again = union(among(last, each) for each in earlier[:-2])
        heads_in_doubt = union([again, among(corridor, last)])
        if not len(heads_in_doubt):
            return
        are_in_doubt = membership(scrambled(heads_in_doubt))
        tails = union(
            chunk.take(tails.compress(are_in_doubt(scrambled(heads))))
            for chunk, tails, heads in self._last_moves
        )
        if len(again) or len(without(tails, [corridor])):
            require_promise_between(self.rules, union([tails, heads_in_doubt]))

    def _neighbours(self, watch: Watch) -> Iterator[Array]:
        """Yield the neighbours of the last frontier that are in neither of the last two.

        Meanwhile, add up the checksum, in which a move and its reverse cancel. The moves into
        this frontier were summed in the call before, and those onward are kept for the next.
        """
        recent = np.concatenate(self.frontiers[-2:])
        are_recent = membership(scrambled(recent))
        unmatched, self._onward, self._last_moves = self._onward, 0, []
        for _, chunk in self.rules.chunks(self.frontiers[-1]):
            tails, heads = self.rules.arcs(chunk)
            words = scrambled(heads)
            is_onward = ~are_recent(words)
            terms = imbalances(scrambled(chunk).take(tails), words)
            onward = int(terms @ is_onward)
            self._onward += onward
            unmatched += int(terms.sum()) - onward
            if self._keeps_last_moves:
                self._last_moves.append((chunk, tails, heads))
            yield heads.compress(is_onward)
            watch(0)
        if unmatched % 2**64:
            require_promise_between(self.rules, recent)

    def _known(self) -> list[Array]:
        return []  # since the moves back are left out already


def search_from(
    rules: PackedRules, sources: Array, expand: Expand, is_traced: bool
) -> BreadthFirstSearch:
    """Return a search that suits the rules. It `is_traced` if paths will be followed back."""
    if rules.is_promised and rules.is_reversible:
        return CheckedSearch(rules, sources, is_traced)
    return BreadthFirstSearch(rules, sources, expand)


def reachable_states(rules: PackedRules) -> Array:
    """Return the set of the states that the start reaches, which must be few enough to hold."""
    search = BreadthFirstSearch(rules, rules.start, rules.successors)
    while len(search.frontiers[-1]):
        search.advance(watch=lambda size: None)
    return union(search.frontiers)
