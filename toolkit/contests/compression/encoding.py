"""One picture, coded with the references that were chosen for it, or alone if that is smaller."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from toolkit.contests.compression import container, fitting, graphics, lossless, lossy, planes, rans
from toolkit.contests.compression.registration import mesh_between
from toolkit.contests.compression.stills import Picture, colour_channels, digest_of
from toolkit.contests.compression.stored import Reference, StoredPicture, align_references
from toolkit.errors import ToolkitError
from toolkit.model import Array

# A mesh's step and coarseness. A lossy file is small, so its mesh must be too.
LOSSLESS_MESH, LOSSY_MESH = (16, 6), (32, 30)
LOSSY_BLOCK, LOSSY_CLASSES = 32, 3


class ChosenReference(NamedTuple):
    name: str
    pixels: Array
    homography: Array  # from the picture to this reference


def encode(
    name: str, still: Picture, chosen: list[ChosenReference], psnr: float | None
) -> tuple[StoredPicture, Array]:
    """Try each coding, with and without the references, and return the smallest. With it come the
    pixels that it decodes to, since it is decoded once as a check."""
    pixels = still.pixels
    mesh_settings = LOSSLESS_MESH if psnr is None else LOSSY_MESH
    references = [
        Reference(
            reference.name,
            digest_of(reference.pixels),
            mesh_between(pixels, reference.pixels, reference.homography, *mesh_settings),
        )
        for reference in chosen
    ]
    reference_pixels = [reference.pixels for reference in chosen]
    unreferenced = StoredPicture(
        name, pixels.shape, still.display, digest_of(pixels), [], None, None
    )
    warped_references = align_references(reference_pixels, references, pixels.shape)
    variants: list[tuple[StoredPicture, list[Array]]] = [(unreferenced, [])]
    if chosen:
        variants.append((unreferenced._replace(references=references), warped_references))
    candidates: list[StoredPicture] = []
    if psnr is not None:
        alpha = pixels[..., colour_channels(pixels.shape[2]) :]
        exact = _encode_lossless(alpha, []) if alpha.size else None
        for stored, warped in variants:
            candidates += _encode_lossy(pixels, stored._replace(exact=exact), warped, psnr)
    if not candidates or min(map(_file_size, candidates)) > pixels.size / 16 or pixels.size < 2**16:
        # At so high a rate, or for so few pixels, lossless coding may be smaller.
        candidates += [
            stored._replace(exact=_encode_lossless(pixels, warped)) for stored, warped in variants
        ]
    candidates.append(unreferenced._replace(webp=graphics.encode(pixels)))
    (best,) = container.deserialise("", container.serialise([min(candidates, key=_file_size)]))
    try:
        return best, best.decode(reference_pixels[: len(best.references)])
    except rans.CorruptDataError:
        raise ToolkitError(
            "the picture did not decode as it should, so nothing was written. Please report this."
        ) from None


def psnr_of(pixels: Array, decoded: Array) -> float:
    """Return the peak signal-to-noise ratio of the colours. Alpha is always exact."""
    colours = np.s_[..., : colour_channels(pixels.shape[2])]
    error = np.square(pixels[colours].astype(np.int32) - decoded[colours]).mean()
    return 10 * math.log10(255**2 / error) if error else math.inf


def _file_size(stored: StoredPicture) -> int:
    return len(container.serialise([stored]))


def _encode_lossless(pixels: Array, warped_references: list[Array]) -> lossless.LosslessData:
    """Fit predictors to each channel in turn, and entropy-code all their errors as one stream."""
    side_info = lossless.SideInformation(warped_references, pixels.shape[2])
    models: list[planes.Model] = []
    batches: list[tuple[Array, Array]] = []
    for channel in side_info.order:
        plane = pixels[..., channel]
        value_inputs, scale_inputs = (
            side_info.value_inputs(channel),
            side_info.scale_inputs(channel),
        )
        model = fitting.fit_lossless_model(plane, value_inputs, scale_inputs)
        models.append(model)
        plane_batches, residuals = planes.encode(plane, value_inputs, scale_inputs, model)
        side_info.add(channel, plane, residuals)
        batches += plane_batches
    return lossless.LosslessData(models, rans.encode(batches))


def _encode_lossy(
    pixels: Array, stored: StoredPicture, warped_references: list[Array], psnr: float
) -> Iterator[StoredPicture]:
    """Yield `stored` with its colours coded at the lowest AVIF quality that reaches the PSNR,
    which is found by bisection. Yield nothing if no quality does."""
    colours, alpha = np.split(pixels, [colour_channels(pixels.shape[2])], axis=2)
    predictors = [
        fitting.fit_predictors(
            colours[..., channel],
            lossy.reference_inputs(channel, warped_references),
            LOSSY_BLOCK,
            LOSSY_CLASSES,
        )
        for channel in range(colours.shape[2])
        if warped_references
    ]
    prediction = lossy.predict(colours.shape, warped_references, predictors)

    @cache
    def residual_avif(quality: int) -> bytes:
        return lossy.encode(colours, prediction, quality) if quality >= 0 else b""

    def reaches_psnr(quality: int) -> bool:
        return psnr_of(colours, lossy.decode(prediction, residual_avif(quality))) >= psnr

    # Quality -1 stands for the prediction alone, with no residual.
    quality = -1 if reaches_psnr(-1) else bisect_left(range(101), True, key=reaches_psnr)
    if quality <= 100:
        yield stored._replace(
            digest=digest_of(np.dstack([lossy.decode(prediction, residual_avif(quality)), alpha])),
            approximate=lossy.LossyData(predictors, residual_avif(quality)),
        )
