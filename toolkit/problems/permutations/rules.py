"""A state is the piece on each place. A move takes any pieces to the same other places."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, Self

import igraph

from toolkit.errors import TooLargeError
from toolkit.model import Exact, ProblemGraph
from toolkit.model.abilities import Reroutable
from toolkit.model.looks import Board, Square, colour_numbers
from toolkit.model.packed import Packed
from toolkit.problems.boards import Written, write_board
from toolkit.problems.permutations.notation import Permutation, written_pieces
from toolkit.problems.permutations.packing import Pieces, packed_permutations
from toolkit.search.packed.rules import PackedRules
from toolkit.wording import listed


class Permutations(Packed[Pieces], Reroutable):
    kind = "permutations"
    can_always_return = True  # since a move that is repeated comes round again

    def __init__(
        self, start: Pieces, goals: Sequence[Pieces], moves: Mapping[str, Permutation], width: int
    ) -> None:
        self.start, self.goals, self.permutations, self.width = start, goals, moves, width
        self.separator = ", " if any(" " in name for name in moves) else " "

    @classmethod
    def of(cls, start: Written, goals: Sequence[Written], moves: Mapping[str, Permutation]) -> Self:
        """Make a puzzle of what the user wrote. With no goal, the pieces go in order."""
        lasts = [_with_pieces_of(start.cells, goal) for goal in goals]
        return cls(start.cells, lasts or [in_order(start.cells)], moves, start.columns)

    def with_ends(self, start: object, goals: Sequence[object]) -> Self:
        def pieces(given: object, option: str) -> Pieces:
            return _with_pieces_of(self.start, written_pieces(given, f"{self.name}: `{option}=`"))

        first = self.start if start is None else pieces(start, "start")
        lasts = [*dict.fromkeys(pieces(goal, "goal") for goal in goals)]
        return self.changed(start=first, goals=lasts or self.goals)

    # The rules

    def is_goal(self, state: Pieces) -> bool:
        return state in self.goals

    def moves(self, state: Pieces) -> Iterator[tuple[str, Pieces]]:
        for name, sources in self.permutations.items():
            yield name, tuple(map(state.__getitem__, sources))

    @cached_property
    def orbits(self) -> list[list[int]]:
        """The sets of places among which pieces can travel."""
        links = [link for sources in self.permutations.values() for link in enumerate(sources)]
        return [*igraph.Graph(len(self.start), links).connected_components()]

    def _orbit_in_the_way(self, goal: Pieces) -> list[int] | None:
        """Return the fewest places that hold other pieces at the start than they do in a goal."""
        for orbit in sorted(self.orbits, key=len):
            if Counter(self.start[at] for at in orbit) != Counter(goal[at] for at in orbit):
                return orbit
        return None

    # The graphs

    @cached_property
    def packed_rules(self) -> PackedRules:
        goals = [goal for goal in self.goals if not self._orbit_in_the_way(goal)]
        return packed_permutations(self.start, goals, self.permutations, self.orbits)

    def within(self, slack: Exact) -> ProblemGraph:
        if all(map(self._orbit_in_the_way, self.goals)):
            return ProblemGraph.dead_end(self.start)
        try:
            return super().within(slack)
        except TooLargeError as error:
            if slack:
                raise
            raise TooLargeError(
                f"{error} It may also be that no moves lead to this goal, as with two pieces "
                "swapped on a cube."
            ) from None

    # Words and looks

    def why_unsolvable(self) -> str:
        if all(map(self._orbit_in_the_way, self.goals)):
            places = [place + 1 for place in self._orbit_in_the_way(self.goals[0]) or ()]
            which = f"places {listed(places)}" if places[1:] else f"place {places[0]}"
            return f"No move takes a piece into or out of {which}, and the goal has others there."
        return super().why_unsolvable()

    def state_name(self, state: Pieces) -> str:
        return write_board([*map(str, state)], self.width)

    def look(self, state: Pieces) -> Board:
        return Board.of(
            [Square(str(piece), self._colours[str(piece)]) for piece in state], self.width
        )

    def goal_look(self) -> Board:
        return self.look(self.goals[0])

    @cached_property
    def _colours(self) -> dict[str, int]:
        return colour_numbers([*dict.fromkeys(map(str, in_order(self.start)))])


def in_order(pieces: Pieces) -> Pieces:
    """Return pieces in order: numbers by their value, and then any others as text."""

    def order(piece: Hashable) -> tuple[bool, Any, str]:
        if isinstance(piece, Real):
            return False, piece, ""
        if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text := str(piece)):
            return False, Decimal(text), text
        return True, 0, text

    return tuple(sorted(pieces, key=order))


def _with_pieces_of(start: Pieces, other: Written) -> Pieces:
    """Return another arrangement of the start's pieces, or refuse it. Text may spell the pieces."""
    by_text = {str(piece): piece for piece in start}
    own = set(start)
    pieces = tuple(each if each in own else by_text.get(str(each), each) for each in other.cells)
    extra, missing = Counter(pieces) - Counter(start), Counter(start) - Counter(pieces)
    if extra or missing:
        faults = (("adds", extra), ("lacks", missing))
        fault = " and ".join(
            f"{verb} {listed([*each.elements()])}" for verb, each in faults if each
        )
        raise other.error(f"has other pieces than the start: it {fault}. Give both the same.")
    return pieces
