"""The words that each open slot can still take, and a depth-first search over them."""

import random
from collections.abc import Iterable, Iterator
from itertools import permutations
from math import log, prod

from toolkit.errors import TooLargeError
from toolkit.problems.crossword.slots import Lexicon, Slot

Fill = tuple[tuple[int, str], ...]  # slot and word, in the order that they were filled
Options = dict[int, int]  # for each open slot, its set of words
WordsByLetter = dict[str, int]  # for one position in a slot: the words with each letter there

FIRST_TRIES, MOST_WORK = 4, 300_000  # words for each slot before a restart; crossings looked at


class Choices:
    def __init__(self, slots: list[Slot], words: list[str]) -> None:
        by_length = {size: Lexicon(words, size) for size in {len(slot.cells) for slot in slots}}
        self.lexicons = [by_length[len(slot.cells)] for slot in slots]
        users: dict[int, list[tuple[int, int]]] = {}
        for number, slot in enumerate(slots):
            for position, cell in enumerate(slot.cells):
                users.setdefault(cell, []).append((number, position))
        # For each slot: the position of a shared cell, the other slot, and that one's words there.
        self.crossings: list[list[tuple[int, int, WordsByLetter]]] = [[] for _ in slots]
        for cell in sorted(users):
            for (one, ours), (other, theirs) in permutations(users[cell], 2):
                self.crossings[one].append((ours, other, self.lexicons[other].having[theirs]))
        self.work = 0

    @staticmethod
    def next_slot(options: Options) -> int:
        """Return the slot with the fewest words left. On a tie, it is the first in the grid."""
        return min(options, key=lambda slot: options[slot].bit_count())

    def pruned(self, options: Options, changed: Iterable[int]) -> Options | None:
        """Drop each word with a letter that the crossing slot cannot match, until none is left
        to drop. None as soon as some slot has no word."""
        if not all(options.values()):
            return None
        waiting = dict.fromkeys(changed)
        while waiting:
            slot = min(waiting, key=lambda slot: options[slot].bit_count())
            del waiting[slot]
            for position, other, theirs in self.crossings[slot]:
                if other not in options:
                    continue
                self.work += 1
                left, ours = options[other], self.lexicons[slot].having[position]
                for letter, words in theirs.items():
                    if not options[slot] & ours.get(letter, 0):
                        left &= ~words
                if not left:
                    return None
                if left != options[other]:
                    options[other], waiting[other] = left, None
        return options

    def after(self, options: Options, slot: int, word: str) -> Options | None:
        lexicon = self.lexicons[slot]
        used = 1 << lexicon.number[word]
        left = {
            other: words & ~used if self.lexicons[other] is lexicon else words
            for other, words in options.items()
            if other != slot
        }
        for position, other, theirs in self.crossings[slot]:
            if other in left:
                left[other] &= theirs.get(word[position], 0)
        self.work += 1 + len(left) // 20
        return self.pruned(left, [other for other in left if left[other] != options[other]])

    def fills(self, options: Options) -> Iterator[Fill]:
        """Yield each fill once. A search that is stuck starts again in another order, with more
        patience. One that ends by itself has seen them all."""
        dice = random.Random(0)
        seen = set()
        deadline = self.work + MOST_WORK
        patience = FIRST_TRIES * (len(options) + 1)
        while self.work < deadline:
            stack: list[tuple[Fill, Options, Iterator[str] | None]] = [((), options, None)]
            for _ in range(patience):
                if not stack:
                    return
                if self.work > deadline:
                    break
                fill, left, words = stack.pop()
                if not left:
                    if fill not in seen:
                        seen.add(fill)
                        yield fill
                    continue
                slot = self.next_slot(left)
                words = words or iter(self._likeliest_first(left, slot, dice))
                if (word := next(words, None)) is not None:
                    stack.append((fill, left, words))
                    if (then := self.after(left, slot, word)) is not None:
                        stack.append(((*fill, (slot, word)), then, None))
            patience += patience // 2
        raise TooLargeError(
            "the search for a fill gave up, which does not mean that there is none. "
            "Add blocks or words, or give other letters."
        )

    def _likeliest_first(self, options: Options, slot: int, dice: random.Random) -> list[str]:
        """Order words by how many each leaves to the slots that cross it, with a little chance."""
        counts = [
            (
                position,
                {letter: (words & options[other]).bit_count() for letter, words in theirs.items()},
            )
            for position, other, theirs in self.crossings[slot]
            if other in options
        ]
        words = self.lexicons[slot].members(options[slot])
        self.work += len(counts) + len(words) // 10

        def promise(word: str) -> float:
            return log(1 + prod(left.get(word[at], 0) for at, left in counts)) + dice.random()

        return sorted(words, key=promise, reverse=True)
