"""What a tour is asked to do, and the replay that every route must pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.contests.tour.surfaces import Plane
from toolkit.model import Array

ROUNDING = 1e-9  # the relative error that a sum of doubles may carry
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Trip:
    """Place 0 is the start, which has no fuel. `tank` is None where fuel is no limit."""

    name: str
    surface: Plane
    fuel: list[bool]
    names: list[str]  # none where the places have none
    speed: float
    hours: float
    tank: float | None
    distance_per_litre: float

    @property
    def points(self) -> Sequence[tuple[float, float]]:
        return self.surface.points

    @property
    def range(self) -> float:
        litres = inf if self.tank is None else self.tank
        return litres * self.distance_per_litre * (1 + ROUNDING / 2)

    @property
    def budget(self) -> float:
        """The distance that the time allows."""
        return self.speed * self.hours * (1 + ROUNDING / 2)

    def nearest(self, places: Array, among: Array, count: int) -> Array:
        """Return, for each of `places`, the `count` nearest of `among`, nearest first."""
        count = min(count, len(among))
        found: list[Array] = []
        for first in range(0, len(places), 256):
            gaps = self.surface.gaps(places[first : first + 256, None], among)
            near = np.argpartition(gaps, count - 1)[:, :count]
            found.append(np.take_along_axis(near, np.take_along_axis(gaps, near, 1).argsort(), 1))
        nearest: Array = among[np.concatenate(found)]
        return nearest

    @cached_property
    def neighbours(self) -> Array:
        everywhere = np.arange(len(self.points))
        return self.nearest(everywhere, everywhere, NEIGHBOURS + 1)

    @cached_property
    def station_groups(self) -> list[Array]:
        """Each set of fuel stops that the car can reach and hop among. It cannot change sets."""
        left = np.flatnonzero(self.fuel)
        groups: list[Array] = []
        while True:
            from_start = np.flatnonzero(self.surface.gaps(left, 0) <= self.range)
            if not len(from_start):
                return groups
            group = [left[from_start[0]]]
            left = np.delete(left, from_start[0])
            for station in group:
                near = self.surface.gaps(left, station) <= self.range
                group += left[near].tolist()
                left = left[~near]
            groups.append(np.array(group))

    def reachable(self, stations: Array) -> Array:
        """Return the places that some route could visit, with fuel only at these stations."""
        places = np.arange(1, len(self.points))
        bases = self.nearest(places, np.append(stations, 0), 1)[:, 0]
        fuelled = 2 * self.surface.gaps(places, bases) <= self.range
        in_time = 2 * self.surface.gaps(places, 0) <= self.budget
        return np.flatnonzero(fuelled & in_time) + 1

    @cached_property
    def upper_bound(self) -> int:
        """No route visits more. On a round trip each place has two neighbours, so it costs at
        least half the way to its two nearest; the cheapest such costs must fit the time."""
        places = self.reachable(np.concatenate([np.empty(0, int), *self.station_groups]))
        if len(places) < 2:
            return len(places)
        near = self.nearest(places, np.append(places, 0), 3)  # the first is the place itself
        costs = self.surface.gaps(near, places[:, None]).sum(axis=1) / 2
        return max(1, int(np.searchsorted(np.cumsum(np.sort(costs)), self.budget, "right")))


class Leg(NamedTuple):
    step: int
    place: int
    x: float  # or latitude
    y: float  # or longitude
    fuel: bool
    distance: float  # so far
    hours: float
    litres_on_arrival: float | None
    name: str | None


class Route:
    """A tour's route, which was replayed for fuel and time when it was made.

    Attributes
    ----------
    stops : list of int
        The places in order, which begin and end with 0, the home.
    visited : int
        How many different places it visits.
    distance : float

    Examples
    --------
    >>> route = toolkit.plan_tour("examples/tour.toml", seconds=0.5)
    >>> route.stops[0], route.stops[-1]
    (0, 0)
    """

    def __init__(self, trip: Trip, stops: list[int]) -> None:
        self.trip = trip
        self.stops = stops
        names = trip.names or [""] * len(trip.points)
        self.legs = [Leg(0, 0, *trip.points[0], False, 0.0, 0.0, trip.tank, names[0] or None)]
        self.distance = since_fuel = 0.0
        for step, (here, there) in enumerate(pairwise(stops), 1):
            length = trip.surface.gap(here, there)
            self.distance += length
            since_fuel = length + (0 if trip.fuel[here] else since_fuel)
            hours = self.distance / trip.speed
            if since_fuel > trip.range * (1 + ROUNDING / 2) or hours > trip.hours * (1 + ROUNDING):
                raise RuntimeError(f"the route runs out of fuel or time at its step {step}")
            used = since_fuel / trip.distance_per_litre
            litres = None if trip.tank is None else max(trip.tank - used, 0.0)
            x, y = trip.points[there]
            fuel = trip.fuel[there]
            name = names[there] or None
            self.legs.append(Leg(step, there, x, y, fuel, self.distance, hours, litres, name))
        if stops[0] or stops[-1]:
            raise RuntimeError("the route does not begin and end at the start")
        self.visited = len(set(stops)) - 1
        self.upper_bound = trip.upper_bound
