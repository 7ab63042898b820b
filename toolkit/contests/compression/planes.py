"""One plane of a picture, without loss: each pixel's miss is coded by how large misses are there.

Predictions and misses are in sixteenths of a level.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression.coder import SYMBOLS, Decoder, Frequencies
from toolkit.contests.compression.prediction import MARGIN, ONE, Guide, Predictors, before, padded
from toolkit.model import Array

OWN = before(10)
FRACTIONS = 4  # of a level
LINES_PER_LESSON = 24  # between updates of the frequencies
SPREADS = np.array(
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 19, 22, 26, 30, 35, 41, 48, 56, 66, 78, 92,
     110, 135, 170, 220, 300, 450, 800]
)  # fmt: skip
MIDDLE = SYMBOLS // 2


class Model(NamedTuple):
    """`spread` predicts the size of the miss, from hints and from the misses nearby."""

    value: Predictors
    spread: Predictors


class Coded(NamedTuple):
    batches: list[tuple[Array, Array]]
    misses: Array


def encode(plane: Array, guides: Sequence[Guide], hints: Sequence[Guide], model: Model) -> Coded:
    guesses = predicted(plane, guides, model.value)
    misses = np.abs(16 * plane.astype(np.int16) - guesses)
    spreads = _with_own(model.spread, hints, misses) // ONE
    contexts = np.pad(_contexts(guesses, spreads).astype(np.uint8), MARGIN).ravel()
    symbols = np.pad((plane - _nearest_level(guesses) + MIDDLE).astype(np.uint8), MARGIN).ravel()
    frequencies = _frequencies()
    batches: list[tuple[Array, Array]] = []
    for lines in _lessons(plane.shape):
        at = np.concatenate(lines)
        starts = frequencies.starts()
        context = contexts[at].astype(int)
        symbol = symbols[at].astype(int)
        first = starts[context, symbol].astype(np.int32)
        batches.append((first, (starts[context, symbol + 1] - first).astype(np.int32)))
        frequencies.learn(context, symbol)
    return Coded(batches, misses)


def predicted(plane: Array, guides: Sequence[Guide], value: Predictors) -> Array:
    return _sixteenths(_with_own(value, guides, plane)).astype(np.int16)


def decode(
    shape: tuple[int, int],
    guides: Sequence[Guide],
    hints: Sequence[Guide],
    model: Model,
    decoder: Decoder,
) -> tuple[Array, Array]:
    """Return the plane and its misses. All arrays here are padded and flat."""
    stride = shape[1] + 2 * MARGIN
    frequencies = _frequencies()
    plane, misses = np.zeros((2, (shape[0] + 2 * MARGIN) * stride), np.int16)
    value, spread = _Sum(model.value, guides, shape), _Sum(model.spread, hints, shape)
    places = np.arange(len(plane), dtype=np.int32).reshape(-1, stride)
    inside = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
    copied = padded(places[inside]).ravel()
    offsets = np.array([down * stride + right for down, right in OWN])
    for lines in _lessons(shape):
        starts = frequencies.starts().tolist()
        seen: list[tuple[Array, Array]] = []
        for at in lines:
            near = copied[at[:, None] + offsets]
            guesses = _sixteenths(value.at(at, plane[near]))
            contexts = _contexts(guesses, spread.at(at, misses[near]) // ONE)
            symbols = decoder.read(contexts, starts)
            seen.append((contexts, symbols))
            levels = (_nearest_level(guesses) + symbols - MIDDLE) % SYMBOLS
            plane[at] = levels
            misses[at] = np.abs(16 * levels - guesses)
        frequencies.learn(*map(np.concatenate, zip(*seen, strict=True)))
    return plane.reshape(-1, stride)[inside].astype(np.uint8), misses.reshape(-1, stride)[inside]


class _Sum:
    """`_with_own`, for a few pixels at a time."""

    def __init__(self, by: Predictors, guides: Sequence[Guide], shape: tuple[int, int]) -> None:
        self.guided = np.pad(by.guided(guides, shape), MARGIN).ravel()
        self.rows = np.pad(by.rows_for(shape), MARGIN).ravel()
        self.weights = by.weights[:, -len(OWN) :]

    def at(self, places: Array, own: Array) -> Array:
        return self.guided[places] + (own * self.weights[self.rows[places]]).sum(axis=1)


def _with_own(by: Predictors, guides: Sequence[Guide], own: Array) -> Array:
    return by.guided([*guides, Guide.of(own, OWN)], own.shape)


def _sixteenths(sums: Array) -> Array:
    return ((sums + ONE // 32) // (ONE // 16)).clip(0, 16 * 255)


def _nearest_level(sixteenths: Array) -> Array:
    return (sixteenths + 8) >> 4


def _contexts(guesses: Array, spreads: Array) -> Array:
    """Return each pixel's context, from the likely size of its miss and from where its guess lies
    between two levels."""
    fraction = ((guesses + 8) & 15) * FRACTIONS // 16
    return np.searchsorted(SPREADS[:-1], spreads) * FRACTIONS + fraction


def _frequencies() -> Frequencies:
    fractions = (2 * np.arange(FRACTIONS) + 1) * 8 // FRACTIONS - 8
    return Frequencies(
        16 * MIDDLE + np.tile(fractions, len(SPREADS)), np.repeat(SPREADS + 2, FRACTIONS)
    )


def _lessons(shape: tuple[int, ...]) -> Iterator[list[Array]]:
    """Yield the pixels of each line 2y + x, which need nothing of one another, some lines at a
    time."""
    rows, columns = shape
    stride = columns + 2 * MARGIN
    count = 2 * rows + columns - 2

    def line(number: int) -> Array:
        ys = np.arange(max(0, (number - columns + 2) // 2), min(rows, number // 2 + 1))
        return (ys + MARGIN) * stride + number - 2 * ys + MARGIN

    for first in range(0, count, LINES_PER_LESSON):
        yield [*map(line, range(first, min(first + LINES_PER_LESSON, count)))]
