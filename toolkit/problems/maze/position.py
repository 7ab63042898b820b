"""The state of play in a maze."""

from typing import NamedTuple

from toolkit.model.looks import Cell

PERMEABLE = "permeable"  # the amount that a maze's budget limits


class Position(NamedTuple):
    """Where the player stands, and what the way there has changed."""

    cell: Cell  # counted from 0
    used: int = 0  # how many permeable walls were entered
    held: int = 0  # in a game level: a bit for each key and coin that was picked up
    facing: str = ""  # where turns have a cost: the direction of the last move
