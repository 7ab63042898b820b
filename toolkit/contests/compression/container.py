"""The .tkv file format: a magic number, the version, the pictures, and a CRC-32 of all that.

Integers are varints, with 7 bits to a byte and the lowest first. An array is its greatest common
divisor, and then its quotients as zigzag varints, deflated. `_Writer` and `_Reader` give the order
of the fields.
"""

import io
import math
import zlib
from collections.abc import Iterable

import numpy as np

from toolkit.contests.compression.lossless import LosslessData
from toolkit.contests.compression.lossy import LossyData
from toolkit.contests.compression.planes import Model
from toolkit.contests.compression.prediction import Predictors
from toolkit.contests.compression.rans import CorruptDataError
from toolkit.contests.compression.stills import (
    COLOUR_CHUNKS,
    DIGEST_SIZE,
    MAX_PIXELS,
    MAX_SIDE,
    METADATA_CHUNKS,
    Chunk,
    DisplayInfo,
)
from toolkit.contests.compression.stored import Reference, StoredPicture
from toolkit.contests.compression.warping import Mesh
from toolkit.errors import InputError
from toolkit.model import Array

MAGIC = b"\x89TKV"
VERSION = 2  # version 1 has no metadata
MAX_PICTURES, MAX_TOTAL_PIXELS = 64, 400_000_000
MAX_VARINT_BYTES = 6


def serialise(pictures: list[StoredPicture]) -> bytes:
    writer = _Writer(MAGIC)
    writer.varints(VERSION, len(pictures))
    for picture in pictures:
        writer.picture(picture)
    return bytes(writer + zlib.crc32(writer).to_bytes(4))


def deserialise(name: str, data: bytes) -> list[StoredPicture]:
    """Parse a file into its pictures. Each comes after any of them that it uses as a reference."""
    if not data.startswith(MAGIC):
        raise InputError(
            f"{name}: this is no file that `compress` wrote, or it is damaged. Check the name."
        )
    if zlib.crc32(data[:-4]).to_bytes(4) != data[-4:]:
        raise CorruptDataError
    reader = _Reader(data[len(MAGIC) : -4])
    version = reader.varint()
    if version > VERSION:
        raise InputError(
            f"{name}: the file is of version {version}, which is newer. Upgrade toolkit."
        )
    pictures = [reader.picture(version) for _ in range(reader.varint(1, MAX_PICTURES))]
    if sum(math.prod(picture.shape[:2]) for picture in pictures) > MAX_TOTAL_PIXELS:
        raise CorruptDataError
    return pictures


class _Writer(bytearray):
    def varints(self, *numbers: int) -> None:
        """Write each number 7 bits to a byte, lowest first. A set top bit says that more follow."""
        for number in numbers:
            while number > 127:
                self.append(number & 127 | 128)
                number >>= 7
            self.append(number)

    def blobs(self, blobs: Iterable[bytes]) -> None:
        """Write each string of bytes after its length."""
        for blob in blobs:
            self.varints(len(blob))
            self.extend(blob)

    def array(self, values: Array) -> None:
        """Write integers as their greatest common divisor and their deflated quotients, by
        whichever of two deflate strategies is shorter. The shape is not written."""
        factor = abs(int(np.gcd.reduce(values, axis=None))) or 1
        quotients = values.ravel().astype(np.int64) // factor
        uncompressed = _Writer()
        uncompressed.varints(*(quotients << 1 ^ quotients >> 63).tolist())  # zigzag coding
        deflaters = (
            zlib.compressobj(9, wbits=-15, strategy=strategy)
            for strategy in (zlib.Z_DEFAULT_STRATEGY, zlib.Z_HUFFMAN_ONLY)
        )
        self.varints(factor)
        self.blobs(
            [
                min(
                    (deflater.compress(uncompressed) + deflater.flush() for deflater in deflaters),
                    key=len,
                )
            ]
        )

    def picture(self, picture: StoredPicture) -> None:
        """Write a picture's fields, in the order in which `_Reader.picture` reads them."""
        name, shape, display, digest, references, approximate, exact, webp = picture
        self.varints(*shape, display.orientation)
        self.blobs([name.encode(errors="surrogateescape"), display.profile, *display.chunks])
        self.varints(len(display.metadata))
        self.blobs(name + content for name, content in display.metadata)
        self.extend(digest)
        self.varints(len(references))
        for name, digest, (step, nodes) in references:
            self.blobs([name.encode(errors="surrogateescape")])
            self.extend(digest)
            self.varints(step)
            self.array(np.diff(np.diff(nodes, axis=0, prepend=0), axis=1, prepend=0))
        self.varints(approximate is not None, len(exact.models) if exact else 0)
        if approximate:
            self.varints(len(approximate.predictors))
            for predictors in approximate.predictors:
                self.predictors(predictors)
            self.blobs([approximate.avif])
        if exact:
            for value, scale in exact.models:
                self.predictors(value)
                self.varints(scale.weights.shape[1])
                self.array(scale.weights)
            self.blobs([exact.data])
        self.blobs([webp])

    def predictors(self, predictors: Predictors) -> None:
        self.varints(predictors.block, *predictors.weights.shape)
        self.array(predictors.weights)
        self.array(predictors.classes)


class _Reader(io.BytesIO):
    def read_exactly(self, size: int) -> bytes:
        data = self.read(size)
        if len(data) < size:
            raise CorruptDataError
        return data

    def varint(self, minimum: int = 0, maximum: int = 2**40) -> int:
        """Read an integer of 7 bits to a byte, lowest first. One out of range means damage."""
        number = 0
        for shift in range(0, 7 * MAX_VARINT_BYTES, 7):
            byte = self.read_exactly(1)[0]
            number |= (byte & 127) << shift
            if byte < 128:
                break
        if not minimum <= number <= maximum:
            raise CorruptDataError
        return number

    def blob(self) -> bytes:
        return self.read_exactly(self.varint(maximum=2**31 - 1))

    def chunk(self) -> Chunk:
        """Read a PNG metadata chunk, and return its four-letter name and its content."""
        data = self.blob()
        if data[:4] not in METADATA_CHUNKS:
            raise CorruptDataError
        return data[:4], data[4:]

    def file_name(self) -> str:
        """Return the picture's name, and never a path, which could lead out of a folder."""
        name = self.blob().decode(errors="surrogateescape")
        if name.startswith(".") or any(mark in name for mark in "/\0"):
            raise CorruptDataError
        return name

    def array(self, *shape: int) -> Array:
        """Read what `_Writer.array` wrote: a common factor, and the deflated quotients."""
        factor = self.varint()
        size = math.prod(shape)
        try:
            uncompressed = _Reader(
                zlib.decompressobj(-15).decompress(self.blob(), MAX_VARINT_BYTES * size)
            )
        except zlib.error:
            raise CorruptDataError from None
        zigzag = np.array([uncompressed.varint() for _ in range(size)], np.int64)
        # Undo the zigzag coding, in which 0, 1, 2, 3 stand for 0, -1, 1, -2.
        return (factor * (zigzag >> 1 ^ -(zigzag & 1))).reshape(shape)

    def picture(self, version: int) -> StoredPicture:
        """Read a picture's fields, in the order in which `_Writer.picture` wrote them."""
        height = self.varint(1, MAX_SIDE)
        width = self.varint(1, min(MAX_SIDE, MAX_PIXELS // height))
        channels = self.varint(1, 4)
        shape = height, width, channels
        orientation = self.varint(1, 8)
        name = self.file_name()
        profile = self.blob()
        colour = tuple(self.blob() for _ in COLOUR_CHUNKS)
        metadata = tuple(self.chunk() for _ in range(self.varint() if version > 1 else 0))
        display = DisplayInfo(orientation, profile, colour, metadata)
        digest = self.read_exactly(DIGEST_SIZE)
        references = [self.reference(shape) for _ in range(self.varint(maximum=3))]
        is_approximate = self.varint(maximum=1)
        plane_count = self.varint(maximum=4)
        approximate = exact = None
        if is_approximate:
            predictors = [self.predictors(shape) for _ in range(self.varint(maximum=3))]
            approximate = LossyData(predictors, self.blob())
        if plane_count:
            exact = LosslessData([self.model(shape) for _ in range(plane_count)], self.blob())
        return StoredPicture(
            name, shape, display, digest, references, approximate, exact, self.blob()
        )

    def reference(self, shape: tuple[int, ...]) -> Reference:
        """Read which picture a picture of this shape is predicted from, and the mesh that aligns
        the two. The mesh's nodes are stored as differences along both axes."""
        name = self.file_name()
        digest = self.read_exactly(DIGEST_SIZE)
        step = self.varint(8, 1024)
        differences = self.array(*Mesh.shape_for(shape, step))
        return Reference(name, digest, Mesh(step, differences.cumsum(axis=0).cumsum(axis=1)))

    def predictors(self, shape: tuple[int, ...]) -> Predictors:
        """Read the size of a block, a row of weights for each predictor, and the grid that says
        which predictor each block of a picture of this shape uses."""
        block = self.varint(8, 1024)
        weights = self.array(self.varint(1, 255), self.varint(1, 255))
        classes = self.array(*(-(-side // block) for side in shape[:2]))
        return Predictors(block, classes, weights)

    def model(self, shape: tuple[int, ...]) -> Model:
        """Read one plane's predictors of pixel values, and those of the size of their errors.
        The second use the same blocks and classes, so only their weights are stored."""
        value = self.predictors(shape)
        scale_weights = self.array(len(value.weights), self.varint(1, 255))
        return Model(value, value._replace(weights=scale_weights))
