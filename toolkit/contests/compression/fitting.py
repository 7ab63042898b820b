"""Choosing the weights, and each block's class, by least squares."""

from collections.abc import Sequence

import numpy as np

from toolkit.contests.compression.planes import OWN, Model, predicted
from toolkit.contests.compression.prediction import CONSTANT, MARGIN, ONE, Guide, Predictors
from toolkit.model import Array

BLOCK = 12
ROUNDS = 12
MOST_CLASSES = 14
PIXELS_STUDIED = 320_000
PIXELS_PER_WEIGHT = 150
VALUE_STEP, SPREAD_STEP = 16, 32  # weights are multiples of these
LARGEST_WEIGHT = 2**20
RIDGE = 1  # keeps weights small where the pixels say nothing
SWITCH = 4  # bits that a block must gain to leave the class of the one before it


def lossless_model(plane: Array, guides: Sequence[Guide], hints: Sequence[Guide]) -> Model:
    value = fitted(plane, [*guides, Guide.of(plane, OWN)], BLOCK, MOST_CLASSES)
    misses = np.abs(16 * plane.astype(np.int16) - predicted(plane, guides, value))
    blocks = _Blocks(misses, [*hints, Guide.of(misses, OWN)], BLOCK)
    inputs, wanted = blocks.inputs(blocks.sample), blocks.wanted(blocks.sample)
    classes = value.classes.ravel()[blocks.sample]
    likely = wanted.mean(axis=1, keepdims=True)
    for _ in range(2):  # small misses matter most, and the first fit says better where they are
        weights = _solved(
            inputs, wanted, 1 / (likely + 4), classes, len(value.weights), SPREAD_STEP
        )
        likely = _guesses(inputs, weights)[np.arange(len(classes)), :, classes].clip(0)
    return Model(value, value._replace(weights=_as_integers(weights)))


def fitted(plane: Array, guides: Sequence[Guide], block: int, most: int) -> Predictors:
    """Fit each class to its blocks, and then give each block the class that suits it best, in
    turn."""
    blocks = _Blocks(plane, guides, block)
    inputs, wanted = blocks.inputs(blocks.sample), blocks.wanted(blocks.sample)
    count = max(1, min(most, plane.size // (PIXELS_PER_WEIGHT * inputs.shape[2])))
    weights = _solved(
        inputs, wanted, 1 / (wanted.std(axis=1, keepdims=True) + 2), np.zeros(len(wanted)), 1
    )
    misses = np.abs(_guesses(inputs, weights)[..., 0] - wanted)
    classes = np.argsort(np.argsort(misses.mean(axis=1))) * count // len(wanted)
    for _ in range(ROUNDS if count > 1 else 2):
        usual = misses.mean(axis=1, keepdims=True) + 0.2  # a large miss counts less than its square
        weights = _solved(
            inputs, wanted, 1 / np.sqrt(usual * (misses + usual)), classes, count, VALUE_STEP
        )
        each = np.abs(_guesses(inputs, weights) - wanted[..., None])
        classes = each.mean(axis=1).argmin(axis=1)
        misses = each[np.arange(len(classes)), :, classes]
    parts = np.array_split(np.arange(blocks.count), 1 + blocks.count // len(wanted))
    sizes = [
        np.abs(_guesses(blocks.inputs(at), weights) - blocks.wanted(at)[..., None]).mean(axis=1)
        for at in parts
        if len(at)
    ]
    classes = _steady(block**2 * np.log2(np.concatenate(sizes) + 0.2))
    return Predictors(block, classes.reshape(blocks.shape), _as_integers(weights))


def _steady(bits: Array) -> Array:
    """Choose the blocks' classes. A class that repeats takes less room in the file."""
    classes = [0]
    for row, best in zip(bits.tolist(), bits.argmin(axis=1).tolist(), strict=True):
        classes.append(best if row[best] + SWITCH < row[classes[-1]] else classes[-1])
    return np.array(classes[1:])


class _Blocks:
    """Arrays here have an axis for the block, one for the pixel in it, and perhaps one for the
    tap."""

    def __init__(self, plane: Array, guides: Sequence[Guide], side: int) -> None:
        self.plane = plane
        self.side = side
        self.guides = guides
        self.shape = -(-plane.shape[0] // side), -(-plane.shape[1] // side)
        self.count = self.shape[0] * self.shape[1]
        studied = min(self.count, PIXELS_STUDIED // side**2)
        self.sample = np.sort(np.random.default_rng(0).choice(self.count, studied, replace=False))

    def wanted(self, blocks: Array) -> Array:
        return self.plane[self._pixels(blocks)].astype(np.float32)

    def inputs(self, blocks: Array) -> Array:
        ys, xs = self._pixels(blocks)
        stride = self.plane.shape[1] + 2 * MARGIN
        places = ((ys + MARGIN) * stride + xs + MARGIN)[..., None]

        def seen(guide: Guide) -> Array:
            return guide.padded.ravel()[places + [y * stride + x for y, x in guide.taps]]

        parts = [np.full(places.shape, CONSTANT), *map(seen, self.guides)]
        return np.concatenate(parts, axis=2, dtype=np.float32)

    def _pixels(self, blocks: Array) -> tuple[Array, Array]:
        """Return the pixels of each block. A block at the edge repeats pixels."""
        ys, xs = np.divmod(np.arange(self.side**2), self.side)
        top, left = (self.side * each[:, None] for each in np.divmod(blocks, self.shape[1]))
        height, width = self.plane.shape
        return np.minimum(top + ys, height - 1), np.minimum(left + xs, width - 1)


def _solved(
    inputs: Array, wanted: Array, sureness: Array, classes: Array, count: int, step: int = 0
) -> Array:
    """Return the weights that fit best. With a `step`, the weights are multiples of that many parts
    of ONE."""
    taps = inputs.shape[2]
    rows: list[Array] = []
    for each in range(count):
        chosen = classes == each
        both = np.dstack([inputs[chosen], wanted[chosen]]) * sureness[chosen, :, None].astype(float)
        flat = both.reshape(-1, taps + 1)
        products = flat.T @ flat
        gram = products[:-1, :-1] + RIDGE * np.eye(taps)
        weights = np.linalg.solve(gram, products[:-1, -1])
        rows.append(_rounded(weights, gram, step / ONE) if step else weights)
    return np.array(rows, np.float32)


def _guesses(inputs: Array, weights: Array) -> Array:
    """Return each class's guesses, along the last axis."""
    return (inputs.reshape(-1, inputs.shape[2]) @ weights.T).reshape(*inputs.shape[:2], -1)


def _rounded(weights: Array, gram: Array, step: float) -> Array:
    """Round the weights one at a time. Those that are left make up for each rounding, as in Babai's
    method."""
    upper = np.linalg.cholesky(gram).T
    rounded = np.zeros_like(weights)
    for at in reversed(range(len(weights))):
        owed = upper[at, at + 1 :] @ (weights - rounded)[at + 1 :] / upper[at, at]
        rounded[at] = np.rint((weights[at] + owed) / step) * step
    return rounded


def _as_integers(weights: Array) -> Array:
    return np.rint(weights * ONE).astype(np.int64).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
