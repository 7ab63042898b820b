"""A sound org chart: one or more trees."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from toolkit.errors import InputError, suggest
from toolkit.model import Array, Facts
from toolkit.model.forests import by_layer
from toolkit.org.ids import Ids, as_list, as_text
from toolkit.org.roster import Roster

VACANT = "(vacant) "  # before the id of a removed top, whose post stays


@dataclass(frozen=True, eq=False)
class Chart:
    """`parents` holds each post's manager, and -1 for a top."""

    name: str
    ids: Ids
    parents: Array
    rows: int  # in the file; a job share has several for one post
    read_as: Facts  # what was assumed of the file

    @classmethod
    def of(cls, roster: Roster) -> "Chart":
        roster.require_sound()
        people = roster.posts >= 0
        if not people.any():
            raise roster.sheet.source.error("no row has an id. Name its column with `id_column=`.")
        parents = np.empty(len(roster.ids.names), np.int64)
        parents[roster.posts[people]] = roster.managers[people]
        source = roster.sheet.source
        return cls(source.name, roster.ids, parents, int(people.sum()), source.assumptions())

    @property
    def size(self) -> int:
        return len(self.parents)

    @cached_property
    def tops(self) -> Array:
        return np.flatnonzero(self.parents < 0)

    @cached_property
    def top_ids(self) -> list[str]:
        return [self.ids.names[top] for top in self.tops]

    def assumptions(self) -> Facts:
        """Several tops are listed in every report."""
        return ({"tops": self.top_ids} if len(self.tops) > 1 else {}) | self.read_as

    @cached_property
    def vacant(self) -> Array:
        vacant = np.zeros(self.size, bool)
        vacant[self.tops] = [id.startswith(VACANT) for id in self.top_ids]
        return vacant

    @cached_property
    def layers(self) -> Array:
        """Each post's layer; a top's is 1."""
        return self._by_post(self._ranked[1])

    @cached_property
    def direct_reports(self) -> Array:
        return np.bincount(self.parents + 1, minlength=self.size + 1)[1:]

    @cached_property
    def total_reports(self) -> Array:
        return self._by_post(self._team_sizes) - 1

    @cached_property
    def positions(self) -> Array:
        """Each post's place in depth-first order, from 1. Its whole team follows it."""
        _, _, above = self._ranked
        before = np.cumsum(self._team_sizes) - self._team_sizes
        # Colleagues have neighbouring ranks, so the teams before one's own are a difference.
        positions = (before - before[np.searchsorted(above, above)] + (above >= 0)).tolist()
        for rank, manager in enumerate(above[1:].tolist(), 1):
            positions[rank] += positions[manager]
        return self._by_post(np.array(positions))

    @cached_property
    def _ranked(self) -> tuple[Array, Array, Array]:
        """Each post's rank in breadth-first order, and each rank's layer and manager. Rank 0 is
        above all the tops.

        Loops in this order read memory in sequence, which matters with a million posts.
        """
        posts, layers = by_layer(self.parents)
        ranks = np.zeros(self.size + 1, np.int64)
        ranks[posts] = np.arange(1, self.size + 1)
        return ranks[:-1], np.append(0, layers), np.append(-1, ranks[self.parents[posts]])

    @cached_property
    def _team_sizes(self) -> Array:
        sizes, above = [1] * (self.size + 1), self._ranked[2].tolist()
        for rank in range(self.size, 0, -1):
            sizes[above[rank]] += sizes[rank]
        return np.array(sizes)

    def _by_post(self, by_rank: Array) -> Array:
        values: Array = by_rank[self._ranked[0]]
        return values

    def find(self, person: Any) -> int:
        found = self.ids.numbers.get(str(person))
        return int(self.find_all([person])[0]) if found is None else found

    def find_all(self, people: Iterable[Any]) -> Array:
        names = as_text(as_list(people, "ids"))
        found = self.ids.find(names)
        if (found < 0).any():
            name = names.iloc[int(found.argmin())]
            hint = suggest(name, self.ids.names) or f" Its ids are such as {self.ids.names[0]!r}."
            raise InputError(f"{self.name}: {name!r} is not in the chart.{hint}")
        return found


def nearest_remaining(parents: Array, removed: Array) -> Array:
    """For each post: itself if it remains, or else the nearest above it that does."""
    up = np.where(removed, parents, np.arange(len(parents)))
    while ((further := up[up]) != up).any():  # each round doubles the reach
        up = further
    return up
