"""The board, with a letter for each piece's role."""

import numpy as np

from toolkit.contests.spy.position import FREE, Position
from toolkit.contests.spy.rules import BUNKER, CIVILIAN, COMMAND, COMMUNICATION, PLAYERS
from toolkit.model import Array
from toolkit.pictures.rendering import scene as s
from toolkit.pictures.rendering.frames import framed

CELL_SIZE = 20
LETTERS = {COMMAND: "C", COMMUNICATION: "M", BUNKER: "B", CIVILIAN: ""}
LIGHT, DARK = ("#f6b9a8", "#b5dcf5"), (s.VERMILION, s.BLUE)  # by player


def board_scene(position: Position) -> s.Scene:
    """Draw the numbered grid and each piece in its player's colour, under the score."""
    size = position.rules.size
    extent = CELL_SIZE * (size + 1)
    piece_numbers = np.full(size**2, FREE)
    shapes: list[s.Shape] = [
        s.Box(CELL_SIZE, CELL_SIZE, extent - CELL_SIZE, extent - CELL_SIZE, s.FAINT, s.GREY)
    ]
    for label in range(1, size + 1):
        middle = CELL_SIZE * (label + 0.5)
        shapes += [
            s.Text(x, y, str(label), 9, s.WALL)
            for x, y in ((middle, CELL_SIZE / 2), (CELL_SIZE / 2, middle))
        ]
    for number, (player, role, cells) in enumerate(position.moves):
        piece_numbers[cells] = number
        fill, ink = (DARK[player], s.PAPER) if role == COMMAND else (LIGHT[player], s.INK)
        for row, column in (divmod(cell, size) for cell in cells.tolist()):
            x, y = CELL_SIZE * (column + 1), CELL_SIZE * (row + 1)
            shapes += (
                s.Box(x, y, CELL_SIZE, CELL_SIZE, fill),
                s.Text(x + CELL_SIZE / 2, y + CELL_SIZE / 2, LETTERS[role], 11, ink),
            )
    lines = _outlines(piece_numbers.reshape(size, size))
    legend = [s.Key(name, colour) for name, colour in zip(PLAYERS, DARK, strict=True)]
    notes = [", ".join(f"{letter or 'no letter'}: {role}" for role, letter in LETTERS.items())]
    picture = s.Picture(
        s.Scene(extent, extent, [*shapes, s.Lines(lines, s.INK, 1)]), legend, notes=notes
    )
    score = " · ".join(f"{name} {points}" for name, points in position.points().items())
    return framed(picture, "Spy World", score)


def _outlines(piece_numbers: Array) -> list[list[tuple[float, float]]]:
    """Return the pieces' outlines: a line, in pixels, between each two cells that differ in
    `piece_numbers`, the grid that says which piece covers each cell."""
    padded = np.pad(piece_numbers, 1, constant_values=FREE)
    lines = []
    for down, right in ((1, 0), (0, 1)):
        differs = padded != np.roll(padded, (down, right), (0, 1))
        for y, x in CELL_SIZE * np.argwhere(differs).astype(float):
            lines.append([(x, y), (x + CELL_SIZE * down, y + CELL_SIZE * right)])
    return lines
