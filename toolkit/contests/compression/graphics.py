"""Text, flat colours and dithering, which lossless WebP codes better than any prediction."""

import io

import numpy as np
from PIL import Image

from toolkit.contests.compression.coder import DamageError
from toolkit.contests.compression.stills import picture_of
from toolkit.model import Array

OF_RGBA = {1: [0], 2: [0, 3], 3: [0, 1, 2], 4: [0, 1, 2, 3]}  # by the number of channels


def as_webp(pixels: Array) -> bytes:
    picture = picture_of(pixels).convert("RGBA")
    stream = io.BytesIO()
    picture.save(stream, "WEBP", lossless=True, exact=True)
    return stream.getvalue()


def opened(data: bytes, form: str, shape: tuple[int, ...]) -> Array:
    """Return the picture as RGBA."""
    try:
        picture = Image.open(io.BytesIO(data), formats=[form])
        if picture.size != shape[1::-1]:
            raise DamageError
        return np.asarray(picture.convert("RGBA"))
    except (OSError, RuntimeError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise DamageError from None


def restored(shape: tuple[int, ...], webp: bytes) -> Array:
    return opened(webp, "WEBP", shape)[..., OF_RGBA[shape[2]]]
