"""The moves in a written answer. A label may hold any character, so the legal moves guide the
reading.

Where `go`, `left` and `go left` are all labels, the text `go left` can be read in two ways. All
readings are followed, and the one that is best for the answer's author is taken.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from toolkit.model import Problem
from toolkit.search.costs import Exact, exact
from toolkit.type_names import AnyMove, AnyState

GAP = re.compile(r"(?:->|[\s,;>→\[\]\"'])*")
WORD = re.compile(r"(?!->)[^\s,;>→\[\]\"']{1,40}")
MOST_READINGS = 1000  # that end at one place in the text
STATES_KEPT = 50_000
MovesOf = Callable[[AnyState], dict[str, AnyMove]]


class Reading(NamedTuple):
    """One way to read the beginning of a text: the state and the total cost that it leads to,
    its last move, and the reading before that move."""

    state: AnyState
    cost: Exact = 0
    move: str = ""
    before: "Reading | None" = None


def moves_by_label(problem: Problem) -> MovesOf:
    """Return a function that gives a state's moves. Answers share most states, so it keeps them."""

    def moves_of(state: AnyState) -> dict[str, AnyMove]:
        return {move[0]: move for move in problem.moves(state)}

    return problem.cached("moves", None, lambda: lru_cache(STATES_KEPT)(moves_of))


def state_and_cost(move: AnyMove) -> tuple[AnyState, Exact]:
    """Return where a move leads and its cost. A move is (label, state), which costs 1, or
    (label, state, cost, ...)."""
    return move[1], (exact(move[2]) or 0) if len(move) > 2 else 1


def read_moves(problem: Problem, moves_of: MovesOf, answer: str) -> list[str]:
    """Return the legal moves that the answer begins with, and then the first word that is not a
    legal move, if there is one."""
    text, joined = problem.tidy_answer(answer.strip()), not problem.separator
    readings = {0: {problem.start: Reading(problem.start)}}  # by position in the text, and state
    positions = [0]
    # Extend the readings by one label at a time, from left to right. Of those that come to the same
    # position and state, only the cheapest is kept.
    while positions:
        position = heappop(positions)
        candidates = sorted(readings.pop(position).values(), key=lambda candidate: candidate.cost)[
            :MOST_READINGS
        ]
        for reading in candidates:
            moves = moves_of(reading.state)
            for label, end in _labels_at(text, position, moves, joined):
                state, move_cost = state_and_cost(moves[label])
                cost = reading.cost + move_cost
                if end not in readings:
                    heappush(positions, end)
                known = readings.setdefault(end, {}).get(state)
                if known is None or cost < known.cost:
                    readings[end][state] = Reading(state, cost, label, reading)
    # Of the readings that got farthest, take the cheapest at a goal, or else the cheapest.
    best = min(candidates, key=lambda candidate: not problem.is_goal(candidate.state))
    labels: list[str] = []
    while best.before is not None:
        labels.append(best.move)
        best = best.before
    labels.reverse()
    # Where moves are written with nothing between them, as in "NNE", one letter is a move.
    if illegal_word := WORD.match(text, _after_gap(text, position)):
        labels.append(illegal_word[0][0] if joined else illegal_word[0])
    return labels


def _after_gap(text: str, position: int) -> int:
    """Return the position after any spaces, commas, arrows, brackets and quotes that begin here."""
    gap = GAP.match(text, position)
    return gap.end() if gap else position


def _labels_at(
    text: str, position: int, labels: Iterable[str], joined: bool
) -> Iterator[tuple[str, int]]:
    """Yield each label that could come next in the text, with the position where it ends.

    Letter case is ignored, but if both "a" and "A" are labels, the exact match wins. A label
    must end a word, unless moves are `joined`, as in "NNE".
    """
    # A label may itself begin with a quote or a bracket, so try each place in the gap.
    for start in reversed(range(position, _after_gap(text, position) + 1)):
        # Exact matches are sorted last, so that they overwrite the others of their length.
        by_end = {
            start + len(label): label
            for label in sorted(labels, key=lambda label: text.startswith(label, start))
            if label
            and text[start : start + len(label)].lower() == label.lower()
            and (joined or not WORD.match(text, start + len(label)))
        }
        yield from ((label, end) for end, label in by_end.items())
        if by_end:
            return
