"""What the references do not predict, as AVIF.

AV1 decodes to the same planes everywhere, but libraries differ in turning those into RGB. So the
AVIF is marked as needing no conversion, and that is done here in integers.
"""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, features

from toolkit.contests.compression.graphics import opened
from toolkit.contests.compression.prediction import ONE, Guide, Predictors, disc
from toolkit.errors import InputError
from toolkit.model import Array

# From BT.601's Y, Cb and Cr to red, green and blue, in parts of 2**16.
TO_RGB = np.array([[65536, 0, 91881], [65536, -22553, -46802], [65536, 116130, 0]], np.int32)
COLOUR_BOX, MATRIX_AT = b"colrnclx", 12
HEADER_SIZE = 20  # of a still picture's AV1 header
UNSPECIFIED = b"\2"  # as that header's matrix
SPEED = 5


class Approximate(NamedTuple):
    """`predictors` are by colour; none without references. `avif` is empty where they suffice."""

    predictors: list[Predictors]
    avif: bytes


def guides_to(channel: int, layers: Sequence[Array]) -> list[Guide]:
    return [Guide.of(layer[..., channel], disc(2)) for layer in layers]


def expected(
    shape: tuple[int, ...], layers: Sequence[Array], predictors: list[Predictors]
) -> Array:
    if not predictors:
        return np.full(shape, 128, np.int16)
    sums = (each.guided(guides_to(at, layers), shape[:2]) for at, each in enumerate(predictors))
    return np.dstack([((each + ONE // 2) // ONE).clip(0, 255).astype(np.int16) for each in sums])


def as_avif(pixels: Array, guess: Array, quality: int) -> bytes:
    rest = (pixels - guess + 128).clip(0, 255).astype(np.uint8)
    stream = io.BytesIO()
    picture = Image.fromarray(rest.repeat(3 // rest.shape[2], axis=2))
    picture.save(
        stream,
        "AVIF",
        quality=quality,
        speed=SPEED,
        subsampling="4:4:4",
        range="full",
        codec="aom",
        autotiling=False,
        advanced={"tune": "psnr"},
    )
    data = stream.getvalue()
    matrix = data.index(COLOUR_BOX) + MATRIX_AT
    description = bytes(data[at] for at in (matrix - 3, matrix - 1, matrix + 1))
    return _with_matrix_unspecified(data[:matrix] + bytes(2) + data[matrix + 2 :], description)


def _with_matrix_unspecified(avif: bytes, description: bytes) -> bytes:
    """The colour box may differ from the AV1 header only where that leaves the matrix unspecified.

    `description` is the three bytes for the primaries, the transfer and the matrix. The header may
    repeat them, at any bit.
    """
    start = avif.index(b"mdat") + 4
    header = avif[start : start + HEADER_SIZE]
    bits, old, new = (
        "".join(f"{byte:08b}" for byte in each)
        for each in (header, description, description[:2] + UNSPECIFIED)
    )
    header = int(bits.replace(old, new, 1), 2).to_bytes(len(header))
    return avif[:start] + header + avif[start + len(header) :]


def require_avif() -> None:
    if not features.check("avif"):
        raise InputError(
            "a lossy file needs AVIF, and this Pillow was built without it. "
            "Install Pillow again with pip, whose build has it."
        )


def restored(guess: Array, avif: bytes) -> Array:
    if not avif:
        return guess.astype(np.uint8)
    require_avif()
    planes = opened(avif, "AVIF", guess.shape)[..., [1, 2, 0]] - np.array([0, 128, 128], np.int32)
    rest = planes[..., :1] if guess.shape[2] == 1 else (planes @ TO_RGB.T + (1 << 15)) >> 16
    return (guess + rest - 128).clip(0, 255).astype(np.uint8)
