"""A sound org chart: one or more trees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from toolkit.model import Array, Facts
from toolkit.model.forests import sums_from_top, team_sizes
from toolkit.model.looks import Tree
from toolkit.org.people import People
from toolkit.org.reading.ids import VACANT, Ids
from toolkit.org.reading.roster import Roster


@dataclass(frozen=True, eq=False)
class Chart:
    """`parents` holds each post's manager, and -1 for a top."""

    people: People
    ids: Ids
    parents: Array
    rows: int  # in the file; a job share has several for one post
    origins: Array  # each post's number among the people, which after a what-if is another

    @classmethod
    def of(cls, roster: Roster) -> "Chart":
        roster.require_sound()
        rows = int((roster.posts >= 0).sum())
        if not rows:
            raise roster.sheet.source.error("no row has an id. Name its column with `id_column=`.")
        return cls(roster.people, roster.ids, roster.parents, rows, np.arange(len(roster.parents)))

    @property
    def name(self) -> str:
        return self.people.name

    @property
    def read_as(self) -> Facts:
        return self.people.read_as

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
        """Return what was assumed. Several tops are listed in every report."""
        if len(self.tops) > 1:
            return {"tops": self.top_ids} | self.read_as
        return self.read_as

    @cached_property
    def vacant(self) -> Array:
        vacant = np.zeros(self.size, bool)
        vacant[self.tops] = [id.startswith(VACANT) for id in self.top_ids]
        return vacant

    @cached_property
    def layers(self) -> Array:
        """Each post's layer; a top's is 1."""
        return sums_from_top(self.parents, np.ones(self.size, np.int64))

    @cached_property
    def direct_reports(self) -> Array:
        return np.bincount(self.parents + 1, minlength=self.size + 1)[1:]

    @cached_property
    def total_reports(self) -> Array:
        return team_sizes(self.parents) - 1

    @cached_property
    def positions(self) -> Array:
        """Each post's place in depth-first order, from 1. Its whole team follows it."""
        posts = np.argsort(self.parents, kind="stable")  # colleagues come together
        managers = self.parents[posts]
        sizes = self.total_reports[posts] + 1
        before = np.cumsum(sizes) - sizes
        after_manager = np.empty(self.size, np.int64)
        after_manager[posts] = 1 + before - before[np.searchsorted(managers, managers)]
        return sums_from_top(self.parents, after_manager)

    def sums_below(self, values: Array) -> Array:
        """Return, for each post, the sum of a value over the posts below it. In depth-first order
        a team follows its head, so its sum is a difference."""
        in_order = np.zeros(self.size + 1, values.dtype)
        in_order[self.positions] = values
        running = np.cumsum(in_order)
        below: Array = running[self.positions + self.total_reports] - running[self.positions]
        return below

    def tree(self) -> Tree:
        people = self.people
        lines = people.label_lines(people.label_columns) if people.label_columns else []
        texts = [line.iloc[self.origins].mask(self.vacant, "").tolist() for line in lines]
        return Tree(self.parents, self.ids.names, texts, self.vacant)

    def without(self, removed: Array) -> "Chart":
        """Return the chart without some people. Their reports move up to the nearest manager who
        remains. A removed top stays, vacant."""
        closed = removed & (self.parents >= 0)
        kept = np.flatnonzero(~closed)
        above = np.append((np.cumsum(~closed) - 1)[nearest_remaining(self.parents, closed)], -1)
        ids = self.ids.remaining(kept, removed & ~self.vacant)
        return Chart(self.people, ids, above[self.parents[kept]], len(kept), self.origins[kept])

    def team_of(self, head: int) -> "Chart":
        """Return the chart of one post and everyone below it. That post is its top."""
        steps = self.positions - self.positions[head]
        is_member = (steps >= 0) & (steps <= self.total_reports[head])
        kept = np.flatnonzero(is_member)
        renumbered = np.append(np.where(is_member, np.cumsum(is_member) - 1, -1), -1)
        ids = Ids([self.ids.names[post] for post in kept.tolist()])
        rows = int(np.isin(self.people.match.posts, self.origins[kept]).sum())
        return Chart(self.people, ids, renumbered[self.parents[kept]], rows, self.origins[kept])

    def labels_of(self, posts: Array) -> Any:
        """Return the labels of some posts, or None where none were asked for. The post -1, and a
        vacant one, has none."""
        if not self.people.label_columns:
            return None
        return self._labels.array.take(posts, allow_fill=True)

    @cached_property
    def _labels(self) -> "pd.Series[str]":
        labels = self.people.labels(self.people.label_columns).iloc[self.origins]
        return labels.mask(self.vacant | (labels == "").to_numpy())


def nearest_remaining(parents: Array, removed: Array) -> Array:
    """Return each post itself if it remains, or else the nearest above it that does."""
    up = np.where(removed, parents, np.arange(len(parents)))
    while True:
        further = up[up]  # each round doubles the reach
        if (further == up).all():
            return up
        up = further
