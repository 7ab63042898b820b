"""The board, with a letter for each piece's role."""

import numpy as np

from toolkit.contests.spy.position import FREE, Position
from toolkit.contests.spy.rules import BUNKER, CIVILIAN, COMMAND, COMMUNICATION, PLAYERS
from toolkit.model import Array
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import framed

SIDE = 20
LETTERS = {COMMAND: "C", COMMUNICATION: "M", BUNKER: "B", CIVILIAN: ""}
LIGHT, DARK = ("#f6b9a8", "#b5dcf5"), (s.VERMILION, s.BLUE)  # by player


def board_scene(position: Position) -> s.Scene:
    size = position.rules.size
    room = SIDE * (size + 1)
    numbers = np.full(size**2, FREE)
    shapes: list[s.Shape] = [s.Box(SIDE, SIDE, room - SIDE, room - SIDE, s.FAINT, s.GREY)]
    for at in range(1, size + 1):
        middle = SIDE * (at + 0.5)
        shapes += [
            s.Text(x, y, str(at), 9, s.WALL) for x, y in ((middle, SIDE / 2), (SIDE / 2, middle))
        ]
    for number, (player, role, cells) in enumerate(position.moves):
        numbers[cells] = number
        fill, ink = (DARK[player], s.PAPER) if role == COMMAND else (LIGHT[player], s.INK)
        for row, column in (divmod(cell, size) for cell in cells.tolist()):
            x, y = SIDE * (column + 1), SIDE * (row + 1)
            shapes += (
                s.Box(x, y, SIDE, SIDE, fill),
                s.Text(x + SIDE / 2, y + SIDE / 2, LETTERS[role], 11, ink),
            )
    runs = _outlines(numbers.reshape(size, size))
    legend = [s.Key(name, colour) for name, colour in zip(PLAYERS, DARK, strict=True)]
    notes = [", ".join(f"{letter or 'no letter'}: {role}" for role, letter in LETTERS.items())]
    picture = s.Picture(
        s.Scene(room, room, [*shapes, s.Lines(runs, s.INK, 1)]), legend, notes=notes
    )
    score = " · ".join(f"{name} {points}" for name, points in position.points().items())
    return framed(picture, "Spy World", score)


def _outlines(numbers: Array) -> list[list[tuple[float, float]]]:
    """Return a line for each side of a cell at which the number of the piece changes."""
    padded = np.pad(numbers, 1, constant_values=FREE)
    runs = []
    for down, right in ((1, 0), (0, 1)):
        differs = padded != np.roll(padded, (down, right), (0, 1))
        for y, x in SIDE * np.argwhere(differs).astype(float):
            runs.append([(x, y), (x + SIDE * down, y + SIDE * right)])
    return runs
