"""A grid's slots, and the words that could go into them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from toolkit.model import Array


class Slot(NamedTuple):
    name: str  # as a setter numbers it: 1A, 2D
    cells: tuple[int, ...]


def find_slots(marks: Sequence[str], columns: int) -> list[Slot]:
    """Return the runs of two or more open cells, across and down, of a grid in reading order."""
    cells = np.arange(len(marks)).reshape(-1, columns)
    runs = [
        (line[run.start()], direction, tuple(line[run.start() : run.end()]))
        for direction, lines in (("A", cells), ("D", cells.T))
        for line in lines.tolist()
        for run in re.finditer("[^#]{2,}", "".join(marks[cell] for cell in line))
    ]
    numbers = {first: number for number, first in enumerate(sorted({run[0] for run in runs}), 1)}
    return [Slot(f"{numbers[first]}{direction}", run) for first, direction, run in sorted(runs)]


class Lexicon:
    """The words of one length. A set of them is an integer with a bit for each."""

    def __init__(self, words: list[str], length: int) -> None:
        self.words = [word for word in words if len(word) == length]
        self.all = (1 << len(self.words)) - 1
        self.number = {word: number for number, word in enumerate(self.words)}
        letters = np.array([list(word) for word in self.words], str).reshape(-1, length)
        # For each position in a word: the set of words that have each letter there.
        self.words_by_letter = [
            {str(letter): _as_bits(column == letter) for letter in set(column)}
            for column in letters.T
        ]

    def words_in(self, bits: int) -> list[str]:
        """Return the words in a set: 0b101 gives the first and the third."""
        return [self.words[one.start()] for one in re.finditer("1", f"{bits:b}"[::-1])]


def _as_bits(flags: Array) -> int:
    """Return the integer whose bit i is `flags[i]`."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
