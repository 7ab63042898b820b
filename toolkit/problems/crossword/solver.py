"""A crossword as a constraint problem: arc consistency (AC-3), and backtracking with restarts."""

import random
from collections.abc import Iterable, Iterator
from itertools import permutations
from math import log, prod

from toolkit.errors import TooLargeError
from toolkit.problems.crossword.slots import Lexicon, Slot

Fill = tuple[tuple[int, str], ...]  # slot and word, in the order that they were filled
Domains = dict[int, int]  # for each open slot, its set of words
WordsByLetter = dict[str, int]  # for one position in a slot: the words with each letter there

FIRST_TRIES, MOST_WORK = 4, 300_000  # words for each slot before a restart; crossings looked at


class ConstraintSolver:
    """Narrows and searches the *domains* of the open slots: the sets of words that they can still
    take. `work` counts its effort, so that a search can give up."""

    def __init__(self, slots: list[Slot], words: list[str]) -> None:
        by_length = {size: Lexicon(words, size) for size in {len(slot.cells) for slot in slots}}
        self.lexicons = [by_length[len(slot.cells)] for slot in slots]
        slots_at_cell: dict[int, list[tuple[int, int]]] = {}
        for number, slot in enumerate(slots):
            for position, cell in enumerate(slot.cells):
                slots_at_cell.setdefault(cell, []).append((number, position))
        # For each slot: the position of a shared cell, the other slot, and that one's words there.
        self.crossings: list[list[tuple[int, int, WordsByLetter]]] = [[] for _ in slots]
        for cell in sorted(slots_at_cell):
            for (one, position), (other, other_position) in permutations(slots_at_cell[cell], 2):
                self.crossings[one].append(
                    (position, other, self.lexicons[other].words_by_letter[other_position])
                )
        self.work = 0

    @staticmethod
    def most_constrained_slot(domains: Domains) -> int:
        """Return the slot with the fewest words left. On a tie, it is the first in the grid."""
        return min(domains, key=lambda slot: domains[slot].bit_count())

    def arc_consistent(self, domains: Domains, changed: Iterable[int]) -> Domains | None:
        """Drop from `domains` each word with a letter that a crossing slot cannot match, starting
        from the `changed` slots. Return them, or None as soon as some slot has no word."""
        if not all(domains.values()):
            return None
        queue = dict.fromkeys(changed)
        while queue:
            slot = min(queue, key=lambda slot: domains[slot].bit_count())
            del queue[slot]
            for position, other, their_words in self.crossings[slot]:
                if other not in domains:
                    continue
                self.work += 1
                remaining, our_words = domains[other], self.lexicons[slot].words_by_letter[position]
                for letter, words in their_words.items():
                    if not domains[slot] & our_words.get(letter, 0):
                        remaining &= ~words
                if not remaining:
                    return None
                if remaining != domains[other]:
                    domains[other], queue[other] = remaining, None
        return domains

    def assign(self, domains: Domains, slot: int, word: str) -> Domains | None:
        """Return the other slots' domains once a slot has a word, or None if one becomes empty."""
        lexicon = self.lexicons[slot]
        used = 1 << lexicon.number[word]
        remaining = {
            other: words & ~used if self.lexicons[other] is lexicon else words
            for other, words in domains.items()
            if other != slot
        }
        for position, other, their_words in self.crossings[slot]:
            if other in remaining:
                remaining[other] &= their_words.get(word[position], 0)
        self.work += 1 + len(remaining) // 20
        return self.arc_consistent(
            remaining, [other for other in remaining if remaining[other] != domains[other]]
        )

    def fills(self, domains: Domains) -> Iterator[Fill]:
        """Yield each fill once, by backtracking. A search that runs out of steps restarts in
        another order, with half as many steps again. One that ends by itself has seen all fills."""
        rng = random.Random(0)
        seen = set()
        deadline = self.work + MOST_WORK
        max_steps = FIRST_TRIES * (len(domains) + 1)
        while self.work < deadline:
            # An entry is a partial fill, the domains left, and the words yet to try in its next
            # slot, which are None until that slot is first looked at.
            stack: list[tuple[Fill, Domains, Iterator[str] | None]] = [((), domains, None)]
            for _ in range(max_steps):
                if not stack:
                    return
                if self.work > deadline:
                    break
                fill, remaining, words = stack.pop()
                if not remaining:
                    if fill not in seen:
                        seen.add(fill)
                        yield fill
                    continue
                slot = self.most_constrained_slot(remaining)
                words = words or iter(self._least_constraining_first(remaining, slot, rng))
                if (word := next(words, None)) is not None:
                    stack.append((fill, remaining, words))
                    if (narrowed := self.assign(remaining, slot, word)) is not None:
                        stack.append(((*fill, (slot, word)), narrowed, None))
            max_steps += max_steps // 2
        raise TooLargeError(
            "the search for a fill gave up, which does not mean that there is none. "
            "Add blocks or words, or give other letters."
        )

    def _least_constraining_first(
        self, domains: Domains, slot: int, rng: random.Random
    ) -> list[str]:
        """Order words by how many each leaves to the slots that cross it, with a little chance."""
        # For each crossing: its position in this slot, and how many words each letter leaves it.
        counts = [
            (
                position,
                {
                    letter: (words & domains[other]).bit_count()
                    for letter, words in their_words.items()
                },
            )
            for position, other, their_words in self.crossings[slot]
            if other in domains
        ]
        words = self.lexicons[slot].words_in(domains[slot])
        self.work += len(counts) + len(words) // 10

        def score(word: str) -> float:
            return (
                log(1 + prod(by_letter.get(word[position], 0) for position, by_letter in counts))
                + rng.random()
            )

        return sorted(words, key=score, reverse=True)
