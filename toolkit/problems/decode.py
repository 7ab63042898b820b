"""A message in an ambiguous code. Each move reads one group, so each reading is a shortest path."""

from collections.abc import Iterator

from toolkit.model import Problem


class Message(Problem[int]):
    """A state is the number of groups read. `words` holds the words that each code spells."""

    kind = "decode"
    start = 0

    def __init__(self, groups: list[str], words: dict[str, list[str]], hyphen: str | None) -> None:
        self.groups, self.words, self.hyphen = groups, words, hyphen
        self.longest = max(map(len, words), default=0)

    def is_goal(self, state: int) -> bool:
        return state == len(self.groups)

    def moves(self, state: int) -> Iterator[tuple[str, int]]:
        if not self.is_goal(state):
            yield from ((reading, state + 1) for reading in self.readings(self.groups[state]))

    def readings(self, digits: str) -> list[str]:
        """Return the words, and the pairs of words joined by a hyphen, that the digits spell."""
        readings = set(self.words.get(digits, ()))
        for cut in range(1, min(len(digits), self.longest + 1)):
            if self.hyphen and digits.startswith(self.hyphen, cut):
                firsts = self.words.get(digits[:cut], ())
                seconds = self.words.get(digits[cut + len(self.hyphen) :], ())
                readings.update(f"{first}-{second}" for first in firsts for second in seconds)
        return sorted(readings)

    def state_name(self, state: int) -> str:
        return f"after group {state}" if state else "start"

    def why_unsolvable(self) -> str:
        number = next(n for n, group in enumerate(self.groups) if not self.readings(group))
        return f"Group {number + 1}, {self.groups[number]}, spells no word or hyphenated pair."


class RunOnMessage(Message):
    """One group with no word breaks. A state is the number of digits read."""

    def is_goal(self, state: int) -> bool:
        return state == len(self.groups[0])

    def moves(self, state: int) -> Iterator[tuple[str, int]]:
        """Yield each word or hyphenated pair that the next digits spell, and where it ends."""
        end_of_reading: dict[str, int] = {}
        for first, end in self._words_at(state):
            end_of_reading[first] = end
            if self.hyphen and self.groups[0].startswith(self.hyphen, end):
                seconds = self._words_at(end + len(self.hyphen))
                end_of_reading.update((f"{first}-{second}", last) for second, last in seconds)
        yield from end_of_reading.items()

    def _words_at(self, start: int) -> Iterator[tuple[str, int]]:
        """Yield each word whose code begins at the index `start`, and the index after that code."""
        digits = self.groups[0]
        for end in range(start + 1, min(start + self.longest, len(digits)) + 1):
            yield from ((word, end) for word in self.words.get(digits[start:end], ()))

    def state_name(self, state: int) -> str:
        return f"after digit {state}" if state else "start"

    def why_unsolvable(self) -> str:
        graph = self.whole_graph()
        read = max(map(graph.state, range(graph.size)))
        rest = self.groups[0][read : read + 12]
        return f"No reading gets past position {read + 1}, where no word fits the digits {rest}."
