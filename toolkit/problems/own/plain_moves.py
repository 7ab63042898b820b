"""A user's plain `moves`, as the packed searches take it: on arrays of the states' numbers."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.numbering import ObjectNumbering
from toolkit.search.packed.rules import Edges, NumberedRules
from toolkit.search.state_space import require_hashable
from toolkit.type_names import AnyMove, AnyState

Moves = Callable[[AnyState], Iterable[AnyMove]]


class MoveFunctions(NamedTuple):
    """The user's function, and one that gives the same moves but names any mistake in them."""

    raw: Moves
    checked: Moves


class PlainMoves(NumberedRules):
    """A user's one-state functions as packed rules, in which each state is a number. With no
    `moves_back`, the user has said that the moves are reversible."""

    numbering: ObjectNumbering
    is_promised = True
    is_vectorized = False
    chunk_size = 1 << 11

    def __init__(
        self,
        start: AnyState,
        goals: Sequence[AnyState] | None,
        moves: MoveFunctions,
        moves_back: MoveFunctions | None,
    ) -> None:
        self.numbering = ObjectNumbering()
        self._labels = ObjectNumbering()
        self._moves, self._moves_back = moves, moves_back or moves
        self.is_reversible, self.has_moves_back = not moves_back, bool(moves_back)
        self.start = self.pack([start])
        self.goals = None if goals is None else self.pack(goals)

    def pack(self, states: Iterable[AnyState]) -> Array:
        return self._numbers(np.fromiter(map(require_hashable, states), object))

    def unpack(self, states: Array, index: int) -> AnyState:
        return self.numbering.keys[states.item(index)]

    def label(self, move: int) -> str:
        return str(self._labels.keys[move])

    def edges(self, states: Array) -> Edges:
        """Return every move from these states. A move's tail is an index into `states`, and its
        label and its head are given by their numbers."""
        tails, labels, heads = [], [], []
        for index, state in enumerate(self._states(states).tolist()):
            for move in self._moves.checked(state):
                tails.append(index)
                labels.append(move[0])
                heads.append(move[1])
        return Edges(
            np.array(tails, int), self._labels.add(np.array(labels, object)), self.pack(heads)
        )

    def arcs(self, states: Array) -> tuple[Array, Array]:
        return self._neighbours(self._moves, states)

    def arcs_back(self, states: Array) -> tuple[Array, Array]:
        return self._neighbours(self._moves_back, states)

    def _neighbours(self, moves: MoveFunctions, states: Array) -> tuple[Array, Array]:
        """Return two arrays with an entry for each move: the index in `states` of the state that
        it was asked for, and the number of the state at its other end."""
        neighbours: list[int] = []
        ends = [0]  # the length of `neighbours` after each state
        raw, numbers = moves.raw, self.numbering.numbers
        # This loop takes nearly all of the time, so a move is looked at only if something fails.
        for state in self._states(states).tolist():
            try:
                for _, neighbour in raw(state):
                    neighbours.append(numbers.setdefault(neighbour, len(numbers)))
            except (TypeError, ValueError):
                # Redo this state with the checks, which accept longer moves and name any mistake.
                neighbours[ends[-1] :] = self.pack(move[1] for move in moves.checked(state))
            ends.append(len(neighbours))
        indexes = np.repeat(np.arange(len(states)), np.diff(np.fromiter(ends, int, len(ends))))
        return indexes, np.fromiter(neighbours, np.int64, len(neighbours)).view(np.uint64)
