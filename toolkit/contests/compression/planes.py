"""Lossless coding of one plane. Each pixel is predicted, and its residual is entropy-coded in a
context that depends on how large the residual is expected to be.

Predictions and residuals are in sixteenths of a grey level. The arrays of residuals that predict
the sizes of others hold absolute values.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression.prediction import (
    MARGIN,
    WEIGHT_ONE,
    PredictorInput,
    Predictors,
    causal_taps,
    pad_causally,
)
from toolkit.contests.compression.rans import SYMBOLS, Decoder, Frequencies
from toolkit.model import Array

CAUSAL_TAPS = causal_taps(10)
FRACTION_BINS = 4  # bins for the fractional part of a prediction
WAVEFRONTS_PER_BATCH = 24  # between updates of the frequencies
# The upper edges of the bins of expected residual size.
SCALE_BINS = np.array(
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 19, 22, 26, 30, 35, 41, 48, 56, 66, 78, 92,
     110, 135, 170, 220, 300, 450, 800]
)  # fmt: skip
ZERO_SYMBOL = SYMBOLS // 2  # the symbol of a residual of 0


class Model(NamedTuple):
    """The predictors of one plane: `value` predicts a pixel, and `scale` the size of its
    residual."""

    value: Predictors
    scale: Predictors


def encode(
    plane: Array,
    value_inputs: Sequence[PredictorInput],
    scale_inputs: Sequence[PredictorInput],
    model: Model,
) -> tuple[list[tuple[Array, Array]], Array]:
    """Return the input of `rans.encode`, and the plane's absolute residuals. The input is in
    batches, each a pair of arrays: every pixel's cumulative frequency and its frequency.

    `value_inputs` are the other planes that help to predict a pixel, and `scale_inputs` those
    that help to predict the size of its residual.
    """
    predictions = predict(plane, value_inputs, model.value)
    residuals = np.abs(16 * plane.astype(np.int16) - predictions)
    scales = _causal_sums(model.scale, scale_inputs, residuals) // WEIGHT_ONE
    contexts = np.pad(_contexts(predictions, scales).astype(np.uint8), MARGIN).ravel()
    symbols = np.pad(
        (plane - _nearest_level(predictions) + ZERO_SYMBOL).astype(np.uint8), MARGIN
    ).ravel()
    frequencies = _prior_frequencies()
    batches: list[tuple[Array, Array]] = []
    for wavefronts in _wavefront_batches(plane.shape):
        pixels = np.concatenate(wavefronts)
        starts = frequencies.cumulative()
        context = contexts[pixels].astype(int)
        symbol = symbols[pixels].astype(int)
        lower = starts[context, symbol].astype(np.int32)
        batches.append((lower, (starts[context, symbol + 1] - lower).astype(np.int32)))
        frequencies.update(context, symbol)
    return batches, residuals


def predict(plane: Array, value_inputs: Sequence[PredictorInput], value: Predictors) -> Array:
    """Predict every pixel, in sixteenths, from `value_inputs` and the pixels coded before it."""
    return _to_sixteenths(_causal_sums(value, value_inputs, plane)).astype(np.int16)


def decode(
    shape: tuple[int, int],
    value_inputs: Sequence[PredictorInput],
    scale_inputs: Sequence[PredictorInput],
    model: Model,
    decoder: Decoder,
) -> tuple[Array, Array]:
    """Undo `encode`, and return the plane and its absolute residuals.

    Pixels are decoded a wavefront at a time: a slanted line of pixels that depend only on
    earlier lines. The working arrays are padded and flat, and `pixels` holds indexes into them.
    """
    stride = shape[1] + 2 * MARGIN
    frequencies = _prior_frequencies()
    plane, residuals = np.zeros((2, (shape[0] + 2 * MARGIN) * stride), np.int16)
    value, scale = (
        _IncrementalPredictor(model.value, value_inputs, shape),
        _IncrementalPredictor(model.scale, scale_inputs, shape),
    )
    indices = np.arange(len(plane), dtype=np.int32).reshape(-1, stride)
    inside = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
    # The pixel that each padded position repeats, so that the margins need no updating.
    source_index = pad_causally(indices[inside]).ravel()
    offsets = np.array([down * stride + right for down, right in CAUSAL_TAPS])
    for wavefronts in _wavefront_batches(shape):
        starts = frequencies.cumulative().tolist()
        decoded: list[tuple[Array, Array]] = []
        for pixels in wavefronts:
            neighbours = source_index[pixels[:, None] + offsets]
            predictions = _to_sixteenths(value.predict(pixels, plane[neighbours]))
            contexts = _contexts(
                predictions, scale.predict(pixels, residuals[neighbours]) // WEIGHT_ONE
            )
            symbols = decoder.read(contexts, starts)
            decoded.append((contexts, symbols))
            levels = (_nearest_level(predictions) + symbols - ZERO_SYMBOL) % SYMBOLS
            plane[pixels] = levels
            residuals[pixels] = np.abs(16 * levels - predictions)
        frequencies.update(*map(np.concatenate, zip(*decoded, strict=True)))
    return plane.reshape(-1, stride)[inside].astype(np.uint8), residuals.reshape(-1, stride)[inside]


class _IncrementalPredictor:
    """Computes `_causal_sums` a wavefront at a time, as the decoder learns the plane."""

    def __init__(
        self, predictors: Predictors, inputs: Sequence[PredictorInput], shape: tuple[int, int]
    ) -> None:
        self.partial_sums = np.pad(predictors.weighted_sums(inputs, shape), MARGIN).ravel()
        self.classes = np.pad(predictors.pixel_classes(shape), MARGIN).ravel()
        self.weights = predictors.weights[:, -len(CAUSAL_TAPS) :]

    def predict(self, pixels: Array, neighbours: Array) -> Array:
        """Return the weighted sum for each flat index in `pixels`. Row i of `neighbours` has the
        values already decoded around pixel i, in the order of CAUSAL_TAPS."""
        return self.partial_sums[pixels] + (neighbours * self.weights[self.classes[pixels]]).sum(
            axis=1
        )


def _causal_sums(predictors: Predictors, inputs: Sequence[PredictorInput], plane: Array) -> Array:
    """Return each pixel's weighted sum, in fixed point, of `inputs` and of its own neighbours in
    `plane` that are decoded before it."""
    return predictors.weighted_sums([*inputs, PredictorInput.of(plane, CAUSAL_TAPS)], plane.shape)


def _to_sixteenths(sums: Array) -> Array:
    """Round fixed-point sums to sixteenths of a grey level, within the levels 0 to 255."""
    return ((sums + WEIGHT_ONE // 32) // (WEIGHT_ONE // 16)).clip(0, 16 * 255)


def _nearest_level(sixteenths: Array) -> Array:
    return (sixteenths + 8) >> 4


def _contexts(predictions: Array, scales: Array) -> Array:
    """Return each pixel's context, from the expected size of its residual and the fractional part
    of its prediction."""
    fraction = ((predictions + 8) & 15) * FRACTION_BINS // 16
    return np.searchsorted(SCALE_BINS[:-1], scales) * FRACTION_BINS + fraction


def _prior_frequencies() -> Frequencies:
    """Return the frequencies before any pixel is seen. Each context is a bin of residual size
    and a bin of the prediction's fraction: the first sets its bell's width, and the second its
    centre."""
    fractions = (2 * np.arange(FRACTION_BINS) + 1) * 8 // FRACTION_BINS - 8
    return Frequencies(
        16 * ZERO_SYMBOL + np.tile(fractions, len(SCALE_BINS)),
        np.repeat(SCALE_BINS + 2, FRACTION_BINS),
    )


def _wavefront_batches(shape: tuple[int, ...]) -> Iterator[list[Array]]:
    """Yield the wavefronts in batches, each as indices into the flat padded plane.

    A wavefront is a line on which 2y + x is constant. None of its pixels is a causal tap of
    another, so they can all be predicted at once.
    """
    rows, columns = shape
    stride = columns + 2 * MARGIN
    count = 2 * rows + columns - 2

    def wavefront(number: int) -> Array:
        ys = np.arange(max(0, (number - columns + 2) // 2), min(rows, number // 2 + 1))
        return (ys + MARGIN) * stride + number - 2 * ys + MARGIN

    for first in range(0, count, WAVEFRONTS_PER_BATCH):
        yield [*map(wavefront, range(first, min(first + WAVEFRONTS_PER_BATCH, count)))]
