"""Gives each distinct key a number from 0, for whole arrays of keys."""

from collections.abc import Callable, Hashable
from functools import reduce
from itertools import islice, repeat

import numpy as np

from toolkit.search.arrays import Array

NONE = -1
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


class Numbering:
    """A hash table with open addressing. A key is a row of so many 64-bit words, or one alone."""

    def __init__(self, *words: int) -> None:
        self.size = 0
        self._keys = np.empty((256, *words), np.uint64)
        self._slots = np.full(1024, NONE, np.int32)

    @property
    def keys(self) -> Array:
        return self._keys[: self.size]

    def find(self, keys: Array) -> Array:
        """Return each key's number, or NONE for a key that has none."""
        return self._probe(keys, add=False)

    def add(self, keys: Array) -> Array:
        """Return each key's number. New keys get the next free numbers."""
        if (needed := self.size + len(keys)) > len(self._keys):
            self._keys.resize((needed * 3 // 2, *keys.shape[1:]), refcheck=False)
        if 2 * needed > len(self._slots):
            self._rehash(1 << (3 * needed).bit_length())
        return self._probe(keys, add=True)

    def _probe(self, keys: Array, add: bool) -> Array:
        numbers, slots = np.empty(len(keys), np.int64), self._home(keys)
        waiting = np.arange(len(keys))
        while len(waiting):
            found = self._slots.take(slots)
            if add and len(free := np.flatnonzero(found == NONE)):
                # Of the keys that want one free slot, the last to write to it takes it.
                self._slots[slots[free]] = free
                winners = free[self._slots[slots[free]] == free]
                first, self.size = self.size, self.size + len(winners)
                self._slots[slots[winners]] = np.arange(first, self.size)
                self._keys[first : self.size] = keys[winners]
                found[free] = self._slots[slots[free]]
            numbers[waiting] = found
            differs = reduce(np.logical_or, _words(self._keys.take(found, axis=0) != keys))
            (taken,) = (differs & (found != NONE)).nonzero()
            waiting, keys = waiting.take(taken), keys.take(taken, axis=0)
            slots = slots.take(taken) + 1 & len(self._slots) - 1
        return numbers

    def _home(self, keys: Array) -> Array:
        mixed = np.zeros(len(keys), np.uint64)
        for word in _words(keys):
            mixed = (mixed ^ word ^ word >> 32) * MIXER
        return (mixed >> 65 - len(self._slots).bit_length()).astype(np.int64)

    def _rehash(self, size: int) -> None:
        self._slots = np.full(size, NONE, np.int32)
        numbers, slots = np.arange(self.size, dtype=np.int32), self._home(self.keys)
        while len(numbers):
            free = self._slots[slots] == NONE
            self._slots[slots[free]] = numbers[free]
            left = self._slots[slots] != numbers
            numbers, slots = numbers[left], (slots[left] + 1) % size


def _words(keys: Array) -> Array:
    """Return an array for each word of some keys."""
    return np.atleast_2d(keys.T)


class ObjectNumbering:
    """What `Numbering` is for words, for arrays of Python's own hashable objects.

    A loop may number a key itself, by `numbers.setdefault(key, len(numbers))`.
    """

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self._keys = np.empty(256, object)
        self._listed = 0

    @property
    def size(self) -> int:
        return len(self.numbers)

    @property
    def keys(self) -> Array:
        size = len(self.numbers)
        if size > len(self._keys):
            self._keys = np.concatenate([self._keys, np.empty(size, object)])
        if new := size - self._listed:
            newest_first = np.fromiter(islice(reversed(self.numbers), new), object, new)
            self._keys[self._listed : size] = newest_first[::-1]
            self._listed = size
        return self._keys[:size]

    def find(self, keys: Array) -> Array:
        return np.fromiter(map(self.numbers.get, keys.tolist(), repeat(NONE)), np.int64, len(keys))

    def add(self, keys: Array) -> Array:
        numbers = self.numbers
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], np.int64)


def numbering_for(keys: Array) -> Numbering | ObjectNumbering:
    """Return an empty numbering that suits such keys."""
    return ObjectNumbering() if keys.dtype == object else Numbering(*keys.shape[1:])


def index_of(keys: Array) -> Callable[[Array], Array]:
    """Return a function that gives where each of some keys stands among these distinct ones, and
    NONE for any other."""
    numbering = numbering_for(keys)
    indexes = np.full(len(keys) + 1, NONE)  # the last is for NONE itself
    indexes[numbering.add(keys)] = np.arange(len(keys))
    return lambda wanted: indexes.take(numbering.find(wanted))
