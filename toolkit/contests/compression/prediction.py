"""Linear prediction of a pixel from others. Each block of the picture selects one predictor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.model import Array

Taps = list[tuple[int, int]]  # rows down and columns right, from the pixel that is predicted

MARGIN = 3  # around a padded plane: no tap reaches further
WEIGHT_ONE = 1 << 11  # a weight of 1, in fixed point
BIAS_INPUT = 16  # the input that the bias weight multiplies
ROWS_AT_ONCE = 32


def disc_taps(squared_radius: int) -> Taps:
    """Return the (down, right) offsets within a disc. For 1, that is a pixel and its four sides."""
    steps = range(-MARGIN, MARGIN + 1)
    return [(y, x) for y in steps for x in steps if y * y + x * x <= squared_radius]


def causal_taps(squared_radius: int) -> Taps:
    """Return the taps of a disc that are decoded before its centre. Planes are coded in wavefronts,
    the lines on which 2y + x is constant."""
    return [(y, x) for y, x in disc_taps(squared_radius) if y <= 0 and 2 * y + x < 0]


def pad_causally(plane: Array) -> Array:
    """Return a plane with a margin that repeats only pixels which the decoder already has.

    The left margin repeats the first pixel of the row above. The top margin repeats the first row,
    shifted right by MARGIN. Before the first pixel the margin is 0.
    """
    rows, columns = plane.shape
    result = np.pad(plane, MARGIN, "edge")
    result[: MARGIN + 1, :MARGIN] = result[:MARGIN, : 2 * MARGIN] = 0
    result[MARGIN + 1 : MARGIN + rows, :MARGIN] = plane[:-1, :1]
    result[:MARGIN, 2 * MARGIN :] = plane[0, :columns]
    return result


class PredictorInput(NamedTuple):
    """An input of a predictor: a padded plane, such as an earlier channel or a warped reference,
    and the taps at which it is read."""

    padded: Array
    taps: Taps

    @classmethod
    def of(cls, plane: Array, taps: Taps) -> "PredictorInput":
        return cls(pad_causally(plane), taps)


class Predictors(NamedTuple):
    """A set of linear predictors, and the class of each block, which says which one it uses.

    `weights` has a row for each class: the bias, and then a weight for each tap of each input. The
    taps in the predicted plane itself, if any, come last.
    """

    block: int
    classes: Array  # of each block
    weights: Array

    def pixel_classes(self, shape: tuple[int, ...]) -> Array:
        """Return each pixel's class."""
        ys, xs = np.arange(shape[0])[:, None], np.arange(shape[1])
        return self.classes.astype(np.uint8)[ys // self.block, xs // self.block]

    def weighted_sums(self, sources: Sequence[PredictorInput], shape: tuple[int, ...]) -> Array:
        """Return each pixel's weighted sum of the bias and these inputs, in fixed point. Weights
        beyond these inputs are left out, so the decoder can add the causal taps later."""
        sums = np.empty(shape, np.int64)
        classes = self.pixel_classes(shape)
        for top in range(0, shape[0], ROWS_AT_ONCE):
            band = slice(top, min(top + ROWS_AT_ONCE, shape[0]))
            band_classes = classes[band].astype(np.intp)
            inputs = BIAS_INPUT, *_shifted_windows(sources, band, shape[1])
            sums[band] = sum(
                tap_weights[band_classes] * values
                for tap_weights, values in zip(self.weights.T, inputs, strict=False)
            )
        return sums


def _shifted_windows(sources: Sequence[PredictorInput], band: slice, width: int) -> Iterator[Array]:
    """Yield, for each tap, a band of rows of its plane, shifted by the tap's offset."""
    for plane, taps in sources:
        for down, right in taps:
            rows = slice(MARGIN + band.start + down, MARGIN + band.stop + down)
            left = MARGIN + right
            yield plane[rows, left : left + width]
