"""Distances between places: straight lines on a plane, or great circles on the earth."""

from collections.abc import Sequence
from math import asin, dist

import numpy as np

from toolkit.model import Array

EARTH_RADIUS = 6371.0088  # its mean, in kilometres


class Plane:
    """Euclidean distances between places. A place is an index into `points`."""

    axes = ("x", "y")

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.points = points
        self._complex = np.array([complex(*point) for point in points])

    def distance(self, one: int, other: int) -> float:
        return dist(self.points[one], self.points[other])

    def distances(self, some: Array | int, others: Array | int) -> Array:
        """Return the distances between two arrays of places that numpy can broadcast together."""
        distances: Array = abs(self._complex[some] - self._complex[others])
        return distances

    def map_coordinates(self) -> Array:
        """Return each place as east and north."""
        return np.array(self.points)


class Earth(Plane):
    """Great-circle distances in kilometres. A point is a latitude and a longitude, in degrees."""

    axes = ("latitude", "longitude")

    def __init__(self, points: Sequence[tuple[float, float]]) -> None:
        self.points = points
        north, east = np.radians(points).T
        parallel_radius = np.cos(north)
        self._vectors = np.stack(
            [parallel_radius * np.cos(east), parallel_radius * np.sin(east), np.sin(north)], axis=1
        )
        self._vector_list = self._vectors.tolist()

    def distance(self, one: int, other: int) -> float:
        """Return the arc over the straight chord between the two places' unit vectors."""
        return (
            2
            * EARTH_RADIUS
            * asin(min(1, dist(self._vector_list[one], self._vector_list[other]) / 2))
        )

    def distances(self, some: Array | int, others: Array | int) -> Array:
        chords = np.linalg.norm(self._vectors[some] - self._vectors[others], axis=-1)
        distances: Array = 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1))
        return distances

    def map_coordinates(self) -> Array:
        """Return each place as east and north, in degrees of latitude. Longitudes count from the
        first place, and shrink as they do at the mean latitude."""
        north, east = np.array(self.points).T
        east = (east - east[0] + 180) % 360 - 180  # so that the date line does not cut the map
        return np.stack([east * np.cos(np.radians(north.mean())), north], axis=1)
