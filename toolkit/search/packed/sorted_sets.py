"""Sets of states as sorted arrays of words. numpy sorts them with Python's lock released, so large
ones are shared among the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING

import numpy as np

from toolkit.search.arrays import Array, sorted_unique

if TYPE_CHECKING:  # since only large searches need to import it
    from concurrent.futures import Executor, Future

BATCH = 1 << 19  # states that are sorted at once
MOST_UNMERGED = 1 << 24  # states that wait, with their repeats
STATES_PER_RANGE = 1 << 15
MOST_THREADS = 4  # which one thread that makes the moves can keep busy


def among(states: Array, others: Array) -> Array:
    """Return the intersection of two sets, by binary search for the smaller in the larger."""
    few, many = sorted([states, others], key=len)
    return few.compress(many.take(many.searchsorted(few), mode="clip") == few) if len(few) else few


def without(states: Array, others: Iterable[Array]) -> Array:
    """Return the states of a set that are in none of some other sets.

    Of each two sets, the smaller is looked up in the larger by binary search.
    """
    for other in others:
        if len(other) >= len(states) > 0:
            states = states.compress(other.take(other.searchsorted(states), mode="clip") != states)
        elif len(states):
            places = states.searchsorted(other)
            is_kept = np.ones(len(states), bool)
            is_kept[places.compress(states.take(places, mode="clip") == other)] = False
            states = states.compress(is_kept)
    return states


def union(sets: Iterable[Array]) -> Array:
    return sorted_unique(np.concatenate([np.empty(0, np.uint64), *sets]), are_sorted_runs=True)


def new_states(
    found: Iterable[Array], known: Sequence[Array], watch: Callable[[int], None]
) -> Array:
    """Return the sorted set of the states that are in some array of `found`, and in no set of
    `known`. The arrays may be in any order, and have repeats.

    `watch` is told now and then how many are sure to be new.
    """
    batches = _batches(found)
    first = [*islice(batches, 2)]
    if len(first) == 1:
        return without(sorted_unique(first[0]), known)
    # Several batches are sorted on threads, and merged whenever too many states wait.
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(_thread_count())
    try:
        sets = _sorted_on_threads(chain(first, batches), pool)
        first_set = next(sets)
        ranges = _Ranges(known, sample=max([*known, first_set], key=len))
        for each in chain([first_set], sets):
            if ranges.unmerged > max(MOST_UNMERGED, ranges.merged // 2):
                ranges.merge(pool)
                watch(ranges.merged)
            ranges.add(each)
        ranges.merge(pool)
    finally:
        pool.shutdown(cancel_futures=True)
    return np.concatenate([runs[0] for runs in ranges.runs])


def _thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def _sorted_on_threads(batches: Iterable[Array], pool: "Executor") -> Iterator[Array]:
    """Yield each batch sorted and without repeats. Unlike `pool.map`, this reads only a few
    batches ahead, which bounds the memory."""
    ahead = _thread_count()
    sorting: deque[Future[Array]] = deque()
    for batch in batches:
        sorting.append(pool.submit(sorted_unique, batch))
        if len(sorting) > ahead:
            yield sorting.popleft().result()
    for each in sorting:
        yield each.result()


def _batches(arrays: Iterable[Array]) -> Iterator[Array]:
    """Join some arrays into new ones of about the size of a batch. There is at least one."""
    waiting, size = [np.empty(0, np.uint64)], 0
    for array in arrays:
        if size >= BATCH:
            yield np.concatenate(waiting)
            waiting, size = [], 0
        waiting.append(array)
        size += len(array)
    yield np.concatenate(waiting)


class _Ranges:
    """A set that is cut into ranges of values. Each has sorted runs, which are merged on their own,
    so that the work fits the cache and needs little more memory than the set."""

    def __init__(self, known: Sequence[Array], sample: Array) -> None:
        self.cuts = sample[STATES_PER_RANGE::STATES_PER_RANGE]
        self.known = [*map(self._split, known)]
        self.runs: list[list[Array]] = [[] for _ in range(len(self.cuts) + 1)]
        self.merged = self.unmerged = 0

    def add(self, states: Array) -> None:
        """Cut a sorted set into the ranges, and give each its piece as a run to merge later."""
        for runs, run in zip(self.runs, self._split(states), strict=True):
            runs.append(run)
        self.unmerged += len(states)

    def merge(self, pool: "Executor") -> None:
        """Make each range one run, which leaves out the known states."""

        def merge_one(runs: list[Array], *known_here: Array) -> int:
            runs[:] = [without(union(runs), known_here)]
            return len(runs[0])

        self.merged = sum(pool.map(merge_one, self.runs, *self.known))
        self.unmerged = 0

    def _split(self, states: Array) -> list[Array]:
        """Cut a sorted set at the values in `cuts`, into one piece for each range."""
        ends = [0, *states.searchsorted(self.cuts).tolist(), len(states)]
        return [states[first:last] for first, last in pairwise(ends)]


def membership(words: Array) -> Callable[[Array], Array]:
    """Return a fast `np.isin(wanted, words)` as a function of `wanted`.

    The words must be spread evenly, as hashes are. They are stored in ascending order in a
    sparse table, each in the slot that its highest bits give, or the first free one after it. So
    one look settles most queries.
    """
    words = np.sort(words)
    highest, shift = words[-1], 64 - (4 * len(words)).bit_length()
    ranks = np.arange(len(words))
    # For each i: the slot of word i, which is its own or one past word i - 1's, if that is later.
    places = np.maximum.accumulate((words >> shift).view(np.int64) - ranks) + ranks
    table = np.full(places[-1] + 1, highest)
    table[places] = words

    def are_members(wanted: Array) -> Array:
        """For each wanted word: step on from its slot past all smaller words, and compare."""
        capped = np.minimum(wanted, highest)
        slots = (capped >> shift).view(np.int64)
        found = table.take(slots)
        (waiting,) = (found < capped).nonzero()
        while len(waiting):
            slots[waiting] += 1
            found[waiting] = further = table.take(slots.take(waiting))
            waiting = waiting.compress(further < capped.take(waiting))
        is_member: Array = found == wanted
        return is_member

    return are_members
