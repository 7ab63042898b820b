"""The positions in the attributes of a graph's nodes."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from toolkit.model.positions import Positions
from toolkit.reading.tables.keys import name_key

# The keys that each pair of coordinates may have, and whether they are degrees.
PLANE = "x|xcoord|easting", "y|ycoord|northing"
DEGREES = "(stop)?lon|lng|long|longitude", "(stop)?lat|latitude"


def positions_in(nodes: Collection[Mapping[Any, Any]]) -> Positions | None:
    """Return the positions in the nodes' attributes, if every node has one."""
    names = list(next(iter(nodes), ()))

    def called(keys: str) -> list[Any]:
        return [name for name in names if re.fullmatch(keys, name_key(str(name)))]

    axes = next((axes for axes in (PLANE, DEGREES) if all(map(called, axes))), None)
    with suppress(KeyError, TypeError, ValueError, IndexError):
        if axes:
            x, y = (called(keys)[0] for keys in axes)
            points = np.array([(float(node[x]), float(node[y])) for node in nodes])
        else:  # as networkx has them
            both = called("pos")[0]
            points = np.array([_point(node[both]) for node in nodes], float)
        if np.isfinite(points).all():
            return Positions.of(points[:, 0], points[:, 1], axes == DEGREES)
    return None


def _point(position: Any) -> Any:
    """Return x and y from a sequence, or from text such as `[1, 5]` or `1; 5`."""
    is_text = isinstance(position, str)
    return (re.split("[,; ]+", position.strip("[]() ")) if is_text else position)[:2]
