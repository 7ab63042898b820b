"""The search: shake the best order, mend it, drive it, and keep it if it is no worse."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from toolkit import progress
from toolkit.contests.tour.fuel import Refueller
from toolkit.contests.tour.ordering import Ring, round_trip
from toolkit.contests.tour.tour_file import read_trip
from toolkit.contests.tour.trip import Route, Trip
from toolkit.errors import InputError
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.reading.source import Source

PATIENCE = 400  # rounds without a gain
PATIENCE_AT_BOUND = 25  # the same, once only the distance can still fall
FEW = 50  # places, for which orders are also tried at random


def plan_tour(
    file: FileName,
    *,
    seconds: float = 10,
    seed: int = 0,
    encoding: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
) -> Route:
    """Plan a route that visits as many places as fuel and time allow. It need not be the best.

    Parameters
    ----------
    file : str or path
        The tour's TOML file.
    seconds : float
        About how long to search.
    seed : int
    encoding, decimal, separator : str, optional
        How to read its table of places.

    Returns
    -------
    Route

    Examples
    --------
    >>> toolkit.plan_tour("examples/tour.toml", seconds=0.5).visited > 0
    True
    """
    if not 0 < seconds < 1e9:
        raise InputError(f"`seconds=` is {seconds}. Give a number above 0.")
    began = perf_counter()
    deadline = began + 0.93 * seconds  # the last round still has to be driven and written
    trip = read_trip(Source.read(file, encoding), decimal, separator)
    noise = np.random.default_rng(abs(seed))
    best = Route(trip, [0, 0])
    groups = trip.station_groups or [np.empty(0, int)]
    for stations in sorted(groups, key=lambda group: -len(trip.reachable(group))):
        if len(trip.reachable(stations)) > best.visited:
            for route in _Search(trip, stations, noise, deadline).routes():
                best = min(best, route, key=_merit)
                progress.report("Improving the route", int(perf_counter() - began), int(seconds))
    return best


def _merit(route: Route) -> tuple[int, float]:
    return -route.visited, round(route.distance, 6)


class _Search:
    """The search with fuel from one set of stations."""

    def __init__(
        self, trip: Trip, stations: Array, noise: np.random.Generator, deadline: float
    ) -> None:
        self.trip = trip
        self.noise = noise
        self.deadline = deadline
        self.candidates = trip.reachable(stations)
        self.refueller = Refueller(trip, stations)

    def has_time(self) -> bool:
        return perf_counter() < self.deadline

    def routes(self) -> Iterator[Route]:
        """Yield the best route so far, after each round."""
        best = Route(self.trip, [0, 0])
        for order in self._openings():
            best = min(self._driven(order), best, key=_merit)
            yield best
            if best.visited == len(self.candidates) or not self.has_time():
                break
        idle = 0
        while self.has_time() and idle < self._patience(best):
            route = min(map(self._driven, self._variations(best)), key=_merit)
            idle = 0 if _merit(route) < _merit(best) else idle + 1
            best = min(route, best, key=_merit)
            yield best

    def _patience(self, best: Route) -> int:
        return PATIENCE if best.visited < len(self.candidates) else PATIENCE_AT_BOUND

    def _openings(self) -> Iterator[list[int]]:
        """Yield a short trip through every place, and then some that leave the costly ones out."""
        trip = self.trip
        seconds = (self.deadline - perf_counter()) / 5
        order = round_trip(trip, self.candidates, min(seconds, len(self.candidates) / 2000))
        yield order
        # Thinning leaves a route that passes everywhere, and so has many cheap places beside it.
        ring = Ring(trip, order)
        while ring.length() > trip.budget and self.has_time():
            ring.shorten(ring.drop(1 + len(ring.order) // 30, self.noise, 0), self.has_time)
        yield ring.visits()
        # Where fuel is scarce, a place far from it can take a whole tank.
        remoteness = np.array([self.refueller.reserve(place) for place in order])
        for share in (0.9, 0.8, 0.7, 0.6, 0.5, 0.4):
            limit = np.sort(remoteness)[int(share * len(order))]
            ring = Ring(trip, np.array(order)[remoteness <= limit].tolist())
            ring.shorten(ring.order.tolist(), self.has_time)
            yield ring.visits()

    def _variations(self, route: Route) -> Iterator[list[int]]:
        noise = self.noise
        order = list(dict.fromkeys(route.stops))[1:]
        ring = Ring(self.trip, order)
        # The detours for fuel will take about as much of the time as they did.
        allowance = self.trip.budget - (route.distance - ring.length()) * noise.uniform(0.7, 1)
        count = int(noise.integers(1, 3 + len(order) // 25))
        touched = [0, *ring.drop(count, noise, noise.random())]
        while touched and self.has_time():
            ring.shorten(touched, self.has_time)
            touched = ring.fill(self.candidates, allowance, noise)
        yield ring.visits()[:: noise.choice([1, -1])]
        if len(self.candidates) < FEW:  # where fuel decides, a longer order may be the drivable one
            for _ in range(3):
                shuffled = noise.permutation(self.candidates).tolist()
                kept = [place for place in order if place not in shuffled[:2] and place in shuffled]
                cut = noise.integers(len(kept) + 1)
                yield list(dict.fromkeys([*kept[:cut], *shuffled[:2], *kept[cut:], *shuffled]))
            yield shuffled

    def _driven(self, order: list[int]) -> Route:
        return Route(self.trip, self.refueller.drive(order))
