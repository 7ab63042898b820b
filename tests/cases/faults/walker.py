import toolkit

STEPS = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}


def problem(text):
    rows = text.strip().splitlines()
    cells = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    start = next(cell for cell, mark in cells.items() if mark == "S")

    def moves(cell):
        for label, (down, right) in STEPS.items():
            there = cell[0] + down, cell[1] + right
            if cells.get(there, "#") != "#":
                yield label, there

    return toolkit.explore(start, moves, lambda cell: cells[cell] == "G")
