"""Rules on packed states, which give the moves of a whole frontier in a few calls of numpy.

An array of states has a 64-bit word for each, or a row of such words, or a Python object.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.numbering import Numbering, ObjectNumbering, index_lookup, numbering_for


class Edges(NamedTuple):
    """The moves from some states. Each leaves the state at the index in `tails`, has the number in
    `moves`, and leads to the state in `heads`."""

    tails: Array
    moves: Array
    heads: Array


class PackedRules(ABC):
    """A start, its moves and its goals. Every move costs 1."""

    start: Array  # of one state
    goals: Array | None = None  # where they are listed, and not just recognised
    is_reversible = False  # True if every move can be undone by one move
    has_moves_back = False  # True if `arcs_back` gives the moves into a state
    is_bipartite = False  # True if it is reversible, and every cycle has an even length
    is_promised = False  # True if only a user says one of those, so that it must be checked
    is_vectorized = True  # False if each state takes a call in Python
    chunk_size = 1 << 13  # states whose working arrays fit the processor's cache

    @abstractmethod
    def edges(self, states: Array) -> Edges:
        """Return every move from each of these states."""

    @abstractmethod
    def label(self, move: int) -> str:
        """Return the name of the move that has this number in `Edges.moves`."""

    @abstractmethod
    def unpack(self, states: Array, index: int) -> Any:
        """Return `states[index]` in the form that the problem's plain rules use."""

    def is_goal(self, states: Array) -> Array:
        """Return a mask of the goals among some states."""
        if self.goals is None:
            return np.zeros(len(states), bool)
        if _are_words(states):
            return np.isin(states, self.goals)
        is_listed: Array = index_lookup(self.goals)(states) >= 0
        return is_listed

    @property
    def is_bidirectional(self) -> bool:
        """Whether a search can also start from the goals, and follow moves backwards."""
        return self.goals is not None and (self.is_reversible or self.has_moves_back)

    # For rules that number their states.

    @property
    def numbered(self) -> int:
        """How many states the rules keep in a table of their own. See `NumberedRules`."""
        return 0

    def keep_only(self, frontiers: list[Array]) -> list[Array]:
        """Forget all states but those of some frontiers. Return these under their new numbers."""
        return frontiers

    # Rules may give these faster, since they need no labels.

    def arcs(self, states: Array) -> tuple[Array, Array]:
        """Return the moves from some states: move i leads from `states[tails[i]]` to the state
        `heads[i]`. This is `edges` without the moves' numbers."""
        tails, _, heads = self.edges(states)
        return tails, heads

    def arcs_back(self, states: Array) -> tuple[Array, Array]:
        """Return the moves into some states as two arrays, `indexes` and `earlier`: move i leads
        from the state `earlier[i]` to `states[indexes[i]]`. This default suits reversible rules."""
        return self.arcs(states)

    def successors(self, states: Array) -> Array:
        return self.arcs(states)[1]

    def predecessors(self, states: Array) -> Array:
        return self.successors(states) if self.is_reversible else self.arcs_back(states)[1]

    def chunks(self, states: Array) -> Iterator[tuple[int, Array]]:
        """Yield some states a few at a time, with the index of the first of each chunk."""
        for first in range(0, len(states), self.chunk_size):
            yield first, states[first : first + self.chunk_size]


class NumberedRules(PackedRules):
    """Rules on numbers, which stand for rows or objects, since numbers can be sorted quickly."""

    numbering: Numbering | ObjectNumbering

    @property
    def numbered(self) -> int:
        return self.numbering.size

    def keep_only(self, frontiers: list[Array]) -> list[Array]:
        kept = [*map(self._states, frontiers)]
        self.numbering = numbering_for(kept[0])
        return [np.sort(self._numbers(states)) for states in kept]

    def _states(self, numbers: Array) -> Array:
        """Return the state that each number stands for."""
        return self.numbering.keys.take(numbers.view(np.int64), axis=0)

    def _numbers(self, states: Array) -> Array:
        """Return each state's number. A new state gets the next free one."""
        return self.numbering.add(states).view(np.uint64)


class _InWords(NumberedRules):
    """Wraps rules whose states are rows or objects, so that searches see one number for each."""

    def __init__(self, rules: PackedRules) -> None:
        self.rules = rules
        self.numbering = numbering_for(rules.start)
        self.start = self._numbers(rules.start)
        self.goals = None if rules.goals is None else self._numbers(rules.goals)
        self.is_reversible, self.has_moves_back = rules.is_reversible, rules.has_moves_back
        self.is_bipartite, self.chunk_size = rules.is_bipartite, rules.chunk_size
        self.is_vectorized = rules.start.dtype != object

    def edges(self, states: Array) -> Edges:
        edges = self.rules.edges(self._states(states))
        return edges._replace(heads=self._numbers(edges.heads))

    def label(self, move: int) -> str:
        return self.rules.label(move)

    def unpack(self, states: Array, index: int) -> Any:
        return self.rules.unpack(self.numbering.keys, states.item(index))

    def successors(self, states: Array) -> Array:
        return self._numbers(self.rules.successors(self._states(states)))

    def predecessors(self, states: Array) -> Array:
        return self._numbers(self.rules.predecessors(self._states(states)))


def in_words(rules: PackedRules) -> PackedRules:
    """Return rules whose states are single 64-bit words, which can be sorted: these rules if
    they are such, or else a wrapper that numbers their states."""
    return rules if _are_words(rules.start) else _InWords(rules)


def _are_words(states: Array) -> bool:
    return states.ndim == 1 and states.dtype == np.uint64
