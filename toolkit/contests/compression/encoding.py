"""One picture, coded with the references that were chosen for it, or alone if that is smaller."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import (
    coder,
    container,
    fitting,
    graphics,
    lossless,
    lossy,
    planes,
)
from toolkit.contests.compression.aligning import mesh_between
from toolkit.contests.compression.stills import Still, colours_of, digest_of
from toolkit.contests.compression.stored import Reference, Stored, aligned
from toolkit.errors import ToolkitError
from toolkit.model import Array

# A mesh's step and coarseness. A lossy file is small, so its mesh must be too.
EXACT_MESH, APPROXIMATE_MESH = (16, 6), (32, 30)
LOSSY_BLOCK, LOSSY_CLASSES = 32, 3


class Chosen(NamedTuple):
    name: str
    pixels: Array
    homography: Array  # from the picture to this reference


def encode(
    name: str, still: Still, chosen: list[Chosen], psnr: float | None
) -> tuple[Stored, Array]:
    """Return a picture as it is stored, and the pixels that its bytes were seen to decode to."""
    pixels = still.pixels
    fineness = EXACT_MESH if psnr is None else APPROXIMATE_MESH
    references = [
        Reference(
            each.name,
            digest_of(each.pixels),
            mesh_between(pixels, each.pixels, each.homography, *fineness),
        )
        for each in chosen
    ]
    sources = [each.pixels for each in chosen]
    height, width, channels = pixels.shape
    plain = Stored(
        name, (height, width, channels), still.display, digest_of(pixels), [], None, None
    )
    layers = aligned(sources, references, pixels.shape)
    ways: list[tuple[Stored, list[Array]]] = [(plain, [])]
    if chosen:
        ways.append((plain._replace(references=references), layers))
    tried: list[Stored] = []
    if psnr is not None:
        alpha = pixels[..., colours_of(channels) :]
        exact = _exact(alpha, []) if alpha.size else None
        for stored, known in ways:
            tried += _approximate(pixels, stored._replace(exact=exact), known, psnr)
    if not tried or min(map(_size, tried)) > pixels.size / 16 or pixels.size < 2**16:
        # At so high a rate, or for so few pixels, no loss may cost less.
        tried += [stored._replace(exact=_exact(pixels, known)) for stored, known in ways]
    tried.append(plain._replace(webp=graphics.as_webp(pixels)))
    (best,) = container.unpacked("", container.packed([min(tried, key=_size)]))
    try:
        return best, best.decoded(sources[: len(best.references)])
    except coder.DamageError:
        raise ToolkitError(
            "the picture did not decode as it should, so nothing was written. Please report this."
        ) from None


def psnr_of(pixels: Array, decoded: Array) -> float:
    """Return the peak signal-to-noise ratio of the colours. Alpha is always exact."""
    colours = np.s_[..., : colours_of(pixels.shape[2])]
    error = np.square(pixels[colours].astype(np.int32) - decoded[colours]).mean()
    return 10 * math.log10(255**2 / error) if error else math.inf


def _size(stored: Stored) -> int:
    return len(container.packed([stored]))


def _exact(pixels: Array, layers: list[Array]) -> lossless.Exact:
    known = lossless.Known(layers, pixels.shape[2])
    models: list[planes.Model] = []
    batches: list[tuple[Array, Array]] = []
    for channel, guides, hints in known.turns():
        plane = pixels[..., channel]
        model = fitting.lossless_model(plane, guides, hints)
        models.append(model)
        coded = planes.encode(plane, guides, hints, model)
        known.add(channel, plane, coded.misses)
        batches += coded.batches
    return lossless.Exact(models, coder.encoded(batches))


def _approximate(
    pixels: Array, stored: Stored, layers: list[Array], psnr: float
) -> Iterator[Stored]:
    """Code a picture at the lowest quality that reaches the PSNR, if any does."""
    colours, alpha = np.split(pixels, [colours_of(pixels.shape[2])], axis=2)
    predictors = []
    if layers:
        for at in range(colours.shape[2]):
            guides = lossy.guides_to(at, layers)
            predictors.append(fitting.fitted(colours[..., at], guides, LOSSY_BLOCK, LOSSY_CLASSES))
    guess = lossy.expected(colours.shape, layers, predictors)

    @cache
    def coded(quality: int) -> bytes:
        return lossy.as_avif(colours, guess, quality) if quality >= 0 else b""

    def suffices(quality: int) -> bool:
        return psnr_of(colours, lossy.restored(guess, coded(quality))) >= psnr

    quality = -1 if suffices(-1) else bisect_left(range(101), True, key=suffices)
    if quality <= 100:
        yield stored._replace(
            digest=digest_of(np.dstack([lossy.restored(guess, coded(quality)), alpha])),
            approximate=lossy.Approximate(predictors, coded(quality)),
        )
