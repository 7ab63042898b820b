"""One picture as a file holds it, and its pixels again."""

from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import graphics, lossless, lossy, warping
from toolkit.contests.compression.coder import DamageError
from toolkit.contests.compression.stills import Display, colours_of, digest_of, with_channels
from toolkit.errors import InputError
from toolkit.model import Array


class Reference(NamedTuple):
    name: str
    digest: bytes
    mesh: warping.Mesh


class Stored(NamedTuple):
    """`exact` has all the channels or, beside `approximate` colours, only alpha. `webp` takes
    the place of both."""

    name: str  # within a folder
    shape: tuple[int, int, int]
    display: Display
    digest: bytes  # of the pixels that it decodes to
    references: list[Reference]
    approximate: lossy.Approximate | None
    exact: lossless.Exact | None
    webp: bytes = b""

    def decoded(self, references: list[Array]) -> Array:
        """Decode the picture, given the pixels of its references."""
        try:
            pixels = self._pixels(aligned(references, self.references, self.shape))
        except InputError:
            raise
        except (ValueError, IndexError):
            raise DamageError from None
        if digest_of(pixels) != self.digest:
            raise DamageError
        return pixels

    def _pixels(self, layers: list[Array]) -> Array:
        if self.webp:
            return graphics.restored(self.shape, self.webp)
        height, width, channels = self.shape
        parts = []
        if self.approximate:
            shape = height, width, colours_of(channels)
            guess = lossy.expected(shape, layers, self.approximate.predictors)
            parts.append(lossy.restored(guess, self.approximate.avif))
            # Only alpha is left, and it is coded with no references.
            layers = []
            channels = 1
        if self.exact:
            parts.append(lossless.decode((height, width, channels), layers, self.exact))
        return np.dstack(parts)


def aligned(
    pixels: list[Array], references: list[Reference], shape: tuple[int, ...]
) -> list[Array]:
    alike = [with_channels(each, shape[2]) for each in pixels]
    return warping.layers(alike, [each.mesh for each in references], shape)
