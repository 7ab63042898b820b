"""Warps a reference onto the picture that is coded, in integer arithmetic."""

from typing import NamedTuple

import numpy as np

from toolkit.model import Array

NODE_UNITS = 16  # mesh nodes are in sixteenths of a pixel
PHASES = 32  # sub-pixel positions for the interpolation
ROWS_AT_ONCE = 64


class Mesh(NamedTuple):
    """A warp, given by a grid of nodes `step` pixels apart in the picture. Each node holds its x
    and y in the reference."""

    step: int
    nodes: Array

    @staticmethod
    def shape_for(shape: tuple[int, ...], step: int) -> tuple[int, int, int]:
        """Return the shape of the nodes that cover a picture: rows, columns, and 2 for x and y."""
        return (shape[0] - 1) // step + 2, (shape[1] - 1) // step + 2, 2

    def source_positions(self, rows: Array, width: int) -> Array:
        """Return the x and y in the reference of each pixel in some rows of the picture, in units
        of 1/PHASES of a pixel. They are interpolated bilinearly between the nodes."""
        step = self.step
        above, down = divmod(rows, step)
        left, right = divmod(np.arange(width), step)
        down, right = down[:, None, None], right[:, None]
        lines = self.nodes[above] * (step - down) + self.nodes[above + 1] * down
        sums = lines[:, left] * (step - right) + lines[:, left + 1] * right
        return (sums * (PHASES // NODE_UNITS) + step * step // 2) // (step * step)


def _bicubic_weights() -> Array:
    """Return, for each phase, the weights of four pixels in 256ths, by Keys's kernel with a =
    -3/4."""
    t = np.arange(PHASES)
    n = PHASES
    cubics = (-3 * t * (n - t) ** 2, 5 * t**3 - 9 * t**2 * n + 4 * n**3, -3 * t**2 * (n - t))
    first, second, last = ((cubic * 64 + n**3 // 2) // n**3 for cubic in cubics)
    return np.stack([first, second, 256 - first - second - last, last], axis=1).astype(np.int32)


BICUBIC_WEIGHTS = _bicubic_weights()


def _warp(reference: Array, mesh: Mesh, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Return the reference resampled bicubically, and a mask of the pixels that it covers."""
    height, width, channels = reference.shape
    flat = np.pad(reference, ((1, 2), (1, 2), (0, 0)), "edge").reshape(-1, channels)
    pixels = np.empty((*shape[:2], channels), np.uint8)
    covered = np.empty(shape[:2], bool)
    for top in range(0, shape[0], ROWS_AT_ONCE):
        rows = np.arange(top, min(top + ROWS_AT_ONCE, shape[0]))
        unclipped = mesh.source_positions(rows, shape[1])
        positions = unclipped.clip(0, [(width - 1) * PHASES, (height - 1) * PHASES])
        covered[rows] = (np.abs(positions - unclipped) <= PHASES // 2).all(axis=2)
        # The index in `flat` of the top left of the 4 by 4 pixels that each result blends.
        corner = positions[..., 1] // PHASES * (width + 3) + positions[..., 0] // PHASES
        across, down = (
            BICUBIC_WEIGHTS[positions[..., 0] % PHASES],
            BICUBIC_WEIGHTS[positions[..., 1] % PHASES],
        )
        total = sum(
            down[..., y, None]
            * sum(
                across[..., x, None] * flat.take(corner + y * (width + 3) + x, axis=0)
                for x in range(4)
            )
            for y in range(4)
        )
        # Both weights are in 256ths, so divide by 2**16, rounding to the nearest.
        pixels[rows] = np.clip((total + (1 << 15)) >> 16, 0, 255)
    return pixels, covered


def warp_all(references: list[Array], meshes: list[Mesh], shape: tuple[int, ...]) -> list[Array]:
    """Return the warped references. A pixel that one does not cover is filled from the first that
    does, or else with mid grey."""
    warps = [_warp(pixels, mesh, shape) for pixels, mesh in zip(references, meshes, strict=True)]
    fallback = np.full(shape, 128, np.uint8)
    for pixels, covered in reversed(warps):
        fallback[covered] = pixels[covered]
    return [np.where(covered[..., None], pixels, fallback) for pixels, covered in warps]
