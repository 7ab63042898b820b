"""How alike two prints are: a largest clique of pairings, and how well it lays one on the other."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import igraph
import numpy as np

from toolkit.contests.prints.minutiae import Minutiae, find_minutiae
from toolkit.contests.prints.ridges import PERIOD, blurred, find_ridges
from toolkit.model import Array

PAIRINGS = 100
FEWEST = 3
CLIQUES_COMPARED = 20
# How skin may stretch and twist between two minutiae: a part of their distance, and radians.
STRETCH, SWING, TWIST = 0.09, 0.3, 0.45
BEND_REACH, STIFFNESS = 30, 0.08  # of the bending by the clique, in pixels at half size
NUDGES = 4
NUDGE = 5
NUDGE_REACH = (21, 21)
# With this many pairings, or pixels in common, the evidence counts half.
HALF_PAIRINGS, HALF_AREA = 2, 500
COARSE = 8
HALF = 2  # ridges are compared at half their size


@dataclass(frozen=True, eq=False)
class Print:
    minutiae: Minutiae
    layers: Array  # at half size: the waves, and the trust in them

    @classmethod
    def of(cls, grey: Array) -> "Print":
        ridges = find_ridges(grey)
        layers = np.dstack([ridges.waves, ridges.trust])
        return cls(
            find_minutiae(ridges), np.ascontiguousarray(blurred(layers, 0.8)[::HALF, ::HALF])
        )


class Match(NamedTuple):
    """`ones` and `others` are the numbers of the minutiae that belong together."""

    score: float
    ones: Array
    others: Array


def match(one: Print, other: Print) -> Match:
    """Compare two prints. The score runs from 0 to about 1."""
    ones, others = _largest_clique(one.minutiae, other.minutiae)
    if len(ones) < FEWEST:
        return Match(0, ones, others)
    here, there = one.minutiae.points[ones] / HALF, other.minutiae.points[others] / HALF
    agreement, area = _agreement(one.layers, other.layers, *_bending(one.layers.shape, here, there))
    evidence = len(ones) / (len(ones) + HALF_PAIRINGS) * area / (area + HALF_AREA)
    return Match(max(0, agreement * evidence), ones, others)


def _largest_clique(one: Minutiae, other: Minutiae) -> tuple[Array, Array]:
    """Return the largest set of pairings that agree. Vertices are the likeliest pairings. Two are
    joined where distances and angles agree."""
    shared = np.abs(one.surroundings) @ np.abs(other.surroundings).T
    misfit = shared - (one.surroundings @ other.surroundings.conj().T).real
    likeness = -(misfit + 2) / (shared + 2)
    best = np.argsort(-likeness, axis=None, kind="stable")[:PAIRINGS]
    ones, others = np.unravel_index(best, likeness.shape)
    here = one.points[ones] - one.points[ones, None]
    there = other.points[others] - other.points[others, None]
    turns = other.directions[others] / one.directions[ones]
    spans = np.abs(here)
    agree = np.abs(spans - np.abs(there)) < 0.55 * PERIOD + STRETCH * spans
    agree &= np.abs(here * turns[:, None] - there) < 0.6 * PERIOD + SWING * spans
    agree &= (turns[:, None] * turns.conj()).real > np.cos(TWIST)
    agree &= agree.T & (ones[:, None] != ones) & (others[:, None] != others)
    graph = igraph.Graph(len(best), np.argwhere(np.triu(agree)).tolist())
    size = graph.clique_number()
    cliques = (
        graph.maximal_cliques(min=size, max_results=CLIQUES_COMPARED) if size >= FEWEST else [()]
    )
    clique = max(map(list, cliques), key=lambda each: likeness.flat[best[each]].sum())
    return ones[clique], others[clique]


def _bending(shape: tuple[int, ...], here: Array, there: Array) -> tuple[Array, complex]:
    """Return where each pixel of one print lies in the other, and by how much the whole is
    turned."""
    turn = np.exp(1j * np.angle(np.vdot(here - here.mean(), there - there.mean())))

    def turned(points: Array) -> Array:
        return (points - here.mean()) * turn + there.mean()

    def nearness(points: Array) -> Array:
        return np.exp(-((np.abs(points[..., None] - here) / BEND_REACH) ** 2) / 2)

    pulls = np.linalg.solve(nearness(here) + STIFFNESS * np.eye(len(here)), there - turned(here))
    rows, columns = (
        np.arange(-COARSE, side + 2 * COARSE, COARSE) + (COARSE - 1) / 2 for side in shape[:2]
    )
    grid = columns + 1j * rows[:, None]
    mapping = cv2.resize(
        _as_pairs(turned(grid) + nearness(grid) @ pulls), None, fx=COARSE, fy=COARSE
    )
    return mapping[COARSE : COARSE + shape[0], COARSE : COARSE + shape[1]].copy(), turn


def _agreement(one: Array, other: Array, mapping: Array, turn: complex) -> tuple[float, float]:
    """Return the correlation of the ridges, once they are nudged into line, and the area in
    common."""
    waves, trust = cv2.split(one)
    down, across = np.gradient(waves)
    slopes = _as_pairs((across + 1j * down) * turn)
    for nudges_left in range(NUDGES, -1, -1):
        theirs, their_trust = cv2.split(cv2.remap(other, mapping, None, cv2.INTER_LINEAR))
        weights = trust * their_trust
        if nudges_left:
            push = slopes * ((waves - theirs) * weights)[..., None]
            mapping += NUDGE * cv2.blur(cv2.blur(push, NUDGE_REACH), NUDGE_REACH)
    power = (weights * waves**2).sum() * (weights * theirs**2).sum()
    return float((weights * waves * theirs).sum() / np.sqrt(power + 1)), float(weights.sum())


def _as_pairs(numbers: Array) -> Array:
    return numbers.astype(np.complex64).view(np.float32).reshape(*numbers.shape, 2)
