"""What stays the same through a game of Sokoban: the floor, and the goals on it."""

from collections.abc import Iterable
from functools import cached_property

Square = tuple[int, int]

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}  # two apart, they are opposite
PLAYER, CRATE, GOAL = "@+", "$*", ".+*"


class Warehouse:
    """Floor cells are numbered from 0, and a set of them is an integer with a bit for each.

    The `live` cells come first: those to which a crate can come, and from which it can reach a
    goal. The number after the last cell stands for any wall.
    """

    def __init__(self, rows: list[str], floor: dict[Square, str]) -> None:
        self.rows = rows
        crates, goals = ({at for at in floor if floor[at] in marks} for marks in (CRATE, GOAL))
        live = _crate_reach(floor, crates, pulled=False) & _crate_reach(floor, goals, pulled=True)
        self.squares = [*sorted(live), *sorted(floor.keys() - live)]
        self.live, self.wall = len(live), len(floor)
        number = {square: cell for cell, square in enumerate(self.squares)}
        self.beside = [
            [*(number.get((y + down, x + right), self.wall) for y, x in self.squares), self.wall]
            for down, right in STEPS.values()
        ]
        self.crates, self.goals = (bits(number[at] for at in each) for each in (crates, goals))
        self.player = next(number[at] for at in floor if floor[at] in PLAYER)

    @cached_property
    def names(self) -> list[str]:
        return [f"r{row + 1}c{column + 1}" for row, column in self.squares]

    def region(self, crates: int, player: int) -> set[int]:
        """Return where the player can walk without pushing."""
        reached = {player}
        waiting = [player]
        for cell in waiting:
            for beside in self.beside:
                there = beside[cell]
                if there not in reached and there != self.wall and not crates >> there & 1:
                    reached.add(there)
                    waiting.append(there)
        return reached


def bits(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def _crate_reach(floor: dict[Square, str], starts: set[Square], pulled: bool) -> set[Square]:
    """Return where a crate could be brought from these squares, if there were no other."""
    reached, waiting = set(starts), list(starts)
    for y, x in waiting:
        for down, right in STEPS.values():
            there, away = (y + down, x + right), 2 if pulled else -1
            if (
                there in floor
                and (y + away * down, x + away * right) in floor
                and there not in reached
            ):
                reached.add(there)
                waiting.append(there)
    return reached
