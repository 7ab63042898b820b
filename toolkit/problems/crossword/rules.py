"""A fixed rule picks the slot to fill next, so each fill is one shortest path.

A *slot* is a run of cells that takes one word. An open slot's *domain* is the set of words that it
can still take, as an integer with a bit for each word of its lexicon: the words of its length.
"""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from itertools import islice

from toolkit.errors import TooLargeError
from toolkit.model import Exact, Problem, ProblemGraph
from toolkit.model.capabilities import Completable
from toolkit.model.looks import Board, Square, write_board
from toolkit.problems.crossword.slots import Slot
from toolkit.problems.crossword.solver import ConstraintSolver, Domains, Fill
from toolkit.search.best_first import explore_states

BLOCK, EMPTY = "#", "."
SMALL_SEARCH = 20_000  # states to try before estimating how many there are
ESTIMATE_SAMPLES = 600  # states tried for the estimate


class Crossword(Problem[Fill], Completable):
    """A grid to fill with distinct words. A state is the words so far, and a move fills the slot
    that has the fewest words left."""

    kind = "crossword"
    start: Fill = ()
    places_recur = False

    def __init__(
        self, cells: Sequence[str], columns: int, slots: list[Slot], words: list[str]
    ) -> None:
        self.cells, self.columns, self.slots = cells, columns, slots
        self.solver = ConstraintSolver(slots, words)
        self.lexicons = self.solver.lexicons

    def is_goal(self, state: Fill) -> bool:
        return len(state) == len(self.slots)

    def moves(self, state: Fill) -> Iterator[tuple[str, Fill]]:
        if domains := self._consistent_domains(state):
            slot = self.solver.most_constrained_slot(domains)
            for word in self.lexicons[slot].words_in(domains[slot]):
                yield self._entry(slot, word), (*state, (slot, word))

    def completions(self, state: Fill, most: int) -> Iterator[list[tuple[str, Fill]]]:
        """Yield up to `most` ways to finish a fill, each as a list of (move, state after it)."""
        domains = self._consistent_domains(state)
        for rest in islice(() if domains is None else self.solver.fills(domains), most):
            yield [
                (self._entry(*entry), state + rest[:count]) for count, entry in enumerate(rest, 1)
            ]

    def _domains(self, state: Fill) -> Domains:
        """Return, for each open slot, the unused words that match the letters in the grid."""
        letters, filled = self._letters(state), dict(state)
        used = dict.fromkeys(self.lexicons, 0)
        for slot, word in state:
            used[self.lexicons[slot]] |= 1 << self.lexicons[slot].number[word]
        domains = {}
        for slot, lexicon in enumerate(self.lexicons):
            if slot not in filled:
                domains[slot] = lexicon.all ^ used[lexicon]
                for cell, words_by_letter in zip(
                    self.slots[slot].cells, lexicon.words_by_letter, strict=True
                ):
                    if letters[cell] != EMPTY:
                        domains[slot] &= words_by_letter.get(letters[cell], 0)
        return domains

    def _consistent_domains(self, state: Fill) -> Domains | None:
        """Return the open slots' domains, less the words that a crossing slot cannot match.
        Return None if that leaves some slot with no word."""
        domains = self._domains(state)
        return self.solver.arc_consistent(domains, domains)

    def whole_graph(self) -> ProblemGraph:
        return self._graph

    def within(self, slack: Exact) -> ProblemGraph:
        return self._graph  # every fill has the same length, so nothing lies beyond the goals

    @cached_property
    def _graph(self) -> ProblemGraph:
        """The tree of all partial fills. If a small search does not finish it, its size is
        estimated first, so that a hopeless one raises `TooLargeError` at once."""
        limit = self.max_states
        with suppress(TooLargeError):
            return explore_states(self.state_space, min(limit, SMALL_SEARCH))
        size = ""
        if limit > SMALL_SEARCH and (estimate := self._estimated_states()) > limit:
            size = f" (by estimate, {Decimal(estimate):.0e})"
        elif limit > SMALL_SEARCH:
            with suppress(TooLargeError):
                return super().whole_graph()
        raise TooLargeError(
            f"the grid has more than {limit:,} partial fills{size}. "
            "To count the fills, give some letters, use a shorter word list, or raise "
            "`max_states=`. `one_path` gives one without counting."
        )

    def _estimated_states(self) -> int:
        """Estimate the tree's size as Knuth does, by multiplying the choices along random
        descents."""
        rng = random.Random(0)
        total = descents = tried = 0
        initial_domains = self._consistent_domains(())
        # A total this far past the limit settles it, however the other descents would go.
        while tried < ESTIMATE_SAMPLES and total <= ESTIMATE_SAMPLES * self.max_states:
            domains = initial_domains
            width = 1
            while domains:
                slot = self.solver.most_constrained_slot(domains)
                words = self.lexicons[slot].words_in(domains[slot])
                width *= len(words)
                total, tried = total + width, tried + 1
                domains = self.solver.assign(domains, slot, rng.choice(words))
            descents, tried = descents + 1, tried + 1
        return total // descents

    def state_name(self, state: Fill) -> str:
        return write_board(self._letters(state), self.columns)

    def place(self, state: Fill) -> Fill:
        """Return the last (slot, word) that was filled in, as a fill of its own."""
        return state[-1:]

    def place_cells(self, state: Fill) -> tuple[str]:
        return (self._entry(*state[-1]) if state else "start",)

    def look(self, state: Fill) -> Board:
        """Return the grid in capitals, with each slot's number in the corner of its first cell."""
        numbers = {slot.cells[0]: slot.name[:-1] for slot in self.slots}
        squares = [
            Square(letter.upper().strip(EMPTY), corner=numbers.get(cell, ""))
            for cell, letter in enumerate(self._letters(state))
        ]
        return Board.of(squares, self.columns)

    def tidy_answer(self, answer: str) -> str:
        """Put an answer's entries in the order in which `moves` fills the slots. They may come in
        any order, and need not include those that the others spell."""
        written = re.findall(r"[^\s,;]+", answer)
        entries = {entry.split(":")[0].upper(): entry for entry in written}
        if len(entries) != len(written):
            return answer
        letters = list(self.cells)
        # Write the given words into the grid. If they fill it, read off the entries left out.
        ordered = []
        for grid_slot in self.slots:
            word = entries.get(grid_slot.name, "").partition(":")[2].lower()
            for cell, letter in zip(grid_slot.cells, word, strict=False):
                letters[cell] = letter
        if entries and EMPTY not in letters:
            for grid_slot in self.slots:
                word = "".join(letters[cell] for cell in grid_slot.cells)
                entries.setdefault(grid_slot.name, f"{grid_slot.name}:{word}")
        # Replay the fill, each time taking the entry for the slot that comes next.
        state: Fill | None = ()
        while state is not None and (legal := dict(self.moves(state))):
            slot = next(iter(legal)).split(":")[0]
            if slot not in entries:
                break
            ordered.append(entries.pop(slot))
            state = legal.get(slot + ordered[-1][len(slot) :].lower())
        return " ".join([*ordered, *entries.values()])

    def why_illegal(self, state: Fill, move: str) -> str:
        """Return why an entry such as "1A:cat" is refused: its word is not listed, or another
        slot must come first."""
        name, _, word = move.partition(":")
        slot = next(
            (number for number, other in enumerate(self.slots) if other.name == name.upper()), None
        )
        domains = self._consistent_domains(state) or {}
        if slot is not None and word.lower() not in self.lexicons[slot].number:
            return f"the list has no word {word!r} of {len(self.slots[slot].cells)} letters"
        if slot in domains and slot != (next_slot := self.solver.most_constrained_slot(domains)):
            return (
                f"a partial answer goes in a fixed order, so give {self.slots[next_slot].name} too"
            )
        return super().why_illegal(state, move)

    def why_unsolvable(self) -> str:
        """Name a slot that no word fits even in the starting grid, if there is one."""
        for number, words in self._domains(()).items():
            if not words:
                slot = self.slots[number]
                row, column = divmod(slot.cells[0], self.columns)
                pattern = "".join(self.cells[cell] for cell in slot.cells)
                return (
                    f"There is no fill: no word fits slot {slot.name}, '{pattern}', "
                    f"at row {row + 1}, column {column + 1}."
                )
        return "There is no fill: each slot has words that fit, but no distinct ones fit together."

    def _entry(self, slot: int, word: str) -> str:
        return f"{self.slots[slot].name}:{word}"

    def _letters(self, state: Fill) -> list[str]:
        """Return the grid's cells, row by row, with a fill's words written in."""
        letters = list(self.cells)
        for slot, word in state:
            for cell, letter in zip(self.slots[slot].cells, word, strict=True):
                letters[cell] = letter
        return letters
