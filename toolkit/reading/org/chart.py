"""A sound org chart: one or more trees."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from toolkit.model import Array, Facts
from toolkit.model.looks import Tree
from toolkit.model.origin import Choices
from toolkit.problems.org.tree import OrgTree, nearest_remaining
from toolkit.reading.org.ids import VACANT, Ids
from toolkit.reading.org.people import People
from toolkit.reading.org.roster import Roster


@dataclass(frozen=True, eq=False)
class Chart(OrgTree):
    """An org tree, with the ids and the people of the table that it was read from."""

    people: People
    ids: Ids
    rows: int  # in the file; a job share has several for one post
    origins: Array  # each post's number among the people, which after a what-if is another

    @classmethod
    def of(cls, roster: Roster) -> "Chart":
        roster.require_sound()
        rows = int((roster.posts >= 0).sum())
        if not rows:
            raise roster.sheet.source.error("no row has an id. Name its column with `id_column=`.")
        return cls(roster.parents, roster.people, roster.ids, rows, np.arange(len(roster.parents)))

    @property
    def name(self) -> str:
        return self.people.name

    @property
    def choices(self) -> Choices:
        return self.people.choices

    @cached_property
    def top_ids(self) -> list[str]:
        return [self.ids.names[top] for top in self.tops]

    def assumptions(self) -> Facts:
        """Return what was assumed. Several tops are listed in every report."""
        return ({"tops": self.top_ids} if len(self.tops) > 1 else {}) | self.choices.facts

    @cached_property
    def vacant(self) -> Array:
        vacant = np.zeros(self.size, bool)
        vacant[self.tops] = [id.startswith(VACANT) for id in self.top_ids]
        return vacant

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
        return Chart(above[self.parents[kept]], self.people, ids, len(kept), self.origins[kept])

    def team_of(self, head: int) -> "Chart":
        """Return the chart of one post and everyone below it. That post is its top."""
        steps = self.positions - self.positions[head]
        is_member = (steps >= 0) & (steps <= self.total_reports[head])
        kept = np.flatnonzero(is_member)
        renumbered = np.append(np.where(is_member, np.cumsum(is_member) - 1, -1), -1)
        ids = Ids([self.ids.names[post] for post in kept.tolist()])
        rows = int(np.isin(self.people.match.posts, self.origins[kept]).sum())
        return Chart(renumbered[self.parents[kept]], self.people, ids, rows, self.origins[kept])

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
