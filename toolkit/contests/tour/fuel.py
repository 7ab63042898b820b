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
    """One way to stand at a place. `via` is the first and the last fuel stop on the way there."""

    distance: float
    driven: float  # since the tank was filled
    visits: int
    place: int
    via: tuple[int, ...]
    before: "Arrival | None"


class Refueller:
    def __init__(self, trip: Trip, stations: Array) -> None:
        self.trip = trip
        self._gap = trip.surface.gap
        self.range = trip.range
        self.vertices = np.append(stations, 0)  # of the graph of fuel stops; the start is last
        self.vertex = {place: vertex for vertex, place in enumerate(self.vertices.tolist())}
        everywhere = np.arange(len(trip.points))
        self.near: list[list[int]] = [[]] * len(everywhere)
        if len(stations):
            self.near = trip.nearest(everywhere, stations, STATIONS_TRIED).tolist()
        self._rows: dict[int, Array] = {}

    def drive(self, order: list[int]) -> list[int]:
        """Return the stops of a route along the order. A place that fuel or time forbids is passed
        over.

        At each place it keeps every arrival that no other beats on both distance and fuel. An
        arrival is *safe* if it can reach fuel; the others can only be on the last tank.
        """
        start = Arrival(0.0, 0.0, 0, 0, (), None)
        safe = [start]
        last_tank: list[Arrival] = []
        best = start
        for place, to_fuel in zip(order, self._to_next_fuel(order), strict=True):
            arrivals = [self._direct(before, place) for before in safe + last_tank]
            # If the shortest way here reaches fuel further along the order, no detour can pay.
            if safe[0].driven + self._gap(safe[0].place, place) + to_fuel > self.range:
                arrivals += self._detours(safe, place)
            ways_home = [self._home(arrival) for arrival in arrivals if arrival]
            homes = [home for home in ways_home if home]
            viable = [home.before for home in homes if home.before]
            reserve = self.reserve(place)
            safe = _unbeaten([a for a in viable if a.driven + reserve <= self.range]) or safe
            stranded = [a for a in viable if a.driven + reserve > self.range]
            last_tank = sorted(stranded, key=lambda a: (-a.visits, a.driven))[:3] or last_tank
            best = min([best, *homes], key=lambda home: (-home.visits, home.distance))
        return self._stops(best)

    def reserve(self, place: int) -> float:
        """Return the distance from a place to the nearest fuel."""
        return self._gap(place, self.near[place][0]) if self.near[place] else inf

    def _to_next_fuel(self, order: list[int]) -> list[float]:
        """Return the distance from each place, along the order, to a fuel stop or the end."""
        ahead = [0.0]
        for after, place in pairwise([0, *reversed(order)]):
            ahead.append(0.0 if self.trip.fuel[place] else ahead[-1] + self._gap(place, after))
        return ahead[:0:-1]

    def _direct(self, before: Arrival, place: int) -> Arrival | None:
        gap = self._gap(before.place, place)
        if before.driven + gap > self.range:
            return None
        driven = 0.0 if self.trip.fuel[place] else before.driven + gap
        return Arrival(before.distance + gap, driven, before.visits + 1, place, (), before)

    def _detours(self, arrivals: list[Arrival], place: int) -> Iterator[Arrival]:
        here = arrivals[0].place
        for first in dict.fromkeys(self.near[here] + self.near[place]):
            there = self._gap(here, first)
            before = next((a for a in arrivals if a.driven + there <= self.range), None)
            if before is None:
                continue
            for last in self.near[place]:
                onward = self._gap(last, place)
                if onward <= self.range:
                    distance = before.distance + there + self._hops(first, last) + onward
                    driven = 0.0 if self.trip.fuel[place] else onward
                    yield Arrival(distance, driven, before.visits + 1, place, (first, last), before)

    def _home(self, arrival: Arrival) -> Arrival | None:
        """Return the shortest way back to the start, if fuel and time allow one."""
        gap = self._gap(arrival.place, 0)
        ways: list[tuple[float, tuple[int, ...]]] = [(gap, ())]
        if arrival.driven + gap > self.range:
            ways = []
            for station in self.near[arrival.place]:
                there = self._gap(arrival.place, station)
                if arrival.driven + there <= self.range:
                    ways.append((there + self._hops(0, station), (station, 0)))
        distance, via = min(ways, default=(inf, ()))
        home = Arrival(arrival.distance + distance, 0.0, arrival.visits, 0, via, arrival)
        return home if home.distance <= self.trip.budget else None

    def _hops(self, source: int, target: int) -> float:
        """Return the shortest distance from one fuel stop, or the start, to another."""
        gap = self._gap(source, target)
        if gap <= self.range:
            return gap
        if source not in self._rows:
            graph, weights = self._graph
            self._rows[source] = np.array(graph.distances(self.vertex[source], weights=weights)[0])
        return float(self._rows[source][self.vertex[target]])

    @cached_property
    def _graph(self) -> tuple[igraph.Graph, memoryview]:
        """Hops of up to a tank. None enters the start, which has no fuel to pass through on."""
        places = self.vertices
        gaps = self.trip.surface.gaps
        near = [np.flatnonzero(gaps(places[:-1], place) <= self.range) for place in places]
        tails = np.repeat(np.arange(len(places)), list(map(len, near)))
        heads = np.concatenate(near)
        return directed_graph(len(places), tails, heads), gaps(places[tails], places[heads]).data

    def _stops(self, arrival: Arrival) -> list[int]:
        stops = [0]  # from the end backwards
        while arrival.before is not None:
            stops.append(arrival.place)
            if arrival.via:
                first, last = arrival.via
                if self._gap(first, last) <= self.range:
                    stops += [last, first]
                else:
                    graph, weights = self._graph
                    hops = graph.get_shortest_path(self.vertex[last], self.vertex[first], weights)
                    stops += self.vertices[hops].tolist()
            arrival = arrival.before
        return [0, *(stop for stop, _ in groupby(reversed(stops)))]


def _unbeaten(arrivals: list[Arrival]) -> list[Arrival]:
    """Return, by rising distance, the arrivals that have more fuel than every shorter one."""
    kept: list[Arrival] = []
    for arrival in sorted(arrivals, key=lambda arrival: arrival[:2]):
        if not kept or arrival.driven < kept[-1].driven:
            kept.append(arrival)
    return kept
