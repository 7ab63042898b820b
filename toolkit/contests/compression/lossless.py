"""Lossless coding of a picture: each plane is predicted from earlier ones and the references."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import planes
from toolkit.contests.compression.prediction import PredictorInput, disc_taps
from toolkit.contests.compression.rans import Decoder
from toolkit.model import Array

CHANNEL_ORDERS = {1: (0,), 2: (0, 1), 3: (1, 0, 2), 4: (1, 0, 2, 3)}  # green first; alpha last


class LosslessData(NamedTuple):
    models: list[planes.Model]  # in the order that the planes are coded
    data: bytes


class SideInformation:
    """What both encoder and decoder have when they come to a plane: the warped references, and the
    earlier planes with their residuals."""

    def __init__(self, warped_references: Sequence[Array], channels: int) -> None:
        self.warped_references = warped_references
        self.order = CHANNEL_ORDERS[channels]
        self.planes: dict[int, Array] = {}
        self._residuals: list[Array] = []

    def value_inputs(self, channel: int) -> list[PredictorInput]:
        """Return what predicts a channel's pixels: a disc of pixels around the same spot in each
        earlier plane, and in each reference's copy of this channel and of the earlier ones."""
        inputs = [PredictorInput.of(plane, disc_taps(4)) for plane in self.planes.values()]
        for rank, reference in enumerate(self.warped_references):
            # The first reference is the best, so it gets more taps.
            inputs.append(PredictorInput.of(reference[..., channel], disc_taps(2 if rank else 5)))
            taps = disc_taps(1 if rank else 2)
            inputs += [PredictorInput.of(reference[..., earlier], taps) for earlier in self.planes]
        return inputs

    def scale_inputs(self, channel: int) -> list[PredictorInput]:
        """Return the inputs that predict the size of a residual: the earlier planes' residuals, the
        disagreement between two references, and the local texture."""
        inputs = [PredictorInput.of(residuals, disc_taps(2)) for residuals in self._residuals]
        reference_planes = [
            reference[..., channel].astype(np.int16) for reference in self.warped_references
        ]
        if len(reference_planes) > 1:
            inputs.append(
                PredictorInput.of(
                    16 * np.abs(reference_planes[0] - reference_planes[1]), disc_taps(1)
                )
            )
        available = [*self.planes.values(), *reference_planes]
        if available:
            inputs.append(PredictorInput.of(4 * _abs_laplacian(available[0]), disc_taps(1)))
        return inputs

    def add(self, channel: int, plane: Array, residuals: Array) -> None:
        self.planes[channel] = plane
        self._residuals.append(residuals)


def decode(
    shape: tuple[int, int, int], warped_references: Sequence[Array], exact: LosslessData
) -> Array:
    """Decode the channels in their coding order, each with the help of those before it, and
    return the pixels by row, column and channel."""
    side_info = SideInformation(warped_references, shape[2])
    decoder = Decoder(exact.data)
    for channel, model in zip(side_info.order, exact.models, strict=True):
        value_inputs, scale_inputs = (
            side_info.value_inputs(channel),
            side_info.scale_inputs(channel),
        )
        side_info.add(
            channel, *planes.decode(shape[:2], value_inputs, scale_inputs, model, decoder)
        )
    return np.dstack([side_info.planes[channel] for channel in range(shape[2])])


def _abs_laplacian(plane: Array) -> Array:
    """Measure texture: how far 4 times each pixel is from the sum of its four neighbours."""
    padded = np.pad(plane.astype(np.int16), 1, "edge")
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return np.abs(4 * padded[1:-1, 1:-1] - around)
