"""Successor functions on packed states, as a capable user would write them for any peer.

Each gives (start, successors, is_goal).
"""

import random
from pathlib import Path

EULER = ".RBB/RRBB/RRBB/RRBB", ".BRB/BRBR/RBRB/BRBR"


def tiles(start, goal):
    """A state is the tiles' bit fields, and above them the blank's cell."""
    width, cells = start.index("/"), start.replace("/", "")
    kinds = sorted(set(cells))  # "." sorts first, so the blank is 0
    bits, size = (len(kinds) - 1).bit_length(), len(cells)
    top, field = bits * size, (1 << bits) - 1
    near = [
        [
            (other * bits, blank * bits, (blank ^ other) << top)
            for other in range(size)
            if abs(other // width - blank // width) + abs(other % width - blank % width) == 1
        ]
        for blank in range(size)
    ]

    def pack(board):
        board = board.replace("/", "")
        return (
            sum(kinds.index(t) << i * bits for i, t in enumerate(board)) | board.index(".") << top
        )

    def successors(state):
        for source, target, blank in near[state >> top]:
            tile = state >> source & field
            yield state ^ tile << source ^ tile << target ^ blank

    return pack(start), successors, pack(goal).__eq__


def flat_maze(file):
    """The cells as one string inside a shell of walls, and the offsets to a cell's neighbours."""
    levels = [level.split() for level in Path(file).read_text().strip().split("\n\n")]
    width, height = len(levels[0][0]) + 1, len(levels[0]) + 1
    lid = "0" * width * height
    body = "".join("".join(row + "0" for row in level) + "0" * width for level in levels)
    return lid + body + lid, (1, -1, width, -width, width * height, -width * height)


def maze(file, budget):
    """A state is used × cells + cell."""
    cells, offsets = flat_maze(file)
    size, limit = len(cells), len(cells) * (budget + 1)
    steps = {
        cell: [o + size * (cells[cell + o] == "P") for o in offsets if cells[cell + o] != "0"]
        for cell, mark in enumerate(cells)
        if mark != "0"
    }

    def successors(state):
        return [state + step for step in steps[state % size] if state + step < limit]

    return cells.index("S"), successors, lambda state: cells[state % size] == "G"


def klotski(board):
    """A state is the sorted bit masks of the pieces. Any travel of one piece is a move."""
    cells = board.replace("/", "#")  # the fifth column keeps pieces from wrapping
    masks = {
        c: sum(1 << 5 + i for i, x in enumerate(cells) if x == c) for c in set(cells) - {".", "#"}
    }
    box = sum(1 << 5 + i for i, x in enumerate(cells) if x != "#")
    goal = 0b1100011 << 5 + 16

    def successors(state):
        empty = box ^ sum(state)
        for at, piece in enumerate(state):
            blocked, reach = ~(empty | piece), [piece]
            for mask in reach:
                for moved in (mask << 1, mask >> 1, mask << 5, mask >> 5):
                    if not moved & blocked and moved not in reach:
                        reach.append(moved)
                        yield tuple(sorted((*state[:at], moved, *state[at + 1 :])))

    return tuple(sorted(masks.values())), successors, lambda state: goal in state


def digit_grid(side):
    """Labelled moves with costs, as for `explore`. Entering a cell costs its digit."""
    draw = random.Random(1)
    costs = {(y, x): draw.randint(1, 9) for y in range(side) for x in range(side)}

    def moves(cell):
        y, x = cell
        for label, there in zip(
            "NESW", ((y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)), strict=True
        ):
            if there in costs:
                yield label, there, costs[there]

    return (0, 0), moves, (side - 1, side - 1).__eq__


def turning_maze(side):
    """A step costs 1 and a quarter turn 1,000, among pillars and a few more walls."""
    draw = random.Random(1)
    cells = [(y, x) for y in range(side) for x in range(side)]
    free = {
        (y, x) for y, x in cells if (y % 2, x % 2) == (0, 0) or (y + x) % 2 * draw.random() > 0.3
    }

    def moves(state):
        y, x, down, right = state
        if (y + down, x + right) in free:
            yield "F", (y + down, x + right, down, right), 1
        yield "L", (y, x, -right, down), 1000
        yield "R", (y, x, right, -down), 1000

    return (0, 0, 0, 1), moves, lambda state: state[:2] == (side - 1, side - 1)


def crucible(side):
    """A grid of digit costs, on which one must turn after three moves straight on."""
    draw = random.Random(1)
    costs = [[draw.randint(1, 9) for _ in range(side)] for _ in range(side)]
    ways = {"N": (-1, 0, "S"), "E": (0, 1, "W"), "S": (1, 0, "N"), "W": (0, -1, "E")}

    def moves(state):
        y, x, facing, run = state
        for way, (down, right, back) in ways.items():
            if back != facing and (way != facing or run < 3):
                row, column = y + down, x + right
                if 0 <= row < side and 0 <= column < side:
                    yield (
                        way,
                        (row, column, way, run + 1 if way == facing else 1),
                        costs[row][column],
                    )

    return (0, 0, "", 0), moves, lambda state: state[0] == state[1] == side - 1
