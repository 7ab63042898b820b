"""A tour's problem instance, and a route that is checked against its fuel and time limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit.contests.tour.surfaces import Plane
from toolkit.model import Array

TOLERANCE = 1e-9  # the relative error that a sum of doubles may carry
NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class Trip:
    """An orienteering problem with refuelling: the places, the car and the time limit.

    Place 0 is the start, which has no fuel. `tank` is None where fuel is no limit.
    """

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
        """The distance that a full tank allows."""
        litres = inf if self.tank is None else self.tank
        return litres * self.distance_per_litre * (1 + TOLERANCE / 2)

    @property
    def distance_budget(self) -> float:
        """The distance that the time allows."""
        return self.speed * self.hours * (1 + TOLERANCE / 2)

    def nearest(self, places: Array, among: Array, count: int) -> Array:
        """Return, for each of `places`, the `count` nearest of `among`, nearest first."""
        count = min(count, len(among))
        batches: list[Array] = []
        for offset in range(0, len(places), 256):  # in batches, to bound the memory
            distances = self.surface.distances(places[offset : offset + 256, None], among)
            unsorted = np.argpartition(distances, count - 1)[:, :count]
            batches.append(
                np.take_along_axis(
                    unsorted, np.take_along_axis(distances, unsorted, 1).argsort(), 1
                )
            )
        return among.take(np.concatenate(batches))

    @cached_property
    def neighbours(self) -> Array:
        """A row for each place, with the places nearest to it, itself included, nearest first."""
        everywhere = np.arange(len(self.points))
        return self.nearest(everywhere, everywhere, NEIGHBOURS + 1)

    @cached_property
    def station_groups(self) -> list[Array]:
        """The connected components of the fuel stations, two being joined if they are within a tank
        of each other. Only those in range of the start are listed, and a route can use only one."""
        unassigned = np.flatnonzero(self.fuel)
        groups: list[Array] = []
        while True:
            from_start = np.flatnonzero(self.surface.distances(unassigned, 0) <= self.range)
            if not len(from_start):
                return groups
            group = [unassigned[from_start[0]]]
            unassigned = np.delete(unassigned, from_start[0])
            for station in group:
                in_range = self.surface.distances(unassigned, station) <= self.range
                group += unassigned[in_range].tolist()
                unassigned = unassigned[~in_range]
            groups.append(np.array(group))

    def reachable(self, stations: Array) -> Array:
        """Return the places that some route could visit, with fuel only at these stations."""
        places = np.arange(1, len(self.points))
        nearest_fuel = self.nearest(places, np.append(stations, [0]), 1)[:, 0]
        in_range = 2 * self.surface.distances(places, nearest_fuel) <= self.range
        in_time = 2 * self.surface.distances(places, 0) <= self.distance_budget
        return np.flatnonzero(in_range & in_time) + 1

    @cached_property
    def upper_bound(self) -> int:
        """A bound on the places that any route visits.

        A place has two neighbours in a tour, so it costs at least half the distance to its two
        nearest places. The bound is how many of the smallest such costs fit the distance budget.
        """
        places = self.reachable(np.concatenate([np.empty(0, int), *self.station_groups]))
        if len(places) < 2:
            return len(places)
        near = self.nearest(places, np.append(places, [0]), 3)  # the first is the place itself
        costs = self.surface.distances(near, places[:, None]).sum(axis=1) / 2
        return max(
            1, int(np.searchsorted(np.cumsum(np.sort(costs)), self.distance_budget, "right"))
        )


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
        """Drive the stops in order, and record a leg for each. Running out of fuel or time is a
        bug in the planner, and so a RuntimeError."""
        self.trip = trip
        self.stops = stops
        names = trip.names or [""] * len(trip.points)
        self.legs = [Leg(0, 0, *trip.points[0], False, 0.0, 0.0, trip.tank, names[0] or None)]
        self.distance = since_fuel = 0.0
        for step, (previous, place) in enumerate(pairwise(stops), 1):
            length = trip.surface.distance(previous, place)
            self.distance += length
            since_fuel = length + (0 if trip.fuel[previous] else since_fuel)
            hours = self.distance / trip.speed
            if since_fuel > trip.range * (1 + TOLERANCE / 2) or hours > trip.hours * (
                1 + TOLERANCE
            ):
                raise RuntimeError(f"the route runs out of fuel or time at its step {step}")
            litres_used = since_fuel / trip.distance_per_litre
            litres = None if trip.tank is None else max(trip.tank - litres_used, 0.0)
            x, y = trip.points[place]
            fuel = trip.fuel[place]
            name = names[place] or None
            self.legs.append(Leg(step, place, x, y, fuel, self.distance, hours, litres, name))
        if stops[0] or stops[-1]:
            raise RuntimeError("the route does not begin and end at the start")
        self.visited = len(set(stops)) - 1
        self.upper_bound = trip.upper_bound
