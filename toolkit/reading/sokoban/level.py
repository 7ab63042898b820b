"""Checks the rows of one level, and builds its `Warehouse`."""

from collections.abc import Iterable

from toolkit.errors import InputError, TooLargeError, UnsolvableError
from toolkit.notes import note
from toolkit.problems.sokoban.run_lengths import decode_run_lengths
from toolkit.problems.sokoban.warehouse import CRATE, GOAL, PLAYER, STEPS, Square, Warehouse
from toolkit.reading.sokoban.collection import Row
from toolkit.reading.source import Source
from toolkit.wording import counted

MAX_CELLS = 10_000  # of one level
SPELLINGS = str.maketrans("-_pPbB", "  @+$*")


def read_warehouse(source: Source, written_rows: list[Row], level: int) -> Warehouse:
    """Read a level's rows. What lies outside the level's outer wall is decoration."""
    # Expand run lengths (`3#` is `###`), and split a line at each `|` into several rows.
    rows = [
        Row(line, cells)
        for line, text, *_ in written_rows
        for cells in decode_run_lengths(text).translate(SPELLINGS).removesuffix("|").split("|")
    ]

    def error(row: int, message: str) -> InputError:
        return source.error(f"level {level} {message}", rows[row].line)

    if len(rows) * max(len(row.cells) for row in rows) > MAX_CELLS:
        raise TooLargeError(str(error(0, f"has over {MAX_CELLS:,} cells, which is the limit.")))
    marks = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row.cells)}
    players = [square for square, mark in marks.items() if mark in PLAYER]
    if not players:
        raise error(0, "has no player. Put one @ in it.")
    if len(players) > 1:
        raise error(players[1][0], "has a second player. Keep one @.")
    # A breadth-first search from the player finds the floor.
    floor = {players[0]: marks[players[0]]}
    for y, x in (queue := players[:1]):
        if floor[y, x] not in " @+$*.":
            raise error(
                y,
                f"has {floor[y, x]!r} in column {x + 1}. Use # @ + $ * . or a space, "
                "or give `legend=`.",
            )
        for neighbour in ((y + down, x + right) for down, right in STEPS.values()):
            if neighbour not in marks:
                raise error(y, f"has a hole in its wall, near column {x + 1}. Close it with #.")
            if marks[neighbour] != "#" and neighbour not in floor:
                floor[neighbour] = marks[neighbour]
                queue.append(neighbour)
    sealed = sorted(_sealed_off(marks, floor))
    for y, x in sealed:
        if marks[y, x] == "$":
            fault = (
                f"has a crate in column {x + 1} that is sealed off and not on a goal, so it has no "
                "solution. Open its wall, or remove it."
            )
            raise UnsolvableError(str(error(y, fault)))
    crates, goals = (
        sum(mark in characters for mark in floor.values()) for characters in (CRATE, GOAL)
    )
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
    """Return the squares within the level's outer wall that are no wall, and that the player
    cannot reach. `marks` has every square's character, and `floor` the reachable squares. Only
    crates and goals matter there, so with none out of reach the result is empty."""

    def neighbours(squares: Iterable[Square]) -> set[Square]:
        return {(y + down, x + right) for y, x in squares for down, right in STEPS.values()}

    def flood_fill(starts: set[Square], within: set[Square]) -> set[Square]:
        reached, frontier = set(starts), starts
        while frontier := neighbours(frontier) & within - reached:
            reached |= frontier
        return reached

    unreached = {square for square, mark in marks.items() if mark != "#"} - floor.keys()
    if not any(marks[square] in "$." for square in unreached):
        return set()
    outside = flood_fill(neighbours(marks) - marks.keys(), unreached)
    return flood_fill(set(floor), marks.keys() - outside) & unreached
