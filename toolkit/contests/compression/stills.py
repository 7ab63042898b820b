"""Reads and writes a picture's exact pixels, with its colour profile and metadata."""

import hashlib
import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image, PngImagePlugin

from toolkit.errors import TooLargeError
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.reading.images import open_picture
from toolkit.reading.source import Source

MAX_PIXELS, MAX_SIDE = 25_000_000, 16_383
ORIENTATION = 0x0112  # its tag in EXIF
TIFF_LAYOUT = {256, 257, 258, 259, 262, 273, 277, 278, 279, 284, 317, 320, 322, 323, 324, 325, 338}
DIGEST_SIZE = 8
COLOUR_CHUNKS = (b"gAMA", b"cHRM", b"sRGB", b"cICP")
METADATA_CHUNKS = (b"eXIf", b"tEXt", b"zTXt", b"iTXt", b"tIME")

Chunk = tuple[bytes, bytes]  # of a PNG: its name and its content


class DisplayInfo(NamedTuple):
    """What a picture file holds besides its pixels.

    `chunks` has the content of each of COLOUR_CHUNKS, which may be empty. `metadata` has the EXIF,
    XMP and text, as PNG chunks.
    """

    orientation: int
    profile: bytes
    chunks: tuple[bytes, ...]
    metadata: tuple[Chunk, ...] = ()


class Picture(NamedTuple):
    pixels: Array  # by row, column and channel: grey or RGB, and perhaps alpha
    display: DisplayInfo

    @classmethod
    def read(cls, file: FileName) -> "Picture":
        """Read a file as 8-bit grey or RGB, with alpha if it has any, and keep its orientation,
        colour profile and metadata. Refuse a picture that this would change."""
        source = Source.raw(file)
        picture = open_picture(source, MAX_PIXELS)
        if max(picture.size) > MAX_SIDE:
            raise TooLargeError(f"{file}: a side is over {MAX_SIDE:,} pixels. Scale it down.")
        if picture.info["deep"] or picture.mode not in ("1", "L", "LA", "P", "PA", "RGB", "RGBA"):
            fault = (
                "more than 8 bits a channel" if picture.info["deep"] else f"{picture.mode} colours"
            )
            raise source.error(
                f"the picture has {fault}, which would not come back. Save it as 8-bit grey or RGB."
            )
        mode = "L" if picture.mode[0] in "1L" else "RGB"
        if picture.has_transparency_data:
            mode += "A"
        orientation = 1
        with suppress(SyntaxError, ValueError, struct.error):  # a viewer ignores such EXIF too
            orientation = picture.getexif().get(ORIENTATION, 1)
        chunks = [
            *(_png_chunks(source.data) if picture.format == "PNG" else _metadata_as_chunks(picture))
        ]
        display = DisplayInfo(
            int(orientation) if orientation in range(1, 9) else 1,
            picture.info.get("icc_profile") or b"",
            tuple(dict(chunks).get(name, b"") for name in COLOUR_CHUNKS),
            tuple(chunk for chunk in chunks if chunk[0] in METADATA_CHUNKS),
        )
        return cls(np.atleast_3d(np.asarray(picture.convert(mode))), display)

    def as_png(self) -> bytes:
        """Return a PNG file with the metadata. Stored EXIF is written as it was; without any, a
        new one holds the orientation if that is not the default."""
        pixels, (orientation, profile, chunks, metadata) = self
        exif = Image.Exif()
        info = PngImagePlugin.PngInfo()
        stream = io.BytesIO()
        if orientation != 1:
            exif[ORIENTATION] = orientation
        for name, content in (*zip(COLOUR_CHUNKS, chunks, strict=True), *metadata):
            if content and name != b"eXIf":
                info.add(name, content)
        saved_exif = dict(metadata).get(b"eXIf") or exif or None
        to_pillow(pixels).save(stream, "PNG", exif=saved_exif, icc_profile=profile, pnginfo=info)
        return stream.getvalue()


def to_pillow(pixels: Array) -> Image.Image:
    return Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)


def digest_of(pixels: Array) -> bytes:
    """Return a short hash of the shape and the pixels, which identifies a picture."""
    content = struct.pack(">3I", *pixels.shape) + pixels.tobytes()
    return hashlib.blake2b(content, digest_size=DIGEST_SIZE).digest()


def colour_channels(channels: int) -> int:
    """Return how many of the channels are not alpha."""
    return 1 if channels < 3 else 3


def with_channels(pixels: Array, channels: int) -> Array:
    """Convert pixels to 1 (grey), 2 (grey and alpha), 3 (RGB) or 4 (RGBA) channels. Green stands
    for grey, and a missing alpha is opaque."""
    if pixels.shape[2] == channels:
        return pixels
    colour_count = colour_channels(pixels.shape[2])
    colour = pixels[..., [0] * 3 if colour_count == 1 else [0, 1, 2]]
    alpha = (
        pixels[..., colour_count:]
        if pixels.shape[2] > colour_count
        else np.full_like(pixels[..., :1], 255)
    )
    return np.dstack([colour if channels > 2 else colour[..., 1], alpha])[..., :channels]


def _png_chunks(png: bytes) -> Iterator[Chunk]:
    """Yield a PNG's chunks other than its pixels. Pillow does not expose them all."""
    offset = 8  # after the signature
    while (name := png[offset + 4 : offset + 8]) not in (b"IEND", b""):
        size = int.from_bytes(png[offset : offset + 4])
        if name != b"IDAT":
            yield name, png[offset + 8 : offset + 8 + size]
        offset += 12 + size  # the size, the name and the checksum take four bytes each


def _metadata_as_chunks(picture: Image.Image) -> Iterator[Chunk]:
    """Yield the EXIF, the XMP and the comment of a picture in another format."""
    exif = picture.info.get("exif")
    if picture.format == "TIFF":  # its EXIF is its own tags, less those that lay out its pixels
        tags = picture.getexif()
        for tag in {*tags} & TIFF_LAYOUT:
            del tags[tag]
        exif = tags and tags.tobytes()
    if exif:
        yield b"eXIf", exif.removeprefix(b"Exif\0\0")
    if xmp := picture.info.get("xmp"):
        yield b"iTXt", b"XML:com.adobe.xmp" + bytes(5) + xmp  # with no compression or language
    if comment := picture.info.get("comment"):
        yield b"tEXt", b"Comment\0" + comment.replace(b"\0", b"")
