"""Image registration: finds where a picture lies in a reference, and estimates the bytes saved."""

from functools import cached_property

import cv2
import numpy as np

from toolkit.contests.compression.stills import colour_channels
from toolkit.contests.compression.warping import NODE_UNITS, Mesh
from toolkit.model import Array

THUMBNAIL_SIDE, FLOW_SIDE = 640, 1600  # the longer side of a thumbnail, and for optical flow
FEATURES = 2500
MIN_MATCHES = 12
BLOCK = 16
REFINEMENTS = 8


class Thumbnail:
    """A small grey copy of a picture, with which candidate references are compared cheaply."""

    def __init__(self, pixels: Array) -> None:
        self.scale = min(1, THUMBNAIL_SIDE / max(pixels.shape[:2]))
        self.grey = _scaled(_to_grey(pixels), self.scale)
        self.shape = pixels.shape[:2]

    @cached_property
    def features(self) -> tuple[Array, Array | None]:
        """The x and y of each SIFT keypoint, and their descriptors, or None if there are none."""
        normalised = cv2.normalize(self.grey, np.empty(0), 0, 255, cv2.NORM_MINMAX).astype(np.uint8)
        points, descriptors = cv2.SIFT.create(FEATURES, contrastThreshold=0.02).detectAndCompute(
            normalised, None
        )
        return np.array([point.pt for point in points], np.float32), descriptors

    def homography_to(self, other: "Thumbnail") -> Array | None:
        """Return the map from this picture's pixels to the other's, at their full sizes. Two of one
        size that have too few features to tell are taken to lie on each other."""
        points, descriptors = self.features
        other_points, other_descriptors = other.features
        fallback = np.eye(3) if self.shape == other.shape else None
        if descriptors is None or other_descriptors is None or len(other_points) < 2:
            return fallback
        pairs = [
            best
            for best, second in cv2.BFMatcher().knnMatch(descriptors, other_descriptors, 2)
            if best.distance < 0.75 * second.distance  # Lowe's ratio test
        ]
        if len(pairs) < MIN_MATCHES:
            return fallback
        sources = points[[pair.queryIdx for pair in pairs]]
        targets = other_points[[pair.trainIdx for pair in pairs]]
        homography, inliers = cv2.findHomography(sources, targets, cv2.RANSAC, 3.0)
        if homography is None or inliers.sum() < MIN_MATCHES:
            return fallback
        return np.linalg.inv(_scaling(other.scale)) @ homography @ _scaling(self.scale)

    @cached_property
    def costs(self) -> Array:
        """About how many bytes each block takes, with no reference."""
        return self._estimate_bytes(_high_pass(self.grey))

    def costs_given(self, other: "Thumbnail", homography: Array) -> Array:
        """Estimate each block's bytes with `other` as its reference, and never more than with
        none. `homography` maps this picture's pixels to the other's, at full size."""
        scaled_homography = _scaling(other.scale) @ homography @ np.linalg.inv(_scaling(self.scale))
        positions = _dense_correspondence(
            self.grey, other.grey, scaled_homography, cv2.DISOPTICAL_FLOW_PRESET_FAST
        )
        warped_detail = cv2.remap(_high_pass(other.grey), positions, None, cv2.INTER_CUBIC)
        return np.minimum(self.costs, self._estimate_bytes(_high_pass(self.grey) - warped_detail))

    def _estimate_bytes(self, detail: Array) -> Array:
        """Estimate each block's bytes in the full-size picture, at log2(1 + 2d) bits a pixel,
        where d is the block's mean absolute `detail` (what is left to code)."""
        sizes = _scaled(np.abs(detail), 1 / BLOCK)
        return np.log2(1 + 2 * sizes) * (BLOCK / self.scale) ** 2 / 8


def _to_grey(pixels: Array) -> Array:
    return pixels[..., : colour_channels(pixels.shape[2])].mean(axis=2, dtype=np.float32)


def mesh_between(
    picture: Array, reference: Array, homography: Array, step: int, coarseness: float
) -> Mesh:
    """Return the mesh that warps a reference onto a picture.

    Its nodes come from the homography and optical flow, and are then refined and quantised. A
    greater `coarseness` gives a less exact mesh, which takes fewer bytes.
    """
    grey, reference_grey = _to_grey(picture), _to_grey(reference)
    corners = _grid(Mesh.shape_for(grey.shape, step), step)
    nodes = _nodes_by_flow(grey, reference_grey, homography, corners, step)
    uncertainty = _refine_nodes(nodes, _high_pass(grey), _high_pass(reference_grey), corners, step)
    # A node that lies outside the reference matters little, and may be 2 pixels off.
    is_inside = ((nodes > -step) & (nodes < np.add(reference_grey.shape[::-1], step))).all(axis=2)
    tolerance = np.where(is_inside, coarseness * uncertainty / step, 2)
    nodes = np.nan_to_num(nodes).clip(-(2**15), 2**15)
    return Mesh(step, _quantise_nodes(nodes * NODE_UNITS, NODE_UNITS * tolerance))


def _nodes_by_flow(
    picture: Array, reference: Array, homography: Array, corners: Array, step: int
) -> Array:
    """Return where each corner of the mesh lies in the reference: its projection by the homography,
    plus the parallax that optical flow finds."""
    scale = min(1, FLOW_SIDE / max(picture.shape))
    scaled_homography = _scaling(scale) @ homography @ np.linalg.inv(_scaling(scale))
    flow_positions = _dense_correspondence(
        _scaled(picture, scale),
        _scaled(reference, scale),
        scaled_homography,
        cv2.DISOPTICAL_FLOW_PRESET_MEDIUM,
    )
    parallax = cv2.blur(
        flow_positions - _projected(_grid(flow_positions.shape, 1), scaled_homography),
        (max(1, round(step * scale)),) * 2,
    )
    shifts = cv2.remap(
        parallax, corners * scale, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    return _projected(corners, homography) + shifts / scale


def _refine_nodes(
    nodes: Array, picture: Array, reference: Array, corners: Array, step: int
) -> Array:
    """Move the mesh's nodes in place, by Lucas-Kanade steps, so that the warped reference fits
    the picture better. Return each node's uncertainty, which is high with a poor fit or little
    detail.

    `nodes[i, j]` is the x and y in the reference of the picture's point `corners[i, j]`.
    """
    gradients = [cv2.Sobel(reference, -1, *order, ksize=1) / 2 for order in ((1, 0), (0, 1))]
    mesh_coordinates = _grid(picture.shape, 1) / step
    for _ in range(REFINEMENTS):
        positions = cv2.remap(nodes, mesh_coordinates, None, cv2.INTER_LINEAR)
        warped, dx, dy = (
            cv2.remap(image, positions, None, cv2.INTER_CUBIC) for image in (reference, *gradients)
        )
        residual = picture - warped
        # The 0.5 is damping, so that a node with no detail around it stays where it is.
        xx = _local_mean(dx * dx, corners, step) + 0.5
        xy = _local_mean(dx * dy, corners, step)
        yy = _local_mean(dy * dy, corners, step) + 0.5
        x = _local_mean(dx * residual, corners, step)
        y = _local_mean(dy * residual, corners, step)
        # Solve [[xx, xy], [xy, yy]] @ move = [x, y] at every node, by Cramer's rule.
        moves = np.dstack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy**2)[..., None]
        nodes += moves.clip(-0.5, 0.5) * 0.7
    return np.sqrt((_local_mean(residual**2, corners, step) + 1) / (xx + yy))


def _quantise_nodes(nodes: Array, tolerance: Array) -> Array:
    """Round the nodes so that they compress well.

    The file holds each node's residual from the prediction left + above - above left. That residual
    is rounded to a multiple of the largest power of two within the node's tolerance.
    """
    quantised = np.zeros(np.add(nodes.shape, (1, 1, 0)), np.int64)
    step_sizes = 2 ** np.log2(np.maximum(tolerance, 1)).astype(int)
    for (y, x), step_size in np.ndenumerate(step_sizes):
        expected = quantised[y, x + 1] + quantised[y + 1, x] - quantised[y, x]
        quantised[y + 1, x + 1] = (
            expected + np.rint((nodes[y, x] - expected) / step_size) * step_size
        )
    return quantised[1:, 1:]


def _dense_correspondence(
    picture: Array, reference: Array, homography: Array, preset: int
) -> Array:
    """Return the x and y in the reference of each pixel of the picture, by the homography and then
    optical flow."""
    grid = _grid(picture.shape, 1)
    if min(picture.shape) < 48:  # too small for the flow's pyramid
        return _projected(grid, homography)
    warped = cv2.remap(
        reference, _projected(grid, homography), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )
    flow = cv2.DISOpticalFlow.create(preset).calc(
        picture.astype(np.uint8), warped.astype(np.uint8), None
    )
    return _projected(grid + flow, homography)


def _local_mean(values: Array, corners: Array, step: int) -> Array:
    """Return a weighted mean of the pixels within about `step` of each point of `corners`."""
    window = (step + 1, step + 1)
    smooth = cv2.blur(cv2.blur(values, window), window)
    return cv2.remap(smooth, corners, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)


def _high_pass(grey: Array) -> Array:
    return grey - cv2.GaussianBlur(grey, (0, 0), 2)


def _grid(shape: tuple[int, ...], step: int) -> Array:
    """Return points `step` apart, in an array whose [row, column] is (column * step, row *
    step)."""
    return np.dstack(
        np.meshgrid(*(np.arange(side, dtype=np.float32) * step for side in shape[1::-1]))
    )


def _projected(points: Array, homography: Array) -> Array:
    """Map points by a homography, and clip those that it throws very far away."""
    return cv2.perspectiveTransform(points, homography).clip(-(2**15), 2**15)


def _scaled(grey: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)


def _scaling(scale: float) -> Array:
    """Return the 3 by 3 matrix that maps a pixel's x and y to those in the picture resized by
    `scale`. The offset is there because coordinates count from a pixel's centre, not its corner."""
    return np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])
