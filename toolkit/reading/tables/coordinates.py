"""The columns of a table that has a point on each row."""

import numpy as np

from toolkit.reading.node_positions import DEGREES, PLANE
from toolkit.reading.tables.schema import Column
from toolkit.reading.tables.sheet import Sheet
from toolkit.reading.tables.values.numbers import read_numbers, with_decimal_mark
from toolkit.search.arrays import Array

LONGITUDE = Column("longitude", DEGREES[0])
AXES = (Column("x", PLANE[0]), Column("y", PLANE[1])), (LONGITUDE, Column("latitude", DEGREES[1]))


def read_coordinates(sheet: Sheet, axes: dict[Column, int]) -> Array:
    """Return all the x and then all the y, or the longitudes and then the latitudes."""
    sheet = with_decimal_mark(sheet, axes.values())
    return np.array(
        [read_numbers(sheet, column, f"the {axis.role}") for axis, column in axes.items()], float
    )
