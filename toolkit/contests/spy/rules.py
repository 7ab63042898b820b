"""The figures and shapes of the game, and every way to lay a piece on its board."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import igraph
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from toolkit.files import FileName
from toolkit.model import Array
from toolkit.reading.source import Source
from toolkit.reading.toml_file import TomlFile

PLAYERS = ("red", "blue")
COMMAND, COMMUNICATION, BUNKER, CIVILIAN = ROLES = (
    "command",
    "communication",
    "bunker",
    "civilian",
)
PENTOMINOES = {
    "F": ".##/##./.#.", "I": "#####", "L": "####/#...", "N": "###./..##",
    "P": "###/##.", "T": "###/.#./.#.", "U": "#.#/###", "V": "###/#../#..",
    "W": "#../##./.##", "X": ".#./###/.#.", "Y": "####/.#..", "Z": "##./.#./.##",
}  # fmt: skip
RANGES = {"size": (5, 50), "spy_points": (0, 1000), "link_points": (0, 1000)}
USUAL_RANGE = (0, 50)


@dataclass(frozen=True, eq=False)
class Rules:
    """Cells are numbered row by row, from 0. Distances are in king's moves."""

    size: int = 30
    command_distance: int = 8
    spy_distance: int = 2
    guard_distance: int = 1
    spy_points: int = 3
    link_points: int = 2
    shapes: dict[str, str] = field(default_factory=lambda: dict(zip(ROLES, "XTUL", strict=True)))
    pieces: dict[str, int] = field(
        default_factory=lambda: dict(zip(ROLES, (4, 4, 3, 12), strict=True))
    )

    @classmethod
    def read(cls, file: FileName | None) -> "Rules":
        usual = cls()
        if file is None:
            return usual
        spec = TomlFile(Source.read(file)).allow(*vars(usual))
        changed = {
            key: spec.get(key, type(getattr(usual, key))) for key in spec.values if key != "kind"
        }
        for key, value in changed.items():
            if isinstance(value, dict):
                by_role = {role.lower(): each for role, each in value.items()}
                if by_role.keys() - set(ROLES):
                    raise spec.error(key, f"has an unknown role. Use {', '.join(ROLES)}.")
                for each in by_role.values():
                    _require_allowed(spec, key, each)
                changed[key] = getattr(usual, key) | by_role
            else:
                _require_allowed(spec, key, value)
        return replace(usual, **changed)

    @cached_property
    def placements(self) -> dict[str, Array]:
        """For each role: a row of five cells, in order, for each way to lay its piece."""
        numbers = np.arange(self.size**2).reshape(self.size, self.size)
        found: dict[str, Array] = {}
        for role, letter in self.shapes.items():
            shape = np.array([list(row) for row in PENTOMINOES[letter.upper()].split("/")]) == "#"
            turned = (np.rot90(side, turns) for side in (shape, shape.T) for turns in range(4))
            laid = [
                sliding_window_view(numbers, each.shape)[..., each].reshape(-1, 5)
                for each in turned
            ]
            found[role] = np.unique(np.concatenate(laid), axis=0)
        return found

    @cached_property
    def board(self) -> igraph.Graph:
        """Its edges join cells that lie side by side."""
        return igraph.Graph.Lattice([self.size, self.size], circular=False)

    @cached_property
    def sides(self) -> Array:
        return np.array(self.board.get_edgelist())

    def near(self, cells: Array, distance: int) -> Array:
        """Return whether each cell is within the distance of one of these."""
        marks = np.zeros((self.size, self.size), bool)
        for row, column in zip(*np.divmod(cells, self.size), strict=True):
            marks[
                max(0, row - distance) : row + distance + 1,
                max(0, column - distance) : column + distance + 1,
            ] = True
        return marks.ravel()

    def beside(self, marks: Array) -> Array:
        """Return whether each cell shares a side with a marked one."""
        found = np.zeros(self.size**2, bool)
        found[self.sides[marks[self.sides[:, ::-1]]]] = True
        return found

    def written(self, cells: Array) -> str:
        return " ".join(
            f"r{cell // self.size + 1}c{cell % self.size + 1}" for cell in cells.tolist()
        )


def _require_allowed(spec: TomlFile, key: str, value: object) -> None:
    if key == "shapes":
        if str(value).upper() not in PENTOMINOES:
            raise spec.error(key, f"has {value!r}. Use one of {', '.join(PENTOMINOES)}.")
        return
    least, most = RANGES.get(key, USUAL_RANGE)
    if type(value) is not int or not least <= value <= most:
        raise spec.error(key, f"has {value!r}. Give a whole number from {least} to {most}.")
