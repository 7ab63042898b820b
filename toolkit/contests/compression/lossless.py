"""A picture's planes in turn, each guided by the earlier ones and by the aligned references."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import planes
from toolkit.contests.compression.coder import Decoder
from toolkit.contests.compression.prediction import Guide, disc
from toolkit.model import Array

ORDERS = {1: (0,), 2: (0, 1), 3: (1, 0, 2), 4: (1, 0, 2, 3)}  # green first; alpha last


class Exact(NamedTuple):
    models: list[planes.Model]  # in the order that the planes are coded
    data: bytes


class Known:
    """What is known when a plane's turn comes."""

    def __init__(self, layers: Sequence[Array], channels: int) -> None:
        self.layers = layers
        self.order = ORDERS[channels]
        self.planes: dict[int, Array] = {}
        self._misses: list[Array] = []

    def turns(self) -> Iterator[tuple[int, list[Guide], list[Guide]]]:
        """Yield each channel, with the guides to its values and the hints at the size of its
        misses."""
        for channel in self.order:
            yield channel, self._guides(channel), self._hints(channel)

    def _guides(self, channel: int) -> list[Guide]:
        guides = [Guide.of(plane, disc(4)) for plane in self.planes.values()]
        for rank, layer in enumerate(self.layers):
            guides.append(Guide.of(layer[..., channel], disc(2 if rank else 5)))
            for earlier in self.planes:
                guides.append(Guide.of(layer[..., earlier], disc(1 if rank else 2)))
        return guides

    def _hints(self, channel: int) -> list[Guide]:
        hints = [Guide.of(misses, disc(2)) for misses in self._misses]
        same = [layer[..., channel].astype(np.int16) for layer in self.layers]
        if len(same) > 1:
            hints.append(Guide.of(16 * np.abs(same[0] - same[1]), disc(1)))
        known = [*self.planes.values(), *same]
        if known:
            hints.append(Guide.of(4 * _roughness(known[0]), disc(1)))
        return hints

    def add(self, channel: int, plane: Array, misses: Array) -> None:
        self.planes[channel] = plane
        self._misses.append(misses)


def decode(shape: tuple[int, int, int], layers: Sequence[Array], exact: Exact) -> Array:
    known = Known(layers, shape[2])
    decoder = Decoder(exact.data)
    for (channel, guides, hints), model in zip(known.turns(), exact.models, strict=True):
        known.add(channel, *planes.decode(shape[:2], guides, hints, model, decoder))
    return np.dstack([known.planes[channel] for channel in range(shape[2])])


def _roughness(plane: Array) -> Array:
    padded = np.pad(plane.astype(np.int16), 1, "edge")
    around = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return np.abs(4 * padded[1:-1, 1:-1] - around)
