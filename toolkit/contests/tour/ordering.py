"""A round trip through some of the places, made shorter and fuller with no thought of fuel."""

from collections import deque
from collections.abc import Callable, Iterable

import fast_tsp
import numpy as np

from toolkit.contests.tour.trip import Trip
from toolkit.model import Array

GAIN = 1e-7  # less than this is rounding
STRETCHES = (1, 2, 3, 5, 8, 13, 21, 34)


def round_trip(trip: Trip, places: Array, seconds: float) -> list[int]:
    """Return a short order for all these places, from fast-tsp, which wants 16-bit distances."""
    places = np.append(0, places)
    radius = trip.surface.gaps(places, 0).max()
    if len(places) > 3 and radius:
        gaps = np.empty((len(places), len(places)), np.uint16)
        for row, place in enumerate(places):
            gaps[row] = trip.surface.gaps(places, place) * (32_000 / radius) + 0.5
        places = places[fast_tsp.find_tour(gaps, max(seconds, 0.001))]
    order: list[int] = np.roll(places, -places.argmin())[1:].tolist()
    return order


class Ring:
    """`order` is the cycle, and holds the start. `position` is -1 for a place that is not in it."""

    def __init__(self, trip: Trip, order: Iterable[int]) -> None:
        self.points = trip.points
        self.neighbours = trip.neighbours
        self._gap, self._gaps = trip.surface.gap, trip.surface.gaps
        self._set(np.array([0, *order]))

    def visits(self) -> list[int]:
        """Return the places in order, after the start."""
        visits: list[int] = np.roll(self.order, -self.position[0])[1:].tolist()
        return visits

    def length(self) -> float:
        return float(self._gaps(self.order, np.roll(self.order, 1)).sum())

    def shorten(self, around: Iterable[int], has_time: Callable[[], bool]) -> None:
        """Apply 2-opt and Or-opt moves, starting at these places, until none gains."""
        queue = deque(place for place in around if self.position[place] >= 0)
        queued = set(queue)
        while queue and len(self.order) > 3 and has_time():
            place = queue.popleft()
            queued.discard(place)
            changed = [each for each in self._improve(place) if each not in queued]
            queue += dict.fromkeys(changed)
            queued.update(changed)

    def fill(self, candidates: Array, allowance: float, noise: np.random.Generator) -> list[int]:
        """Insert the cheapest places while the length stays within the allowance."""
        gaps = self._gaps
        added: list[int] = []
        while len(outside := candidates[self.position[candidates] < 0]):
            # The links to try: those beside a place's neighbours, and a few others at random.
            beside = self.position[self.neighbours[outside]]
            beside = np.where(
                beside < 0, noise.integers(len(self.order), size=beside.shape), beside
            )
            links = np.hstack([beside, beside - 1]) % len(self.order)
            left, right = self.order[links], np.roll(self.order, -1)[links]
            costs = gaps(left, outside[:, None]) + gaps(right, outside[:, None]) - gaps(left, right)
            links, costs = links[np.arange(len(links)), costs.argmin(axis=1)], costs.min(axis=1)
            # A small share at a time, one to a link, since each insertion opens cheaper ones.
            chosen = np.argsort(costs * noise.uniform(1, 1.3, len(costs)))[: 1 + len(costs) // 20]
            chosen = chosen[np.sort(np.unique(links[chosen], return_index=True)[1])]
            chosen = chosen[np.cumsum(costs[chosen]) <= allowance - self.length()]
            if not len(chosen):
                break
            self._set(np.insert(self.order, links[chosen] + 1, outside[chosen]))
            added += outside[chosen].tolist()
        return added

    def drop(self, count: int, noise: np.random.Generator, blur: float) -> list[int]:
        """Take out about `count` places, in the stretches that cost the most for each place.

        `blur`, from 0 to 1, makes the choice more random. Gives the places beside the cuts.
        """
        ring = np.array([0, *self.visits(), 0])
        along = np.append(0, np.cumsum(self._gaps(ring[1:], ring[:-1])))
        options = []
        for size in STRETCHES:
            if size > min(count, len(ring) - 2):
                break
            saved = (
                along[size + 1 :]
                - along[: -size - 1]
                - self._gaps(ring[size + 1 :], ring[: -size - 1])
            )
            worth = saved / size * noise.uniform(1 - blur, 1, len(saved))
            options += [
                (-worth[at], at, at + size + 1) for at in np.argsort(-worth)[:count].tolist()
            ]
        kept = np.ones(len(ring), bool)
        beside: list[int] = []
        for _, before, after in sorted(options):
            if count > 0 and kept[before : after + 1].all():
                kept[before + 1 : after] = False
                beside += ring[[before, after]].tolist()
                count -= after - before - 1
        self._set(ring[kept][:-1])
        return beside

    def _set(self, order: Array) -> None:
        self.order = order
        self.position = np.full(len(self.points), -1)
        self.position[order] = np.arange(len(order))

    def _next(self, place: int, way: int) -> int:
        after: int = self.order.item((self.position.item(place) + way) % len(self.order))
        return after

    def _improve(self, a: int) -> tuple[int, ...]:
        """Make one move that links `a` to a neighbour and gains; give the places it touched."""
        # Both kinds of move are tried inline, since this is the search's innermost loop.
        gap = self._gap
        near = [c for c in self.neighbours[a].tolist() if c != a and self.position.item(c) >= 0]
        for way in (1, -1):
            b = self._next(a, way)
            for c in near:
                saved = gap(a, b) - gap(a, c)
                if saved <= 0:
                    break
                d = self._next(c, way)
                if saved + gap(c, d) - gap(b, d) > GAIN:
                    self._swap_links(a, b, c)
                    return a, b, c, d
            # Or-opt: move the run from `a` to `end`, which lies between `b` and `after`.
            run = [a]
            while len(run) <= min(3, len(self.order) - 4):
                end, after = run[-1], self._next(run[-1], -way)
                freed = gap(b, a) + gap(end, after) - gap(b, after)
                for c in near:
                    if gap(a, c) >= freed or c in run:
                        continue
                    for d in (self._next(c, 1), self._next(c, -1)):
                        if d not in run and freed + gap(c, d) - gap(a, c) - gap(end, d) > GAIN:
                            self._move_run(run, c, d)
                            return a, b, c, d, end, after
                run.append(after)
        return ()

    def _swap_links(self, a: int, b: int, c: int) -> None:
        """Replace the links a-b and c-d, which run the same way, by a-c and b-d."""
        shift = int(b == self._next(a, 1))
        first, last = sorted((self.position.item(a) + shift, self.position.item(c) + shift))
        self.order[first:last] = self.order[first:last][::-1]
        self.position[self.order[first:last]] = np.arange(first, last)

    def _move_run(self, run: list[int], c: int, d: int) -> None:
        """Put the run between c and d, with its first place beside c."""
        forwards = self._next(c, 1) == d
        at = self.position.item(c) + (1 if forwards else 0)
        at -= sum(self.position.item(place) < at for place in run)
        rest = np.delete(self.order, self.position[run])
        self._set(np.concatenate([rest[:at], run if forwards else run[::-1], rest[at:]]))
