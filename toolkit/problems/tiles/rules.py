"""A tile slides into the blank beside it. The move is named by the direction that the *tile* goes.

`Tiles.within` builds the graph of the shortest paths, for Euler 244 as for any other board.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from math import factorial, floor, prod

from toolkit.errors import TooLargeError, too_many_states
from toolkit.model import MAX_STATES, Array, Exact, Facts, Path, ProblemGraph
from toolkit.model.capabilities import HasPathColumns
from toolkit.model.looks import Board, Square, colour_numbers, is_colour, write_board
from toolkit.model.packed import PackedProblem
from toolkit.problems.tiles.packing import BLANK, SLIDES, Cells, PackedTiles
from toolkit.results.columns import Code
from toolkit.search.packed.bidirectional import bidirectional_corridor
from toolkit.search.packed.graphs import graph_between
from toolkit.search.packed.iterative_deepening import states_within_bounds
from toolkit.search.packed.sorted_sets import union

# Boards that meet within this many states are not worth loading pattern tables for.
SHALLOW_STATES = 50_000


def checksum(moves: Iterable[str]) -> int:
    """Return project Euler's checksum of a path, from its problem 244."""
    total = 0
    for move in moves:
        total = (total * 243 + ord(move)) % 100_000_007
    return total


class Tiles(PackedProblem[Cells], HasPathColumns):
    """A sliding-tile puzzle. A state is the tile on each cell, row by row."""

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
        self.is_single_line = min(self.height, self.width) == 1

    def is_goal(self, state: Cells) -> bool:
        return state in self.goals

    def moves(self, state: Cells) -> Iterator[tuple[str, Cells]]:
        """Yield the direction and the new board for each tile that can slide into the blank."""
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
        if self.is_single_line:
            return cells
        arrangements = factorial(cells) // prod(map(factorial, Counter(self.start).values()))
        return arrangements // 2 if self.distinct else arrangements

    def has_wrong_parity(self, goal: Cells) -> bool:
        """Return whether parity rules out a goal. Each move swaps two cells and moves the blank one
        step, so the permutation and the blank's distance must have the same parity."""
        if not self.distinct or self.is_single_line:
            return False
        goal_cells = [goal.index(tile) for tile in self.start]
        inversions = sum(
            later < goal_cell
            for cell, goal_cell in enumerate(goal_cells)
            for later in goal_cells[cell:]
        )
        blanks = (divmod(board.index(BLANK), self.width) for board in (self.start, goal))
        return (inversions + sum(map(sum, blanks))) % 2 == 1

    @cached_property
    def packed_rules(self) -> PackedTiles:
        goals = [goal for goal in self.goals if not self.has_wrong_parity(goal)]
        return PackedTiles(self.start, goals, self.width)

    @property
    def most_states(self) -> int:
        """The limit on states. It is lower for a board of over 64 bits, which takes the time and
        memory of several."""
        bits = self.packed_rules.bits * len(self.start)
        affordable = max(self.max_states, MAX_STATES) // (2 + bits // 256)
        return self.max_states if bits <= 64 else min(self.max_states, affordable)

    def whole_graph(self) -> ProblemGraph:
        self.require_small_space()
        return super().whole_graph()

    def play_graph(self) -> ProblemGraph:
        self.require_small_space()
        return super().play_graph()

    def require_small_space(self) -> None:
        if self.space_size > self.max_states:
            raise too_many_states(self.max_states, "the whole puzzle")

    def within(self, slack: Exact) -> ProblemGraph:
        """Return a graph that holds the paths within a slack of the shortest.

        Most boards, such as Euler 244's, take the bidirectional search of `PackedProblem`. Deep
        ones of the 15-puzzle's sort take iterative deepening under pattern databases.
        """
        rules = self.packed_rules
        if not len(rules.goals):
            return ProblemGraph.unsolvable(self.start)
        if not self.distinct or self.is_single_line or not 9 < len(self.start) <= 16:
            return super().within(slack)
        try:
            graph = bidirectional_corridor(rules, SHALLOW_STATES, floor(slack))
        except TooLargeError:
            graph = graph_between(rules, self._boards_within_bounds(floor(slack)))
        if graph.size > self.max_states:
            raise too_many_states(self.max_states, "the corridor of shortest paths")
        return graph

    def _boards_within_bounds(self, slack: int) -> Array:
        """Return the packed boards that iterative deepening finds for the paths to each goal
        that are at most `slack` longer than the shortest."""
        from toolkit.problems.tiles.patterns import lower_bounds

        rules = self.packed_rules
        even_slack = slack // 2 * 2  # paths to one goal differ by even numbers, so 3 acts as 2
        return union(
            states_within_bounds(rules, rules.pack([goal]), even_slack, lower_bounds(rules, goal))
            for goal in self.goals
            if not self.has_wrong_parity(goal)
        )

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
        if all(map(self.has_wrong_parity, self.goals)):
            return (
                "The start has the wrong parity for this goal: no slides can swap just two tiles, "
                "and such a swap is what it lacks. Swap any two tiles to make it solvable."
            )
        if self.is_single_line:
            return "Tiles in a single line cannot pass each other, and the goal reorders them."
        return super().why_unsolvable()

    @cached_property
    def _colours(self) -> dict[str, int]:
        """Each tile's colour. Distinct tiles are coloured by their row in the goal, unless they
        name colours. Others are coloured by name."""
        tiles = sorted(set(self.goal) - {BLANK})
        if self.distinct and not any(map(is_colour, tiles)):
            return {tile: self.goal.index(tile) // self.width for tile in tiles}
        return colour_numbers(tiles)
