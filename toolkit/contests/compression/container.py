"""The file: a mark, its version, the pictures, and a CRC-32 of all that.

Numbers take 7 bits to a byte, the lowest first. An array is its common factor, and then its
quotients as such numbers, deflated. `_Writer` and `_Reader` give the order of the fields.
"""

import io
import math
import zlib
from collections.abc import Iterable

import numpy as np

from toolkit.contests.compression.coder import DamageError
from toolkit.contests.compression.lossless import Exact
from toolkit.contests.compression.lossy import Approximate
from toolkit.contests.compression.planes import Model
from toolkit.contests.compression.prediction import Predictors
from toolkit.contests.compression.stills import (
    COLOUR_CHUNKS,
    DIGEST_SIZE,
    LONGEST_SIDE,
    METADATA_CHUNKS,
    MOST_PIXELS,
    Chunk,
    Display,
)
from toolkit.contests.compression.stored import Reference, Stored
from toolkit.contests.compression.warping import Mesh
from toolkit.errors import InputError
from toolkit.model import Array

MARK = b"\x89TKV"
VERSION = 2  # version 1 has no metadata
MOST_PICTURES, MOST_PIXELS_IN_ALL = 64, 400_000_000
LONGEST_NUMBER = 6  # bytes


def packed(pictures: list[Stored]) -> bytes:
    writer = _Writer(MARK)
    writer.numbers(VERSION, len(pictures))
    for picture in pictures:
        writer.picture(picture)
    return bytes(writer + zlib.crc32(writer).to_bytes(4))


def unpacked(name: str, data: bytes) -> list[Stored]:
    """Return a file's pictures. Each picture comes after those of the file that it refers to."""
    if not data.startswith(MARK):
        raise InputError(
            f"{name}: this is no file that `compress` wrote, or it is damaged. Check the name."
        )
    if zlib.crc32(data[:-4]).to_bytes(4) != data[-4:]:
        raise DamageError
    reader = _Reader(data[len(MARK) : -4])
    version = reader.number()
    if version > VERSION:
        raise InputError(
            f"{name}: the file is of version {version}, which is newer. Upgrade toolkit."
        )
    pictures = [reader.picture(version) for _ in range(reader.number(1, MOST_PICTURES))]
    if sum(math.prod(each.shape[:2]) for each in pictures) > MOST_PIXELS_IN_ALL:
        raise DamageError
    return pictures


class _Writer(bytearray):
    def numbers(self, *numbers: int) -> None:
        for number in numbers:
            while number > 127:
                self.append(number & 127 | 128)
                number >>= 7
            self.append(number)

    def blobs(self, blobs: Iterable[bytes]) -> None:
        for blob in blobs:
            self.numbers(len(blob))
            self.extend(blob)

    def array(self, values: Array) -> None:
        factor = int(np.gcd.reduce(values, axis=None)) or 1
        quotients = values.ravel().astype(np.int64) // abs(factor)
        plain = _Writer()
        plain.numbers(*(quotients << 1 ^ quotients >> 63).tolist())  # the sign is the lowest bit
        deflaters = (
            zlib.compressobj(9, wbits=-15, strategy=each) for each in (0, zlib.Z_HUFFMAN_ONLY)
        )
        self.numbers(abs(factor))
        self.blobs([min((each.compress(plain) + each.flush() for each in deflaters), key=len)])

    def picture(self, picture: Stored) -> None:
        name, shape, display, digest, references, approximate, exact, webp = picture
        self.numbers(*shape, display.orientation)
        self.blobs([name.encode(errors="surrogateescape"), display.profile, *display.chunks])
        self.numbers(len(display.metadata))
        self.blobs(name + content for name, content in display.metadata)
        self.extend(digest)
        self.numbers(len(references))
        for name, digest, (step, nodes) in references:
            self.blobs([name.encode(errors="surrogateescape")])
            self.extend(digest)
            self.numbers(step)
            self.array(np.diff(np.diff(nodes, axis=0, prepend=0), axis=1, prepend=0))
        self.numbers(approximate is not None, len(exact.models) if exact else 0)
        if approximate:
            self.numbers(len(approximate.predictors))
            for each in approximate.predictors:
                self.predictors(each)
            self.blobs([approximate.avif])
        if exact:
            for value, spread in exact.models:
                self.predictors(value)
                self.numbers(spread.weights.shape[1])
                self.array(spread.weights)
            self.blobs([exact.data])
        self.blobs([webp])

    def predictors(self, predictors: Predictors) -> None:
        self.numbers(predictors.block, *predictors.weights.shape)
        self.array(predictors.weights)
        self.array(predictors.classes)


class _Reader(io.BytesIO):
    def exactly(self, size: int) -> bytes:
        data = self.read(size)
        if len(data) < size:
            raise DamageError
        return data

    def number(self, least: int = 0, most: int = 2**40) -> int:
        number = 0
        for shift in range(0, 7 * LONGEST_NUMBER, 7):
            byte = self.exactly(1)[0]
            number |= (byte & 127) << shift
            if byte < 128:
                break
        if not least <= number <= most:
            raise DamageError
        return number

    def blob(self) -> bytes:
        return self.exactly(self.number(most=2**31 - 1))

    def chunk(self) -> Chunk:
        both = self.blob()
        if both[:4] not in METADATA_CHUNKS:
            raise DamageError
        return both[:4], both[4:]

    def file_name(self) -> str:
        """Return the picture's name, and never a path, which could lead out of a folder."""
        name = self.blob().decode(errors="surrogateescape")
        if name.startswith(".") or any(mark in name for mark in "/\0"):
            raise DamageError
        return name

    def array(self, *shape: int) -> Array:
        factor = self.number()
        size = math.prod(shape)
        try:
            plain = _Reader(zlib.decompressobj(-15).decompress(self.blob(), LONGEST_NUMBER * size))
        except zlib.error:
            raise DamageError from None
        numbers = np.array([plain.number() for _ in range(size)], np.int64)
        return (factor * (numbers >> 1 ^ -(numbers & 1))).reshape(shape)

    def picture(self, version: int) -> Stored:
        height = self.number(1, LONGEST_SIDE)
        width = self.number(1, min(LONGEST_SIDE, MOST_PIXELS // height))
        channels = self.number(1, 4)
        shape = height, width, channels
        orientation = self.number(1, 8)
        name = self.file_name()
        profile = self.blob()
        colour = tuple(self.blob() for _ in COLOUR_CHUNKS)
        metadata = tuple(self.chunk() for _ in range(self.number() if version > 1 else 0))
        display = Display(orientation, profile, colour, metadata)
        digest = self.exactly(DIGEST_SIZE)
        references = [self.reference(shape) for _ in range(self.number(most=3))]
        is_approximate = self.number(most=1)
        planes = self.number(most=4)
        approximate = exact = None
        if is_approximate:
            predictors = [self.predictors(shape) for _ in range(self.number(most=3))]
            approximate = Approximate(predictors, self.blob())
        if planes:
            exact = Exact([self.model(shape) for _ in range(planes)], self.blob())
        return Stored(name, shape, display, digest, references, approximate, exact, self.blob())

    def reference(self, shape: tuple[int, ...]) -> Reference:
        name = self.file_name()
        digest = self.exactly(DIGEST_SIZE)
        step = self.number(8, 1024)
        bends = self.array(*Mesh.shape_for(shape, step))
        return Reference(name, digest, Mesh(step, bends.cumsum(axis=0).cumsum(axis=1)))

    def predictors(self, shape: tuple[int, ...]) -> Predictors:
        block = self.number(8, 1024)
        weights = self.array(self.number(1, 255), self.number(1, 255))
        classes = self.array(*(-(-side // block) for side in shape[:2]))
        return Predictors(block, classes, weights)

    def model(self, shape: tuple[int, ...]) -> Model:
        value = self.predictors(shape)
        spread_weights = self.array(len(value.weights), self.number(1, 255))
        return Model(value, value._replace(weights=spread_weights))
