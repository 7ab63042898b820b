"""Fits the linear predictors, and chooses each block's class, by weighted least squares."""

from collections.abc import Sequence

import numpy as np

from toolkit.contests.compression.planes import CAUSAL_TAPS, Model, predict
from toolkit.contests.compression.prediction import (
    BIAS_INPUT,
    MARGIN,
    WEIGHT_ONE,
    PredictorInput,
    Predictors,
)
from toolkit.model import Array

BLOCK = 12
ROUNDS = 12
MAX_CLASSES = 14
SAMPLE_PIXELS = 320_000
PIXELS_PER_WEIGHT = 150
VALUE_STEP, SCALE_STEP = 16, 32  # weights are multiples of these
MAX_WEIGHT = 2**20
RIDGE = 1  # the ridge penalty, which keeps undetermined weights small
SWITCH_PENALTY = 4  # bits that a block must gain to leave the class of the one before it


def fit_lossless_model(
    plane: Array, value_inputs: Sequence[PredictorInput], scale_inputs: Sequence[PredictorInput]
) -> Model:
    """Fit predictors of a plane's pixels, and then predictors of how large their errors are.
    Each block uses the same class (the number of its predictor) for both."""
    value = fit_predictors(
        plane, [*value_inputs, PredictorInput.of(plane, CAUSAL_TAPS)], BLOCK, MAX_CLASSES
    )
    residuals = np.abs(16 * plane.astype(np.int16) - predict(plane, value_inputs, value))
    blocks = _Blocks(residuals, [*scale_inputs, PredictorInput.of(residuals, CAUSAL_TAPS)], BLOCK)
    inputs, targets = blocks.inputs(blocks.sample), blocks.targets(blocks.sample)
    classes = value.classes.ravel()[blocks.sample]
    expected_size = targets.mean(axis=1, keepdims=True)
    for _ in range(2):  # small residuals matter most, and the first fit locates them better
        weights = _least_squares(
            inputs, targets, 1 / (expected_size + 4), classes, len(value.weights), SCALE_STEP
        )
        expected_size = _predict_by_class(inputs, weights)[
            np.arange(len(classes)), :, classes
        ].clip(0)
    return Model(value, value._replace(weights=_to_fixed_point(weights)))


def fit_predictors(
    plane: Array, sources: Sequence[PredictorInput], block: int, max_classes: int
) -> Predictors:
    """Return predictors for a plane. As in k-means, it alternates between fitting each class to its
    blocks and moving each block to the class that predicts it best."""
    blocks = _Blocks(plane, sources, block)
    inputs, targets = blocks.inputs(blocks.sample), blocks.targets(blocks.sample)
    class_count = max(1, min(max_classes, plane.size // (PIXELS_PER_WEIGHT * inputs.shape[2])))
    weights = _least_squares(
        inputs, targets, 1 / (targets.std(axis=1, keepdims=True) + 2), np.zeros(len(targets)), 1
    )
    residuals = np.abs(_predict_by_class(inputs, weights)[..., 0] - targets)
    # The first classes are quantiles of the blocks' mean residuals.
    classes = np.argsort(np.argsort(residuals.mean(axis=1))) * class_count // len(targets)
    for _ in range(ROUNDS if class_count > 1 else 2):
        # Reweighting makes a large residual count less than its square.
        block_mean = residuals.mean(axis=1, keepdims=True) + 0.2
        weights = _least_squares(
            inputs,
            targets,
            1 / np.sqrt(block_mean * (residuals + block_mean)),
            classes,
            class_count,
            VALUE_STEP,
        )
        residuals_by_class = np.abs(_predict_by_class(inputs, weights) - targets[..., None])
        classes = residuals_by_class.mean(axis=1).argmin(axis=1)
        residuals = residuals_by_class[np.arange(len(classes)), :, classes]
    # The weights were fitted to a sample. Now give every block a class, a chunk at a time.
    chunks = np.array_split(np.arange(blocks.count), 1 + blocks.count // len(targets))
    mean_residuals = [
        np.abs(
            _predict_by_class(blocks.inputs(chunk), weights) - blocks.targets(chunk)[..., None]
        ).mean(axis=1)
        for chunk in chunks
        if len(chunk)
    ]
    classes = _assign_classes(block**2 * np.log2(np.concatenate(mean_residuals) + 0.2))
    return Predictors(block, classes.reshape(blocks.shape), _to_fixed_point(weights))


def _assign_classes(bits: Array) -> Array:
    """Choose each block's class, from its estimated bits under each. A block keeps the class of the
    one before it unless another is clearly better, since runs take less room in the file."""
    classes = [0]
    for row, best in zip(bits.tolist(), bits.argmin(axis=1).tolist(), strict=True):
        classes.append(best if row[best] + SWITCH_PENALTY < row[classes[-1]] else classes[-1])
    return np.array(classes[1:])


class _Blocks:
    """A plane cut into square blocks, as training data. `sample` has the blocks to fit to.

    Its arrays are indexed by block, by pixel in the block, and for inputs also by tap.
    """

    def __init__(self, plane: Array, sources: Sequence[PredictorInput], side: int) -> None:
        self.plane = plane
        self.side = side
        self.sources = sources
        self.shape = -(-plane.shape[0] // side), -(-plane.shape[1] // side)
        self.count = self.shape[0] * self.shape[1]
        sample_size = min(self.count, SAMPLE_PIXELS // side**2)
        self.sample = np.sort(
            np.random.default_rng(0).choice(self.count, sample_size, replace=False)
        )

    def targets(self, blocks: Array) -> Array:
        """Return the values to predict: a row of pixels for each block number in `blocks`."""
        return self.plane[self._pixels(blocks)].astype(np.float32)

    def inputs(self, blocks: Array) -> Array:
        """Return what each pixel of these blocks is predicted from: a constant for the bias, and
        then the value at each tap (an offset from the pixel) of each source plane."""
        ys, xs = self._pixels(blocks)
        stride = self.plane.shape[1] + 2 * MARGIN
        indices = ((ys + MARGIN) * stride + xs + MARGIN)[..., None]

        def tap_values(source: PredictorInput) -> Array:
            return source.padded.ravel()[indices + [y * stride + x for y, x in source.taps]]

        parts = [np.full(indices.shape, BIAS_INPUT), *map(tap_values, self.sources)]
        return np.concatenate(parts, axis=2, dtype=np.float32)

    def _pixels(self, blocks: Array) -> tuple[Array, Array]:
        """Return the ys and the xs of the pixels, with a row for each block number in `blocks`.
        A block that overhangs the plane repeats the pixels at the edge."""
        ys, xs = np.divmod(np.arange(self.side**2), self.side)
        top, left = (self.side * index[:, None] for index in np.divmod(blocks, self.shape[1]))
        height, width = self.plane.shape
        return np.minimum(top + ys, height - 1), np.minimum(left + xs, width - 1)


def _least_squares(
    inputs: Array,
    targets: Array,
    sample_weights: Array,
    classes: Array,
    class_count: int,
    step: int = 0,
) -> Array:
    """Return a row of weights for each class, by weighted ridge regression on its blocks. With a
    `step`, they are quantised to multiples of it in fixed point."""
    taps = inputs.shape[2]
    rows: list[Array] = []
    for class_index in range(class_count):
        chosen = classes == class_index
        weighted = np.dstack([inputs[chosen], targets[chosen]]) * sample_weights[
            chosen, :, None
        ].astype(float)
        flat = weighted.reshape(-1, taps + 1)
        products = flat.T @ flat
        gram = products[:-1, :-1] + RIDGE * np.eye(taps)
        weights = np.linalg.solve(gram, products[:-1, -1])
        rows.append(_quantise_weights(weights, gram, step / WEIGHT_ONE) if step else weights)
    return np.array(rows, np.float32)


def _predict_by_class(inputs: Array, weights: Array) -> Array:
    """Return the predictions of every class, along the last axis."""
    return (inputs.reshape(-1, inputs.shape[2]) @ weights.T).reshape(*inputs.shape[:2], -1)


def _quantise_weights(weights: Array, gram: Array, step: float) -> Array:
    """Round the weights one at a time. Those that are left make up for each rounding, as in Babai's
    method."""
    upper = np.linalg.cholesky(gram).T
    rounded = np.zeros_like(weights)
    for index in reversed(range(len(weights))):
        correction = (
            upper[index, index + 1 :] @ (weights - rounded)[index + 1 :] / upper[index, index]
        )
        rounded[index] = np.rint((weights[index] + correction) / step) * step
    return rounded


def _to_fixed_point(weights: Array) -> Array:
    return np.rint(weights * WEIGHT_ONE).astype(np.int64).clip(-MAX_WEIGHT, MAX_WEIGHT)
