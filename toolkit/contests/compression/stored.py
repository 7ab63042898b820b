"""One picture as a file holds it, and its pixels again."""

from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import graphics, lossless, lossy, warping
from toolkit.contests.compression.rans import CorruptDataError
from toolkit.contests.compression.stills import (
    DisplayInfo,
    colour_channels,
    digest_of,
    with_channels,
)
from toolkit.errors import InputError
from toolkit.model import Array


class Reference(NamedTuple):
    name: str
    digest: bytes
    mesh: warping.Mesh


class StoredPicture(NamedTuple):
    """One picture as the file holds it, in one of three codings.

    A lossless picture has all its channels in `exact`. A lossy one has its colours in
    `approximate`, and its alpha, if any, in `exact`. A graphic has only `webp`.
    """

    name: str  # within a folder
    shape: tuple[int, int, int]
    display: DisplayInfo
    digest: bytes  # of the pixels that it decodes to
    references: list[Reference]
    approximate: lossy.LossyData | None
    exact: lossless.LosslessData | None
    webp: bytes = b""

    def decode(self, references: list[Array]) -> Array:
        """Decode the picture, given the pixels of its references."""
        try:
            pixels = self._decode_unchecked(
                align_references(references, self.references, self.shape)
            )
        except InputError:
            raise  # such as a missing AVIF codec, which is no damage
        except (ValueError, IndexError):
            raise CorruptDataError from None
        if digest_of(pixels) != self.digest:
            raise CorruptDataError
        return pixels

    def _decode_unchecked(self, warped_references: list[Array]) -> Array:
        """Decode the pixels without checking their digest. The references are already aligned."""
        if self.webp:
            return graphics.decode(self.shape, self.webp)
        height, width, channels = self.shape
        parts = []
        if self.approximate:
            shape = height, width, colour_channels(channels)
            prediction = lossy.predict(shape, warped_references, self.approximate.predictors)
            parts.append(lossy.decode(prediction, self.approximate.avif))
            # Only alpha is left, and it is coded with no references.
            warped_references = []
            channels = 1
        if self.exact:
            parts.append(lossless.decode((height, width, channels), warped_references, self.exact))
        return np.dstack(parts)


def align_references(
    pixels: list[Array], references: list[Reference], shape: tuple[int, ...]
) -> list[Array]:
    """Give each reference the channels of a picture of this shape, and warp it onto that
    picture. `pixels[i]` is the image of `references[i]`."""
    converted = [with_channels(picture, shape[2]) for picture in pixels]
    return warping.warp_all(converted, [reference.mesh for reference in references], shape)
