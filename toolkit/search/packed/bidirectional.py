"""The search from both ends: from the start by moves, and from the goals by moves back.

For a solution of 32 moves, each side goes about 16 deep, which takes far fewer states than one side
would need. From where they meet, each is traced back to its own end. That leaves the states on the
shortest paths, and the graph is built of those alone.
"""

from contextlib import suppress

import numpy as np

from toolkit import progress
from toolkit.errors import TooLargeError, too_many_states
from toolkit.search.arrays import Array
from toolkit.search.graph import ProblemGraph
from toolkit.search.memory import MemoryWatch
from toolkit.search.packed.frontiers import BreadthFirstSearch, CheckedSearch, search_from
from toolkit.search.packed.graphs import graph_between
from toolkit.search.packed.reversibility import require_promise, require_promise_between
from toolkit.search.packed.rules import PackedRules, in_words
from toolkit.search.packed.sorted_sets import among, union

# From the start, before a user's word is taken that no move leads to the goals from there.
STATES_TO_BE_SURE = 100_000


def bidirectional_corridor(rules: PackedRules, limit: int, slack: int) -> ProblemGraph:
    """Return a graph that holds every way to a goal that is at most `slack` longer than the
    shortest. The rules must list their goals, and have moves back."""
    return _BidirectionalSearch(rules, limit).corridor(slack)


class _BidirectionalSearch:
    def __init__(self, rules: PackedRules, limit: int) -> None:
        self.limit = limit
        self.memory = MemoryWatch(limit)
        self.rules = rules = in_words(rules)
        assert rules.goals is not None
        self.forward = search_from(rules, rules.start, rules.successors, is_traced=True)
        self.backward = search_from(rules, rules.goals, rules.predecessors, is_traced=True)
        self.sides = self.forward, self.backward

    def corridor(self, slack: int) -> ProblemGraph:
        """Return a graph that holds every path at most `slack` moves longer than the shortest."""
        # Advance until the sides meet, and then `slack` frontiers more.
        while not len(self._middle(slack=0)):
            side = self._narrower()
            if not len(self._advance(side)):
                return self._without_solution(side)
        for _ in range(slack):
            side = self._narrower()
            if not len(self._advance(side)):  # this side has run out, so it holds every path
                return self._checked_graph(union(side.frontiers))

        # Trace back from where they meet to both ends.
        middle = self._middle(slack)
        before = self.forward.leading_to(middle, self.rules.predecessors, slack)
        after = self.backward.leading_to(middle, self.rules.successors, slack)
        if slack:
            return self._checked_graph(union(before + after))
        # With no slack, each traced set lies at one distance. Both lists begin with the middle.
        by_distance = before[::-1] + after[1:]
        distances = np.repeat(np.arange(len(by_distance), dtype=float), [*map(len, by_distance)])
        return self._checked_graph(np.concatenate(by_distance), distances)

    def _narrower(self) -> BreadthFirstSearch:
        """Return the side whose last frontier is smaller, and so is cheaper to expand."""
        return min(self.sides, key=lambda side: len(side.frontiers[-1]))

    def _advance(self, side: BreadthFirstSearch) -> Array:
        """Add a frontier to one side and return it, while both together are held to the limit."""
        searched = self.forward.size + self.backward.size
        return side.advance(lambda more: self._require_room(searched + more))

    def _require_room(self, states: int) -> None:
        """Refuse so many states if they pass the limit or fill the memory, and report progress."""
        states = max(states, self.rules.numbered)
        if states > self.limit:
            raise too_many_states(self.limit, "the search from both ends")
        self.memory.check(states)
        progress.report("Searching from both ends", states)

    def _middle(self, slack: int) -> Array:
        """Return the states that are in the last `slack + 1` frontiers of both sides."""
        ahead, behind = (side.frontiers[-slack - 1 :] for side in self.sides)
        return among(union(ahead), union(behind)) if slack else among(ahead[0], behind[0])

    def _without_solution(self, finished: BreadthFirstSearch) -> ProblemGraph:
        """Return the graph of an unsolvable problem, once the side `finished` has no new states.

        A user may say that moves can be undone, and yet give a goal no moves, so that the
        backward side ends too soon. The forward side then goes a little further: a move from it
        into the backward side shows the mistake, and raises `RulesError`.
        """
        rules, forward = self.rules, self.forward
        if rules.is_promised and finished is self.backward:
            self.limit = min(self.limit, forward.size + finished.size + STATES_TO_BE_SURE)
            behind = union(finished.frontiers)
            with suppress(TooLargeError):
                while len(forward.frontiers[-1]) and not len(among(forward.frontiers[-1], behind)):
                    self._advance(forward)
            require_promise_between(rules, union([behind, *forward.frontiers[-2:]]))
        self._require_moves_back(rules.start)
        return ProblemGraph.unsolvable(rules.unpack(rules.start, 0))

    def _checked_graph(self, states: Array, distances: Array | None = None) -> ProblemGraph:
        """Return the graph of these states, whose `distances` from the start may be known.

        If only the user says that moves can be undone or followed back, check that first.
        """
        rules = self.rules
        graph = graph_between(rules, states, distances)
        if rules.is_promised:
            states_in_order = np.sort(states)
            self._require_moves_back(states_in_order)
            for side in self.sides:
                if isinstance(side, CheckedSearch):
                    side.require_last_moves_undone(states_in_order)
            require_promise(rules, graph, states)
        return graph

    def _require_moves_back(self, corridor: Array) -> None:
        """Refuse a user's `moves_back` if it is not the exact reverse of their `moves`, among
        the states in `corridor` and all that either side has expanded."""
        if self.rules.is_promised and not self.rules.is_reversible:
            expanded = (each for side in self.sides for each in side.frontiers[:-1])
            require_promise_between(self.rules, union([corridor, *expanded]))
