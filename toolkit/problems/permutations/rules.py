"""A state is the piece on each place. A move takes any pieces to the same other places."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Self

import igraph

from toolkit.errors import TooLargeError
from toolkit.model import Exact, ProblemGraph
from toolkit.model.capabilities import AcceptsEnds
from toolkit.model.looks import Board, Square, colour_numbers, write_board
from toolkit.model.packed import PackedProblem
from toolkit.problems.permutations.packing import Permutation, Pieces, packed_permutations
from toolkit.search.packed.rules import PackedRules
from toolkit.wording import listed


class Permutations(PackedProblem[Pieces], AcceptsEnds):
    kind = "permutations"
    can_always_return = True  # since a move that is repeated comes round again

    def __init__(
        self,
        start: Pieces,
        goals: Sequence[Pieces],
        moves: Mapping[str, Permutation],
        width: int,
        read_pieces: Callable[[object, str], Pieces],
    ) -> None:
        """With no goal, the pieces go in order. `read_pieces` reads another arrangement of them as
        the user gives it, and takes the words with which its errors begin."""
        self.start, self.goals = start, goals or [in_order(start)]
        self.permutations, self.width, self.read_pieces = moves, width, read_pieces
        self.separator = ", " if any(" " in name for name in moves) else " "

    def with_ends(self, start: object, goals: Sequence[object]) -> Self:
        new_start = (
            self.start if start is None else self.read_pieces(start, f"{self.name}: `start=`")
        )
        new_goals = (self.read_pieces(goal, f"{self.name}: `goal=`") for goal in goals)
        return self.changed(start=new_start, goals=[*dict.fromkeys(new_goals)] or self.goals)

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

    def _mismatched_orbit(self, goal: Pieces) -> list[int] | None:
        """Return the smallest orbit that holds other pieces at the start than in a goal, which
        makes that goal unreachable. Return None if all match."""
        for orbit in sorted(self.orbits, key=len):
            if Counter(self.start[at] for at in orbit) != Counter(goal[at] for at in orbit):
                return orbit
        return None

    # The graphs

    @cached_property
    def packed_rules(self) -> PackedRules:
        goals = [goal for goal in self.goals if not self._mismatched_orbit(goal)]
        return packed_permutations(self.start, goals, self.permutations, self.orbits)

    def within(self, slack: Exact) -> ProblemGraph:
        """Return a graph that holds the paths at most `slack` longer than the shortest. No
        search is needed if every goal has a piece where no moves can bring it."""
        if all(map(self._mismatched_orbit, self.goals)):
            return ProblemGraph.unsolvable(self.start)
        try:
            return super().within(slack)
        except TooLargeError as error:
            if slack:
                raise
            raise TooLargeError(
                f"{error} It may also be that no moves lead to this goal, as with two pieces "
                "swapped on a cube."
            ) from None

    # Text and pictures

    def why_unsolvable(self) -> str:
        if all(map(self._mismatched_orbit, self.goals)):
            places = [place + 1 for place in self._mismatched_orbit(self.goals[0]) or ()]
            which = f"places {listed(places)}" if len(places) > 1 else f"place {places[0]}"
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

    def sort_key(piece: Hashable) -> tuple[bool, Real | Decimal | int, str]:
        if isinstance(piece, Real):
            return False, piece, ""
        if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text := str(piece)):
            return False, Decimal(text), text
        return True, 0, text

    return tuple(sorted(pieces, key=sort_key))
