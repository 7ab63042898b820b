"""A small game for `--rules`: walk from S to G.

A crate can be pushed, and fills lava if it is pushed into it. A key opens one door.
"""

from typing import NamedTuple

import toolkit

STEPS = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
LEGEND = {"@": "player", "G": "goal", "$": "crate", "~": "lava", "k": "key", "D": "door"}


class State(NamedTuple):
    player: tuple
    crates: frozenset
    cleared: frozenset = frozenset()  # lava that is filled, keys that are taken, open doors
    keys: int = 0


def problem(text):
    rows = text.split()
    cells = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    (start,) = (cell for cell in cells if cells[cell] == "S")
    crates = frozenset(cell for cell in cells if cells[cell] == "$")

    def ground(state, cell):
        mark = cells.get(cell, "#")
        return "." if mark in "S$" or cell in state.cleared else mark

    def moves(state):
        for label, (dy, dx) in STEPS.items():
            there = state.player[0] + dy, state.player[1] + dx
            beyond = there[0] + dy, there[1] + dx
            after = state._replace(player=there)
            if there in state.crates:
                others = state.crates - {there}
                if ground(state, beyond) == "~":
                    filled = after._replace(crates=others, cleared=state.cleared | {beyond})
                    yield label, filled, 1, ["push", "fill"]
                elif ground(state, beyond) == "." and beyond not in others:
                    yield label, after._replace(crates=others | {beyond}), 1, "push"
            elif ground(state, there) == "k":
                yield label, after._replace(cleared=state.cleared | {there}, keys=state.keys + 1)
            elif ground(state, there) == "D" and state.keys:
                opened = after._replace(cleared=state.cleared | {there}, keys=state.keys - 1)
                yield label, opened, 1, "door"
            elif ground(state, there) in ".G":
                yield label, after

    def look(state):
        things = dict.fromkeys(state.crates, "$") | {state.player: "@"}
        return [
            [things.get((y, x)) or ground(state, (y, x)) for x in range(len(row))]
            for y, row in enumerate(rows)
        ]

    return toolkit.explore(
        State(start, crates),
        moves,
        lambda state: cells[state.player] == "G",
        place=lambda state: state.player,
        look=look,
        legend=LEGEND,
    )
