"""Permutations applied to whole arrays of states.

A place holds a small number for its piece: just enough bits to tell apart the pieces that can come
there. A place that no move touches needs none. So the 24 stickers of a 2×2×2 cube fit one word:

    W W B G ...  ->  ... 010 001 000 000      with W = 000, B = 001 and G = 010

Where they do not fit, a state is a row of words, with a byte or two for each place.
"""

from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from operator import lshift

import numpy as np

from toolkit.model import Array
from toolkit.search.packed.rules import Edges, PackedRules

Pieces = tuple[Hashable, ...]

TABLE_BITS = 12  # so that the tables fit the processor's cache
WORDS_AT_ONCE = 1 << 16
Permutation = tuple[int, ...]  # for each place, the one that its piece comes from; from 0


def packed_permutations(
    start: Pieces,
    goals: Sequence[Pieces],
    moves: Mapping[str, Permutation],
    orbits: Sequence[Sequence[int]],
) -> PackedRules:
    """Return the packed rules, in one word for each state if that fits. An orbit is a set of
    places among which pieces can travel, and each goal must have the start's pieces in each."""
    alphabets: dict[int, list[Hashable]] = {}
    for orbit in orbits:
        pieces = [*dict.fromkeys(start[place] for place in orbit)]
        alphabets |= dict.fromkeys(orbit, pieces) if len(pieces) > 1 else {}
    bits = sum(map(_bits_for, alphabets.values()))
    return (_OneWordPermutations if bits <= 64 else _MultiWordPermutations)(
        start, goals, moves, alphabets
    )


def _bits_for(pieces: Sequence[Hashable]) -> int:
    """Return how many bits tell these pieces apart: 3 for six of them."""
    return (len(pieces) - 1).bit_length()


class _PackedPermutations(PackedRules):
    """Permutation rules on packed states. Subclasses choose how the fields are stored.

    A *field* is a place that can hold more than one piece. `alphabets` lists those pieces, and the
    field stores an index into its list. `sources` has a row for each move, with the field that each
    field's piece comes from.
    """

    has_moves_back = True

    def __init__(
        self,
        start: Pieces,
        goals: Sequence[Pieces],
        moves: Mapping[str, Permutation],
        alphabets: Mapping[int, list[Hashable]],
    ) -> None:
        self._pieces, self._names = start, [*moves]
        self.alphabets = dict(sorted(alphabets.items()))
        fields = {place: field for field, place in enumerate(self.alphabets)}
        field_moves = [tuple(fields[move[place]] for place in fields) for move in moves.values()]
        self.sources = np.array(field_moves, int)
        self.sources_back = np.array([*map(inverse, field_moves)], int)
        self.is_reversible = {*field_moves} == {*map(inverse, field_moves)}
        self.start, self.goals = self._pack([start]), self._pack(goals)
        self.chunk_size = 1 + WORDS_AT_ONCE // (len(moves) * self.start.size)

    @abstractmethod
    def _pack_numbers(self, numbers: list[list[int]]) -> Array:
        """Return the states that have these numbers in their fields."""

    @abstractmethod
    def _unpack_numbers(self, states: Array, index: int) -> list[int]: ...

    def _pack(self, states: Sequence[Pieces]) -> Array:
        alphabets = self.alphabets.items()
        return self._pack_numbers(
            [[pieces.index(state[place]) for place, pieces in alphabets] for state in states]
        )

    def unpack(self, states: Array, index: int) -> Pieces:
        pieces = [*self._pieces]
        numbers = self._unpack_numbers(states, index)
        for (place, alphabet), number in zip(self.alphabets.items(), numbers, strict=True):
            pieces[place] = alphabet[number]
        return tuple(pieces)

    def label(self, move: int) -> str:
        return self._names[move]

    def edges(self, states: Array) -> Edges:
        # `successors` gives all the moves of one state, and then those of the next.
        tails, moves = np.divmod(np.arange(len(states) * len(self._names)), len(self._names))
        return Edges(tails, moves, self.successors(states))


class _OneWordPermutations(_PackedPermutations):
    """Packs a state into 64 bits, and makes all its moves by a handful of table look-ups. Each
    table says where a few neighbouring fields go under each move, for all that they can hold."""

    @cached_property
    def _widths(self) -> list[int]:
        return [*map(_bits_for, self.alphabets.values())]

    @cached_property
    def _shifts(self) -> list[int]:
        """The lowest bit of each field, and then the total number of bits."""
        return [0, *accumulate(self._widths)]

    def _pack_numbers(self, numbers: list[list[int]]) -> Array:
        return np.array([sum(map(lshift, row, self._shifts)) for row in numbers], np.uint64)

    def _unpack_numbers(self, states: Array, index: int) -> list[int]:
        state = states.item(index)
        fields = zip(self._shifts, self._widths, strict=False)
        return [state >> shift & (1 << width) - 1 for shift, width in fields]

    def successors(self, states: Array) -> Array:
        return self._apply_tables(self._tables, states)

    def predecessors(self, states: Array) -> Array:
        return self._apply_tables(self._tables if self.is_reversible else self._tables_back, states)

    def _apply_tables(self, tables: list[tuple[int, Array]], states: Array) -> Array:
        """Return the state after each move from each state, all of one state's moves together.
        Each table is indexed by the state's bits from `shift` up, and gives those bits in their
        new places."""
        after = np.zeros((len(states), len(self.sources)), np.uint64)
        for shift, table in tables:
            after |= table.take((states >> shift & len(table) - 1).view(np.int64), axis=0)
        return after.ravel()

    @cached_property
    def _tables(self) -> list[tuple[int, Array]]:
        return self._tables_for(destinations=self.sources_back)

    @cached_property
    def _tables_back(self) -> list[tuple[int, Array]]:
        return self._tables_for(destinations=self.sources)

    def _tables_for(self, destinations: Array) -> list[tuple[int, Array]]:
        """Return (shift, table) pairs that cover all the fields. `table[bits, move]` is where a
        move puts the `bits` that a state has from `shift` up. `destinations[move, field]` is the
        field to which that move takes a piece."""
        tables: list[tuple[int, Array]] = []
        new_shifts = np.array(self._shifts, np.uint64)[destinations]
        for field, width in enumerate(self._widths):
            table = np.arange(1 << width, dtype=np.uint64)[:, None] << new_shifts[:, field]
            shift = self._shifts[field]
            # Merge this field into the previous table, while that stays small enough.
            if tables and len(tables[-1][1]) * len(table) <= 1 << TABLE_BITS:
                shift, lower = tables.pop()
                table = (table[:, None] | lower).reshape(-1, len(destinations))
            tables.append((shift, table))
        return tables


class _MultiWordPermutations(_PackedPermutations):
    """Packs a state as a row of 64-bit words, with a byte or two for each field."""

    @cached_property
    def _field_type(self) -> np.dtype[np.unsignedinteger]:
        return np.min_scalar_type(max(map(len, self.alphabets.values())) - 1)

    def _pack_numbers(self, numbers: list[list[int]]) -> Array:
        words = -(-len(self.alphabets) * self._field_type.itemsize // 8)
        states = np.zeros((len(numbers), words), np.uint64)
        for state, row in zip(states.view(self._field_type), numbers, strict=True):
            state[: len(row)] = row
        return states

    def _unpack_numbers(self, states: Array, index: int) -> list[int]:
        numbers: list[int] = states[index].view(self._field_type)[: len(self.alphabets)].tolist()
        return numbers

    def successors(self, states: Array) -> Array:
        return self._permuted(self.sources, states)

    def predecessors(self, states: Array) -> Array:
        return self._permuted(self.sources_back, states)

    def _permuted(self, sources: Array, states: Array) -> Array:
        """Return the state after each move from each state, all of one state's moves together.
        `sources[move, field]` is the field that its piece comes from."""
        fields = states.view(self._field_type)
        # The unused fields that fill out the last word stay where they are.
        padded = np.tile(np.arange(fields.shape[1]), (len(sources), 1))
        padded[:, : sources.shape[1]] = sources
        after: Array = fields.take(padded.ravel(), axis=1).view(np.uint64)
        return after.reshape(-1, states.shape[1])


def inverse(permutation: Permutation) -> Permutation:
    """Return the permutation that undoes this one: (1, 2, 0) gives (2, 0, 1)."""
    return tuple(sorted(range(len(permutation)), key=permutation.__getitem__))
