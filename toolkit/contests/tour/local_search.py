"""Local search on the order of visits, ignoring fuel: 2-opt, Or-opt, insertion and removal."""

from collections import deque
from collections.abc import Callable, Iterable

import fast_tsp
import numpy as np

from toolkit.contests.tour.trip import Trip
from toolkit.model import Array

MIN_GAIN = 1e-7  # a smaller gain is a rounding error
SEGMENT_LENGTHS = (1, 2, 3, 5, 8, 13, 21, 34)


def solve_tsp(trip: Trip, places: Array, seconds: float) -> list[int]:
    """Return a short tour through all these places, without the start. It comes from fast-tsp,
    which needs the distances as 16-bit integers."""
    places = np.append([0], places)
    radius = trip.surface.distances(places, 0).max()
    if len(places) > 3 and radius:
        distances = np.empty((len(places), len(places)), np.uint16)
        for row, place in enumerate(places):
            distances[row] = trip.surface.distances(places, place) * (32_000 / radius) + 0.5
        places = places[fast_tsp.find_tour(distances, max(seconds, 0.001))]
    order: list[int] = np.roll(places, -places.argmin())[1:].tolist()
    return order


class Tour:
    """A cycle through the start and some of the places, which local search changes in place.

    `order` lists its places. `position[place]` is the index in `order`, or -1 for a place that is
    not in the cycle.
    """

    def __init__(self, trip: Trip, order: Iterable[int]) -> None:
        self.neighbours = trip.neighbours
        self._distance, self._distances = trip.surface.distance, trip.surface.distances
        self._set_order(np.array([0, *order]))

    def visits(self) -> list[int]:
        """Return the places in order, after the start."""
        visits: list[int] = np.roll(self.order, -self.position[0])[1:].tolist()
        return visits

    def length(self) -> float:
        return float(self._distances(self.order, np.roll(self.order, 1)).sum())

    def local_search(self, seeds: Iterable[int], has_time: Callable[[], bool]) -> None:
        """Apply 2-opt and Or-opt moves until none gains. Only `seeds`, and the places that a move
        has touched, are examined."""
        queue = deque(place for place in seeds if self.position[place] >= 0)
        queued = set(queue)
        while queue and len(self.order) > 3 and has_time():
            place = queue.popleft()
            queued.discard(place)
            changed = [
                touched for touched in self._apply_improving_move(place) if touched not in queued
            ]
            queue += dict.fromkeys(changed)
            queued.update(changed)

    def insert_cheapest(
        self, candidates: Array, allowance: float, rng: np.random.Generator
    ) -> list[int]:
        """Add places by randomised cheapest insertion, while the length stays within `allowance`.
        Return the places that were added."""
        distances = self._distances
        added: list[int] = []
        while len(unvisited := candidates[self.position[candidates] < 0]):
            # Edge i leaves position i. Try the edges on both sides of each of a place's neighbours,
            # or of a random position where the neighbour is not in the tour.
            positions = self.position[self.neighbours[unvisited]]
            positions = np.where(
                positions < 0, rng.integers(len(self.order), size=positions.shape), positions
            )
            edges = np.hstack([positions, positions - 1]) % len(self.order)
            left, right = self.order[edges], np.roll(self.order, -1)[edges]
            costs = (
                distances(left, unvisited[:, None])
                + distances(right, unvisited[:, None])
                - distances(left, right)
            )
            edges, costs = edges[np.arange(len(edges)), costs.argmin(axis=1)], costs.min(axis=1)
            # A small share at a time, one to an edge, since each insertion opens cheaper ones.
            chosen = np.argsort(costs * rng.uniform(1, 1.3, len(costs)))[: 1 + len(costs) // 20]
            chosen = chosen[np.sort(np.unique(edges[chosen], return_index=True)[1])]
            chosen = chosen[np.cumsum(costs[chosen]) <= allowance - self.length()]
            if not len(chosen):
                break
            self._set_order(np.insert(self.order, edges[chosen] + 1, unvisited[chosen]))
            added += unvisited[chosen].tolist()
        return added

    def remove_segments(self, count: int, rng: np.random.Generator, randomness: float) -> list[int]:
        """Remove about `count` places, in the segments whose removal saves the most for each place.

        `randomness`, from 0 to 1, perturbs the savings. Return the places on both sides of each
        cut.
        """
        cycle = np.array([0, *self.visits(), 0])
        cumulative = np.append([0], np.cumsum(self._distances(cycle[1:], cycle[:-1])))
        segments = []
        for size in SEGMENT_LENGTHS:
            if size > min(count, len(cycle) - 2):
                break
            # saved[i] is the distance saved by going straight from cycle[i] past `size` places.
            saved = (
                cumulative[size + 1 :]
                - cumulative[: -size - 1]
                - self._distances(cycle[size + 1 :], cycle[: -size - 1])
            )
            saving_per_place = saved / size * rng.uniform(1 - randomness, 1, len(saved))
            segments += [
                (-saving_per_place[index], index, index + size + 1)
                for index in np.argsort(-saving_per_place)[:count].tolist()
            ]
        # Cut the best segments first, and skip any that overlaps or adjoins an earlier cut.
        kept = np.ones(len(cycle), bool)
        cut_ends: list[int] = []
        for _, before, after in sorted(segments):
            if count > 0 and kept[before : after + 1].all():
                kept[before + 1 : after] = False
                cut_ends += cycle[[before, after]].tolist()
                count -= after - before - 1
        self._set_order(cycle[kept][:-1])
        return cut_ends

    def _set_order(self, order: Array) -> None:
        self.order = order
        self.position = np.full(len(self.neighbours), -1)
        self.position[order] = np.arange(len(order))

    def _next(self, place: int, direction: int) -> int:
        """Return the place after this one in the cycle, or before it if `direction` is -1."""
        after: int = self.order.item((self.position.item(place) + direction) % len(self.order))
        return after

    def _apply_improving_move(self, a: int) -> tuple[int, ...]:
        """Apply the first move that shortens the tour by joining `a` to a near place `c`. Return
        the places whose edges changed, or () if there is no such move.

        `b` is next to `a` in the tour, and `d` next to `c`. A 2-opt move replaces the edges a-b
        and c-d by a-c and b-d. An Or-opt move cuts out up to three places, from `a` to `end`,
        and puts them between `c` and `d`: b-a..end-after and c-d become b-after and c-a..end-d.
        """
        # Both kinds of move are tried inline, since this is the search's innermost loop.
        distance = self._distance
        near = [c for c in self.neighbours[a].tolist() if c != a and self.position.item(c) >= 0]
        for direction in (1, -1):
            b = self._next(a, direction)
            # 2-opt. `near` is nearest first, so stop once a-c is no shorter than a-b.
            for c in near:
                saved = distance(a, b) - distance(a, c)
                if saved <= 0:
                    break
                d = self._next(c, direction)
                if saved + distance(c, d) - distance(b, d) > MIN_GAIN:
                    self._two_opt_move(a, b, c)
                    return a, b, c, d
            # Or-opt: move the segment from `a` to `end`, which lies between `b` and `after`.
            segment = [a]
            while len(segment) <= min(3, len(self.order) - 4):
                end, after = segment[-1], self._next(segment[-1], -direction)
                removal_gain = distance(b, a) + distance(end, after) - distance(b, after)
                for c in near:
                    if distance(a, c) >= removal_gain or c in segment:
                        continue
                    for d in (self._next(c, 1), self._next(c, -1)):
                        if (
                            d not in segment
                            and removal_gain + distance(c, d) - distance(a, c) - distance(end, d)
                            > MIN_GAIN
                        ):
                            self._or_opt_move(segment, c, d)
                            return a, b, c, d, end, after
                segment.append(after)
        return ()

    def _two_opt_move(self, a: int, b: int, c: int) -> None:
        """Replace the edges a-b and c-d, which run in the same direction, by a-c and b-d."""
        shift = 1 if b == self._next(a, 1) else 0  # the reversed slice starts after a, or at a
        first, last = sorted((self.position.item(a) + shift, self.position.item(c) + shift))
        self.order[first:last] = self.order[first:last][::-1]
        self.position[self.order[first:last]] = np.arange(first, last)

    def _or_opt_move(self, segment: list[int], c: int, d: int) -> None:
        """Move a segment to between the adjacent places c and d, with its first place beside c."""
        forwards = self._next(c, 1) == d
        index = self.position.item(c) + (1 if forwards else 0)
        index -= sum(self.position.item(place) < index for place in segment)
        rest = np.delete(self.order, self.position[segment])
        self._set_order(
            np.concatenate([rest[:index], segment if forwards else segment[::-1], rest[index:]])
        )
