"""Gives each distinct key a number from 0, for whole arrays of keys."""

from collections.abc import Callable, Hashable
from functools import reduce
from itertools import islice, repeat

import numpy as np

from toolkit.search.arrays import Array

NOT_FOUND = -1
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


class Numbering:
    """A hash table with open addressing. A key is one 64-bit word, or a row of `words` words."""

    def __init__(self, *words: int) -> None:
        self.size = 0
        self._keys = np.empty((256, *words), np.uint64)
        self._slots = np.full(1024, NOT_FOUND, np.int32)

    @property
    def keys(self) -> Array:
        """The keys so far: `keys[n]` is the one that has the number n."""
        return self._keys[: self.size]

    def find(self, keys: Array) -> Array:
        """Return each key's number, or `NOT_FOUND` for a key that has none."""
        return self._probe(keys, add=False)

    def add(self, keys: Array) -> Array:
        """Return each key's number. New keys get the next free numbers."""
        if (needed := self.size + len(keys)) > len(self._keys):
            self._keys.resize((needed * 3 // 2, *keys.shape[1:]), refcheck=False)
        if 2 * needed > len(self._slots):
            self._rehash(1 << (3 * needed).bit_length())
        return self._probe(keys, add=True)

    def _probe(self, keys: Array, add: bool) -> Array:
        """Return each key's number, by linear probing for all keys at once.

        A slot holds the number of its key. In each round, the keys that found another key in
        their slot move on to the next. An unknown key is numbered if `add`, and else is
        `NOT_FOUND`.
        """
        numbers, slots = np.empty(len(keys), np.int64), self._home(keys)
        pending = np.arange(len(keys))
        while len(pending):
            occupants = self._slots.take(slots)
            if add and len(free := np.flatnonzero(occupants == NOT_FOUND)):
                # Of the keys that want one free slot, the last to write to it takes it.
                self._slots[slots[free]] = free
                winners = free[self._slots[slots[free]] == free]
                first, self.size = self.size, self.size + len(winners)
                self._slots[slots[winners]] = np.arange(first, self.size)
                self._keys[first : self.size] = keys[winners]
                occupants[free] = self._slots[slots[free]]
            numbers[pending] = occupants
            differs = reduce(np.logical_or, _words(self._keys.take(occupants, axis=0) != keys))
            (colliding,) = (differs & (occupants != NOT_FOUND)).nonzero()
            pending, keys = pending.take(colliding), keys.take(colliding, axis=0)
            slots = (slots.take(colliding) + 1) & (len(self._slots) - 1)  # the next, wrapping round
        return numbers

    def _home(self, keys: Array) -> Array:
        """Return, for each key, the index of the first slot to try."""
        # Fibonacci hashing: the top bits of the product are the first slot to try.
        mixed = np.zeros(len(keys), np.uint64)
        for word in _words(keys):
            mixed = (mixed ^ word ^ word >> 32) * MIXER
        return (mixed >> 65 - len(self._slots).bit_length()).astype(np.int64)

    def _rehash(self, size: int) -> None:
        """Make a new table of `size` slots, and put every key's number into it by linear
        probing."""
        self._slots = np.full(size, NOT_FOUND, np.int32)
        numbers, slots = np.arange(self.size, dtype=np.int32), self._home(self.keys)
        while len(numbers):
            free = self._slots[slots] == NOT_FOUND
            self._slots[slots[free]] = numbers[free]
            unplaced = self._slots[slots] != numbers
            numbers, slots = numbers[unplaced], (slots[unplaced] + 1) % size


def _words(keys: Array) -> Array:
    """Return keys column by column: row j of the result has word j of every key."""
    return np.atleast_2d(keys.T)


class ObjectNumbering:
    """Numbers hashable Python objects in a dict, with the same interface as `Numbering`.

    A loop may number a key itself, by `numbers.setdefault(key, len(numbers))`.
    """

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self._keys = np.empty(256, object)
        self._keys_copied = 0

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def keys(self) -> Array:
        """The keys as an array: `keys[n]` has the number n. Only new ones are copied into it."""
        size = len(self.numbers)
        if size > len(self._keys):
            self._keys = np.concatenate([self._keys, np.empty(size, object)])
        if new := size - self._keys_copied:
            newest_first = np.fromiter(islice(reversed(self.numbers), new), object, new)
            self._keys[self._keys_copied : size] = newest_first[::-1]
            self._keys_copied = size
        return self._keys[:size]

    def find(self, keys: Array) -> Array:
        return np.fromiter(
            map(self.numbers.get, keys.tolist(), repeat(NOT_FOUND)), np.int64, len(keys)
        )

    def add(self, keys: Array) -> Array:
        numbers = self.numbers
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], np.int64)


def numbering_for(keys: Array) -> Numbering | ObjectNumbering:
    """Return an empty numbering that suits such keys."""
    return ObjectNumbering() if keys.dtype == object else Numbering(*keys.shape[1:])


def index_lookup(keys: Array) -> Callable[[Array], Array]:
    """Return a function that gives, for an array of queries, the index of each in `keys`.

    The `keys` are distinct. With keys [7, 3], the queries [3, 5] give [1, NOT_FOUND].
    """
    numbering = numbering_for(keys)
    # For each key's number: its index. NOT_FOUND is -1, so it selects the extra, last item.
    indexes = np.full(len(keys) + 1, NOT_FOUND)
    indexes[numbering.add(keys)] = np.arange(len(keys))
    return lambda queries: indexes.take(numbering.find(queries))
