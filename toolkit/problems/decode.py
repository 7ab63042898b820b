"""A message in an ambiguous code. Each move reads one group, so each reading is a shortest path."""

import re
from collections.abc import Iterator

from toolkit.files.source import Source
from toolkit.files.spec import Spec
from toolkit.model import Problem
from toolkit.problems.words import read_words


def read(source: Source) -> "Message":
    spec = Spec(source).allow("message", "words", "code", "run_on")
    written = spec.values.get("message")
    message = str(written) if type(written) is int else spec.get("message", str)
    if stray := re.search(r"[^0-9\s]", message):
        raise spec.error("message", f"holds {stray[0]!r}. Write only digits and spaces.")
    if not message.split():
        raise spec.error("message", "is empty. Write the digits to read.")
    code = _code(spec)
    spellable, table = set(code).issuperset, str.maketrans(code)
    words: dict[str, list[str]] = {}
    for word in read_words(spec, spellable):
        words.setdefault(word.translate(table), []).append(word)
    if spec.get("run_on", bool, False):
        return RunOnMessage(["".join(message.split())], words, code.get("-"))
    return Message(message.split(), words, code.get("-"))


def _code(spec: Spec) -> dict[str, str]:
    code: dict[str, str] = {}
    for letter, value in spec.get("code", dict).items():
        digits = str(value).strip()
        if len(letter.lower()) != 1:
            raise spec.error("code", f"has the key {letter!r}. Keep single letters under [code].")
        if not re.fullmatch("[0-9]+", digits):
            raise spec.error(letter, f"has the code {value!r}. Give it one or more digits.")
        if code.setdefault(letter.lower(), digits) != digits:
            raise spec.error(letter, "has two codes, as letter case is ignored. Keep one.")
    return code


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
        found = set(self.words.get(digits, ()))
        for cut in range(1, min(len(digits), self.longest + 1)):
            if self.hyphen and digits.startswith(self.hyphen, cut):
                firsts = self.words.get(digits[:cut], ())
                seconds = self.words.get(digits[cut + len(self.hyphen) :], ())
                found.update(f"{first}-{second}" for first in firsts for second in seconds)
        return sorted(found)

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
        found: dict[str, int] = {}
        for first, end in self._words_at(state):
            found[first] = end
            if self.hyphen and self.groups[0].startswith(self.hyphen, end):
                seconds = self._words_at(end + len(self.hyphen))
                found.update((f"{first}-{second}", last) for second, last in seconds)
        yield from found.items()

    def _words_at(self, start: int) -> Iterator[tuple[str, int]]:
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
