"""Distances between places: straight lines on a plane, or great circles on the earth."""

from collections.abc import Sequence
from math import asin, dist

import numpy as np

from toolkit.model import Array

EARTH_RADIUS = 6371.0088  # its mean, in kilometres


class Plane:
    """Places are numbered as their points are."""

    axes = ("x", "y")

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.points = points
        self._complex = np.array([complex(*point) for point in points])

    def gap(self, one: int, other: int) -> float:
        return dist(self.points[one], self.points[other])

    def gaps(self, some: Array | int, others: Array | int) -> Array:
        """Do what `gap` does, for arrays of places that numpy can broadcast together."""
        gaps: Array = abs(self._complex[some] - self._complex[others])
        return gaps

    def on_a_map(self) -> Array:
        """Return each place as east and north."""
        return np.array(self.points)


class Earth(Plane):
    """A point is a latitude and a longitude, in degrees. Distances are kilometres."""

    axes = ("latitude", "longitude")

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.points = points
        north, east = np.radians(points).T
        ring = np.cos(north)
        self._vectors = np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], axis=1)
        self._listed = self._vectors.tolist()

    def gap(self, one: int, other: int) -> float:
        return 2 * EARTH_RADIUS * asin(min(1, dist(self._listed[one], self._listed[other]) / 2))

    def gaps(self, some: Array | int, others: Array | int) -> Array:
        chords = np.linalg.norm(self._vectors[some] - self._vectors[others], axis=-1)
        gaps: Array = 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1))
        return gaps

    def on_a_map(self) -> Array:
        north, east = np.array(self.points).T
        east = (east - east[0] + 180) % 360 - 180  # so that the date line does not cut the map
        return np.stack([east * np.cos(np.radians(north.mean())), north], axis=1)
