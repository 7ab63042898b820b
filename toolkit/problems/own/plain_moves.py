"""A user's plain `moves`, as the packed searches take it: on arrays of Python's own objects."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from toolkit.search.arrays import Array
from toolkit.search.packed.rules import Edges, PackedRules

Moves = Callable[[Any], Iterable[Any]]


class MovesOf(NamedTuple):
    """The user's function, and one that gives the same moves but names any mistake in them."""

    raw: Moves
    checked: Moves


class Labels:
    """Numbers the labels of moves as they come."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)
        self._names: list[str] = []

    def name(self, number: int) -> str:
        if number >= len(self._names):
            self._names = [*self.numbers]
        return self._names[number]


class PlainMoves(PackedRules):
    """With no `moves_back`, the moves are promised to be reversible."""

    chunk_size = 1 << 10

    def __init__(
        self, start: Any, goals: Sequence[Any] | None, moves: MovesOf, moves_back: MovesOf | None
    ) -> None:
        self.start = as_objects([start])
        self.goals = None if goals is None else as_objects(goals)
        self._moves, self._moves_back = moves, moves_back or moves
        self.is_promised = True
        self.is_reversible, self.has_moves_back = not moves_back, bool(moves_back)
        self._labels = Labels()

    def label(self, move: int) -> str:
        return self._labels.name(move)

    def unpack(self, states: Array, index: int) -> Any:
        return states[index]

    def edges(self, states: Array) -> Edges:
        tails, moves, heads = [], [], []
        for index, state in enumerate(states.tolist()):
            for move in self._moves.checked(state):
                tails.append(index)
                moves.append(self._labels.numbers[move[0]])
                heads.append(move[1])
        return Edges(np.array(tails, int), np.array(moves, int), as_objects(heads))

    def arcs(self, states: Array) -> tuple[Array, Array]:
        return _neighbours(self._moves, states)

    def arcs_back(self, states: Array) -> tuple[Array, Array]:
        return _neighbours(self._moves_back, states)


def _neighbours(moves: MovesOf, states: Array) -> tuple[Array, Array]:
    """Return the index of the state of each move, and the state at its other end."""
    neighbours: list[Any] = []
    ends: list[int] = []
    raw, add = moves.raw, neighbours.append
    # This loop takes nearly all of the time, so only a move that is no pair is looked at.
    for state in states.tolist():
        try:
            for _, neighbour in raw(state):
                add(neighbour)
        except (TypeError, ValueError):
            neighbours[ends[-1] if ends else 0 :] = [move[1] for move in moves.checked(state)]
        ends.append(len(neighbours))
    degrees = np.diff(np.array([0, *ends]))
    return np.repeat(np.arange(len(states)), degrees), as_objects(neighbours)


def as_objects(values: Sequence[Any]) -> Array:
    """Return an array of some objects. A tuple stays one of them, and becomes no row."""
    return np.fromiter(values, object, len(values))
