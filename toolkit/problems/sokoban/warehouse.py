"""What stays the same through a game of Sokoban: the floor, and the goals on it."""

from collections.abc import Iterable
from functools import cached_property

from toolkit.errors import InputError, TooLargeError, UnsolvableError
from toolkit.files.source import Source
from toolkit.notes import note
from toolkit.problems.sokoban.collection import MOST_CELLS, Row, expanded
from toolkit.wording import counted

Square = tuple[int, int]

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}  # two apart, they are opposite
SPELLINGS = str.maketrans("-_pPbB", "  @+$*")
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


def read_warehouse(source: Source, written: list[Row], level: int) -> Warehouse:
    """Read a level's rows. What lies outside the level's outer wall is decoration."""
    rows = [
        Row(line, cells)
        for line, text, *_ in written
        for cells in expanded(text).translate(SPELLINGS).removesuffix("|").split("|")
    ]

    def error(row: int, message: str) -> InputError:
        return source.error(f"level {level} {message}", rows[row].line)

    if len(rows) * max(len(row.cells) for row in rows) > MOST_CELLS:
        raise TooLargeError(str(error(0, f"has over {MOST_CELLS:,} cells, which is the limit.")))
    marks = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row.cells)}
    players = [square for square, mark in marks.items() if mark in PLAYER]
    if not players:
        raise error(0, "has no player. Put one @ in it.")
    if len(players) > 1:
        raise error(players[1][0], "has a second player. Keep one @.")
    floor = {players[0]: marks[players[0]]}
    for y, x in (waiting := players[:1]):
        if floor[y, x] not in " @+$*.":
            raise error(
                y,
                f"has {floor[y, x]!r} in column {x + 1}. Use # @ + $ * . or a space, "
                "or give `legend=`.",
            )
        for there in ((y + down, x + right) for down, right in STEPS.values()):
            if there not in marks:
                raise error(y, f"has a hole in its wall, near column {x + 1}. Close it with #.")
            if marks[there] != "#" and there not in floor:
                floor[there] = marks[there]
                waiting.append(there)
    sealed = sorted(_sealed_off(marks, floor))
    for y, x in sealed:
        if marks[y, x] == "$":
            fault = (
                f"has a crate in column {x + 1} that is sealed off and not on a goal, so it has no "
                "solution. Open its wall, or remove it."
            )
            raise UnsolvableError(str(error(y, fault)))
    crates, goals = (sum(mark in each for mark in floor.values()) for each in (CRATE, GOAL))
    if crates != goals or not goals:
        refusal = error(
            0,
            f"has too {'many' if crates > goals else 'few'} crates: {crates} for "
            f"{counted(goals, 'goal')} within the player's walls. Give each goal one crate.",
        )
        raise UnsolvableError(str(refusal)) if crates > goals else refusal
    for y, x in sealed:
        if marks[y, x] == ".":
            note(str(error(y, "has a goal that is sealed off, and so is decoration.")))
    return Warehouse([row.cells for row in rows], floor)


def _sealed_off(marks: dict[Square, str], floor: dict[Square, str]) -> set[Square]:
    """Return the squares within the level's outer wall to which the player has no way."""

    def around(squares: Iterable[Square]) -> set[Square]:
        return {(y + down, x + right) for y, x in squares for down, right in STEPS.values()}

    def spread(first: set[Square], within: set[Square]) -> set[Square]:
        reached, frontier = set(first), first
        while frontier := around(frontier) & within - reached:
            reached |= frontier
        return reached

    apart = {square for square, mark in marks.items() if mark != "#"} - floor.keys()
    if not any(marks[square] in "$." for square in apart):
        return set()
    outside = spread(around(marks) - marks.keys(), apart)
    return spread(set(floor), marks.keys() - outside) & apart
