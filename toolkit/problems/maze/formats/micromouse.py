"""Micromouse contest files, where walls lie between cells.

o---o---o    Posts are `o` or `+`. A `.` is an unknown wall, taken as a wall.
| S | G |    With no marks, the start is bottom left and the goal is the centre.
o   o---o
"""

import re

import numpy as np

from toolkit.files.source import Source
from toolkit.model.looks import Cell, Fence, Terrain
from toolkit.problems.maze.grid import Grid

POSTS = re.compile(r"^( *)[o+](?:(?:---|   | \. )[o+])+[ \t]*$", re.MULTILINE | re.IGNORECASE)
POST_ROW = re.compile(r"[O+ ](?:(?:---|   | \. )[O+ ])*")
CELL_ROW = re.compile(r"[|. ](?:[ SGE]{3}[|. ])*")


def recognises(source: Source) -> bool:
    found = POSTS.search(source.text[:8192])
    return bool(found and "---" in found[0])


def read_grid(source: Source) -> Grid:
    lines = [text for _, text in drawing_of(source)[1]]
    columns = len(lines[0]) // 4
    shape = (1, len(lines) // 2, columns)
    fences = np.zeros(shape, np.uint8)
    marks: dict[str, list[Cell]] = {"S": [], "G": []}
    for row, (cells, below) in enumerate(zip(lines[1::2], lines[2::2], strict=True)):
        fences[0, row] = [
            Fence.EAST * (east != " ") + Fence.SOUTH * (south != " ")
            for east, south in zip(cells[4::4], below[2::4], strict=True)
        ]
        for mark in re.finditer("[SG]", cells.replace("E", "G")):
            marks[mark[0]].append((0, row, mark.start() // 4))
    if len(marks["S"]) > 1:
        raise source.error(f"the maze has {len(marks['S'])} starts. Keep one S.")
    centre = [(0, row, column) for row in _middle(shape[1]) for column in _middle(columns)]
    return Grid(
        terrain=np.full(shape, Terrain.FLOOR, np.uint8),
        start=marks["S"][0] if marks["S"] else (0, shape[1] - 1, 0),
        goals=list(dict.fromkeys(marks["G"])) or centre,
        fences=fences,
    )


def _middle(side: int) -> range:
    return range((side - 1) // 2, side // 2 + 1)


def drawing_of(source: Source) -> tuple[int, list[tuple[int, str]]]:
    """Return the indent, and the numbered lines from the first row of posts to the last, checked
    and of one width."""
    top = next(found for found in POSTS.finditer(source.text) if "---" in found[0])
    indent, width = len(top[1]), len(top[0].strip())
    first = source.text.count("\n", 0, top.start()) + 1
    lines = [
        (line, text[indent:].rstrip().upper().ljust(width))
        for line, text in enumerate(source.text[top.start() :].split("\n"), first)
    ]
    while not re.match(r"[O+][- ]|[|.] ", lines[-1][1]):  # notes below the maze
        lines.pop()
    drawing: list[tuple[int, str]] = []
    for line, text in lines:
        wants_posts = len(drawing) % 2 == 0
        if text.isspace() and (wants_posts or not _has_open_side(lines, line - first)):
            continue
        if len(text) != width or not (POST_ROW if wants_posts else CELL_ROW).fullmatch(text):
            example = (
                "posts and walls, as in o---o   o" if wants_posts else "cells, as in | S |   | G |"
            )
            raise source.error(f"expected {width} characters of {example}. Correct the row.", line)
        drawing.append((line, text))
    if len(drawing) < 3 or len(drawing) % 2 == 0:
        raise source.error("the maze stops short. End it with a row of posts.", lines[-1][0])
    return indent, drawing


def _has_open_side(lines: list[tuple[int, str]], index: int) -> bool:
    """Return whether a blank line is a row of cells with no walls, since posts come next."""
    return lines[index + 1][1][0] in "O+"
