"""A maze as any format gives it: a mark in each cell, which the legend gives a meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from toolkit.errors import InputError
from toolkit.files.source import Source
from toolkit.model import Array
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.legend import GOAL, START
from toolkit.wording import listed


@dataclass(frozen=True, eq=False)
class Marked:
    """`numbers` holds each cell's place among `names`, by slice, row and column."""

    source: Source
    numbers: Array
    names: Sequence[str]
    lines: Sequence[int] = ()  # of each row, in a text

    def cells(self, wanted: Sequence[bool]) -> list[Cell]:
        found = np.argwhere(np.array(wanted)[self.numbers]).tolist() if any(wanted) else []
        return [(level, row, column) for level, row, column in found]

    def error(self, cell: Cell, message: str) -> InputError:
        if self.lines:
            return self.source.error(message, self.lines[cell[0] * self.numbers.shape[1] + cell[1]])
        return self.source.error(f"row {cell[1] + 1}, column {cell[2] + 1}: {message}")

    def grid(self, symbols: Mapping[str, int], start_given: bool) -> Grid:
        if strangers := [name for name in self.names if name not in symbols]:
            raise self.source.error(
                f"no meaning is known for {listed([*map(repr, strangers)])}. Give each one with "
                "`legend=`."
            )
        meanings = [symbols[name] for name in self.names]
        starts, goals = (self.cells([each == end for each in meanings]) for end in (START, GOAL))
        if len(starts) > 1 and not start_given:
            raise self.error(starts[1], "a second start. Keep one S.")
        grounds = np.array(
            [Terrain.FLOOR if each >= START else each for each in meanings], np.uint8
        )
        return Grid(grounds[self.numbers], starts[0] if starts else None, goals)
