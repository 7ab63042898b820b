"""Plans a tour by iterated local search: remove and reinsert places, apply 2-opt and Or-opt, add
the fuel stops, and accept the route if it is no worse."""

from collections.abc import Iterator
from time import perf_counter

import numpy as np

from toolkit import progress
from toolkit.contests.tour.fuel import Refueller
from toolkit.contests.tour.local_search import Tour, solve_tsp
from toolkit.contests.tour.tour_file import read_trip
from toolkit.contests.tour.trip import Route, Trip
from toolkit.errors import InputError
from toolkit.files import FileName
from toolkit.model import Array
from toolkit.reading.source import Source

PATIENCE = 400  # rounds without a gain
PATIENCE_AT_BOUND = 25  # the same, once only the distance can still fall
SMALL_INSTANCE = 50  # places, for which orders are also tried at random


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
    rng = np.random.default_rng(abs(seed))
    best = Route(trip, [0, 0])
    groups = trip.station_groups or [np.empty(0, int)]
    for stations in sorted(groups, key=lambda group: -len(trip.reachable(group))):
        if len(trip.reachable(stations)) > best.visited:
            for route in _IteratedLocalSearch(trip, stations, rng, deadline).routes():
                best = min(best, route, key=_objective)
                progress.report("Improving the route", int(perf_counter() - began), int(seconds))
    return best


def _objective(route: Route) -> tuple[int, float]:
    """Return the key to minimise: more places come first, and then a shorter distance."""
    return -route.visited, round(route.distance, 6)


class _IteratedLocalSearch:
    """The search with fuel from one set of stations."""

    def __init__(
        self, trip: Trip, stations: Array, rng: np.random.Generator, deadline: float
    ) -> None:
        self.trip = trip
        self.rng = rng
        self.deadline = deadline
        self.candidates = trip.reachable(stations)
        self.refueller = Refueller(trip, stations)

    def has_time(self) -> bool:
        return perf_counter() < self.deadline

    def routes(self) -> Iterator[Route]:
        """Yield the best route so far, after each round."""
        best = Route(self.trip, [0, 0])
        for order in self._initial_orders():
            best = min(self._route_with_fuel(order), best, key=_objective)
            yield best
            if best.visited == len(self.candidates) or not self.has_time():
                break
        stale_rounds = 0
        while self.has_time() and stale_rounds < self._patience(best):
            route = min(map(self._route_with_fuel, self._perturbed_orders(best)), key=_objective)
            stale_rounds = 0 if _objective(route) < _objective(best) else stale_rounds + 1
            best = min(route, best, key=_objective)
            yield best

    def _patience(self, best: Route) -> int:
        """Return after how many rounds without a gain to stop: fewer once every place is
        visited."""
        return PATIENCE if best.visited < len(self.candidates) else PATIENCE_AT_BOUND

    def _initial_orders(self) -> Iterator[list[int]]:
        """Yield a short trip through every place, and then some that leave the costly ones out."""
        seconds = (self.deadline - perf_counter()) / 5
        order = solve_tsp(self.trip, self.candidates, min(seconds, len(self.candidates) / 2000))
        yield order
        # Thinning leaves a route that passes everywhere, and so has many cheap places beside it.
        tour = Tour(self.trip, order)
        while tour.length() > self.trip.distance_budget and self.has_time():
            tour.local_search(
                tour.remove_segments(1 + len(tour.order) // 30, self.rng, randomness=0),
                self.has_time,
            )
        yield tour.visits()
        # Where fuel is scarce, a place far from it can take a whole tank.
        remoteness = np.array([self.refueller.distance_to_fuel(place) for place in order])
        for quantile in (0.9, 0.8, 0.7, 0.6, 0.5, 0.4):
            limit = np.sort(remoteness)[int(quantile * len(order))]
            tour = Tour(self.trip, np.array(order)[remoteness <= limit].tolist())
            tour.local_search(tour.order.tolist(), self.has_time)
            yield tour.visits()

    def _perturbed_orders(self, route: Route) -> Iterator[list[int]]:
        """Yield orders near a route's, by ruin and recreate: remove some segments, and then
        alternate local search with cheapest insertion."""
        order = list(dict.fromkeys(route.stops))[1:]  # first visits only, and without the start
        tour = Tour(self.trip, order)
        # The detours for fuel will take about as much of the time as they did.
        allowance = self.trip.distance_budget - (route.distance - tour.length()) * self.rng.uniform(
            0.7, 1
        )
        count = int(self.rng.integers(1, 3 + len(order) // 25))
        touched = [0, *tour.remove_segments(count, self.rng, self.rng.random())]
        while touched and self.has_time():
            tour.local_search(touched, self.has_time)
            touched = tour.insert_cheapest(self.candidates, allowance, self.rng)
        yield tour.visits()[:: self.rng.choice([1, -1])]  # forwards or backwards
        # Where fuel is scarce, only a longer order may be drivable, so try some at random too.
        if len(self.candidates) < SMALL_INSTANCE:
            for _ in range(3):
                shuffled = self.rng.permutation(self.candidates).tolist()
                kept = [place for place in order if place not in shuffled[:2] and place in shuffled]
                cut = self.rng.integers(len(kept) + 1)
                yield list(dict.fromkeys([*kept[:cut], *shuffled[:2], *kept[cut:], *shuffled]))
            yield shuffled

    def _route_with_fuel(self, order: list[int]) -> Route:
        return Route(self.trip, self.refueller.add_fuel_stops(order))
