"""Where one picture lies in another, and about how many bytes that would save."""

from functools import cached_property

import cv2
import numpy as np

from toolkit.contests.compression.stills import colours_of
from toolkit.contests.compression.warping import UNIT, Mesh
from toolkit.model import Array

SMALL, FLOW_SIDE = 640, 1600  # pixels along the longer side: to compare, and to follow the relief
FEATURES = 2500
FEWEST_MATCHES = 12
BLOCK = 16
POLISHES = 8


class Thumbnail:
    def __init__(self, pixels: Array) -> None:
        self.scale = min(1, SMALL / max(pixels.shape[:2]))
        self.grey = _scaled(grey_of(pixels), self.scale)
        self.shape = pixels.shape[:2]

    @cached_property
    def features(self) -> tuple[Array, Array | None]:
        even = cv2.normalize(self.grey, np.empty(0), 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
        points, descriptors = cv2.SIFT.create(FEATURES, contrastThreshold=0.02).detectAndCompute(
            even, None
        )
        return np.array([point.pt for point in points], np.float32), descriptors

    def homography_to(self, other: "Thumbnail") -> Array | None:
        """Return the map from this picture's pixels to the other's, at their full sizes. Two of one
        size that have too few features to tell are taken to lie on each other."""
        ours, described = self.features
        theirs, others = other.features
        unmoved = np.eye(3) if self.shape == other.shape else None
        if described is None or others is None or len(theirs) < 2:
            return unmoved
        pairs = [
            best
            for best, second in cv2.BFMatcher().knnMatch(described, others, 2)
            if best.distance < 0.75 * second.distance
        ]
        if len(pairs) < FEWEST_MATCHES:
            return unmoved
        here = ours[[each.queryIdx for each in pairs]]
        there = theirs[[each.trainIdx for each in pairs]]
        found, fits = cv2.findHomography(here, there, cv2.RANSAC, 3.0)
        if found is None or fits.sum() < FEWEST_MATCHES:
            return unmoved
        return np.linalg.inv(_scaling(other.scale)) @ found @ _scaling(self.scale)

    @cached_property
    def costs(self) -> Array:
        """About how many bytes each block takes, with no reference."""
        return self._costs(_detail(self.grey))

    def costs_given(self, other: "Thumbnail", homography: Array) -> Array:
        small = _scaling(other.scale) @ homography @ np.linalg.inv(_scaling(self.scale))
        places = _followed(self.grey, other.grey, small, cv2.DISOPTICAL_FLOW_PRESET_FAST)
        theirs = cv2.remap(_detail(other.grey), places, None, cv2.INTER_CUBIC)
        return np.minimum(self.costs, self._costs(_detail(self.grey) - theirs))

    def _costs(self, detail: Array) -> Array:
        sizes = _scaled(np.abs(detail), 1 / BLOCK)
        return np.log2(1 + 2 * sizes) * (BLOCK / self.scale) ** 2 / 8


def grey_of(pixels: Array) -> Array:
    return pixels[..., : colours_of(pixels.shape[2])].mean(axis=2, dtype=np.float32)


def mesh_between(
    picture: Array, reference: Array, homography: Array, step: int, coarseness: float
) -> Mesh:
    """Return the mesh that lays one picture on another. Optical flow finds the relief, and each
    node is then moved to where its pixels fit best."""
    ours, theirs = grey_of(picture), grey_of(reference)
    corners = _grid(Mesh.shape_for(ours.shape, step), step)
    nodes = _nodes_by_flow(ours, theirs, homography, corners, step)
    doubt = _polish(nodes, _detail(ours), _detail(theirs), corners, step)
    is_inside = ((nodes > -step) & (nodes < np.add(theirs.shape[::-1], step))).all(axis=2)
    leeway = np.where(is_inside, coarseness * doubt / step, 2)
    nodes = np.nan_to_num(nodes).clip(-(2**15), 2**15)
    return Mesh(step, _snapped(nodes * UNIT, UNIT * leeway))


def _nodes_by_flow(
    ours: Array, theirs: Array, homography: Array, corners: Array, step: int
) -> Array:
    """Return where each corner lies in their picture: by the homography, and then the relief."""
    scale = min(1, FLOW_SIDE / max(ours.shape))
    small = _scaling(scale) @ homography @ np.linalg.inv(_scaling(scale))
    followed = _followed(
        _scaled(ours, scale), _scaled(theirs, scale), small, cv2.DISOPTICAL_FLOW_PRESET_MEDIUM
    )
    relief = cv2.blur(
        followed - _projected(_grid(followed.shape, 1), small), (max(1, round(step * scale)),) * 2
    )
    shifts = cv2.remap(relief, corners * scale, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return _projected(corners, homography) + shifts / scale


def _polish(nodes: Array, ours: Array, theirs: Array, corners: Array, step: int) -> Array:
    """Move the nodes, in place, to where their pixels fit best. Return how unsure each one is."""
    slopes = [cv2.Sobel(theirs, -1, *way, ksize=1) / 2 for way in ((1, 0), (0, 1))]
    spread = _grid(ours.shape, 1) / step
    for _ in range(POLISHES):
        places = cv2.remap(nodes, spread, None, cv2.INTER_LINEAR)
        seen, across, down = (
            cv2.remap(each, places, None, cv2.INTER_CUBIC) for each in (theirs, *slopes)
        )
        miss = ours - seen
        xx = _around(across * across, corners, step)
        xy = _around(across * down, corners, step)
        yy = _around(down * down, corners, step)
        x = _around(across * miss, corners, step)
        y = _around(down * miss, corners, step)
        xx, yy = xx + 0.5, yy + 0.5  # so that a node with no detail around it stays
        moves = np.dstack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy**2)[..., None]
        nodes += moves.clip(-0.5, 0.5) * 0.7
    return np.sqrt((_around(miss**2, corners, step) + 1) / (xx + yy))


def _snapped(nodes: Array, leeway: Array) -> Array:
    """Return a mesh that takes less room. The file holds how far each node is off the parallelogram
    of the three before it. That is made 0, or at least a round number, where the picture allows."""
    snapped = np.zeros(np.add(nodes.shape, (1, 1, 0)), np.int64)
    grains = 2 ** np.log2(np.maximum(leeway, 1)).astype(int)
    for (y, x), grain in np.ndenumerate(grains):
        expected = snapped[y, x + 1] + snapped[y + 1, x] - snapped[y, x]
        snapped[y + 1, x + 1] = expected + np.rint((nodes[y, x] - expected) / grain) * grain
    return snapped[1:, 1:]


def _followed(ours: Array, theirs: Array, homography: Array, preset: int) -> Array:
    """Return the x and y in their picture of each of our pixels."""
    grid = _grid(ours.shape, 1)
    if min(ours.shape) < 48:  # too small for the flow's pyramid
        return _projected(grid, homography)
    laid = cv2.remap(
        theirs, _projected(grid, homography), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    flow = cv2.DISOpticalFlow.create(preset).calc(
        ours.astype(np.uint8), laid.astype(np.uint8), None
    )
    return _projected(grid + flow, homography)


def _around(values: Array, corners: Array, step: int) -> Array:
    window = (step + 1, step + 1)
    smooth = cv2.blur(cv2.blur(values, window), window)
    return cv2.remap(smooth, corners, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)


def _detail(grey: Array) -> Array:
    return grey - cv2.GaussianBlur(grey, (0, 0), 2)


def _grid(shape: tuple[int, ...], step: int) -> Array:
    return np.dstack(
        np.meshgrid(*(np.arange(side, dtype=np.float32) * step for side in shape[1::-1]))
    )


def _projected(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(points, homography).clip(-(2**15), 2**15)


def _scaled(grey: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)


def _scaling(scale: float) -> Array:
    """Return the matrix that changes a picture's size. Pixels' centres stay their centres."""
    return np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
