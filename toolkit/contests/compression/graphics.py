"""Text, flat colours and dithering, which lossless WebP codes better than any prediction."""

import io

import numpy as np
from PIL import Image

from toolkit.contests.compression.rans import CorruptDataError
from toolkit.contests.compression.stills import to_pillow
from toolkit.model import Array

RGBA_CHANNELS = {1: [0], 2: [0, 3], 3: [0, 1, 2], 4: [0, 1, 2, 3]}  # by the number of channels


def encode(pixels: Array) -> bytes:
    picture = to_pillow(pixels).convert("RGBA")
    stream = io.BytesIO()
    picture.save(stream, "WEBP", lossless=True, exact=True)
    return stream.getvalue()


def decode_rgba(data: bytes, image_format: str, shape: tuple[int, ...]) -> Array:
    """Decode an embedded WebP or AVIF as RGBA. It is damaged unless it has the expected size."""
    try:
        picture = Image.open(io.BytesIO(data), formats=[image_format])
        if picture.size != shape[1::-1]:
            raise CorruptDataError
        return np.asarray(picture.convert("RGBA"))
    except (OSError, RuntimeError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise CorruptDataError from None


def decode(shape: tuple[int, ...], webp: bytes) -> Array:
    return decode_rgba(webp, "WEBP", shape)[..., RGBA_CHANNELS[shape[2]]]
