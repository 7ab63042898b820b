"""One level's rows, checked, as a warehouse."""

from collections.abc import Iterable

from toolkit.errors import InputError, TooLargeError, UnsolvableError
from toolkit.notes import note
from toolkit.problems.sokoban.run_lengths import decode_run_lengths
from toolkit.problems.sokoban.warehouse import CRATE, GOAL, PLAYER, STEPS, Square, Warehouse
from toolkit.reading.sokoban.collection import MOST_CELLS, Row
from toolkit.reading.source import Source
from toolkit.wording import counted

SPELLINGS = str.maketrans("-_pPbB", "  @+$*")


def read_warehouse(source: Source, written: list[Row], level: int) -> Warehouse:
    """Read a level's rows. What lies outside the level's outer wall is decoration."""
    rows = [
        Row(line, cells)
        for line, text, *_ in written
        for cells in decode_run_lengths(text).translate(SPELLINGS).removesuffix("|").split("|")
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
