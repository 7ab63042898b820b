"""Scores two prints: pairs up their minutiae, warps one print onto the other by those pairs, and
correlates the ridges."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import igraph
import numpy as np

from toolkit.contests.prints.minutiae import Minutiae, find_minutiae
from toolkit.contests.prints.ridges import PERIOD, blurred, find_ridges
from toolkit.model import Array

# Minutiae are the points where a ridge ends or forks. A *pair* is one minutia from each print.
CANDIDATE_PAIRS = 100  # only this many of the most alike pairs are considered
MIN_MINUTIAE = 3  # with fewer matched pairs, the score is 0
CLIQUES_COMPARED = 20  # how many equally large sets of compatible pairs are compared, at most
# How far skin may distort between two minutiae: in their distance and in their relative position,
# both as fractions of that distance, and in their relative direction, in radians.
DISTANCE_TOLERANCE, POSITION_TOLERANCE, ANGLE_TOLERANCE = 0.09, 0.3, 0.45
# The warp bends around each matched pair by a Gaussian radial basis function (RBF). Sigma is its
# reach in pixels at half size. More regularisation gives a smoother warp that fits less exactly.
RBF_SIGMA, RBF_REGULARISATION = 30, 0.08
# Then the "demons" method of image registration nudges each pixel to where the ridges agree better.
DEMONS_ITERATIONS = 4
DEMONS_STEP = 5  # the factor by which each nudge is multiplied
DEMONS_WINDOW = (21, 21)  # the pixels over which the nudges are averaged
# A score is multiplied by n / (n + 2) for n matched pairs, and by a / (a + 500) for a pixels of
# overlap. So each of these amounts halves it, and a small chance likeness scores low.
HALF_EVIDENCE_PAIRS, HALF_EVIDENCE_AREA = 2, 500
GRID_STEP = 8  # pixels between the points at which the warp is computed; the rest is interpolated
DOWNSAMPLING = 2  # ridges are compared at half their size


@dataclass(frozen=True, eq=False)
class Print:
    """The features of a fingerprint that matching uses."""

    minutiae: Minutiae
    ridge_map: Array  # two channels, at half size: the enhanced image and its quality map

    @classmethod
    def of(cls, grey: Array) -> "Print":
        ridges = find_ridges(grey)
        ridge_map = np.dstack([ridges.enhanced, ridges.quality])
        return cls(
            find_minutiae(ridges),
            np.ascontiguousarray(blurred(ridge_map, 0.8)[::DOWNSAMPLING, ::DOWNSAMPLING]),
        )


class Match(NamedTuple):
    """The result of comparing two prints. Minutia `probe_indices[i]` of the probe corresponds to
    minutia `known_indices[i]` of the known print."""

    score: float
    probe: Print  # at the scale at which it was compared
    probe_indices: Array
    known_indices: Array


def match(probe: Print, known: Print) -> Match:
    """Compare two prints. The score runs from 0 to about 1."""
    probe_indices, known_indices = _largest_clique(probe.minutiae, known.minutiae)
    if len(probe_indices) < MIN_MINUTIAE:
        return Match(0, probe, probe_indices, known_indices)
    probe_points, known_points = (
        probe.minutiae.points[probe_indices] / DOWNSAMPLING,
        known.minutiae.points[known_indices] / DOWNSAMPLING,
    )
    correlation, area = _ridge_correlation(
        probe.ridge_map,
        known.ridge_map,
        *_elastic_warp(probe.ridge_map.shape, probe_points, known_points),
    )
    evidence = (
        len(probe_indices)
        / (len(probe_indices) + HALF_EVIDENCE_PAIRS)
        * area
        / (area + HALF_EVIDENCE_AREA)
    )
    return Match(max(0, correlation * evidence), probe, probe_indices, known_indices)


def _largest_clique(probe: Minutiae, known: Minutiae) -> tuple[Array, Array]:
    """Return the indices, in each print, of the largest set of mutually compatible minutia pairs.

    That is a maximum clique of the association graph. Its vertices are the pairs with the most
    similar descriptors, and an edge joins two pairs whose distances and angles agree in both
    prints.
    """
    # Entry [i, j] of these matrices compares the probe's minutia i with the known print's j.
    overlap = np.abs(probe.descriptors) @ np.abs(known.descriptors).T
    mismatch = overlap - (probe.descriptors @ known.descriptors.conj().T).real
    similarity = -(mismatch + 2) / (overlap + 2)
    candidates = np.argsort(-similarity, axis=None, kind="stable")[:CANDIDATE_PAIRS]
    probe_indices, known_indices = np.unravel_index(candidates, similarity.shape)
    # From here, entry [i, j] compares candidate pairs i and j. Points are complex: x + iy.
    probe_offsets = probe.points[probe_indices] - probe.points[probe_indices, None]
    known_offsets = known.points[known_indices] - known.points[known_indices, None]
    rotations = known.directions[known_indices] / probe.directions[probe_indices]
    distances = np.abs(probe_offsets)
    compatible = (
        np.abs(distances - np.abs(known_offsets)) < 0.55 * PERIOD + DISTANCE_TOLERANCE * distances
    )
    compatible &= (
        np.abs(probe_offsets * rotations[:, None] - known_offsets)
        < 0.6 * PERIOD + POSITION_TOLERANCE * distances
    )
    compatible &= (rotations[:, None] * rotations.conj()).real > np.cos(ANGLE_TOLERANCE)
    compatible &= (
        compatible.T
        & (probe_indices[:, None] != probe_indices)
        & (known_indices[:, None] != known_indices)
    )
    # Two pairs are now compatible if they agree in distance, position and rotation, seen from
    # either one, and share no minutia.
    graph = igraph.Graph(len(candidates), np.argwhere(np.triu(compatible)).tolist())
    size = graph.clique_number()
    cliques = (
        graph.maximal_cliques(min=size, max_results=CLIQUES_COMPARED)
        if size >= MIN_MINUTIAE
        else [()]
    )
    clique = max(
        map(list, cliques), key=lambda vertices: similarity.flat[candidates[vertices]].sum()
    )
    return probe_indices[clique], known_indices[clique]


def _elastic_warp(shape: tuple[int, ...], sources: Array, targets: Array) -> tuple[Array, complex]:
    """Return the x and y in the known print of each pixel of the probe, and the rotation.

    The warp takes `sources` near to `targets`. It is the best rigid transform, plus Gaussian radial
    basis functions that are fitted to its residuals. A point is the complex number x + iy, so to
    multiply by `rotation` is to turn.
    """
    # The least-squares angle between two centred sets of points is that of their inner product.
    rotation = np.exp(1j * np.angle(np.vdot(sources - sources.mean(), targets - targets.mean())))

    def rigid_transform(points: Array) -> Array:
        return (points - sources.mean()) * rotation + targets.mean()

    def kernel(points: Array) -> Array:
        """Return the Gaussian weight of each of `sources` at each point, along a new last axis."""
        return np.exp(-((np.abs(points[..., None] - sources) / RBF_SIGMA) ** 2) / 2)

    coefficients = np.linalg.solve(
        kernel(sources) + RBF_REGULARISATION * np.eye(len(sources)),
        targets - rigid_transform(sources),
    )
    # The warp is smooth, so it is computed on a coarse grid and scaled up. The grid has a margin
    # of one step, which keeps the edges true and is cropped afterwards.
    rows, columns = (
        np.arange(-GRID_STEP, side + 2 * GRID_STEP, GRID_STEP) + (GRID_STEP - 1) / 2
        for side in shape[:2]
    )
    grid = columns + 1j * rows[:, None]
    mapping = cv2.resize(
        _complex_to_xy(rigid_transform(grid) + kernel(grid) @ coefficients),
        None,
        fx=GRID_STEP,
        fy=GRID_STEP,
    )
    cropped = mapping[GRID_STEP : GRID_STEP + shape[0], GRID_STEP : GRID_STEP + shape[1]]
    return cropped.copy(), rotation


def _ridge_correlation(
    probe: Array, known: Array, mapping: Array, rotation: complex
) -> tuple[float, float]:
    """Return the quality-weighted correlation of two prints' ridges, and their area of overlap.

    First `mapping` is refined in place by smoothed gradient steps, as in demons registration.
    """
    enhanced, quality = cv2.split(probe)
    down, across = np.gradient(enhanced)
    gradient = _complex_to_xy((across + 1j * down) * rotation)
    for iterations_left in range(DEMONS_ITERATIONS, -1, -1):
        known_image, known_quality = cv2.split(cv2.remap(known, mapping, None, cv2.INTER_LINEAR))
        weights = quality * known_quality
        if iterations_left:
            force = gradient * ((enhanced - known_image) * weights)[..., None]
            mapping += DEMONS_STEP * cv2.blur(cv2.blur(force, DEMONS_WINDOW), DEMONS_WINDOW)
    power = (weights * enhanced**2).sum() * (weights * known_image**2).sum()
    return float((weights * enhanced * known_image).sum() / np.sqrt(power + 1)), float(
        weights.sum()
    )


def _complex_to_xy(numbers: Array) -> Array:
    """Turn each x + iy into [x, y] along a new last axis, as OpenCV takes points."""
    return numbers.astype(np.complex64).view(np.float32).reshape(*numbers.shape, 2)
