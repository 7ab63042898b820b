"""Where the places of a map lie."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from math import cos, radians
from typing import Any, NamedTuple

import numpy as np

from toolkit.files.headers import name_key
from toolkit.search.arrays import Array

# The names that each pair of coordinates may have, and whether they are degrees.
AXES = {
    ("x", "y"): False,
    ("xcoord", "ycoord"): False,
    ("easting", "northing"): False,
    ("lon", "lat"): True,
    ("lng", "lat"): True,
    ("long", "lat"): True,
    ("longitude", "latitude"): True,
    ("stoplon", "stoplat"): True,
}


class Positions(NamedTuple):
    """For each place: x to the right, and y upwards."""

    x: Array
    y: Array

    @classmethod
    def of(cls, x: Array, y: Array, are_degrees: bool) -> "Positions":
        """Make positions, of degrees or not. A degree of longitude is the shorter, the further it
        lies from the equator."""
        return cls(x * cos(radians(float(np.nanmean(y)))) if are_degrees else x, y)


def axes_among(keys: Collection[str]) -> tuple[str, str] | None:
    return next((axes for axes in AXES if all(axis in keys for axis in axes)), None)


def positions_in(nodes: Collection[Mapping[Any, Any]]) -> Positions | None:
    """Return the positions in the nodes' attributes, if every node has one."""
    names = {name_key(str(name)): name for name in next(iter(nodes), ())}
    axes = axes_among(names)
    with suppress(KeyError, TypeError, ValueError, IndexError):
        if axes:
            points = np.array([[float(node[names[axis]]) for axis in axes] for node in nodes])
        else:  # as networkx has them
            points = np.array([node[names["pos"]][:2] for node in nodes], float)
        if np.isfinite(points).all():
            return Positions.of(points[:, 0], points[:, 1], bool(axes and AXES[axes]))
    return None
