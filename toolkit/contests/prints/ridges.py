"""From a grey picture to clean ridges, their directions, and where they can be trusted."""

from typing import NamedTuple

import cv2
import numpy as np

from toolkit.model import Array

PERIOD = 9  # pixels from ridge to ridge, to which prints are scaled
DIRECTIONS = 16
LARGEST_SIDE = 640  # a finger has too few ridges across to need more pixels for their spacing
FAINTEST = 0.15  # contrast, as a part of the print's usual, below which there is only noise
# How far from a pixel's own direction, and from the usual spacing, a wave may be and still pass.
SIDEWAYS, OFF_SPACING = 0.42, 0.55


class Ridges(NamedTuple):
    waves: Array  # from -1 in a valley to 1 on a ridge
    flow: Array  # the direction across the ridges as a complex number, with its angle doubled
    trust: Array  # from 0, where there is no print, to 1


def blurred(picture: Array, sigma: float) -> Array:
    if np.iscomplexobj(picture):
        return blurred(picture.real, sigma) + 1j * blurred(picture.imag, sigma)
    return cv2.GaussianBlur(np.asarray(picture, np.float32), (0, 0), sigma)


def ridge_period(grey: Array) -> float:
    """Return the wavelength, in pixels, around which most of the picture's slope lies."""
    factor = LARGEST_SIDE / min(grey.shape)
    if factor < 1:
        return ridge_period(scaled(grey, factor)) / factor
    window = np.outer(*map(np.hanning, grey.shape))
    power = np.abs(np.fft.rfft2((grey - grey.mean()) * window)) ** 2
    frequencies = np.hypot(np.fft.fftfreq(grey.shape[0])[:, None], np.fft.rfftfreq(grey.shape[1]))
    periods = np.geomspace(4, max(5, min(60, min(grey.shape) / 8)), 80)
    bins = np.digitize(1 / np.maximum(frequencies, 1e-9), periods)
    spectrum = np.bincount(bins.ravel(), (power * frequencies).ravel(), len(periods) + 1)[1:-1]
    smooth = np.convolve(spectrum, np.hanning(11), "same")
    # The middle of what is strong near the peak is steadier than the peak, which may be a double.
    logs = np.log(periods[:-1])
    strong = (smooth - smooth.max() / 3).clip(0) * (np.abs(logs - logs[smooth.argmax()]) < 0.35)
    return float(np.exp(np.average(logs, weights=strong + 1e-9)))


def find_ridges(grey: Array) -> Ridges:
    band = blurred(grey, PERIOD / 2.5) - blurred(grey, 0.8)
    contrast = np.sqrt(blurred(band**2, 0.7 * PERIOD))
    usual = max(float(np.percentile(contrast, 85)), 1e-3)
    even = band / (contrast + FAINTEST * usual)
    waves = np.zeros_like(even)
    for smoothing in (0.9, 0.6):  # the first round's ridges give the second surer directions
        flow = _flow(waves if waves.any() else even, smoothing * PERIOD)
        waves = _filtered(even + waves, flow)
        waves /= np.sqrt(2 * blurred(waves**2, 0.7 * PERIOD)) + 0.1
    # Trust lies where the picture agrees with the waves, is not faint, and is not the sensor's rim.
    agreement = np.clip(3.75 * blurred(even * waves, PERIOD) - 0.75, 0, 1)
    square = np.ones((PERIOD, PERIOD), np.uint8)
    is_blank = np.pad(
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square)[1:-1, 1:-1] < 0.02 * usual,
        1,
        constant_values=True,
    )
    is_rim = cv2.dilate(is_blank.view(np.uint8), square, iterations=2)
    trust = agreement * np.clip(contrast / (FAINTEST * usual) - 1, 0, 1) * (1 - is_rim)
    return Ridges(np.tanh(1.5 * waves), flow, trust.astype(np.float32))


def _flow(waves: Array, sigma: float) -> Array:
    """Return the direction of the ridges. Doubled angles let the opposite slopes of a ridge add
    up."""
    slopes = cv2.Scharr(waves, -1, 1, 0) + 1j * cv2.Scharr(waves, -1, 0, 1)
    near, far = blurred(slopes**2, sigma), blurred(slopes**2, 2 * sigma)
    flow: Array = near + 0.5 * far
    return (flow / (np.abs(flow) + 1e-9)).astype(np.complex64)


def _filtered(waves: Array, flow: Array) -> Array:
    """Keep at each pixel only the waves that run its way, at about the usual spacing."""
    padded = np.pad(waves, 2 * PERIOD)
    shape = [cv2.getOptimalDFTSize(side) for side in padded.shape]
    spectrum = np.fft.rfft2(padded, shape)
    down, across = np.fft.fftfreq(shape[0])[:, None], np.fft.rfftfreq(shape[1])
    radius, angle = np.hypot(down, across), np.arctan2(down, across)
    turn = np.angle(flow) / (2 * np.pi) * DIRECTIONS
    result = np.zeros_like(waves)
    for direction in range(DIRECTIONS):
        off = np.sin(angle - np.pi * direction / DIRECTIONS) * radius * PERIOD
        gain = np.exp(
            -((off / SIDEWAYS) ** 2) - (np.log(radius * PERIOD + 1e-6) / OFF_SPACING) ** 2
        )
        passed = np.fft.irfft2(spectrum * gain.astype(np.float32), shape)
        passed = passed[2 * PERIOD :, 2 * PERIOD :]
        gap = np.abs((turn - direction + DIRECTIONS / 2) % DIRECTIONS - DIRECTIONS / 2)
        result += np.maximum(0, 1 - gap) * passed[: waves.shape[0], : waves.shape[1]]
    return result


def scaled(grey: Array, factor: float) -> Array:
    way = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return cv2.resize(
        grey, [max(1, round(side * factor)) for side in grey.shape[::-1]], interpolation=way
    )
