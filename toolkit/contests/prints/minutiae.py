"""The points at which ridges end or fork, each with the ridge directions around it."""

from typing import NamedTuple

import cv2
import numpy as np

from toolkit.contests.prints.ridges import PERIOD, Ridges, blurred
from toolkit.model import Array

AROUND = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]  # clockwise
RINGS = np.concatenate(
    [
        radius * PERIOD * np.exp(2j * np.pi * np.arange(count) / count)
        for radius, count in ((1.5, 8), (3, 12), (5, 16), (7, 22), (9, 28))
    ]
)
MOST = 150


class Minutiae(NamedTuple):
    """Points and directions are complex numbers, x + iy."""

    points: Array
    directions: Array
    surroundings: Array  # the flow on rings around each, relative to its own; 0 where not known


def find_minutiae(ridges: Ridges) -> Minutiae:
    """Find where ridges end or fork. A ridge's fork is a valley's end, so the ends of both give
    all, and each points its way."""
    found = [_ends(_thinned(sign * ridges.waves > 0), ridges) for sign in (1, -1)]
    points, directions = map(np.concatenate, zip(*found, strict=True))
    trust = sampled(cv2.erode(ridges.trust, np.ones((7, 7))), points)
    gaps = np.abs(points[:, None] - points) + 99 * np.eye(len(points))
    # Two that face each other across a small gap are one broken ridge.
    is_break = ((gaps < 0.9 * PERIOD) & ((directions[:, None] / directions).real < 0)).any(axis=1)
    kept = np.flatnonzero((trust > 0.25) & ~is_break)
    kept = kept[np.argsort(-trust[kept], kind="stable")[:MOST]]
    points, directions = points[kept], directions[kept]
    rings = points[:, None] + directions[:, None] * RINGS
    flow = blurred(ridges.flow * (ridges.trust + 0.01), PERIOD / 2)
    around = sampled(flow / (np.abs(flow) + 1e-9) * (blurred(ridges.trust, PERIOD) > 0.25), rings)
    return Minutiae(points, directions, (around / directions[:, None] ** 2).astype(np.complex64))


def sampled(picture: Array, points: Array) -> Array:
    """Return the nearest pixels, and 0 outside the picture."""
    padded = np.pad(picture, 1)
    rows = np.clip(np.rint(points.imag).astype(int) + 1, 0, len(padded) - 1)
    columns = np.clip(np.rint(points.real).astype(int) + 1, 0, padded.shape[1] - 1)
    values: Array = padded[rows, columns]
    return values


def _codes(marks: Array) -> Array:
    """Return, for each pixel, a bit for each marked neighbour."""
    kernel = np.zeros((3, 3), np.float32)
    for bit, (down, right) in enumerate(AROUND):
        kernel[1 + down, 1 + right] = 1 << bit
    return cv2.filter2D(marks.view(np.uint8), -1, kernel, borderType=cv2.BORDER_CONSTANT)


_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
_RUNS = ((_BITS == 0) & (np.roll(_BITS, -1, axis=1) == 1)).sum(axis=1)


def _thinned(marks: Array) -> Array:
    """Return lines one pixel wide, by Zhang and Suen's rules."""
    north, east, south, west = _BITS.T[::2]
    is_edge = (_RUNS == 1) & (_BITS.sum(axis=1) >= 3) & (_BITS.sum(axis=1) <= 6)
    sides = (east * south * (north | west) == 0), (north * west * (east | south) == 0)
    for _ in range(PERIOD // 2 + 1):
        for side in sides:
            marks = marks & ~(is_edge & side)[_codes(marks)]
    return marks


def _ends(lines: Array, ridges: Ridges) -> tuple[Array, Array]:
    """Return the ends of lines. Each end points along the flow, away from its own line. A short
    spur has none."""
    is_end = lines & (_RUNS == 1)[_codes(lines)] & (ridges.trust > 0.1)
    forks = lines & (_RUNS > 2)[_codes(lines)]
    marked = np.pad(lines, 1)
    points: list[complex] = []
    directions: list[complex] = []
    for start in np.argwhere(is_end).tolist():
        reached = [tuple(start)]
        for row, column in reached:
            if len(reached) > 1.3 * PERIOD or forks[row, column]:
                break
            near = ((row + down, column + right) for down, right in AROUND)
            reached += [at for at in near if marked[at[0] + 1, at[1] + 1] and at not in reached]
        if len(reached) >= 0.7 * PERIOD:
            away = complex(start[1] - reached[-1][1], start[0] - reached[-1][0])
            along = 1j * np.sqrt(ridges.flow[*start])
            directions.append(along if (away / along).real > 0 else -along)
            points.append(complex(start[1], start[0]) + directions[-1] * PERIOD / 4)
    return np.array(points, complex), np.array(directions, complex)
