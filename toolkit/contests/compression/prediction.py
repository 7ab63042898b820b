"""A pixel as a weighted sum of others. Each block of the picture picks one set of weights."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.model import Array

Taps = list[tuple[int, int]]  # rows down and columns right, from the pixel that is predicted

MARGIN = 3  # around a padded plane: no tap reaches further
ONE = 1 << 11  # as a weight
CONSTANT = 16
ROWS_AT_ONCE = 32


def disc(squared_radius: int) -> Taps:
    steps = range(-MARGIN, MARGIN + 1)
    return [(y, x) for y in steps for x in steps if y * y + x * x <= squared_radius]


def before(squared_radius: int) -> Taps:
    """Return the pixels that are known by then: planes are coded along the lines on which 2y + x is
    equal."""
    return [(y, x) for y, x in disc(squared_radius) if y <= 0 and 2 * y + x < 0]


def padded(plane: Array) -> Array:
    """Return a plane with a margin. The margin repeats pixels that are known whenever it is looked
    at: on the left that of the row above, and on top that of some columns before. Before the first
    pixel it is 0."""
    rows, columns = plane.shape
    result = np.pad(plane, MARGIN, "edge")
    result[: MARGIN + 1, :MARGIN] = result[:MARGIN, : 2 * MARGIN] = 0
    result[MARGIN + 1 : MARGIN + rows, :MARGIN] = plane[:-1, :1]
    result[:MARGIN, 2 * MARGIN :] = plane[0, :columns]
    return result


class Guide(NamedTuple):
    """A plane that is known throughout, such as an earlier colour or an aligned reference."""

    padded: Array
    taps: Taps

    @classmethod
    def of(cls, plane: Array, taps: Taps) -> "Guide":
        return cls(padded(plane), taps)


class Predictors(NamedTuple):
    """`weights` has a row for each class: for a constant, the guides' taps, and the plane's own."""

    block: int
    classes: Array  # of each block
    weights: Array

    def rows_for(self, shape: tuple[int, ...]) -> Array:
        """Return each pixel's class."""
        ys, xs = np.arange(shape[0])[:, None], np.arange(shape[1])
        return self.classes.astype(np.uint8)[ys // self.block, xs // self.block]

    def guided(self, guides: Sequence[Guide], shape: tuple[int, ...]) -> Array:
        """Return the sums, as far as these guides go."""
        sums = np.empty(shape, np.int64)
        rows = self.rows_for(shape)
        for top in range(0, shape[0], ROWS_AT_ONCE):
            band = slice(top, min(top + ROWS_AT_ONCE, shape[0]))
            own = rows[band].astype(np.intp)
            parts = CONSTANT, *windows(guides, band, shape[1])
            sums[band] = sum(
                column[own] * part for column, part in zip(self.weights.T, parts, strict=False)
            )
        return sums


def windows(guides: Sequence[Guide], band: slice, width: int) -> Iterator[Array]:
    """Give, for each tap, what it sees from a band of rows."""
    for plane, taps in guides:
        for down, right in taps:
            rows = slice(MARGIN + band.start + down, MARGIN + band.stop + down)
            left = MARGIN + right
            yield plane[rows, left : left + width]
