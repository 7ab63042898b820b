"""A picture's exact pixels, and what says how to show them."""

import hashlib
import io
import struct
from typing import NamedTuple

import numpy as np
from PIL import Image, PngImagePlugin

from toolkit.errors import TooLargeError
from toolkit.files.pictures import open_picture
from toolkit.files.source import FileName, Source
from toolkit.model import Array

MOST_PIXELS, LONGEST_SIDE = 25_000_000, 16_384
ORIENTATION, DIGEST_SIZE = 0x0112, 8
COLOUR_CHUNKS = {"gamma": b"gAMA", "chromaticity": b"cHRM", "srgb": b"sRGB"}


class Display(NamedTuple):
    """`chunks` has PNG's three for colour, each of which may be empty."""

    orientation: int
    profile: bytes
    chunks: tuple[bytes, ...]


class Still(NamedTuple):
    pixels: Array  # by row, column and channel: grey or RGB, and perhaps alpha
    display: Display

    @classmethod
    def read(cls, file: FileName) -> "Still":
        source = Source.raw(file)
        picture = open_picture(source, MOST_PIXELS)
        if max(picture.size) > LONGEST_SIDE:
            raise TooLargeError(f"{file}: a side is over {LONGEST_SIDE:,} pixels. Scale it down.")
        if picture.info["deep"] or picture.mode not in ("1", "L", "LA", "P", "PA", "RGB", "RGBA"):
            fault = (
                "more than 8 bits a channel" if picture.info["deep"] else f"{picture.mode} colours"
            )
            raise source.error(
                f"the picture has {fault}, which would not come back. Save it as 8-bit grey or RGB."
            )
        mode = ("L" if picture.mode[0] in "1L" else "RGB") + "A" * picture.has_transparency_data
        orientation = picture.getexif().get(ORIENTATION)
        display = Display(
            int(orientation or 1) if orientation in range(1, 9) else 1,
            picture.info.get("icc_profile") or b"",
            tuple(_chunk(name, picture.info.get(name)) for name in COLOUR_CHUNKS),
        )
        return cls(np.atleast_3d(np.asarray(picture.convert(mode))), display)

    def as_png(self) -> bytes:
        pixels, (orientation, profile, chunks) = self
        exif, info, stream = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
        if orientation != 1:
            exif[ORIENTATION] = orientation
        for name, content in zip(COLOUR_CHUNKS.values(), chunks, strict=True):
            if content:
                info.add(name, content)
        picture = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
        picture.save(stream, "PNG", exif=exif or None, icc_profile=profile, pnginfo=info)
        return stream.getvalue()


def digest_of(pixels: Array) -> bytes:
    content = struct.pack(">3I", *pixels.shape) + pixels.tobytes()
    return hashlib.blake2b(content, digest_size=DIGEST_SIZE).digest()


def colours_of(channels: int) -> int:
    """How many of the channels are not alpha."""
    return 1 if channels < 3 else 3


def with_channels(pixels: Array, channels: int) -> Array:
    """A reference, in the channels of the picture that is coded."""
    if pixels.shape[2] == channels:
        return pixels
    own = colours_of(pixels.shape[2])
    colour = pixels[..., [0] * 3 if own == 1 else [0, 1, 2]]
    alpha = pixels[..., own:] if pixels.shape[2] > own else np.full_like(pixels[..., :1], 255)
    return np.dstack([colour if channels > 2 else colour[..., 1], alpha])[..., :channels]


def _chunk(name: str, value: float | tuple[float, ...] | None) -> bytes:
    if value is None:
        return b""
    numbers = np.atleast_1d(value)
    return (
        numbers.astype("u1") if name == "srgb" else np.rint(numbers * 1e5).astype(">u4")
    ).tobytes()
