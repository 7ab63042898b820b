"""From an order of visits to a route that can be driven, with the cheapest detours for fuel."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

import igraph
import numpy as np

from toolkit.contests.tour.trip import Trip
from toolkit.model import Array
from toolkit.search.arrays import directed_graph

STATIONS_TRIED = 3  # of those nearest to each place


class Arrival(NamedTuple):
    """A label of the search: one way to reach a place, with a link to the label before it.

    `via` has the first and the last station of a detour for fuel, and is empty for a direct drive.
    """

    distance: float
    since_refuel: float  # the distance since the tank was filled
    visits: int
    place: int
    via: tuple[int, ...]
    parent: "Arrival | None"


class Refueller:
    """Inserts fuel stops into an order of visits, from one connected group of stations."""

    def __init__(self, trip: Trip, stations: Array) -> None:
        self.trip = trip
        self._distance = trip.surface.distance
        self.range = trip.range
        self.vertices = np.append(stations, [0])  # of the graph of fuel stops; the start is last
        self.vertex_of = {place: vertex for vertex, place in enumerate(self.vertices.tolist())}
        everywhere = np.arange(len(trip.points))
        self.nearest_stations: list[list[int]] = [[]] * len(everywhere)
        if len(stations):
            self.nearest_stations = trip.nearest(everywhere, stations, STATIONS_TRIED).tolist()
        self._distances_from: dict[int, Array] = {}

    def add_fuel_stops(self, order: list[int]) -> list[int]:
        """Return the stops of a route that follows `order`, skipping places that fuel or time
        forbids.

        This is a labelling algorithm. At each place it keeps the Pareto front of arrivals by
        distance and fuel used. An arrival is *safe* if it can still reach a station. The others can
        only go home on their last tank, and the best three of them are kept.
        """
        start = Arrival(0.0, 0.0, 0, 0, (), None)
        safe = [start]
        last_tank: list[Arrival] = []
        best = start
        for place, to_fuel in zip(order, self._distances_to_next_fuel(order), strict=True):
            arrivals = [self._drive_directly(parent, place) for parent in safe + last_tank]
            # If the shortest way here reaches fuel further along the order, no detour can pay.
            if safe[0].since_refuel + self._distance(safe[0].place, place) + to_fuel > self.range:
                arrivals += self._detours(safe, place)
            # Keep only the arrivals from which the car can still get home in time.
            returns = [self._return_home(arrival) for arrival in arrivals if arrival]
            completed = [home for home in returns if home]
            viable = [home.parent for home in completed if home.parent]
            to_station = self.distance_to_fuel(place)
            can_refuel = [a for a in viable if a.since_refuel + to_station <= self.range]
            stranded = [a for a in viable if a.since_refuel + to_station > self.range]
            # If there are none, the place is skipped and the earlier arrivals stay.
            safe = _pareto_front(can_refuel) or safe
            last_tank = sorted(stranded, key=lambda a: (-a.visits, a.since_refuel))[:3] or last_tank
            best = min([best, *completed], key=lambda home: (-home.visits, home.distance))
        return self._trace_stops(best)

    def distance_to_fuel(self, place: int) -> float:
        stations = self.nearest_stations[place]
        return self._distance(place, stations[0]) if stations else inf

    def _distances_to_next_fuel(self, order: list[int]) -> list[float]:
        """Return the distance from each place, along the order, to a fuel stop or the end."""
        ahead = [0.0]
        for after, place in pairwise([0, *reversed(order)]):
            ahead.append(0.0 if self.trip.fuel[place] else ahead[-1] + self._distance(place, after))
        return ahead[:0:-1]  # in the order of the visits, and without the entry for the end

    def _drive_directly(self, parent: Arrival, place: int) -> Arrival | None:
        """Extend `parent` straight to `place`, or return None if the fuel does not last."""
        length = self._distance(parent.place, place)
        if parent.since_refuel + length > self.range:
            return None
        since_refuel = 0.0 if self.trip.fuel[place] else parent.since_refuel + length
        return Arrival(parent.distance + length, since_refuel, parent.visits + 1, place, (), parent)

    def _detours(self, arrivals: list[Arrival], place: int) -> Iterator[Arrival]:
        """Yield arrivals at `place` that refuel on the way. `arrivals` are at the previous place,
        by rising distance, and each detour extends the shortest that can reach its first
        station."""
        here = arrivals[0].place
        for first_station in dict.fromkeys(
            self.nearest_stations[here] + self.nearest_stations[place]
        ):
            to_first = self._distance(here, first_station)
            parent = next(
                (label for label in arrivals if label.since_refuel + to_first <= self.range), None
            )
            if parent is None:
                continue
            for last_station in self.nearest_stations[place]:
                from_last = self._distance(last_station, place)
                if from_last <= self.range:
                    distance = (
                        parent.distance
                        + to_first
                        + self._station_distance(first_station, last_station)
                        + from_last
                    )
                    since_refuel = 0.0 if self.trip.fuel[place] else from_last
                    yield Arrival(
                        distance,
                        since_refuel,
                        parent.visits + 1,
                        place,
                        (first_station, last_station),
                        parent,
                    )

    def _return_home(self, arrival: Arrival) -> Arrival | None:
        """Return the shortest way back to the start, if fuel and time allow one."""
        length = self._distance(arrival.place, 0)
        options: list[tuple[float, tuple[int, ...]]] = [(length, ())]
        if arrival.since_refuel + length > self.range:
            options = []
            for station in self.nearest_stations[arrival.place]:
                to_station = self._distance(arrival.place, station)
                if arrival.since_refuel + to_station <= self.range:
                    options.append((to_station + self._station_distance(0, station), (station, 0)))
        distance, via = min(options, default=(inf, ()))
        home = Arrival(arrival.distance + distance, 0.0, arrival.visits, 0, via, arrival)
        return home if home.distance <= self.trip.distance_budget else None

    def _station_distance(self, source: int, target: int) -> float:
        """Return the shortest distance from one fuel stop, or the start, to another."""
        length = self._distance(source, target)
        if length <= self.range:
            return length
        if source not in self._distances_from:
            graph, weights = self._station_graph
            self._distances_from[source] = np.array(
                graph.distances(self.vertex_of[source], weights=weights)[0]
            )
        return float(self._distances_from[source][self.vertex_of[target]])

    @cached_property
    def _station_graph(self) -> tuple[igraph.Graph, memoryview]:
        """The graph of drives of up to one tank between stations, and its weights. No edge enters
        the start, since the car cannot refuel there."""
        places = self.vertices
        distances = self.trip.surface.distances
        near = [np.flatnonzero(distances(places[:-1], place) <= self.range) for place in places]
        tails = np.repeat(np.arange(len(places)), list(map(len, near)))
        heads = np.concatenate(near)
        weights = distances(places[tails], places[heads])
        return directed_graph(len(places), tails, heads), weights.data

    def _trace_stops(self, arrival: Arrival) -> list[int]:
        """Follow the parents of an arrival back to the start, and return all the stops in
        driving order, with the stations of each detour and no stop twice in a row."""
        stops = [0]  # from the end backwards
        while arrival.parent is not None:
            stops.append(arrival.place)
            if arrival.via:
                first_station, last_station = arrival.via
                if self._distance(first_station, last_station) <= self.range:
                    stops += [last_station, first_station]
                else:
                    graph, weights = self._station_graph
                    hops = graph.get_shortest_path(
                        self.vertex_of[last_station], self.vertex_of[first_station], weights
                    )
                    stops += self.vertices[hops].tolist()
            arrival = arrival.parent
        return [0, *(stop for stop, _ in groupby(reversed(stops)))]


def _pareto_front(arrivals: list[Arrival]) -> list[Arrival]:
    """Return, by rising distance, the arrivals that have more fuel than every shorter one."""
    kept: list[Arrival] = []
    for arrival in sorted(arrivals, key=lambda arrival: (arrival.distance, arrival.since_refuel)):
        if not kept or arrival.since_refuel < kept[-1].since_refuel:
            kept.append(arrival)
    return kept
