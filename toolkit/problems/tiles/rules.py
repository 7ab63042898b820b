"""A tile slides into the blank beside it. The move is named by the way that the *tile* goes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import factorial, floor, prod

import numpy as np

from toolkit.errors import TooLargeError, too_many_states
from toolkit.files.columns import Code
from toolkit.model import MAX_STATES, Array, Exact, Facts, Path, Problem, ProblemGraph
from toolkit.model.abilities import PathFigures
from toolkit.model.looks import Board, Square, colour_numbers, is_colour
from toolkit.problems.boards import BLANK, write_board
from toolkit.problems.tiles import search
from toolkit.problems.tiles.packing import SLIDES, Cells, Packing
from toolkit.search.arrays import distinct

# Boards that meet within this many states are not worth loading pattern tables for.
SHALLOW_STATES = 50_000


def checksum(moves: Iterable[str]) -> int:
    """Return project Euler's checksum of a path, from its problem 244."""
    total = 0
    for move in moves:
        total = (total * 243 + ord(move)) % 100_000_007
    return total


class Tiles(Problem[Cells], PathFigures):
    kind = "tiles"
    can_always_return = True
    separator = ""
    path_columns = (Code("checksum"),)

    def __init__(self, start: Cells, goals: Sequence[Cells], width: int) -> None:
        self.start = start
        self.goals = list(dict.fromkeys(goals))
        self.goal = goals[0]
        self.height, self.width = len(start) // width, width
        self.distinct = len(set(start)) == len(start)
        self.in_line = min(self.height, self.width) == 1

    def is_goal(self, state: Cells) -> bool:
        return state in self.goals

    def moves(self, state: Cells) -> Iterator[tuple[str, Cells]]:
        blank = state.index(BLANK)
        row, column = divmod(blank, self.width)
        for label, (down, right) in SLIDES.items():
            if 0 <= row - down < self.height and 0 <= column - right < self.width:
                tile, cells = blank - down * self.width - right, list(state)
                cells[blank], cells[tile] = cells[tile], BLANK
                yield label, tuple(cells)

    @cached_property
    def space_size(self) -> int:
        """How many boards the start reaches, by formula."""
        cells = len(self.start)
        if self.in_line:
            return cells
        arrangements = factorial(cells) // prod(map(factorial, Counter(self.start).values()))
        return arrangements // 2 if self.distinct else arrangements

    def parity_forbids(self, goal: Cells) -> bool:
        """Return whether parity rules out a solution. Each move swaps two cells and moves the blank
        one step, so the two parities agree."""
        if not self.distinct or self.in_line:
            return False
        homes = [goal.index(tile) for tile in self.start]
        swaps = sum(later < home for at, home in enumerate(homes) for later in homes[at:])
        blanks = (divmod(board.index(BLANK), self.width) for board in (self.start, goal))
        return (swaps + sum(map(sum, blanks))) % 2 == 1

    def whole_graph(self) -> ProblemGraph:
        if self.space_size > self.max_states:
            raise too_many_states(self.max_states, "the whole puzzle")
        boards = search.everything(self._packing, self.start)
        return self._packing.graph(boards, self.start, self.goals)

    def within(self, slack: Exact) -> ProblemGraph:
        spare = floor(slack) // 2 * 2  # all ways between two boards have one parity
        if not (goals := [goal for goal in self.goals if not self.parity_forbids(goal)]):
            return ProblemGraph.dead_end(self.start)
        boards = distinct(np.concatenate([self._boards_towards(goal, spare) for goal in goals]))
        if len(boards) > self.max_states:
            raise too_many_states(self.max_states, "the corridor of shortest paths")
        return self._packing.graph(boards, self.start, goals)

    def _boards_towards(self, goal: Cells, slack: int) -> Array:
        packing, ends = self._packing, (self.start, goal)
        has_bound = self.distinct and not self.in_line and 9 < len(self.start) <= 16
        try:
            return search.meeting(
                packing, *ends, slack, SHALLOW_STATES if has_bound else self._most_boards
            )
        except TooLargeError:
            if not has_bound and self._most_boards < self.max_states:
                raise TooLargeError(
                    f"the search from both ends passes {self._most_boards:,} boards of this size. "
                    f"Raise `max_states=` above {max(self.max_states, MAX_STATES):,}, or try an "
                    "easier board."
                ) from None
            if not has_bound:
                raise
        from toolkit.problems.tiles.patterns import lower_bounds

        return search.bounded(packing, *ends, slack, lower_bounds(packing, goal))

    @property
    def _most_boards(self) -> int:
        """A board of over 64 bits takes the time and memory of several states."""
        bits = self._packing.bits * len(self.start)
        affordable = max(self.max_states, MAX_STATES) // (2 + bits // 256)
        return self.max_states if bits <= 64 else min(self.max_states, affordable)

    def facts(self, graph: ProblemGraph) -> Facts:
        return {"whole_states": self.space_size}

    def path_cells(self, path: Path) -> tuple[int]:
        return (checksum(path.moves),)

    def totals(self, paths: Iterable[Path]) -> Facts:
        return {"checksum_sum": sum(checksum(path.moves) for path in paths)}

    def state_name(self, state: Cells) -> str:
        return write_board(list(state), self.width)

    def look(self, state: Cells) -> Board:
        squares = [
            Square() if tile == BLANK else Square(tile, self._colours[tile]) for tile in state
        ]
        return Board.of(squares, self.width)

    def goal_look(self) -> Board:
        return self.look(self.goal)

    def why_unsolvable(self) -> str:
        if all(map(self.parity_forbids, self.goals)):
            return (
                "The start has the wrong parity for this goal: no slides can swap just two tiles, "
                "and such a swap is what it lacks. Swap any two tiles to make it solvable."
            )
        if self.in_line:
            return "Tiles in a single line cannot pass each other, and the goal reorders them."
        return super().why_unsolvable()

    @cached_property
    def _colours(self) -> dict[str, int]:
        """By name where a tile says a colour or several are alike, and else by the goal's rows."""
        tiles = sorted(set(self.goal) - {BLANK})
        if self.distinct and not any(map(is_colour, tiles)):
            return {tile: self.goal.index(tile) // self.width for tile in tiles}
        return colour_numbers(tiles)

    @cached_property
    def _packing(self) -> Packing:
        return Packing(self.start, self.width)
