"""Fingerprint enhancement: the ridge period, the orientation field, and a quality map."""

from typing import NamedTuple

import cv2
import numpy as np

from toolkit.model import Array

PERIOD = 9  # pixels from ridge to ridge, to which prints are scaled
DIRECTIONS = 16  # how many directional filters share the half turn
# To measure its ridge period, a picture is shrunk until its shorter side has at most these pixels.
MAX_SIDE = 640
MIN_CONTRAST = 0.15  # a region with under 15% of the print's typical contrast is only noise
# How tolerant a directional filter is. Its gain falls to 1/e for ridges that are turned from its
# direction by an angle whose sine is 0.42, or whose log frequency is 0.55 away from 1/PERIOD's.
ANGULAR_BANDWIDTH, RADIAL_BANDWIDTH = 0.42, 0.55


class Ridges(NamedTuple):
    enhanced: Array  # from -1 in a valley to 1 on a ridge
    orientation: Array  # the ridges' normal as a unit complex number, with its angle doubled
    quality: Array  # from 0, where there is no print, to 1


def blurred(picture: Array, sigma: float) -> Array:
    """Apply a Gaussian blur of `sigma` pixels to a real or complex picture."""
    if np.iscomplexobj(picture):
        return blurred(picture.real, sigma) + 1j * blurred(picture.imag, sigma)
    return cv2.GaussianBlur(np.asarray(picture, np.float32), (0, 0), sigma)


def ridge_period(grey: Array) -> float:
    """Estimate the pixels from ridge to ridge, from the peak of the radial power spectrum."""
    factor = MAX_SIDE / min(grey.shape)
    if factor < 1:
        return ridge_period(scaled(grey, factor)) / factor
    window = np.outer(*map(np.hanning, grey.shape))
    power = np.abs(np.fft.rfft2((grey - grey.mean()) * window)) ** 2
    frequencies = np.hypot(np.fft.fftfreq(grey.shape[0])[:, None], np.fft.rfftfreq(grey.shape[1]))
    # Sum the power in rings, for 80 periods from 4 up to at most 60 pixels.
    periods = np.geomspace(4, max(5, min(60, min(grey.shape) / 8)), 80)
    bins = np.digitize(1 / np.maximum(frequencies, 1e-9), periods)
    spectrum = np.bincount(bins.ravel(), (power * frequencies).ravel(), len(periods) + 1)[1:-1]
    smooth = np.convolve(spectrum, np.hanning(11), "same")
    # The centroid around the peak is steadier than the peak itself, which may be split in two.
    # It weighs what exceeds a third of the peak, at periods within about 40% of the peak's.
    logs = np.log(periods[:-1])
    strong = (smooth - smooth.max() / 3).clip(0) * (np.abs(logs - logs[smooth.argmax()]) < 0.35)
    return float(np.exp(np.average(logs, weights=strong + 1e-9)))


def find_ridges(grey: Array) -> Ridges:
    """Enhance a print: normalise its contrast, and filter it along its orientation field."""
    # Keep detail of about a ridge's width, with dark ridges positive, and even out its contrast.
    band_passed = blurred(grey, PERIOD / 2.5) - blurred(grey, 0.8)
    contrast = np.sqrt(blurred(band_passed**2, 0.7 * PERIOD))
    typical_contrast = max(float(np.percentile(contrast, 85)), 1e-3)
    normalised = band_passed / (contrast + MIN_CONTRAST * typical_contrast)
    enhanced = np.zeros_like(normalised)
    for smoothing in (0.9, 0.6):  # the first round's ridges give the second surer directions
        orientation = _orientation_field(
            enhanced if enhanced.any() else normalised, smoothing * PERIOD
        )
        enhanced = _directional_filter(normalised + enhanced, orientation)
        enhanced /= np.sqrt(2 * blurred(enhanced**2, 0.7 * PERIOD)) + 0.1
    # Quality is high where the picture agrees with the filtered one, is not faint, and is not at
    # the sensor's rim.
    agreement = np.clip(3.75 * blurred(normalised * enhanced, PERIOD) - 0.75, 0, 1)
    square = np.ones((PERIOD, PERIOD), np.uint8)
    is_blank = np.pad(
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square)[1:-1, 1:-1] < 0.02 * typical_contrast,
        1,
        constant_values=True,
    )
    is_rim = cv2.dilate(is_blank.view(np.uint8), square, iterations=2)
    quality = (
        agreement * np.clip(contrast / (MIN_CONTRAST * typical_contrast) - 1, 0, 1) * (1 - is_rim)
    )
    return Ridges(np.tanh(1.5 * enhanced), orientation, quality.astype(np.float32))


def _orientation_field(enhanced: Array, sigma: float) -> Array:
    """Return the ridge orientation at each pixel, by averaging squared gradients. Squaring doubles
    the angles, so that the opposite slopes of a ridge add up and do not cancel."""
    gradients = cv2.Scharr(enhanced, -1, 1, 0) + 1j * cv2.Scharr(enhanced, -1, 0, 1)
    fine, coarse = blurred(gradients**2, sigma), blurred(gradients**2, 2 * sigma)
    orientation = fine + 0.5 * coarse
    return (orientation / (np.abs(orientation) + 1e-9)).astype(np.complex64)


def _directional_filter(enhanced: Array, orientation: Array) -> Array:
    """Apply a bank of log-Gabor-like filters at the ridge frequency. Each pixel blends the
    responses of the two filters that are nearest to its orientation."""
    padded = np.pad(enhanced, 2 * PERIOD)
    shape = [cv2.getOptimalDFTSize(side) for side in padded.shape]
    spectrum = np.fft.rfft2(padded, shape)
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    radius, angle = np.hypot(down, across), np.arctan2(down, across)
    # Each pixel's orientation as a fractional filter number: 2.5 is half filter 2, half filter 3.
    filter_index = np.angle(orientation) / (2 * np.pi) * DIRECTIONS
    result = np.zeros_like(enhanced)
    for direction in range(DIRECTIONS):
        off_axis = np.sin(angle - np.pi * direction / DIRECTIONS) * radius * PERIOD
        gain = np.exp(
            -((off_axis / ANGULAR_BANDWIDTH) ** 2)
            - (np.log(radius * PERIOD + 1e-6) / RADIAL_BANDWIDTH) ** 2
        )
        response = np.fft.irfft2(spectrum * gain.astype(np.float32), shape)
        response = response[2 * PERIOD :, 2 * PERIOD :]
        index_distance = np.abs(
            (filter_index - direction + DIRECTIONS / 2) % DIRECTIONS - DIRECTIONS / 2
        )
        result += (
            np.maximum(0, 1 - index_distance) * response[: enhanced.shape[0], : enhanced.shape[1]]
        )
    return result


def scaled(grey: Array, factor: float) -> Array:
    interpolation = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(
        grey,
        [max(1, round(side * factor)) for side in grey.shape[::-1]],
        interpolation=interpolation,
    )
