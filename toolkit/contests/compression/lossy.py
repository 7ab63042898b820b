"""Lossy coding: the picture is predicted from its references, and the residual stored as AVIF.

AV1 decodes to the same planes everywhere, but libraries differ in turning those into RGB. So the
AVIF is marked as needing no conversion, and that is done here in integers.
"""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, features

from toolkit.contests.compression.graphics import decode_rgba
from toolkit.contests.compression.prediction import (
    WEIGHT_ONE,
    PredictorInput,
    Predictors,
    disc_taps,
)
from toolkit.errors import InputError
from toolkit.model import Array

# From BT.601's Y, Cb and Cr to red, green and blue, in parts of 2**16.
TO_RGB = np.array([[65536, 0, 91881], [65536, -22553, -46802], [65536, 116130, 0]], np.int32)
COLOUR_BOX, MATRIX_OFFSET = b"colrnclx", 12
HEADER_SIZE = 20  # of a still picture's AV1 header
UNSPECIFIED = b"\2"  # as that header's matrix


class LossyData(NamedTuple):
    """A picture's colours, coded with loss.

    There is a predictor for each colour channel, or none without references. `avif` has the
    residual, and is empty where the prediction alone is good enough.
    """

    predictors: list[Predictors]
    avif: bytes


def reference_inputs(channel: int, warped_references: Sequence[Array]) -> list[PredictorInput]:
    """Return what predicts a pixel: the 3 by 3 pixels around it in each reference's channel."""
    return [
        PredictorInput.of(reference[..., channel], disc_taps(2)) for reference in warped_references
    ]


def predict(
    shape: tuple[int, ...], warped_references: Sequence[Array], predictors: list[Predictors]
) -> Array:
    """Predict the colours from the references, with one of `predictors` for each channel. With
    none, predict mid grey."""
    if not predictors:
        return np.full(shape, 128, np.int16)
    sums = (
        predictor.weighted_sums(reference_inputs(channel, warped_references), shape[:2])
        for channel, predictor in enumerate(predictors)
    )
    return np.dstack(
        [((total + WEIGHT_ONE // 2) // WEIGHT_ONE).clip(0, 255).astype(np.int16) for total in sums]
    )


def encode(pixels: Array, prediction: Array, quality: int) -> bytes:
    """Return the pixels' difference from the prediction, plus 128, as an AVIF that is marked so
    that a decoder does no colour conversion."""
    residual = (pixels - prediction + 128).clip(0, 255).astype(np.uint8)
    stream = io.BytesIO()
    picture = Image.fromarray(residual.repeat(3 // residual.shape[2], axis=2))  # grey becomes RGB
    picture.save(
        stream,
        "AVIF",
        quality=quality,
        speed=5,
        subsampling="4:4:4",
        range="full",
        codec="aom",
        autotiling=False,
        advanced={"tune": "psnr"},
    )
    data = stream.getvalue()
    # The colour box has two bytes each for the primaries, the transfer and the matrix. Matrix 0 is
    # the identity, with which a decoder returns Y, Cb and Cr as green, blue and red.
    matrix = data.index(COLOUR_BOX) + MATRIX_OFFSET
    description = bytes(data[offset] for offset in (matrix - 3, matrix - 1, matrix + 1))
    return _with_matrix_unspecified(data[:matrix] + bytes(2) + data[matrix + 2 :], description)


def _with_matrix_unspecified(avif: bytes, description: bytes) -> bytes:
    """Return the AVIF with the matrix in its AV1 header set to "unspecified", since only then may
    the colour box name another.

    `description` is the three bytes for the primaries, the transfer and the matrix. The header may
    have them at any bit offset.
    """
    start = avif.index(b"mdat") + 4
    header = avif[start : start + HEADER_SIZE]
    bits, old, new = (
        "".join(f"{byte:08b}" for byte in data)
        for data in (header, description, description[:2] + UNSPECIFIED)
    )
    header = int(bits.replace(old, new, 1), 2).to_bytes(len(header))
    return avif[:start] + header + avif[start + len(header) :]


def require_avif() -> None:
    if not features.check("avif"):
        raise InputError(
            "a lossy file needs AVIF, and this Pillow was built without it. "
            "Install Pillow again with pip, whose build has it."
        )


def decode(prediction: Array, avif: bytes) -> Array:
    """Return the prediction plus the residual in `avif`. That decodes as Cr, Y and Cb in the
    places of red, green and blue, and has 128 for no difference."""
    if not avif:
        return prediction.astype(np.uint8)
    require_avif()
    planes = decode_rgba(avif, "AVIF", prediction.shape)[..., [1, 2, 0]] - np.array(
        [0, 128, 128], np.int32
    )
    residual = (
        planes[..., :1] if prediction.shape[2] == 1 else (planes @ TO_RGB.T + (1 << 15)) >> 16
    )
    return (prediction + residual - 128).clip(0, 255).astype(np.uint8)
