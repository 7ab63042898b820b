"""The positions in the attributes of a graph's nodes."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress

import numpy as np

from toolkit.model.positions import Positions
from toolkit.reading.tables.keys import name_key
from toolkit.type_names import CellValue

# Patterns for the names of the x and y attributes, on a plane and in degrees.
PLANE = "x|xcoord|easting", "y|ycoord|northing"
DEGREES = "(stop)?lon|lng|long|longitude", "(stop)?lat|latitude"


def positions_in(nodes: Collection[Mapping[CellValue, CellValue]]) -> Positions | None:
    """Return the positions in the nodes' attributes, or None unless every node has one. The
    first node decides which attributes are read: x and y, else longitude and latitude, else
    `pos`."""
    names = list(next(iter(nodes), ()))

    def names_matching(pattern: str) -> list[object]:
        return [name for name in names if re.fullmatch(pattern, name_key(str(name)))]

    axes = next((axes for axes in (PLANE, DEGREES) if all(map(names_matching, axes))), None)
    with suppress(KeyError, TypeError, ValueError, IndexError):
        if axes:
            x, y = (names_matching(pattern)[0] for pattern in axes)
            points = np.array([(float(node[x]), float(node[y])) for node in nodes])
        else:  # one attribute has both, as in networkx
            position_key = names_matching("pos")[0]
            points = np.array([_point(node[position_key]) for node in nodes], float)
        if np.isfinite(points).all():
            return Positions.of(points[:, 0], points[:, 1], axes == DEGREES)
    return None


def _point(position: CellValue) -> CellValue:
    """Return x and y from a sequence, or from text such as `[1, 5]` or `1; 5`."""
    is_text = isinstance(position, str)
    return (re.split("[,; ]+", position.strip("[]() ")) if is_text else position)[:2]
