"""Finds minutiae, the ridge endings and bifurcations, each with an orientation descriptor."""

from typing import NamedTuple

import cv2
import numpy as np

from toolkit.contests.prints.ridges import PERIOD, Ridges, blurred
from toolkit.model import Array

NEIGHBOURS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]  # clockwise
# Where a descriptor samples the orientation field, relative to its minutia.
RINGS = np.concatenate(
    [
        radius * PERIOD * np.exp(2j * np.pi * np.arange(count) / count)
        for radius, count in ((1.5, 8), (3, 12), (5, 16), (7, 22), (9, 28))
    ]
)
MAX_MINUTIAE = 150


class Minutiae(NamedTuple):
    """The minutiae of one print, a row for each. Points and directions are complex: x + iy."""

    points: Array
    directions: Array
    descriptors: Array  # orientations on rings around each, relative to its own; 0 if unknown


def find_minutiae(ridges: Ridges) -> Minutiae:
    """Return the most reliable minutiae. A ridge's bifurcation is a valley's ending, so the endings
    of ridges and valleys together give them all."""
    endings = [_line_endings(_skeleton(sign * ridges.enhanced > 0), ridges) for sign in (1, -1)]
    points, directions = map(np.concatenate, zip(*endings, strict=True))
    quality = _sample_nearest(cv2.erode(ridges.quality, np.ones((7, 7))), points)
    distances = np.abs(points[:, None] - points) + 99 * np.eye(len(points))  # none is near itself
    # Two that face each other across a small gap are one broken ridge.
    is_break = ((distances < 0.9 * PERIOD) & ((directions[:, None] / directions).real < 0)).any(
        axis=1
    )
    kept = np.flatnonzero((quality > 0.25) & ~is_break)
    kept = kept[np.argsort(-quality[kept], kind="stable")[:MAX_MINUTIAE]]
    points, directions = points[kept], directions[kept]
    rings = points[:, None] + directions[:, None] * RINGS
    orientation = blurred(ridges.orientation * (ridges.quality + 0.01), PERIOD / 2)
    orientations = _sample_nearest(
        orientation / (np.abs(orientation) + 1e-9) * (blurred(ridges.quality, PERIOD) > 0.25), rings
    )
    return Minutiae(
        points, directions, (orientations / directions[:, None] ** 2).astype(np.complex64)
    )


def _sample_nearest(picture: Array, points: Array) -> Array:
    """Return the picture's value at the pixel nearest to each point x + iy, or 0 outside it."""
    padded = np.pad(picture, 1)
    rows = np.clip(np.rint(points.imag).astype(int) + 1, 0, len(padded) - 1)
    columns = np.clip(np.rint(points.real).astype(int) + 1, 0, padded.shape[1] - 1)
    return padded[rows, columns]


def _neighbourhood_codes(mask: Array) -> Array:
    """Return a byte for each pixel, in which bit i says whether NEIGHBOURS[i] is in the mask."""
    kernel = np.zeros((3, 3), np.float32)
    for bit, (down, right) in enumerate(NEIGHBOURS):
        kernel[1 + down, 1 + right] = 1 << bit
    return cv2.filter2D(mask.view(np.uint8), -1, kernel, borderType=cv2.BORDER_CONSTANT)


# Tables by neighbourhood code: its eight bits, and its crossing number, which counts the steps from
# 0 to 1 around the pixel. That is 1 at the end of a line, and 3 or more at a bifurcation.
_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
_CROSSING_NUMBER = ((_BITS == 0) & (np.roll(_BITS, -1, axis=1) == 1)).sum(axis=1)


def _skeleton(mask: Array) -> Array:
    """Thin a mask to lines one pixel wide, by Zhang and Suen's algorithm."""
    north, east, south, west = _BITS.T[::2]
    is_edge = (_CROSSING_NUMBER == 1) & (_BITS.sum(axis=1) >= 3) & (_BITS.sum(axis=1) <= 6)
    subiterations = (east * south * (north | west) == 0), (north * west * (east | south) == 0)
    for _ in range(PERIOD // 2 + 1):
        for removable in subiterations:
            mask = mask & ~(is_edge & removable)[_neighbourhood_codes(mask)]
    return mask


def _line_endings(skeleton: Array, ridges: Ridges) -> tuple[Array, Array]:
    """Return the points and directions of a skeleton's endings, other than those of short spurs.
    Each points along the ridge orientation, away from its own line."""
    is_end = (
        skeleton & (_CROSSING_NUMBER == 1)[_neighbourhood_codes(skeleton)] & (ridges.quality > 0.1)
    )
    bifurcations = skeleton & (_CROSSING_NUMBER > 2)[_neighbourhood_codes(skeleton)]
    padded = np.pad(skeleton, 1)
    points: list[complex] = []
    directions: list[complex] = []
    for start in np.argwhere(is_end).tolist():
        traced = [tuple(start)]  # grows as the line is traced
        for row, column in traced:
            if len(traced) > 1.3 * PERIOD or bifurcations[row, column]:
                break
            neighbours = ((row + down, column + right) for down, right in NEIGHBOURS)
            traced += [
                pixel
                for pixel in neighbours
                if padded[pixel[0] + 1, pixel[1] + 1] and pixel not in traced
            ]
        if len(traced) >= 0.7 * PERIOD:
            away = complex(start[1] - traced[-1][1], start[0] - traced[-1][0])
            along = 1j * np.sqrt(ridges.orientation[*start])
            directions.append(along if (away / along).real > 0 else -along)
            points.append(complex(start[1], start[0]) + directions[-1] * PERIOD / 4)
    return np.array(points, complex), np.array(directions, complex)
