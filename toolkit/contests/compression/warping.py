"""A reference, bent to lie on the picture that is coded."""

from typing import NamedTuple

import numpy as np

from toolkit.model import Array

UNIT = 16  # parts of a pixel in a mesh
PHASES = 32
ROWS_AT_ONCE = 64


class Mesh(NamedTuple):
    """For a point every `step` pixels of the picture: its x and y in the reference."""

    step: int
    nodes: Array

    @staticmethod
    def shape_for(shape: tuple[int, ...], step: int) -> tuple[int, int, int]:
        return (shape[0] - 1) // step + 2, (shape[1] - 1) // step + 2, 2

    def places(self, rows: Array, width: int) -> Array:
        """Return the x and y of each pixel in some rows of the picture, in parts of PHASES."""
        step = self.step
        above, down = divmod(rows, step)
        left, right = divmod(np.arange(width), step)
        down, right = down[:, None, None], right[:, None]
        lines = self.nodes[above] * (step - down) + self.nodes[above + 1] * down
        sums = lines[:, left] * (step - right) + lines[:, left + 1] * right
        return (sums * (PHASES // UNIT) + step * step // 2) // (step * step)


def _cubic() -> Array:
    """Return, for each phase, the weights of four pixels in 256ths, by Keys's kernel with a =
    -3/4."""
    t = np.arange(PHASES)
    n = PHASES
    outer = (-3 * t * (n - t) ** 2, -3 * t**2 * (n - t))
    near = 5 * t**3 - 9 * t**2 * n + 4 * n**3
    first, second, last = ((each * 64 + n**3 // 2) // n**3 for each in (outer[0], near, outer[1]))
    return np.stack([first, second, 256 - first - second - last, last], axis=1).astype(np.int32)


CUBIC = _cubic()


def warped(reference: Array, mesh: Mesh, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """Return the pixels, and whether the reference reaches each."""
    height, width, channels = reference.shape
    flat = np.pad(reference, ((1, 2), (1, 2), (0, 0)), "edge").reshape(-1, channels)
    pixels = np.empty((*shape[:2], channels), np.uint8)
    covered = np.empty(shape[:2], bool)
    for top in range(0, shape[0], ROWS_AT_ONCE):
        rows = np.arange(top, min(top + ROWS_AT_ONCE, shape[0]))
        wanted = mesh.places(rows, shape[1])
        places = wanted.clip(0, [(width - 1) * PHASES, (height - 1) * PHASES])
        covered[rows] = (np.abs(places - wanted) <= PHASES // 2).all(axis=2)
        corner = places[..., 1] // PHASES * (width + 3) + places[..., 0] // PHASES
        across, down = CUBIC[places[..., 0] % PHASES], CUBIC[places[..., 1] % PHASES]
        total = sum(
            down[..., y, None]
            * sum(
                across[..., x, None] * flat.take(corner + y * (width + 3) + x, axis=0)
                for x in range(4)
            )
            for y in range(4)
        )
        pixels[rows] = np.clip((total + (1 << 15)) >> 16, 0, 255)
    return pixels, covered


def layers(references: list[Array], meshes: list[Mesh], shape: tuple[int, ...]) -> list[Array]:
    """Return the warped references. Where one reference does not reach, the first that does stands
    in for it."""
    found = [warped(*each, shape) for each in zip(references, meshes, strict=True)]
    stand_in = np.full(shape, 128, np.uint8)
    for pixels, covered in reversed(found):
        stand_in[covered] = pixels[covered]
    return [np.where(covered[..., None], pixels, stand_in) for pixels, covered in found]
