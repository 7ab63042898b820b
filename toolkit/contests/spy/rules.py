"""The settings of the game, and the geometry of its board and pieces."""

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
DEFAULT_RANGE = (0, 50)


@dataclass(frozen=True, eq=False)
class Rules:
    """The settings of a game, whose names are the keys of a rules file.

    Cells are numbered row by row, from 0. Distances are Chebyshev distances, or king's moves.
    """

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
        """Return the default rules with a TOML file's settings laid over them. Its tables
        `shapes` and `pieces` need name only the roles that they change."""
        defaults = cls()
        if file is None:
            return defaults
        spec = TomlFile(Source.read(file)).allow(*vars(defaults))
        overrides = {
            key: spec.get(key, type(getattr(defaults, key))) for key in spec.values if key != "kind"
        }
        for key, value in overrides.items():
            if isinstance(value, dict):
                by_role = {role.lower(): setting for role, setting in value.items()}
                if by_role.keys() - set(ROLES):
                    raise spec.error(key, f"has an unknown role. Use {', '.join(ROLES)}.")
                for setting in by_role.values():
                    _validate_setting(spec, key, setting)
                overrides[key] = getattr(defaults, key) | by_role
            else:
                _validate_setting(spec, key, value)
        return replace(defaults, **overrides)

    @cached_property
    def placements(self) -> dict[str, Array]:
        """For each role: a row of five cells, in order, for each way to lay its piece."""
        cell_numbers = np.arange(self.size**2).reshape(self.size, self.size)
        placements: dict[str, Array] = {}
        for role, letter in self.shapes.items():
            shape = np.array([list(row) for row in PENTOMINOES[letter.upper()].split("/")]) == "#"
            orientations = (
                np.rot90(mirrored, turns) for mirrored in (shape, shape.T) for turns in range(4)
            )
            windows = [
                sliding_window_view(cell_numbers, mask.shape)[..., mask].reshape(-1, 5)
                for mask in orientations
            ]
            placements[role] = np.unique(np.concatenate(windows), axis=0)
        return placements

    @cached_property
    def board(self) -> igraph.Graph:
        """The grid graph, whose edges join the cells that share a side."""
        return igraph.Graph.Lattice([self.size, self.size], circular=False)

    @cached_property
    def edges(self) -> Array:
        """A row of two cell numbers for each pair of cells that share a side."""
        return np.array(self.board.get_edgelist())

    def mask_within(self, cells: Array, distance: int) -> Array:
        """Return a mask of the cells within `distance` of any of `cells`."""
        mask = np.zeros((self.size, self.size), bool)
        for row, column in zip(*np.divmod(cells, self.size), strict=True):
            mask[
                max(0, row - distance) : row + distance + 1,
                max(0, column - distance) : column + distance + 1,
            ] = True
        return mask.ravel()

    def mask_adjacent(self, mask: Array) -> Array:
        """Return a mask of the cells that share a side with a cell of `mask`."""
        adjacent = np.zeros(self.size**2, bool)
        # Mark each end of an edge whose other end is in the mask.
        adjacent[self.edges[mask[self.edges[:, ::-1]]]] = True
        return adjacent

    def format_cells(self, cells: Array) -> str:
        """Name cells by row and column, counted from 1: cells 0 and 1 are "r1c1 r1c2"."""
        return " ".join(
            f"r{cell // self.size + 1}c{cell % self.size + 1}" for cell in cells.tolist()
        )


def _validate_setting(spec: TomlFile, key: str, value: object) -> None:
    """Require a pentomino's letter for a shape, and a whole number in range for anything else."""
    if key == "shapes":
        if str(value).upper() not in PENTOMINOES:
            raise spec.error(key, f"has {value!r}. Use one of {', '.join(PENTOMINOES)}.")
        return
    least, most = RANGES.get(key, DEFAULT_RANGE)
    if type(value) is not int or not least <= value <= most:
        raise spec.error(key, f"has {value!r}. Give a whole number from {least} to {most}.")
