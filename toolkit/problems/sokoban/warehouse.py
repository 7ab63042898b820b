"""What stays the same through a game of Sokoban: the floor, and the goals on it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

Square = tuple[int, int]

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}  # two apart, they are opposite
PLAYER, CRATE, GOAL = "@+", "$*", ".+*"


class SokobanState(NamedTuple):
    crates: int  # a bit for each cell
    player: int


class Warehouse:
    """A level's floor, its goals, and where the crates and the player start.

    Floor cells are numbered from 0, and a set of them is an integer with a bit for each. The first
    `live_count` cells are those to which a crate can come, and from which it can reach a goal. The
    number `wall`, after the last cell, stands for any wall. `neighbours[direction][cell]` is the
    next cell in one of the STEPS.
    """

    def __init__(self, rows: list[str], floor: dict[Square, str]) -> None:
        self.rows = rows
        crates, goals = (
            {square for square in floor if floor[square] in marks} for marks in (CRATE, GOAL)
        )
        live = _crate_reach(floor, crates, pulled=False) & _crate_reach(floor, goals, pulled=True)
        self.squares = [*sorted(live), *sorted(floor.keys() - live)]
        self.live_count, self.wall = len(live), len(floor)
        number = {square: cell for cell, square in enumerate(self.squares)}
        self.neighbours = [
            [*(number.get((y + down, x + right), self.wall) for y, x in self.squares), self.wall]
            for down, right in STEPS.values()
        ]
        self.crates, self.goals = (
            _bit_set(number[square] for square in squares) for squares in (crates, goals)
        )
        self.player = next(number[square] for square in floor if floor[square] in PLAYER)

    @cached_property
    def names(self) -> list[str]:
        return [f"r{row + 1}c{column + 1}" for row, column in self.squares]

    def walkable_cells(self, crates: int, player: int) -> set[int]:
        """Return where the player can walk without pushing."""
        reached = {player}
        queue = [player]
        for cell in queue:
            for neighbours in self.neighbours:
                there = neighbours[cell]
                if there not in reached and there != self.wall and not crates >> there & 1:
                    reached.add(there)
                    queue.append(there)
        return reached


def _bit_set(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def _crate_reach(floor: dict[Square, str], starts: set[Square], pulled: bool) -> set[Square]:
    """Return where a crate could be brought from these squares, if there were no other."""
    reached, queue = set(starts), list(starts)
    for y, x in queue:
        for down, right in STEPS.values():
            there = y + down, x + right
            # The player needs room: beyond the crate's new square to pull, and behind it to push.
            player = (y + 2 * down, x + 2 * right) if pulled else (y - down, x - right)
            if there in floor and player in floor and there not in reached:
                reached.add(there)
                queue.append(there)
    return reached
