"""Where the places of a map lie."""

from math import cos, radians
from typing import NamedTuple

import numpy as np

from toolkit.search.arrays import Array


class Positions(NamedTuple):
    """The coordinates of each place: x to the right, and y upwards."""

    x: Array
    y: Array

    @classmethod
    def of(cls, x: Array, y: Array, are_degrees: bool) -> "Positions":
        """Make positions. Longitudes are scaled by the cosine of the mean latitude, which is the
        equirectangular projection."""
        return cls(x * cos(radians(float(np.nanmean(y)))) if are_degrees else x, y)

    def in_order(self, places: Array) -> "Positions":
        """Return the positions of these places: the new position i is that of `places[i]`."""
        return Positions(self.x[places], self.y[places])
