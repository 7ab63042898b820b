"""What a tour is asked to do, and the replay that every route must pass."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np

from toolkit.model import Array

ROUNDING = 1e-9  # the relative error that a sum of doubles may carry
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Trip:
    """Place 0 is the start, which has no fuel."""

    name: str
    points: list[tuple[float, float]]
    fuel: list[bool]
    speed: float
    hours: float
    tank: float
    distance_per_litre: float

    @property
    def range(self) -> float:
        return self.tank * self.distance_per_litre * (1 + ROUNDING / 2)

    @property
    def budget(self) -> float:
        """The distance that the time allows."""
        return self.speed * self.hours * (1 + ROUNDING / 2)

    @cached_property
    def plane(self) -> Array:
        """The places as complex numbers, so that `abs` of a difference is a distance."""
        return np.array([complex(*point) for point in self.points])

    def nearest(self, places: Array, among: Array, count: int) -> Array:
        """For each of `places`, the `count` nearest of `among`, nearest first."""
        count, found = min(count, len(among)), []
        for first in range(0, len(places), 256):
            gaps = self.plane[places[first : first + 256], None] - self.plane[among]
            squares = gaps.real**2 + gaps.imag**2
            near = np.argpartition(squares, count - 1)[:, :count]
            found.append(
                np.take_along_axis(near, np.take_along_axis(squares, near, 1).argsort(), 1)
            )
        return among[np.concatenate(found)]

    @cached_property
    def neighbours(self) -> Array:
        everywhere = np.arange(len(self.points))
        return self.nearest(everywhere, everywhere, NEIGHBOURS + 1)

    @cached_property
    def station_groups(self) -> list[Array]:
        """Each set of fuel stops that the car can reach and hop among. It cannot change sets."""
        left, groups = np.flatnonzero(self.fuel), []
        while (first := abs(self.plane[left] - self.plane[0]) <= self.range).any():
            group, left = [left[first.argmax()]], np.delete(left, first.argmax())
            for station in group:
                near = abs(self.plane[left] - self.plane[station]) <= self.range
                group += left[near].tolist()
                left = left[~near]
            groups.append(np.array(group))
        return groups

    def reachable(self, stations: Array) -> Array:
        """The places that some route could visit, with fuel only at these stations."""
        places = np.arange(1, len(self.points))
        bases = self.nearest(places, np.append(stations, 0), 1)[:, 0]
        fuelled = 2 * abs(self.plane[places] - self.plane[bases]) <= self.range
        in_time = 2 * abs(self.plane[places] - self.plane[0]) <= self.budget
        return np.flatnonzero(fuelled & in_time) + 1

    @cached_property
    def upper_bound(self) -> int:
        """No route visits more. On a round trip each place has two neighbours, so it costs at
        least half the way to its two nearest; the cheapest such costs must fit the time."""
        places = self.reachable(np.concatenate([np.empty(0, int), *self.station_groups]))
        if len(places) < 2:
            return len(places)
        near = self.nearest(places, np.append(places, 0), 3)  # the first is the place itself
        costs = abs(self.plane[near] - self.plane[places, None]).sum(axis=1) / 2
        return max(1, int(np.searchsorted(np.cumsum(np.sort(costs)), self.budget, "right")))


class Leg(NamedTuple):
    step: int
    place: int
    x: float
    y: float
    fuel: bool
    distance: float  # so far
    hours: float
    litres_on_arrival: float


class Route:
    """`stops` begins and ends with 0. Making a route replays it for fuel and time."""

    def __init__(self, trip: Trip, stops: list[int]) -> None:
        self.trip, self.stops = trip, stops
        self.legs = [Leg(0, 0, *trip.points[0], False, 0.0, 0.0, trip.tank)]
        self.distance, litres = 0.0, trip.tank
        for step, (here, there) in enumerate(pairwise(stops), 1):
            length = dist(trip.points[here], trip.points[there])
            self.distance += length
            litres = (trip.tank if trip.fuel[here] else litres) - length / trip.distance_per_litre
            hours = self.distance / trip.speed
            if litres < -ROUNDING * trip.tank or hours > trip.hours * (1 + ROUNDING):
                raise RuntimeError(f"the route runs out of fuel or time at its step {step}")
            (x, y), fuel = trip.points[there], trip.fuel[there]
            self.legs.append(Leg(step, there, x, y, fuel, self.distance, hours, max(litres, 0.0)))
        if stops[0] or stops[-1]:
            raise RuntimeError("the route does not begin and end at the start")
        self.visited = len(set(stops)) - 1
        self.upper_bound = trip.upper_bound
